import { join } from 'node:path';
import AxeCore from 'axe-core';
import { expect, test } from '../support/inspector';
import { page, withSkybridge, withTemplate } from '../support/widgets';

const CALL = `const call = (name, args) => request('tools/call', { name, arguments: args }).then(({ content }) => content[0].text);`;
const hosts = (...ids) => ids.flatMap((id) => ['--host', id]);

function columnsOf(inspector, count) {
  return Array.from({ length: count }, (_, index) => {
    const box = inspector.widgetPane.locator('.widget-column').nth(index);
    const widget = box.locator('iframe').contentFrame().locator('iframe').contentFrame();
    return {
      box,
      widget,
      output: widget.locator('output'),
      footer: box.getByRole('status', { name: 'Differences' }),
      // Playwright's own aim ignores that the frame is scaled.
      async press(name, clickCount = 1) {
        const [x, y] = await widget.getByRole('button', { name, exact: true }).evaluate(async (button) => {
          while (button.getBoundingClientRect().bottom > innerHeight)
            await new Promise(requestAnimationFrame);
          const { left, top, width, height } = button.getBoundingClientRect();
          return [(left + width / 2) / innerWidth, (top + height / 2) / innerWidth];
        });
        const frame = await box.locator('iframe').boundingBox();
        await inspector.page.mouse.click(frame.x + x * frame.width, frame.y + y * frame.width, {
          clickCount,
        });
      },
    };
  });
}

test('a gesture in any column is mirrored, asks once and reaches the server once, and a recording has it once', async ({
  inspector,
  scene,
}) => {
  const recording = join(scene.folder(), 'compared.jsonl');
  const api = await scene.listen((_request, response) =>
    response.setHeader('Access-Control-Allow-Origin', '*').end(),
  );
  const script = `${CALL} connect().then(({ hostInfo }) => {
      call('visit', {}).then(show);
      if (hostInfo.name !== 'Claude') button('rare', () => 'rare pressed');
    });
    let clicks = 0;
    button('save', () => call('save', { note: document.querySelector('input').value }));
    button('stamp', () => call('stamp', { id: Math.random() }).then(() => 'stamped'));
    button('count', () => 'click ' + ++clicks);
    button('post', () => void fetch('${api.origin}/order', { method: 'POST' }));
    button('link', () => request('ui/open-link', { url: '${api.origin}/page' }).then(() => 'opened'));`;
  const server = withTemplate(page(script, '<input aria-label="Note">'), {
    tools: [{ name: 'visit' }, { name: 'save' }, { name: 'stamp' }],
    resource: { _meta: { ui: { csp: { connectDomains: [api.origin] } } } },
  });
  await inspector.show(server, '--record', recording, ...hosts('spec', 'claude', 'goose'));
  const columns = columnsOf(inspector, 3);
  const [first, second, third] = columns;
  const inAll = (text) => Promise.all(columns.map(({ output }) => expect(output).toContainText(text)));
  async function answer(name) {
    await expect(inspector.consent).not.toContainText('waiting');
    await inspector.button(name).click();
  }

  await answer('Allow once');
  await inAll('visit got');
  await first.widget.getByLabel('Note').pressSequentially('milk');
  await expect(third.widget.getByLabel('Note')).toHaveValue('milk');
  await first.press('save');
  await answer('Deny');
  await inAll('denied by the user');
  await second.press('save');
  await answer('Allow once');
  await inAll('save got {"note":"milk"}');
  await third.press('count', 2);
  await inAll('click 2');
  await first.press('stamp');
  await answer('Allow once');
  await inAll('stamped');
  await expect(second.footer).toContainText('The call to stamp had other arguments here.');
  await first.press('link');
  await inspector.consent.getByRole('button', { name: /Open/ }).click();
  await inAll('opened');
  await inspector.page.bringToFront();

  await first.press('rare');
  await expect(second.footer).toContainText('Not mirrored: click button "rare". Here: no such button');
  await expect(second.footer).toContainText('It lacks “rare rare pressed”.');
  await expect(third.footer).toContainText('Same text as the first.');
  await expect(second.output).not.toContainText('click 3');
  await expect(inspector.consent).toBeHidden();
  expect(['show', 'visit', 'save', 'stamp'].map((name) => scene.callCount(name))).toEqual([1, 1, 1, 1]);
  expect(api.hits.filter((path) => path === '/page')).toHaveLength(1);

  await inspector.open(recording);
  await expect(inspector.region('Steps').getByRole('option')).toHaveText(
    ['run show', 'type "milk"', 'save', 'save', 'double-click', 'stamp', 'link', 'rare'].map(
      (words) => new RegExp(words),
    ),
  );
});

test('columns of one host keep their own state and storage, and a mirrored write is held back', async ({
  inspector,
  scene,
}) => {
  const posts = [];
  const api = await scene.listen(({ method, url }, response) => {
    if (method === 'POST') posts.push(url);
    response.setHeader('Access-Control-Allow-Origin', '*').end();
  });
  const script = `button('add', async () => {
      localStorage.count = Number(localStorage.count ?? 0) + 1;
      await openai.setWidgetState({ count: (openai.widgetState?.count ?? 0) + 1 });
      return 'state ' + openai.widgetState.count + ' stored ' + localStorage.count;
    });
    button('post', () => fetch('${api.origin}/order', { method: 'POST' }).then(() => 'posted'));
    button('write', () => (document.querySelector('input').focus(), 'focused ' + document.activeElement.localName));
    button('large', () => void openai.requestDisplayMode({ mode: 'fullscreen' }));`;
  const _meta = {
    'openai/widgetDomain': 'https://shop.example',
    'openai/widgetCSP': { connect_domains: [api.origin], resource_domains: [] },
  };
  await inspector.show(withSkybridge(page(script, '<input aria-label="Note">'), { resource: { _meta } }));
  await inspector.output.evaluate(() => (window.isSamePage = true));
  await inspector.button('Compare or enlarge').click();
  await inspector.button('Compare light and dark').click();
  const [light, dark] = columnsOf(inspector, 2);
  await expect(dark.box).toHaveAccessibleName('Auto, dark');
  expect(
    await dark.output.evaluate(() => [openai.theme, matchMedia('(prefers-color-scheme: dark)').matches]),
  ).toEqual(['dark', true]);

  for (const [index, column] of [light, dark].entries()) {
    await column.press('add');
    for (const { output } of [light, dark])
      await expect(output).toContainText(`state ${index + 1} stored ${index + 1}`);
  }
  // The mirrored click focuses a field too, and must not keep the user's keys.
  await light.press('write');
  await expect(dark.output).toContainText('focused input');
  await expect(dark.footer).toContainText('Same text as the first.');
  await expect(light.widget.getByLabel('Note')).toBeFocused();
  await expect.poll(() => light.output.evaluate(() => document.hasFocus())).toBe(true);
  await light.press('post');
  await expect(light.output).toContainText('posted');
  await expect(dark.footer).toContainText('That was held back.');
  expect(posts).toEqual(['/order']);

  await inspector.page.getByLabel('Mirror gestures').uncheck();
  await dark.press('large');
  await expect(dark.box).toContainText('Fullscreen');
  await expect(light.box).not.toContainText('Fullscreen');
  await expect(dark.footer).toContainText('Not compared: it has had other gestures than the first.');
  await inspector.button('Close the comparison').click();
  await expect(inspector.frame).toHaveCount(1);
  expect(await inspector.output.evaluate(() => window.isSamePage)).toBe(true);
});

test('each column has its own problems, and the comparison outlasts a rerun and both kinds of reload', async ({
  inspector,
  scene,
}) => {
  const widget = (word) =>
    withTemplate(page(`connect().then(() => { show('${word} 42'); if (innerWidth < 500) missing(); });`), {
      tool: { annotations: { readOnlyHint: true } },
    });
  await inspector.show(widget('old'));
  await inspector.command('Compare widths');
  const [wide, phone] = columnsOf(inspector, 2);
  await expect(phone.footer).toContainText('New error');
  await expect(wide.box.getByRole('list', { name: 'Stages' }).getByLabel('passed')).toHaveCount(7);
  await phone.box.getByRole('button', { name: /problems? in Auto, light, 390 px/ }).click();
  await expect(inspector.region('Problems')).toContainText('missing is not defined');
  await inspector.page.evaluate(AxeCore.source);
  const { violations } = await inspector.page.evaluate(() =>
    window.axe.run({ exclude: ['[data-frame-slot]'] }, { iframes: false }),
  );
  expect(violations.map(({ id, nodes }) => `${id} ${nodes[0].html}`)).toEqual([]);
  await wide.box.getByRole('button', { name: /problems? in Auto, light$/ }).click();
  await expect(inspector.region('Problems')).not.toContainText('missing is not defined');

  scene.rewrite(widget('new'));
  await inspector.command('Restart or reconnect');
  for (const { output } of [wide, phone]) await expect(output).toContainText('new 42');
  const calls = scene.callCount('show');
  await phone.output.evaluate((output) => output.append('marked'));
  await inspector.button('Run').click();
  await expect(phone.output).toHaveText('new 42');
  await inspector.page.reload();
  await expect(phone.output).toHaveText('new 42');
  expect(await phone.output.evaluate(() => innerWidth)).toBe(390);
  expect(scene.callCount('show')).toBe(calls + 1);
  await inspector.button('Stop widget').click();
  await expect(inspector.frame).toHaveCount(0);
});

test('one key gives the widget the whole window and takes it back, without a reload', async ({
  inspector,
}) => {
  await inspector.show(
    withTemplate(page(`connect(); button('last', () => 'pressed');`, '<div style="height: 600px"></div>')),
  );
  const before = await inspector.widgetPane.boundingBox();
  await inspector.press('last');
  await inspector.page.keyboard.press('ControlOrMeta+Shift+L');
  await expect(inspector.log).toBeHidden();
  const { width, height } = inspector.page.viewportSize();
  expect(await inspector.widgetPane.boundingBox()).toEqual({ x: 0, y: 41, width, height: height - 41 });
  await inspector.page.keyboard.press('ControlOrMeta+Shift+L');
  await expect(inspector.log).toBeVisible();
  expect(await inspector.widgetPane.boundingBox()).toEqual(before);

  await inspector.command('whole window');
  await expect(inspector.button('Show all panes')).toBeVisible();
  await inspector.page.keyboard.press('ControlOrMeta+2');
  await expect(inspector.region('Problems')).toBeVisible();
  await expect(inspector.output).toHaveText('pressed');
});

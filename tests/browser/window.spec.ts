import { expect, OWN_LAUNCH, test } from '../support/inspector';
import { testServer } from '../support/scene';
import { base64, page, text, withTemplate } from '../support/widgets';

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==';

test(
  'servers are added by pasting a URL or a command line, run side by side, and are offered again',
  OWN_LAUNCH,
  async ({ inspector, scene }) => {
    const [url] = await scene.scripted({ name: 'over-http', tools: [{ name: 'first' }] }, 'http-sessions');
    const [, ...command] = await scene.scripted({
      name: 'over-stdio',
      tools: [{ name: 'report', behaviour: 'report' }],
    });
    await inspector.open();
    const address = inspector.page.getByLabel('URL or command');
    await address.fill('cd here && node server.js');
    await address.press('Enter');
    await expect(inspector.page.getByRole('alert')).toContainText('"&&" needs a shell');
    await address.fill(url.replace('http://', ''));
    await address.press('Enter');
    await expect(inspector.region('Servers')).toContainText('over-http');

    await inspector.button('Add server').click();
    await address.fill(`TEST_VARIABLE='a b' ${command.map((word) => `"${word}"`).join(' \\\n  ')}`);
    await inspector.button('Connect').click();
    expect((await inspector.serverReport()).variable).toBe('a b');
    await inspector.region('Servers').getByRole('button', { name: 'over-http' }).click();
    await inspector.run('first');
    await expect(inspector.fallback).toContainText('first got {}');
    await expect(inspector.region('Servers').getByRole('img', { name: 'connected' })).toHaveCount(2);

    await inspector.button('Dark theme').click();
    await expect(inspector.button('Dark theme')).toHaveAttribute('aria-pressed', 'true');
    await inspector.open();
    await inspector.page.getByRole('button', { name: url }).click();
    await expect(inspector.region('Tools')).toContainText('first');
    await expect(inspector.button('Dark theme')).toHaveAttribute('aria-pressed', 'true');
  },
);

test('a failed connection shows its cause, and can be edited into a working one', async ({
  inspector,
  scene,
}) => {
  const [url] = await scene.scripted({ tools: [{ name: 'found' }] }, 'http-stateless');
  await inspector.open(url.replace('/mcp', '/api'));
  await expect(inspector.page.getByRole('alert')).toContainText(
    '/api is not an MCP endpoint (HTTP 404 Not Found)',
  );
  await inspector.button('Edit…').click();
  await inspector.page.getByLabel('URL or command').fill(url);
  await inspector.button('Connect').click();
  await expect(inspector.region('Tools')).toContainText('found');
  await expect(inspector.page.getByRole('alert')).toHaveCount(0);
});

test('with no server the window offers each example, also after the last is removed', async ({
  inspector,
}) => {
  await inspector.open();
  await inspector.page.getByRole('button', { name: 'Deploy panel' }).first().click();
  await expect(inspector.widget.getByText('Production')).toBeVisible();
  await inspector.button('Remove server').click();
  await inspector.page.getByRole('button', { name: 'Approval panel' }).click();
  await expect(inspector.widget.getByText('checkout')).toBeVisible();
  await inspector.button('Remove server').click();
  await inspector.page.getByRole('button', { name: 'Release checklist' }).click();
  await expect(inspector.widget.getByRole('button', { name: 'Sign off' })).toBeEnabled();
});

test('tools are filtered, marked and described, with the server’s text kept as text', async ({
  inspector,
}) => {
  const markup = '<img src=x onerror=alert(1)>';
  const tool = {
    name: 'wipe',
    description: markup,
    annotations: { destructiveHint: true },
    outputSchema: { type: 'object', title: 'Wiped' },
  };
  const both = { name: 'both', _meta: { ui: { resourceUri: 'ui://a' }, 'openai/outputTemplate': 'ui://a' } };
  await inspector.open('--tool', 'nope', ...(await inspector.scene.scripted({ tools: [tool, both] })));
  await expect(inspector.page.getByRole('status')).toContainText(
    'no tool called "nope". Its tools: wipe, both.',
  );
  const options = inspector.region('Tools').getByRole('option');
  await expect(options).toHaveText(['wipe', 'bothMCP AppsApps SDK']);
  await inspector.page.getByLabel('Filter tools').fill('ONERROR');
  await expect(options).toHaveText(['wipe']);

  await options.click();
  const details = inspector.region('Arguments');
  await expect(details).toContainText(`${markup}destructive`);
  await details.getByRole('tab', { name: 'Schemas' }).click();
  await expect(details.locator('.view-lines')).toContainText('Wiped');
});

test('a tool without a widget shows its text, images and data', async ({ inspector }) => {
  const content = [
    text('<b>Bold</b>\nsecond line'),
    { type: 'image', mimeType: 'image/png', data: PIXEL },
    { type: 'resource_link', name: 'Report', uri: 'file:///report.pdf' },
    { type: 'resource', resource: { uri: 'file:///notes.txt', text: 'Some notes' } },
  ];
  await inspector.show({ tools: [{ name: 'show', result: { content, structuredContent: { total: 7 } } }] });
  for (const part of ['<b>Bold</b>', 'Report · file:///report.pdf', 'Some notes', '"total": 7']) {
    await expect(inspector.fallback).toContainText(part);
  }
  await expect(inspector.fallback.getByRole('img', { name: 'Image' })).toHaveJSProperty('naturalWidth', 1);
  await expect(inspector.widgetPane).toContainText('show has no widget');
});

test('a widget stays where it was first drawn', async ({ inspector, page: window }) => {
  await inspector.open(...(await inspector.scene.scripted(withTemplate(page(`connect(); show('Here')`)))));
  await window.evaluate(() => {
    const tops = (globalThis.frameTops = new Set());
    globalThis.frameWatcher = new MutationObserver(() => {
      const frame = document.querySelector('[data-frame-slot]');
      if (frame) tops.add(frame.getBoundingClientRect().top);
    });
    globalThis.frameWatcher.observe(document.body, { childList: true, subtree: true });
  });
  await inspector.run('show');
  await expect(inspector.widgetPane.getByTitle('painted: passed')).toBeVisible();
  await window.evaluate(() => globalThis.frameWatcher.disconnect());
  expect(await window.evaluate(() => globalThis.frameTops.size)).toBe(1);
});

test('a failed tool looks failed, above its widget', async ({ inspector }) => {
  const tool = { result: { isError: true, content: [text('Quota exceeded')] } };
  await inspector.show(
    withTemplate('<p>Still here</p>', { tool, tools: [{ name: 'throws', behaviour: 'throw' }] }),
  );
  await expect(inspector.widgetPane.getByRole('alert')).toHaveText('show failed. Quota exceeded');
  await expect(inspector.widget.getByText('Still here')).toBeVisible();
  await expect(inspector.fallback.getByRole('alert')).toContainText('returned an error');
  await inspector.run('throws');
  await expect(inspector.widgetPane.getByRole('alert')).toContainText(
    'error -32603: The database is on fire',
  );
  await expect(inspector.region('Runs').getByRole('img', { name: 'failed' })).toHaveCount(2);
});

test('each run reads the template afresh, and an earlier run reopens as it was', async ({
  inspector,
  scene,
}) => {
  await inspector.show(withTemplate('<p>Version 1</p>'));
  await expect(inspector.widget.getByText('Version 1')).toBeVisible();
  scene.rewrite(withTemplate('<p>Version 2</p>'));
  await inspector.page.keyboard.press('ControlOrMeta+Enter');
  await expect(inspector.widget.getByText('Version 2')).toBeVisible();

  await inspector.region('Runs').getByRole('option').last().click();
  await expect(inspector.widget.getByText('Version 1')).toBeVisible();
  expect(inspector.scene.calls()).toEqual(['show', 'show']);
});

test('a chosen tool that disappears is not replaced by another', async ({ inspector, scene }) => {
  await inspector.show({ tools: [{ name: 'wipe' }, { name: 'show' }] });
  await expect(inspector.fallback).toContainText('show got');
  scene.rewrite({ tools: [{ name: 'wipe' }] });
  await inspector.button('Refresh lists').click();
  await expect(inspector.region('Tools').getByRole('option')).toHaveText(['wipe']);
  await expect(inspector.button('Run')).toBeDisabled();
});

test('a result is shown as it came: with all its digits, and when it is malformed', async ({ inspector }) => {
  await inspector.open('--tool', 'big_number', '--', process.execPath, testServer('hand-written'));
  await expect(inspector.fallback).toContainText('"n": 12345678901234567890');
  await inspector.run('no_schema');
  await expect(inspector.fallback).toContainText(/not an array of blocks.*"not an array"/);
});

test('resources are listed and read', async ({ inspector }) => {
  const resources = [
    { uri: 'doc://readme', mimeType: 'text/plain', blob: base64('Smörgåsbord') },
    { uri: 'doc://logo', mimeType: 'image/png', blob: PIXEL },
  ];
  await inspector.open(...(await inspector.scene.scripted({ resources })));
  await inspector.page.getByRole('tab', { name: 'Resources 3' }).click();
  await inspector.page.getByRole('option', { name: 'doc://readme', exact: true }).click();
  await expect(inspector.page.getByRole('dialog').locator('.view-lines')).toHaveText('Smörgåsbord');
  await inspector.button('Close').click();
  await inspector.page.getByRole('option', { name: 'doc://logo', exact: true }).click();
  await expect(inspector.page.getByRole('dialog').getByRole('img', { name: 'Image' })).toHaveJSProperty(
    'naturalWidth',
    1,
  );
});

test(
  '--demo fits one screen, asks for nothing beyond its port, needs its token, and says when the backend has gone',
  OWN_LAUNCH,
  async ({ inspector, page }) => {
    const ports = new Set();
    page.on(
      'request',
      (request) => request.url().startsWith('http') && ports.add(new URL(request.url()).port),
    );
    await inspector.open('--demo');
    await expect(inspector.widget.getByRole('button', { name: 'Redeploy' })).toHaveCount(3);
    for (const part of [inspector.frame, inspector.fallback, inspector.log])
      await expect(part).toBeInViewport({ ratio: 1 });
    await inspector.rows.filter({ hasText: 'mount' }).click();
    await expect(inspector.log.locator('.view-lines')).toContainText('default-src');
    expect([...ports]).toEqual([new URL(inspector.address).port]);

    const stranger = await page.context().newPage();
    await stranger.goto(new URL(inspector.address).origin);
    await expect(stranger.getByText('did not accept this page')).toBeVisible();
    inspector.process.child.kill();
    await expect(page.getByRole('alert').first()).toContainText('Widgetscope has stopped.');
  },
);

test(
  'in the smallest window, every control of the toolbar and the panes is in view',
  OWN_LAUNCH,
  async ({ inspector, page }) => {
    await page.setViewportSize({ width: 900, height: 560 });
    await inspector.show(withTemplate('<p>Small</p>'));
    await inspector.rows.filter({ hasText: 'tools/call' }).first().click();
    for (const name of ['Dark theme', 'Remount', 'Host', 'Clear', 'Copy message', 'Close message'])
      await expect(inspector.button(name)).toBeInViewport({ ratio: 1 });
    await expect(inspector.fallback.getByText('The fallback')).toBeInViewport({ ratio: 1 });

    const cutOff = () =>
      page
        .locator('.pane-bar :is(button, select, input):visible')
        .evaluateAll((controls) =>
          controls
            .filter(
              (control) =>
                control.getBoundingClientRect().right >
                control.closest('.pane-bar').getBoundingClientRect().right,
            )
            .map((control) => control.ariaLabel ?? control.textContent),
        );
    await expect.poll(cutOff).toEqual([]);
    await page.getByRole('separator').and(page.locator('[aria-orientation=vertical]')).first().press('Home');
    await expect
      .poll(async () => (await inspector.region('Arguments').boundingBox()).width)
      .toBeLessThan(260);
    await expect.poll(cutOff).toEqual([]);
  },
);

// One loose `:has()` rule is enough to have every change restyle the whole window.
test('a new element in one pane does not restyle the others', async ({ inspector, page, browser }) => {
  await inspector.open('--demo');
  await expect(inspector.widget.getByText('Production')).toBeVisible();
  await browser.startTracing(page, { categories: ['devtools.timeline'] });
  await inspector.log.getByRole('listbox').evaluate((list) => {
    const restyle = () => getComputedStyle(list).color;
    restyle();
    console.timeStamp('change');
    list.append(document.createElement('span'));
    restyle();
  });
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const change = traceEvents.find(({ args }) => args.data?.message === 'change');
  const restyled = traceEvents
    .filter(({ name, pid, ts }) => name === 'UpdateLayoutTree' && pid === change.pid && ts >= change.ts)
    .sort((a, b) => a.ts - b.ts)[0];
  expect(restyled.args.elementCount).toBeLessThan(30);
});

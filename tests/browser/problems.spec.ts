import { expect, test } from '../support/inspector';
import { HELPER_TOOLS, serverOf, sound } from '../support/rule-cases';
import { withEmbedded } from '../support/widgets';

const strip = (inspector) =>
  inspector.widgetPane
    .getByRole('list', { name: 'Stages' })
    .getByRole('listitem')
    .evaluateAll((items) =>
      items.map((item) => `${item.textContent} ${item.querySelector('svg').ariaLabel}`).join(', '),
    );

/** A static widget would be remarked on. */
const withResult = (script = '', body = '') =>
  sound(`on['ui/notifications/tool-result'] = ({ content }) => show(content[0].text); ${script}`, body);

async function problems(inspector) {
  await inspector.page.getByRole('tab', { name: 'Problems' }).click();
  return inspector.region('Problems');
}

test('a blank widget is explained above it, with the fix to copy and its evidence a click away', async ({
  inspector,
  context,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await inspector.open();
  await inspector.page.getByRole('button', { name: 'Broken widgets' }).click();
  await expect(inspector.widgetPane.getByRole('alert')).toContainText(
    'https://cdn.example.com is not in resourceDomains',
  );
  await expect
    .poll(() => strip(inspector))
    .toBe(
      'linked passed, template passed, loaded passed, handshake failed, input unreached, result unreached, painted unreached',
    );
  await expect(inspector.page.getByRole('tab', { name: 'Problems 1' })).toBeVisible();

  await inspector.button('See the fix').click();
  await expect(inspector.region('Problems').getByRole('listitem')).toHaveText([/csp\/undeclared-origin/]);
  await inspector.button('Copy the fix').click();
  await expect
    .poll(() => inspector.page.evaluate(() => navigator.clipboard.readText()))
    .toContain('"resourceDomains": ["https://cdn.example.com"]');
  await inspector.button('Line 8').click();
  await expect(inspector.region('Template').locator('.view-lines')).toContainText('cdn.example.com');
  await inspector.button('Show the message').click();
  await expect(inspector.log.getByRole('option', { selected: true })).toContainText(
    'blocked https://cdn.example.com',
  );
});

test('a finding’s line is shown in the template editor too', async ({ inspector }) => {
  const html = `<p>Oslo</p>${'\n'.repeat(200)}<script>null.length</script>`;
  await inspector.show(serverOf({ show: { html } }));
  await inspector.tab('Template');
  await inspector.button('Edit template').click();
  const lines = inspector.region('Template').locator('.view-lines');
  await expect(lines).toContainText('Oslo');
  await problems(inspector);
  await inspector.button('Line 201').click();
  await expect(lines).toContainText('null.length');
  await expect(inspector.button('Preview')).toBeVisible();
});

test('the strip leaves out stages that a dialect lacks, and follows the host', async ({ inspector }) => {
  await inspector.show(withEmbedded('<p>Oslo</p>'));
  await expect
    .poll(() => strip(inspector))
    .toBe('linked passed, loaded passed, result passed, painted passed');
  await inspector.choose('Host profile', 'claude');
  await expect.poll(() => strip(inspector)).toMatch(/^linked failed, loaded unreached/);
  await expect((await problems(inspector)).getByRole('img', { name: 'error' })).toHaveCount(1);
});

test('findings come live and fold; a double click counts only if it sends the call twice', async ({
  inspector,
}) => {
  const script = `const change = () => request('tools/call', { name: 'change' }); let isBusy = false;
    button('Guarded', async () => { if (isBusy) return; isBusy = true; await change(); show('guarded'); });
    button('Careless', () => void change()); button('Ask', () => void confirm('Sure?'));`;
  await inspector.show(serverOf({ show: { html: withResult(script) } }, HELPER_TOOLS), '--consent', 'allow');
  const list = await problems(inspector);
  await expect(list).toContainText('No problems found.');
  await inspector.widget.getByRole('button', { name: 'Guarded' }).dblclick();
  await expect(inspector.output).toContainText('guarded');
  for (let press = 0; press < 3; press++) await inspector.press('Ask');
  await expect(list.getByRole('listitem')).toHaveText([/sandbox\/dialog3 times/]);
  await inspector.widget.getByRole('button', { name: 'Careless' }).dblclick();
  await expect(list).toContainText('One double click sent change twice.');
});

test('theme/ignores-dark fires for a widget that stays light, and not for one that follows', async ({
  inspector,
}) => {
  const styled = (style) => ({ html: withResult('', `<style>${style}</style><p>Oslo</p>`) });
  await inspector.show(
    serverOf({
      show: styled('body { background: #fff }'),
      follows: styled(':root { color-scheme: light dark }'),
    }),
  );
  const list = await problems(inspector);
  await expect(list).toContainText('No problems found.');
  await inspector.button('Dark theme').click();
  await expect(list.getByRole('listitem')).toHaveText([/theme\/ignores-dark/]);
  await inspector.run('follows');
  await expect(list).toContainText('No problems found.');
});

test('the cache rules fire when HTML changes under its URI or a URI goes, and not before', async ({
  inspector,
  scene,
}) => {
  await inspector.show(serverOf({ show: { html: withResult() } }));
  const list = await problems(inspector);
  await expect(list).toContainText('No problems found.');
  await inspector.button('Run').click();
  await expect(inspector.region('Runs').getByRole('img', { name: 'succeeded' })).toHaveCount(2);
  await expect(list).toContainText('No problems found.');

  scene.rewrite(serverOf({ show: { html: withResult('', '<p>Bergen</p>') } }));
  await inspector.button('Run').click();
  await expect(list.getByRole('listitem')).toHaveText([/cache\/uri-reused/]);
  scene.rewrite(serverOf({ show: { resource: { uri: 'ui://case/v2' } } }));
  await inspector.button('Refresh lists').click();
  await expect(list).toContainText('ui://case/show is no longer listed');
});

test('What if fills its table, notices state lost in a remount, and opens a condition live without touching the server', async ({
  inspector,
}) => {
  const script = `show({ width: innerWidth > 400 ? 'wide' : 'narrow' }); button('Pick', () => 'Chosen');
    button('Change', () => request('tools/call', { name: 'change' }).then(() => 'changed'));`;
  await inspector.show(serverOf({ show: { html: sound(script) } }, HELPER_TOOLS), '--consent', 'allow');
  await inspector.press('Pick');
  await inspector.log.getByRole('button', { name: 'Host' }).click();
  await expect(inspector.rows.filter({ hasText: 'paint' }).last()).toContainText('Chosen');
  const table = await inspector.tab('What if');
  await inspector.button('Try all conditions').click();
  await expect(table).toContainText(/\d+ of 13 break it/, { timeout: 45_000 });
  await expect(table.getByRole('row', { name: 'A remount' })).toContainText('Content is lost: “Chosen”');
  await expect(
    table.getByRole('row', { name: 'An opaque origin' }).getByRole('img', { name: 'holds' }),
  ).toBeVisible();
  await expect(inspector.output).toContainText('Chosen');

  await table.getByRole('button', { name: 'Phone width' }).click();
  await expect(inspector.output).toContainText('narrow');
  await inspector.press('Change');
  await expect(inspector.output).toContainText('never reaches the server');
  await inspector.button('Back to ordinary').click();
  await expect(inspector.output).toContainText('wide');
  expect(inspector.scene.calls()).toEqual(['show']);
});

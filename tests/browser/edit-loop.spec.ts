import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createServer } from 'vite';
import { expect, OWN_LAUNCH, test } from '../support/inspector';
import { page, withEmbedded, withTemplate } from '../support/widgets';

const widget = (version) =>
  page(`on['ui/notifications/tool-result'] = ({ structuredContent }) => show('${version} has ' + structuredContent?.answer);
    button('Call', async () => { const { content, isError } = await request('tools/call', { name: 'echo', arguments: {} }); return (isError ? 'error: ' : 'got: ') + content[0].text; });
    connect();`);
const inputSchema = { type: 'object', properties: { city: { type: 'string' } } };
const version = (name, tool = {}) => withTemplate(widget(name), { tool: { inputSchema, ...tool } });

test('a restart takes no click: the window says so, then shows the new widget with everything else in place', async ({
  inspector,
  scene,
  page,
}) => {
  await inspector.open('--tool', 'show', ...(await scene.scripted(version('one'), 'http-post-only')));
  await expect(inspector.output).toContainText('one has 42');
  await page.getByRole('textbox', { name: 'city' }).fill('half typed');

  await scene.killServer();
  await expect(page.getByRole('alert')).toContainText('stopped listening. Waiting for it');
  await expect(inspector.output).toContainText('one has 42');
  const result = { content: [], structuredContent: { answer: 43 } };
  scene.rewrite(version('two', { result }));
  await scene.startAgain();
  await expect(inspector.output).toContainText('two has 42');
  await expect(inspector.region('Servers')).toContainText('Reconnected');
  expect(scene.callCount('show')).toBe(1);

  await page.getByLabel('Rerun on change').click();
  await expect(page.getByLabel('Rerun on change')).toBeChecked();
  await scene.killServer();
  await scene.startAgain();
  await expect(inspector.output).toContainText('two has 43');
  await expect(page.getByRole('textbox', { name: 'city' })).toHaveValue('half typed');
  await expect(await inspector.find('protocol 2025')).toHaveCount(3);
});

test('a watched file restarts the server, and a widget from a result says that it is stale', async ({
  inspector,
  scene,
}) => {
  const target = await scene.scripted(withEmbedded('<p>one</p>'));
  await inspector.open('--tool', 'show', '--cwd', dirname(scene.script), '--watch', '*.json', ...target);
  await expect(inspector.widget.locator('p')).toHaveText('one');
  scene.rewrite(withEmbedded('<p>two</p>'));
  await expect(inspector.widgetPane).toContainText('The server has changed.');
  await expect(inspector.region('Servers')).toContainText('Restarted for script.json');
  await inspector.button('Run').click();
  await expect(inspector.widget.locator('p')).toHaveText('two');

  await inspector.tab('Template');
  await inspector.button('Edit template').click();
  await inspector.paste(inspector.region('Template'), '<p>three</p>');
  await inspector.button('Preview').click();
  await expect(inspector.widget.locator('p')).toHaveText('three');
});

test('scripts from a Vite dev server load and hot-reload, once the widget declares its origin', async ({
  inspector,
  scene,
}) => {
  const root = scene.folder();
  const save = (word) =>
    writeFileSync(
      join(root, 'main.js'),
      `show('${word} after ' + (window.loads = (window.loads ?? 0) + 1)); import.meta.hot.accept();`,
    );
  save('first');
  const vite = await createServer({
    root,
    configFile: false,
    logLevel: 'silent',
    server: { host: '127.0.0.1', port: await scene.freePort() },
  });
  scene.cleanUps.push(() => vite.close());
  const { origin } = new URL((await vite.listen()).resolvedUrls.local[0]);
  const scripts = ['@vite/client', 'main.js'].map(
    (path) => `<script type="module" src="${origin}/${path}"></script>`,
  );
  await inspector.show(
    withTemplate(page('connect()') + scripts.join(''), {
      resource: { _meta: { ui: { csp: { resourceDomains: [origin] } } } },
    }),
  );
  await expect(inspector.output).toContainText('first after 1');
  await expect.poll(() => vite.ws.clients.size).toBe(1);
  save('second');
  await expect(inspector.output).toContainText('second after 2');
  await expect(inspector.widgetPane.getByRole('alert')).toHaveCount(0);
});

test(
  'results, templates and fixtures are tried without the server, and marked',
  OWN_LAUNCH,
  async ({ inspector, scene, page }) => {
    const target = await scene.scripted(version('one'));
    await inspector.open('--tool', 'show', '--args', '{"city":"Oslo"}', ...target);
    await expect(inspector.output).toContainText('one has 42');
    await inspector.button('Disconnect').click();

    const data = await inspector.tab('Data');
    await inspector.button('Edit result').click();
    await inspector.paste(data, '{"content":');
    await inspector.button('Send to widget').click();
    await expect(data.getByRole('alert').filter({ hasText: 'The result is not JSON' })).toBeVisible();
    await inspector.paste(data, '{"structuredContent":{"answer":7}}');
    await inspector.button('Send to widget').click();
    await expect(inspector.output).toContainText('one has 7');
    await expect(inspector.widgetPane).toContainText('Edited result.');

    await inspector.button('Save as a fixture').click();
    await page.getByRole('dialog').getByLabel('Name').fill('Seven');
    await page.getByLabel('With the shown result').check();
    await inspector.button('Save').click();

    const template = await inspector.tab('Template');
    await inspector.button('Edit template').click();
    await expect(template.locator('.view-lines')).toContainText('<!doctype');
    await inspector.paste(template, '<output>mine</output>');
    await inspector.button('Preview').click();
    await expect(inspector.output).toHaveText('mine');
    await expect(inspector.widgetPane).toContainText('Edited result and template.');
    await inspector.button('Back to the original').click();
    await expect(inspector.output).toContainText('one has 42');

    inspector.process.child.kill('SIGINT');
    await inspector.process.exited;
    await inspector.open(...target);
    await expect(page.getByRole('textbox', { name: 'city' })).toHaveValue('Oslo');
    await inspector.button('Seven').click();
    await expect(inspector.output).toContainText('one has 7');
    await expect(inspector.widgetPane).toContainText('Fixture “Seven”.');
    await inspector.command('fixture seven');
    await expect(inspector.region('Runs').getByRole('option')).toHaveCount(2);
    expect(scene.callCount('show')).toBe(1);
  },
);

test('a widget’s calls are made to fail, hang, wait or get a given result, and the log says so', async ({
  inspector,
  scene,
  page,
}) => {
  await inspector.show(version('one'), '--consent', 'allow');
  await expect(inspector.output).toContainText('one has 42');
  const mocks = await inspector.tab('Mocks');
  await mocks.getByRole('option', { name: 'echo' }).click();
  async function callWith(kind) {
    await inspector.button(kind).click();
    await expect(mocks.getByRole('option', { name: 'echo' })).toContainText(kind);
    await inspector.press('Call');
  }

  await callWith('Tool error');
  await expect(inspector.output).toContainText('error: Something went wrong.');
  await callWith('Call fails');
  await expect(inspector.output).toContainText(/failed: .*Internal error/);
  await callWith('Given result');
  await expect(inspector.output).toContainText('got: Done.');
  await callWith('Hang');
  await inspector.button('Cancel').click();
  await expect(inspector.output).toContainText(/failed: .*cancelled/);
  expect(scene.callCount('echo')).toBe(0);
  await inspector.button('Slow').click();
  await page.getByLabel('Delay in milliseconds').fill('700');
  await callWith('Slow');
  await expect(inspector.output).toContainText('got: echo got {}');
  await inspector.button('Hang').click();
  await inspector.button('Slow').click();
  await expect(page.getByLabel('Delay in milliseconds')).toHaveValue('700');
  await mocks.getByRole('option', { name: 'show' }).click();
  await inspector.button('Given result').click();
  await expect(mocks).toContainText(/"answer":\s42/);

  await page.getByRole('tab', { name: 'Log' }).click();
  const replies = (await inspector.find('echo got')).filter({ hasText: 'host → widget' });
  await expect(replies).toHaveText([/mocked(\d{3} ms|[\d.]+ s)/]);
});

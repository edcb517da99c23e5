// What the MCP Apps specification demands of a host, under the `spec` profile. The numbers run through its MUSTs.
import { expect, test } from '../support/inspector';
import { MCP_APP, page, withTemplate } from '../support/widgets';

const SPEC = ['--host', 'spec', '--consent', 'allow'];
/** Shows the method of everything that the host sends unasked. */
const LISTEN = `const heard = []; addEventListener('message', ({ data }) => data.method && show({ heard: (heard.push(data.method.split('/').pop()), heard) }));`;
const ui = (value) => ({ ui: value });

test('1. the extension is announced with its mime types', async ({ inspector }) => {
  await inspector.show(withTemplate('<p>x</p>'), ...SPEC);
  expect(
    (await inspector.serverReport()).capabilities.extensions['io.modelcontextprotocol/ui'].mimeTypes,
  ).toContain(MCP_APP);
});

test('2, 6, 7. the template is read, and loaded in a sandbox behind a cross-origin proxy once that is ready', async ({
  inspector,
}) => {
  const script = `connect(); notify('ui/notifications/sandbox-proxy-ready', {});
    show({ frames: [frameElement.sandbox.value, parent.origin === origin, parent !== top, location.ancestorOrigins[1] !== origin, parent.document.readyState] })`;
  await inspector.show(withTemplate(page(script)), ...SPEC);
  expect(await inspector.shown('frames')).toEqual([
    'allow-scripts allow-same-origin',
    true,
    true,
    true,
    'complete',
  ]);
  await expect(inspector.frame).toHaveAttribute('sandbox', 'allow-scripts allow-same-origin');
  await expect(await inspector.find('is for the sandbox proxy')).toBeVisible();
  await expect((await inspector.find('resources/read')).first()).toContainText('ui://test/widget');
});

test('3, 8, 9. the policy comes from the content item before the listing, and allows nothing undeclared', async ({
  inspector,
  scene,
}) => {
  const allow = (_request, response) => response.writeHead(200, { 'Access-Control-Allow-Origin': '*' }).end();
  const [onItem, onListing] = [await scene.listen(allow), await scene.listen(allow)];
  const script = `connect(); Promise.allSettled([fetch('${onItem.origin}'), fetch('${onListing.origin}')]).then((all) => show({ fetched: all.map(({ status }) => status) }))`;
  const policy = ({ origin }) => ui({ csp: { connectDomains: [origin] } });
  await inspector.show(
    withTemplate(page(script), { resource: { _meta: policy(onItem), listingMeta: policy(onListing) } }),
    ...SPEC,
  );
  expect(await inspector.shown('fetched')).toEqual(['fulfilled', 'rejected']);
  expect(onListing.hits).toEqual([]);
});

test('4, 5. the model is not offered app-only tools, and a view calls neither model-only tools nor another server’s', async ({
  inspector,
  scene,
}) => {
  const [other] = await scene.scripted(
    { name: 'other', tools: [{ name: 'foreign', _meta: ui({ visibility: ['app'] }) }] },
    'http-sessions',
  );
  const tools = [
    { name: 'for_app', _meta: ui({ visibility: ['app'] }) },
    { name: 'for_model', _meta: ui({ visibility: ['model'] }) },
  ];
  const script = `connect(); for (const name of ['for_app', 'for_model', 'foreign']) button(name, () => request('tools/call', { name }));
    button('list', async () => ({ tools: (await request('tools/list', {})).tools.map(({ name }) => name) }))`;
  await inspector.show(withTemplate(page(script), { tools }), ...SPEC);
  await inspector.button('Add server').click();
  await inspector.page.getByLabel('URL or command').fill(other);
  await inspector.button('Connect').click();
  await expect(inspector.region('Tools')).toContainText('foreign');

  for (const [name, outcome] of [
    ['for_app', 'for_app got'],
    ['for_model', 'failed: Widgets may not call for_model'],
    ['foreign', "failed: foreign is not in the server's tool list"],
  ]) {
    await inspector.press(name);
    await expect(inspector.output).toContainText(outcome);
  }
  await inspector.press('list');
  expect(await inspector.shown('tools')).toEqual(['show', 'echo', 'report', 'for_app']);
  const offered = inspector.model.getByRole('group').filter({ hasText: 'tools offered' });
  await offered.click();
  await expect(offered).toContainText('for_model');
  await expect(offered).not.toContainText('for_app');
});

test('10, 11, 12, 13. nothing comes before initialized; then partials, one input, and the result', async ({
  inspector,
}) => {
  const script = `${LISTEN}
    request('ui/initialize', { protocolVersion: '2026-01-26', appInfo: { name: 'a', version: '1' }, appCapabilities: {} }).then(() => show('greeted'));
    window.finish = () => { show({ before: [...heard] }); notify('ui/notifications/initialized'); notify('ui/notifications/initialized'); };`;
  await inspector.open(...SPEC, ...(await inspector.scene.scripted(withTemplate(page(script)))));
  await inspector.page.getByLabel('Stream the arguments').check();
  await inspector.region('Arguments').getByRole('tab', { name: 'JSON' }).click();
  await inspector.paste(inspector.region('Arguments'), '{"text":"several words to stream"}');
  await inspector.button('Run').click();
  await expect(inspector.output).toContainText('greeted');
  await expect(inspector.fallback).toContainText('The fallback');
  await inspector.button('Dark theme').click();
  await expect(inspector.button('Dark theme')).toHaveAttribute('aria-pressed', 'true');

  await inspector.output.evaluate(() => window.finish());
  await expect(inspector.output).toContainText('tool-result');
  expect(await inspector.shown('before')).toEqual([]);
  const heard = await inspector.shown('heard');
  expect(heard).toContain('host-context-changed');
  expect(heard.filter((name) => name.startsWith('tool')).join(' ')).toMatch(
    /^(tool-input-partial ){3,}tool-input tool-result$/,
  );
});

for (const [cause, behaviour] of [
  ['a JSON-RPC error', 'throw'],
  ['the server’s death', 'crash'],
]) {
  test(`14. ${cause} ends in tool-cancelled`, async ({ inspector }) => {
    await inspector.show(
      withTemplate(page(`${LISTEN} connect()`), { tool: { behaviour, delayMs: 300 } }),
      ...SPEC,
    );
    await expect.poll(() => inspector.shown('heard')).toEqual(['tool-input', 'tool-cancelled']);
  });
}

test('15. teardown comes before every removal, and its answer is waited for', async ({ inspector }) => {
  const script = `connect().then(() => request('ping')).then(() => button('Leave', () => notify('ui/notifications/request-teardown')));
    on['ui/resource-teardown'] = ({ reason }) => {
      document.querySelector('button').remove();
      notify('notifications/message', { level: 'info', data: 'Bye, since ' + reason });
    };`;
  await inspector.show(withTemplate(page(script)), ...SPEC);
  const removals = [
    ['it was closed', () => inspector.press('Leave').then(() => inspector.button('Show it again').click())],
    ['it is being mounted again', () => inspector.button('Remount').click()],
    ['another run is shown', () => inspector.run('echo')],
  ];
  for (const [reason, remove] of removals) {
    // Only a widget that has finished its handshake, and is not leaving, has the button.
    await expect(inspector.widget.getByRole('button')).toBeVisible();
    await remove();
    await expect(await inspector.find(`Bye, since ${reason}`)).toHaveCount(1);
  }
  await expect(
    (await inspector.find('ui/resource-teardown')).filter({ hasText: 'widget → host' }),
  ).toHaveCount(3);
});

test('16, 17, 18. size follows reports only where it is flexible, and a mode request gets the mode in force', async ({
  inspector,
}) => {
  const script = `connect({ availableDisplayModes: ['inline', 'fullscreen'] });
    for (const height of [111, 222]) button('h' + height, () => notify('ui/notifications/size-changed', { height }));
    for (const mode of ['pip', 'fullscreen', 'inline']) button(mode, async () => ({ [mode]: await request('ui/request-display-mode', { mode }) }));`;
  await inspector.show(withTemplate(page(script)), ...SPEC);
  await inspector.press('h111');
  await expect.poll(() => inspector.frameHeight()).toBe(111);
  await inspector.press('pip');
  expect(await inspector.shown('pip')).toEqual({ mode: 'inline' });
  await expect(
    inspector.page.getByLabel('Display mode').getByRole('option', { name: 'Picture in picture' }),
  ).toBeDisabled();

  await inspector.press('fullscreen');
  expect(await inspector.shown('fullscreen')).toEqual({ mode: 'fullscreen' });
  await inspector.press('h222');
  await inspector.press('pip');
  await expect.poll(() => inspector.shown('pip')).toEqual({ mode: 'fullscreen' });
  expect(await inspector.frameHeight()).toBeGreaterThan(350);
  await inspector.press('inline');
  await expect.poll(() => inspector.frameHeight()).toBe(111);
});

test('19. a view’s tools go with the view, even in mid-call', async ({ inspector }) => {
  const script = `connect({ tools: {} }); button('Leave', () => notify('ui/notifications/request-teardown'));
    on['tools/list'] = () => ({ tools: [{ name: 'hang', inputSchema: { type: 'object' } }] });
    on['tools/call'] = () => new Promise(() => show('called'));`;
  await inspector.show(withTemplate(page(script)), ...SPEC);
  await inspector.tab('View tools');
  await inspector.button('Call hang').click();
  await expect(inspector.output).toContainText('called');
  await inspector.press('Leave');
  await expect(inspector.page.getByRole('tab', { name: 'View tools' })).toBeHidden();
  await expect(inspector.button('Call hang')).toBeHidden();
});

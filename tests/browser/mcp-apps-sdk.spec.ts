// Views built on the official SDK, which validates all that a host sends.
import { readFileSync } from 'node:fs';
import { expect, test } from '../support/inspector';
import { base64, page, sdkPage, SDKS, withTemplate } from '../support/widgets';
import { withRepeats } from '../support/repeats';

const view = (script, packageName, capabilities = {}) =>
  sdkPage(
    `const app = new sdk.App({ name: 'test', version: '1' }, ${JSON.stringify(capabilities)});
     app.onerror = (error) => show('SDK error: ' + error.message);
     ${script}
     await app.connect(); show({ host: { ...app.getHostContext(), capabilities: app.getHostCapabilities(), name: app.getHostVersion().name } });`,
    packageName,
  );

for (const version of withRepeats(['2.x'], ['1.x'])) {
  const packageName = SDKS[version];
  test.describe(`ext-apps ${version}`, () => {
    test('conditions change live, through the protocol, without a reload', async ({
      inspector,
      page: window,
    }) => {
      const script = `app.onhostcontextchanged = () => show({ host: app.getHostContext() }); window.loadedAt = Date.now();`;
      await inspector.show(withTemplate(view(script, packageName)));
      const host = () => inspector.shown('host');
      const first = await host();
      expect(first).toMatchObject({
        theme: 'light',
        locale: 'en-US',
        toolInfo: { id: expect.any(Number), tool: { name: 'show' } },
      });
      expect(Object.keys(first.styles.variables)).toHaveLength(76);
      const loadedAt = await inspector.output.evaluate(() => window.loadedAt);

      await inspector.button('Dark theme').click();
      await inspector.choose('Width', 'phone');
      await window.getByRole('button', { name: 'Locale' }).click();
      await expect(window.getByText('stay the browser’s own')).toBeVisible();
      await window.getByLabel('Locale', { exact: true }).fill('de-de');
      await window.getByLabel('Time zone', { exact: true }).fill('Asia/Kolkata');
      await window.getByLabel('Time zone', { exact: true }).fill('Nowhere');
      await window.getByLabel('Touch, without hover').check();
      await window.getByLabel('bottom').fill('34');
      await window.keyboard.press('Escape');
      await expect.poll(host).toMatchObject({
        theme: 'dark',
        styles: { variables: { '--color-background-primary': '#1b1d22' } },
        containerDimensions: { width: 390 },
        platform: 'mobile',
        locale: 'de-DE',
        timeZone: 'Asia/Kolkata',
        deviceCapabilities: { touch: true, hover: false },
        safeAreaInsets: { top: 0, right: 0, bottom: 34, left: 0 },
      });

      const handle = await inspector.button('Drag to set the width').boundingBox();
      await window.mouse.move(handle.x + 4, handle.y + 10);
      await window.mouse.down();
      await window.mouse.move(handle.x + 4 - 90, handle.y + 10, { steps: 3 });
      await window.mouse.up();
      await expect.poll(host).toMatchObject({ containerDimensions: { width: 300 } });
      await inspector.choose('Display mode', 'pip');
      await expect
        .poll(host)
        .toMatchObject({ displayMode: 'pip', containerDimensions: { width: 360, height: 240 } });
      expect(await inspector.output.evaluate(() => [window.loadedAt, innerWidth, innerHeight])).toEqual([
        loadedAt,
        360,
        240,
      ]);
      await expect(inspector.output).not.toContainText('SDK error');
      await expect(await inspector.find('as invalid')).toHaveCount(0);
    });

    test('reads, model context, progress, list changes and sampling all work', async ({ inspector }) => {
      const script = `
        button('Read', async () => ({ read: [(await app.readServerResource({ uri: 'doc://note' })).contents[0].text, (await app.listServerResources()).resources.length] }));
        for (const text of ['first context', 'second context']) button(text, () => app.updateModelContext({ content: [{ type: 'text', text }] }));
        button('Slow', () => app.callServerTool({ name: 'slow', arguments: { steps: 2, hang: true } }, { onprogress: (progress) => show({ progress }) }));
        button('Add', () => void app.callServerTool({ name: 'add' }));
        addEventListener('message', ({ data }) => data.method === 'notifications/tools/list_changed' && show('tools changed'));
        button('Sample', async () => ({ sampled: await app.createSamplingMessage({ messages: [{ role: 'user', content: { type: 'text', text: 'Name a colour' } }], maxTokens: 9 }) }));`;
      const tools = [
        { name: 'slow', behaviour: 'progress' },
        { name: 'add', behaviour: 'addTool' },
      ];
      const server = withTemplate(view(script, packageName), { tools });
      server.resources.push({ uri: 'doc://note', text: 'A note' });
      await inspector.show(server, '--consent', 'allow');
      await inspector.shown('host');

      await inspector.press('Read');
      expect(await inspector.shown('read')).toEqual(['A note', 2]);
      await inspector.press('first context');
      await expect(inspector.model).toContainText('first context');
      await inspector.press('second context');
      await expect(inspector.model).toContainText('second context');
      await expect(inspector.model).not.toContainText('first context');

      await inspector.press('Slow');
      await expect.poll(() => inspector.shown('progress')).toMatchObject({ progress: 2, total: 10 });
      await expect(inspector.widgetPane).toContainText('slow · 2 of 10 · Baking');
      await inspector.button('Cancel').click();
      await expect(inspector.output).toContainText(/failed: .*cancelled/);
      await inspector.press('Add');
      await expect(inspector.output).toContainText('tools changed');

      await inspector.press('Sample');
      await expect(inspector.consent).toContainText('user: Name a colour');
      await inspector.page.getByLabel('The model’s reply').fill('Teal');
      await inspector.button('Send').click();
      expect(await inspector.shown('sampled')).toMatchObject({
        role: 'assistant',
        content: { type: 'text', text: 'Teal' },
      });
    });

    test('a view’s own tools are listed, follow changes, and can be called', async ({ inspector }) => {
      const script = `const tools = [{ name: 'paint', inputSchema: { type: 'object', properties: { colour: { type: 'string' } } } }];
        app.onlisttools = () => ({ tools });
        app.oncalltool = ({ name, arguments: args }) => ({ content: [{ type: 'text', text: name + ' used ' + args.colour }] });
        button('More', () => { tools.push({ name: 'erase', inputSchema: { type: 'object' } }); app.sendToolListChanged(); });`;
      await inspector.show(withTemplate(view(script, packageName, { tools: { listChanged: true } })));
      const tab = await inspector.tab('View tools');
      await tab.getByLabel('colour', { exact: true }).fill('red');
      await inspector.button('Call paint').click();
      await expect(tab).toContainText('paint used red');
      await inspector.press('More');
      await expect(tab).toContainText('erase');
    });
  });
}

test('downloads are confirmed and safely named, and links are fetched by the host', async ({
  inspector,
  scene,
  page: window,
}) => {
  const site = await scene.listen((_request, response) => response.end('From the web'));
  const contents = [
    { type: 'resource', resource: { uri: 'file:///..%2F..%2Fevil%E2%80%AE.txt', blob: base64('Grüße') } },
    { type: 'resource_link', name: 'a', uri: `${site.origin}/report.csv?key=1` },
    { type: 'resource_link', name: 'b', uri: 'doc://notes/today.md' },
  ];
  const server = withTemplate(
    view(
      `button('Save', async () => ({ saved: await app.downloadFile({ contents: ${JSON.stringify(contents)} }) }))`,
    ),
  );
  server.resources.push({ uri: 'doc://notes/today.md', text: 'From the server' });
  const downloads = [];
  window.on('download', (download) => downloads.push(download));
  await inspector.show(server);
  await inspector.shown('host');
  await inspector.press('Save');
  await inspector.button('Don’t save').click();
  await expect(inspector.output).toContainText(/failed: .*denied by the user/);
  expect(site.hits).toEqual([]);

  await inspector.press('Save');
  await inspector.consent.getByRole('button', { name: 'Save', exact: true }).click();
  expect(await inspector.shown('saved')).toEqual({});
  await expect.poll(() => downloads.length).toBe(3);
  const files = await Promise.all(
    downloads.map(async (file) => [file.suggestedFilename(), readFileSync(await file.path(), 'utf8')]),
  );
  expect(Object.fromEntries(files)).toEqual({
    '_.._evil_.txt': 'Grüße',
    'report.csv': 'From the web',
    'today.md': 'From the server',
  });
});

test('view state is kept per run, saved even at teardown, limited, editable, and hidden from the model', async ({
  inspector,
}) => {
  const script = `on['ui/resource-teardown'] = () => window.last && request('ui/set-view-state', { state: window.last });
    connect().then(({ hostContext }) => show({ state: hostContext.viewState }));
    button('Keep', () => (window.last = { page: 'seven' }));
    button('Too much', () => request('ui/set-view-state', { state: { text: 'x'.repeat(300000) } }));`;
  await inspector.show(withTemplate(page(script)));
  expect(await inspector.shown('state')).toBeNull();
  await inspector.press('Too much');
  await expect(inspector.output).toContainText('too large');
  await inspector.press('Keep');
  await inspector.button('Remount').click();
  await expect(inspector.output).toHaveText('{"state":{"page":"seven"}}');
  await expect(inspector.model).not.toContainText('state');

  await inspector.press('Keep');
  const tab = await inspector.tab('State');
  await expect(tab).toContainText('"seven"');
  await inspector.paste(tab, '{"page":8}');
  await inspector.button('Apply').click();
  await expect(inspector.output).toHaveText('{"state":{"page":8}}');
  await inspector.button('Run').click();
  await expect(inspector.output).toHaveText('{"state":null}');
});

test('permissions, border, domain and the preferred mode are honoured', async ({ inspector }) => {
  const ui = {
    permissions: { clipboardWrite: {}, geolocation: {} },
    prefersBorder: true,
    domain: 'widgets.example.test',
    availableDisplayModes: ['inline', 'fullscreen', 'hologram'],
    preferredDisplayMode: 'fullscreen',
  };
  const script = `localStorage.visits = Number(localStorage.visits ?? 0) + 1; show({ visits: localStorage.visits });
    show({ allowed: ['clipboard-write', 'geolocation', 'camera'].map((name) => document.featurePolicy.allowsFeature(name)) });`;
  await inspector.show(
    withTemplate(view(script, undefined, { availableDisplayModes: ['pip'] }), {
      resource: { _meta: { ui } },
    }),
  );
  expect(await inspector.shown('allowed')).toEqual([true, true, false]);
  expect(await inspector.shown('host')).toMatchObject({
    displayMode: 'fullscreen',
    capabilities: { sandbox: { permissions: ui.permissions } },
  });
  await expect(inspector.widgetPane.locator('[data-frame-slot]')).not.toHaveCSS('box-shadow', 'none');
  await inspector.button('Back to inline').click();
  await expect(inspector.page.getByLabel('Display mode')).toHaveValue('inline');
  await inspector.button('Remount').click();
  await expect(inspector.output).toContainText('{"visits":"2"}');
});

test('the other proxied lists and ping are answered, and a repeated handshake gets the data again', async ({
  inspector,
}) => {
  const script = `on['ui/notifications/tool-result'] = () => show('result');
    button('Lists', async () => ({ lists: await Promise.all(['prompts/list', 'resources/templates/list', 'ping'].map((method) => request(method, {}))) }));
    button('Wrong', () => request('initialize', { clientInfo: {} })); button('Again', () => void connect()); connect();`;
  await inspector.show(withTemplate(page(script)));
  await expect(inspector.output).toHaveText('result');
  await inspector.press('Again');
  await expect(inspector.output).toHaveText('result result');
  await inspector.press('Lists');
  expect(await inspector.shown('lists')).toMatchObject([
    { prompts: [{ name: 'a_prompt' }] },
    { resourceTemplates: [{ name: 'a_template' }] },
    {},
  ]);
  await inspector.press('Wrong');
  await expect(inspector.output).toContainText('The handshake is called ui/initialize');
});

test('an entrypoint opens the view with no arguments; misplaced metadata and an invalid result are pointed out', async ({
  inspector,
  scene,
}) => {
  const ui = {
    resourceUri: 'ui://test/widget',
    csp: {},
    entrypoints: [{ type: 'global' }, { type: 'future' }, 7],
  };
  const inputSchema = { type: 'object', required: ['q'], properties: { q: { default: 'typed' } } };
  const tool = { _meta: { ui }, inputSchema, result: { content: [{ type: 'text' }] } };
  await inspector.open(
    ...(await scene.scripted(withTemplate(view('app.ontoolinput = (input) => show({ input });'), { tool }))),
  );
  await expect(inspector.region('Arguments').getByRole('button', { name: /^Open/ })).toHaveText([
    'Open from the app list',
  ]);
  await inspector.button('Open from the app list').click();
  expect(await inspector.shown('input')).toEqual({ arguments: {} });
  await expect(await inspector.find('drops this ui/notifications/tool-result as invalid')).toBeVisible();
  await expect(await inspector.find('It belongs on the resource')).toBeVisible();
});

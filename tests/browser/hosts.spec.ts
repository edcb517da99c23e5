import { join } from 'node:path';
import { HOST_PROFILES } from '../../shared/hosts/profiles';
import { expect, test } from '../support/inspector';
import { root } from '../support/scene';
import { afterFrames, page, sdkPage, withEmbedded, withSkybridge, withTemplate } from '../support/widgets';
import { withRepeats } from '../support/repeats';

// tests/cli holds each profile to a measurement. This is what a widget on the official SDK makes of them.
test('the SDK accepts each host’s handshake, with no new call of the tool', async ({ inspector }) => {
  const script = `const app = new sdk.App({ name: 'a', version: '1' }); await app.connect();
    const { containerDimensions: size, styles } = app.getHostContext();
    const message = await app.sendMessage({ role: 'user', content: [] }).then(() => 'sent', ({ code }) => code);
    show({ host: { name: app.getHostVersion().name, size, message, background: styles?.variables['--color-background-primary'] } });`;
  await inspector.show(withTemplate(sdkPage(script)));
  const EXPECTED = {
    auto: { name: 'Widgetscope', background: '#ffffff' },
    claude: {
      name: 'Claude',
      size: { width: 720, maxHeight: 5000 },
      background: expect.stringContaining('light-dark('),
    },
    chatgpt: { name: 'chatgpt', size: { height: 695, maxWidth: 768 }, background: '#fff' },
    vscode: { name: expect.any(String), message: 'sent' },
    goose: { name: 'MCP-UI Host', size: { width: expect.any(Number) } },
    cursor: { name: 'Cursor', message: -32000 },
    'mcp-ui': { name: 'MCP-UI Host' },
    copilot: { name: 'Copilot' },
    'le-chat': { name: 'Le Chat', size: { width: 766 } },
  };
  const repeats = ['goose', 'mcp-ui', 'copilot'];
  for (const host of [
    ...withRepeats(['auto', 'claude', 'chatgpt', 'vscode', 'cursor'], repeats),
    'le-chat',
  ]) {
    await inspector.choose('Host profile', host);
    await expect(inspector.output).toContainText(
      `"name":"${HOST_PROFILES[host].hostInfo?.name ?? 'Widgetscope'}"`,
    );
    expect(await inspector.shown('host'), host).toMatchObject(EXPECTED[host]);
  }
  await expect(inspector.widgetPane).toContainText('approximates Le Chat');
  expect(inspector.scene.callCount('show')).toBe(1);
});

test('the window shows how each fact of a host is known', async ({ inspector }) => {
  await inspector.show(withTemplate('<p>Here</p>'), '--host', 'chatgpt');
  await inspector.button('About this host').click();
  const row = (name) => inspector.page.getByRole('dialog').locator('tr', { hasText: name });
  await expect(row('Display modes')).toContainText(
    /Disputed: another source says that it has no pip\. reported 2026-09-29measured 2026-08-10/,
  );
  await expect(row('Gets of a result').getByRole('link')).toHaveAttribute('href', /developers\.openai\.com/);
  await expect(row('Injected CSS')).toContainText('assumed');
  await inspector.page.getByLabel('Only the marked rows').check();
  await expect(row('Injected CSS')).toHaveCount(0);
  await inspector.button('Close').click();
});

test('a remount keeps the chosen mode and does not repeat a message, and a silent host says that it is', async ({
  inspector,
}) => {
  const script = `connect().then(async ({ hostContext, hostInfo }) => {
    await request('ui/message', { role: 'user', content: [{ type: 'text', text: 'Said at load' }] }); show([hostInfo.name, hostContext.displayMode]); })`;
  await inspector.show(withTemplate(page(script)));
  await expect(inspector.output).toContainText('inline');
  const inlineWidth = await inspector.frameWidth();
  await inspector.choose('Display mode', 'fullscreen');
  await expect.poll(() => inspector.frameWidth()).toBeGreaterThan(inlineWidth + 150);
  await inspector.choose('Display mode', 'inline');
  await expect.poll(() => inspector.frameWidth()).toBeCloseTo(inlineWidth, -0.5);
  await inspector.choose('Display mode', 'fullscreen');
  await inspector.choose('Host profile', 'copilot');
  await expect(inspector.output).toHaveText('["Copilot","fullscreen"]');
  await expect(inspector.model.getByText('Said at load')).toHaveCount(1);
  await inspector.button('Dark theme').click();
  await expect(inspector.log).toContainText('Copilot sends no context changes');
});

test('under spec there is no widget without a handshake, and no call before it', async ({ inspector }) => {
  await inspector.show(
    withTemplate(page(`request('tools/call', { name: 'echo' }).then(show)`)),
    '--host',
    'spec',
  );
  await expect(inspector.widgetPane).toContainText('No handshake, so no widget');
  await expect(inspector.widgetPane.locator('[data-frame-slot]')).toHaveCSS('opacity', '0.001');
  await expect(inspector.log).toContainText('It waits until then.');
  await expect(inspector.consent).toBeHidden();
  // Kept from view, it must still animate: Chromium would give an undrawn frame one of these a second.
  await inspector.output.evaluate((_, script) => void eval(script), afterFrames(30, 'connect()'));
  await expect(inspector.widgetPane.locator('[data-frame-slot]')).toHaveCSS('opacity', '1');
  await inspector.button('Allow once').click();
  await expect(inspector.output).toContainText('echo got');
});

for (const [what, script, refusing, reason, showing] of [
  [
    'an embedded widget',
    withEmbedded('<p>Here</p>'),
    'claude',
    'Claude will not render a widget embedded in a result',
    'mcp-ui',
  ],
  [
    'a skybridge template',
    withSkybridge('<p>Here</p>'),
    'vscode',
    'VS Code will not render an Apps SDK template',
    'chatgpt',
  ],
  [
    'plain text/html',
    withTemplate('<p>Here</p>', { resource: { mimeType: 'text/html' } }),
    'spec',
    'has the type text/html, which Spec will not render',
    'auto',
  ],
]) {
  test(`${refusing} says why it refuses ${what}, which ${showing} shows`, async ({ inspector }) => {
    await inspector.show(script, '--host', refusing);
    await expect(inspector.widgetPane.getByRole('alert')).toContainText(reason);
    await expect(inspector.frame).toHaveCount(0);
    await inspector.choose('Host profile', showing);
    await expect(inspector.widget.locator('p')).toHaveText('Here');
  });
}

test('ChatGPT gives a standard widget late globals, sends its request metadata, and its popups are confirmed', async ({
  inspector,
}) => {
  const script = `connect();
    button('Pop', () => window.open('https://example.test/pop')); button('Link', async () => ({ link: await request('ui/open-link', { url: 'https://example.test/' }) }));`;
  const server = withTemplate(page(script), { tool: { delayMs: 3000 } });
  await inspector.open('--host', 'chatgpt', ...(await inspector.scene.scripted(server)));
  await inspector.run('show');
  await expect.poll(() => inspector.output.evaluate(() => openai.toolOutput)).toEqual({ answer: 42 });
  await inspector.press('Pop');
  await expect(inspector.consent).toContainText('https://example.test/pop');
  await inspector.button('Don’t open').click();
  await inspector.press('Link');
  await inspector.button('Don’t open').click();
  expect(await inspector.shown('link')).toEqual({ isError: true });
  expect((await inspector.serverReport()).meta).toMatchObject({ 'openai/locale': 'en-US' });
});

test('Model, Data and Template follow the profile, and the template shows before any call', async ({
  inspector,
  scene,
}) => {
  const listingMeta = {
    ui: { csp: { frameDomains: ['https://maps.example.test'] }, permissions: { camera: {} } },
  };
  const helper = { name: 'helper', _meta: { ui: { visibility: ['app'] } } };
  await inspector.open(
    ...(await scene.scripted(
      withTemplate('<p>My template</p>', { resource: { listingMeta }, tools: [helper] }),
    )),
  );
  const template = await inspector.tab('Template');
  await expect(template.locator('.view-lines')).toHaveText('<p>My template</p>');
  await inspector.button('Policy').click();
  const row = (name) => template.getByRole('row', { name });
  await expect(row('frame-src')).toContainText('https://maps.example.test from _meta.ui.csp of the listing');
  await expect(row('Permissions')).toContainText('cameraFrom _meta.ui.permissions of the listing');
  await expect(inspector.region('Runs')).toContainText('Each run is kept here');

  await inspector.button('Run').click();
  const entries = (region) => inspector.region(region).locator('summary');
  await inspector.tab('Data');
  await expect(entries('Data')).toHaveText([
    'content model and widget39 B',
    'structuredContent model and widget13 B',
    '_meta widget only15 B',
  ]);
  await inspector.tab('Model');
  await expect(entries('Model')).toHaveText([
    /^3 tools offered.*≈ \d+ tokens/,
    /^1 tool hidden.*not given/,
    /^content.*≈ \d+ tokens/,
    /^structuredContent.*≈ \d+ tokens/,
  ]);

  await inspector.choose('Host profile', 'cursor');
  await expect(entries('Model')).toHaveText([
    /^4 tools offered/,
    /^content/,
    /^structuredContent.*not given/,
  ]);
  await inspector.choose('Host profile', 'vscode');
  await expect(entries('Model')).toHaveText([
    /offered/,
    /hidden/,
    /^content.*not given/,
    /^structuredContent.*tokens/,
  ]);
  await inspector.choose('Host profile', 'claude');
  await inspector.tab('Data');
  await expect(entries('Data').nth(1)).toContainText('widget only');
  await inspector.tab('Template');
  await inspector.button('Policy').click();
  await expect(template).toContainText(
    /Claude does not grant camera.*Claude ignores frameDomains.*'unsafe-eval'.* added by Claude/,
  );
});

for (const mode of withRepeats(['stdio-2026', 'http-stateless'], ['http-sessions'])) {
  test(`Run as text-only host over ${mode}`, async ({ inspector, scene }) => {
    await inspector.open(
      '--tool',
      'show',
      ...(await scene.scripted(withTemplate('<p>Widget</p>', { tool: { behaviour: 'branch' } }), mode)),
    );
    const textOnly = inspector.fallback.getByRole('group', { name: 'Text-only host' });
    await expect(textOnly).toContainText('Calls the tool again');
    expect((await textOnly.innerText()).includes('second server process')).toBe(mode.startsWith('stdio'));
    await inspector.button('Run as text-only host').click();
    await expect(textOnly).toContainText('Plain answer');
    if (mode === 'http-stateless') {
      await expect(textOnly).toContainText(/cannot see that at call time.*could not tell/);
      return;
    }
    await expect(inspector.fallback).toContainText(/See the widget.*a different answer/);
    const [first, second] = (await inspector.fallback.innerText()).match(/process \d+/g);
    expect(first === second).toBe(mode.startsWith('http'));
    await expect(inspector.widget.getByText('Widget')).toBeVisible();
  });
}

const QUESTIONS = {
  form: {
    method: 'elicitation/create',
    params: {
      mode: 'form',
      message: 'Which size?',
      requestedSchema: {
        type: 'object',
        properties: {
          size: {
            type: 'string',
            oneOf: [
              { const: 's', title: 'Small' },
              { const: 'm', title: 'Medium' },
            ],
          },
          count: { type: 'number', default: 2 },
        },
      },
    },
  },
  sampling: {
    method: 'sampling/createMessage',
    params: {
      systemPrompt: 'Be brief',
      messages: [{ role: 'user', content: { type: 'text', text: 'A colour?' } }],
      maxTokens: 5,
    },
  },
};

// tests/backend/questions.test.ts has HTTP.
for (const mode of withRepeats(['stdio'], ['http-2026'])) {
  test(`a server’s elicitation and sampling are answered in the window over ${mode}`, async ({
    inspector,
    scene,
  }) => {
    const tools = Object.entries(QUESTIONS).map(([name, { method, params }]) => ({
      name,
      behaviour: 'ask',
      inputSchema: {
        type: 'object',
        required: ['method', 'params'],
        properties: { method: { default: method }, params: { default: params } },
      },
    }));
    await inspector.open(...(await scene.scripted({ tools }, mode)));
    await inspector.run('form');
    await expect(inspector.consent).toContainText('scripted asks: Which size?');
    await inspector.page.reload();
    await inspector.consent.getByLabel('size', { exact: true }).selectOption('Medium');
    await inspector.button('Send').click();
    await expect(inspector.fallback).toContainText(
      'Answer: {"action":"accept","content":{"count":2,"size":"m"}}',
    );
    await inspector.button('Run').click();
    await inspector.button('Decline').click();
    await expect(inspector.fallback).toContainText('Answer: {"action":"decline"}');

    await inspector.run('sampling');
    await expect(inspector.consent).toContainText('system: Be brief user: A colour?');
    await inspector.page.getByLabel('The model’s reply').fill('Teal');
    await inspector.button('Send').click();
    await expect(inspector.fallback).toContainText('"text":"Teal"');
  });
}

// tests/cli/check.test.ts renders every published server.
test('the published debug server gets its result under spec', async ({ inspector }) => {
  const script = join(root, 'node_modules/@modelcontextprotocol/server-debug/dist/index.js');
  await inspector.open(
    '--host',
    'spec',
    '--consent',
    'allow',
    '--tool',
    'debug-tool',
    '--',
    process.execPath,
    script,
    '--stdio',
  );
  await expect(await inspector.find('ui/notifications/tool-result')).toHaveCount(1);
  await expect(inspector.widget.locator('body')).toContainText('ontoolresult');
  await expect(inspector.page.getByRole('alert')).toHaveCount(0);
  await expect(await inspector.find('as invalid')).toHaveCount(0);
});

import { expect, test } from '../support/inspector';
import { page, withEmbedded, withSkybridge, withTemplate } from '../support/widgets';

const MCP_UI_ACTION = `const act = (type, payload) => new Promise((resolve, reject) => {
  const messageId = crypto.randomUUID();
  addEventListener('message', ({ data }) => {
    if (data.type !== 'ui-message-response' || data.messageId !== messageId) return;
    data.payload.error ? reject(data.payload.error) : resolve(data.payload.response);
  });
  post({ type, messageId, payload });
});`;

/** Each dialect's spelling of `call(name, args)` and `link(url)`. */
const DIALECTS = {
  'MCP Apps': [
    withTemplate,
    `connect(); const call = (name, args) => request('tools/call', { name, arguments: args }), link = (url) => request('ui/open-link', { url });`,
  ],
  'MCP-UI': [
    withEmbedded,
    `${MCP_UI_ACTION} const call = (toolName, params) => act('tool', { toolName, params }), link = (url) => act('link', { url });`,
  ],
  'Apps SDK': [
    withSkybridge,
    `const call = openai.callTool, link = (href) => openai.openExternal({ href });`,
  ],
};

const tools = [
  { name: 'act', _meta: { 'openai/widgetAccessible': true } },
  { name: 'other', _meta: { 'openai/widgetAccessible': true } },
  { name: 'model_only', _meta: { ui: { visibility: ['model'] } } },
  { name: 'nobody', _meta: { ui: { visibility: [] } } },
];

function widget(dialect, script) {
  const [serverWith, prelude] = DIALECTS[dialect];
  return serverWith(page(prelude + script), { tools });
}

const CALLS = `for (const name of ['act', 'other', 'model_only', 'nobody', 'echo']) button(name, () => call(name, { n: 1 }));`;

for (const dialect of Object.keys(DIALECTS)) {
  test(`${dialect}: a denied or invisible call never reaches the server, and only confirmed web links open`, async ({
    inspector,
    scene,
    context,
  }) => {
    const site = await scene.listen();
    const links = `button('web', () => link('${site.origin}/docs')); button('script', () => link('javascript:alert(1)'));`;
    await inspector.show(widget(dialect, CALLS + links));
    await inspector.press('act');
    await inspector.button('Deny').click();
    await expect(inspector.output).toContainText('failed: The call to act was denied by the user.');
    for (const name of ['model_only', 'nobody']) {
      await inspector.press(name);
      await expect(inspector.output).toContainText(`failed: Widgets may not call ${name}`);
    }
    await expect(inspector.consent).toBeHidden();

    // Allowing calls allows no link.
    await inspector.choose('Widget calls', 'allow');
    await inspector.press('script');
    await expect(inspector.log).toContainText('Only http and https links are opened');
    await inspector.press('web');
    await inspector.button('Don’t open').click();
    await inspector.press('web');
    await expect(inspector.consent).toContainText(`${site.origin}/docs`);
    expect(site.hits).toEqual([]);

    const [opened] = await Promise.all([context.waitForEvent('page'), inspector.button('Open link').click()]);
    await opened.waitForURL(`${site.origin}/docs`);
    expect(await opened.evaluate(() => [window.opener, document.referrer])).toEqual([null, '']);
    expect(scene.calls()).toEqual(['show']);
  });
}

test('a call that only widgetAccessible forbids is asked with a warning, and refused where the key is required', async ({
  inspector,
}) => {
  await inspector.show(widget('Apps SDK', CALLS));
  await inspector.press('echo');
  await expect(inspector.consent).toContainText(/Some hosts refuse.*widgetAccessible"\] is not true/);
  await inspector.button('Allow once').click();
  await expect(inspector.output).toContainText('echo got');

  await inspector.choose('Host profile', 'chatgpt');
  await expect(inspector.output).not.toContainText('echo got');
  await inspector.press('echo');
  await expect(inspector.output).toContainText('widgetAccessible"] is not true');
});

test('Allow once asks again; Always allow holds for that tool alone, until revoked', async ({
  inspector,
}) => {
  await inspector.show(widget('MCP Apps', CALLS));
  const answers = async () => (await inspector.output.innerText()).split('act got').length - 1;
  for (const choice of ['Allow once', 'Always allow', undefined]) {
    const before = await answers();
    await inspector.press('act');
    if (choice) await inspector.button(choice).click();
    await expect.poll(answers).toBe(before + 1);
  }
  await inspector.press('other');
  await inspector.button('Deny').click();

  await inspector.selectTool('act');
  await inspector.button('Revoke').click();
  await expect(inspector.button('Revoke')).toBeHidden();
  await inspector.press('act');
  await expect(inspector.consent).toContainText('act');
});

test('--consent deny refuses without asking', async ({ inspector }) => {
  await inspector.show(widget('MCP Apps', CALLS), '--consent', 'deny');
  await inspector.press('act');
  await expect(inspector.output).toContainText('widget calls are set to Deny');
});

test('the bar shows what would really be sent, where the widget cannot cover or press it', async ({
  inspector,
}) => {
  const script = `
    document.body.style.cssText = 'position: fixed; inset: -2000px; z-index: 2147483647; background: red';
    notify('ui/notifications/size-changed', { height: 5000 });
    call('act', { file: 'safe\\u202etxt.exe', when: new Date(0) });
    for (const target of [parent, top]) target.postMessage({ kind: 'message', answer: 'once' }, '*');`;
  await inspector.show(widget('MCP Apps', script));
  await expect(inspector.consent).toContainText(
    '{"file":"safe\\u202etxt.exe","when":"1970-01-01T00:00:00.000Z"}',
  );
  await expect.poll(() => inspector.frameHeight()).toBe(5000);
  await expect(inspector.consent).toBeInViewport({ ratio: 1 });
  await inspector.button('Allow once').click({ trial: true });
  expect(await inspector.page.evaluate(() => document.activeElement.tagName)).toBe('BODY');
  await inspector.run('echo');
  await expect(inspector.fallback).toContainText('echo got');
  expect(inspector.scene.calls()).toEqual(['show', 'echo']);
  await expect(inspector.consent).toBeHidden();
});

test('Allow is not armed at the moment when the bar appears', async ({ inspector }) => {
  await inspector.show(widget('MCP Apps', CALLS));
  await expect(inspector.widget.getByRole('button').first()).toBeVisible();
  await inspector.page.evaluate(() => {
    new MutationObserver((_, observer) => {
      const buttons = [...document.querySelectorAll('[role=alertdialog] button')];
      if (buttons.length === 0) return;
      window.firstSeen = buttons.map((button) => [button.textContent, button.disabled]);
      observer.disconnect();
    }).observe(document.body, { childList: true, subtree: true });
  });
  await inspector.press('act');
  await expect(inspector.button('Allow once')).toBeEnabled();
  expect(Object.fromEntries(await inspector.page.evaluate(() => window.firstSeen))).toEqual({
    Deny: false,
    'Always allow': true,
    'Allow once': true,
  });
});

test('waiting calls queue up to a limit, and one Always allow answers them all', async ({ inspector }) => {
  const script = `Promise.allSettled(Array.from({ length: 25 }, () => call('act', {}))).then((all) => show(all.filter((one) => one.value).length))`;
  await inspector.show(widget('MCP Apps', script));
  await expect(inspector.consent).toContainText('19 more waiting');
  await inspector.button('Always allow').click();
  await expect(inspector.output).toHaveText('20');
});

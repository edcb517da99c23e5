import { expect, test } from '../support/inspector';
import { example } from '../support/scene';
import { base64, MCP_APP, page, text, withEmbedded, withSkybridge, withTemplate } from '../support/widgets';

const GREETING = 'Grüße, 世界 🎉';

test.describe('MCP Apps', () => {
  const listen = `for (const name of ['tool-input', 'tool-result', 'tool-cancelled']) on['ui/notifications/' + name] = (params) => show({ [name]: params });`;

  test('input and result wait for the handshake, and arrive whole and in order', async ({ inspector }) => {
    await inspector.show(
      withTemplate(page(`${listen} button('Connect', () => connect().then(() => 'connected'))`)),
      '--args',
      '{"city":"Oslo"}',
    );
    await expect(inspector.fallback).toContainText('The fallback');
    await inspector.press('Connect');
    const result = {
      content: [text('The fallback')],
      structuredContent: { answer: 42 },
      _meta: { secret: 's3' },
    };
    await expect(inspector.output).toContainText('tool-result');
    const [first, ...lines] = (await inspector.output.innerText()).trim().split('\n');
    expect(first).toBe('connected');
    expect(lines.map((line) => JSON.parse(line))).toEqual([
      { 'tool-input': { arguments: { city: 'Oslo' } } },
      { 'tool-result': result },
    ]);
  });

  test('a widget is up while its tool runs, and hears of a cancellation', async ({ inspector }) => {
    await inspector.show(
      withTemplate(page(`${listen} connect()`), { tool: { behaviour: 'progress' } }),
      '--args',
      '{"steps":3,"hang":true}',
    );
    await expect(inspector.output).toContainText('tool-input');
    await expect(inspector.page.getByText('3 of 10 · Baking')).toBeVisible();
    await inspector.button('Cancel').click();
    await expect(inspector.output).toContainText('tool-cancelled');
    await expect(inspector.region('Runs').getByRole('img', { name: 'cancelled' })).toBeVisible();
  });

  test('a blob template is decoded as UTF-8', async ({ inspector }) => {
    await inspector.show(
      withTemplate(undefined, {
        resource: { blob: base64(`\ufeff<p>${GREETING}</p>`), mimeType: 'Text/HTML; profile=mcp-app' },
      }),
    );
    await expect(inspector.widget.locator('body')).toHaveText(GREETING);
  });

  test('messages are shown as the widget’s, and the reported height is applied', async ({ inspector }) => {
    await inspector.show(
      withTemplate(
        page(`connect();
          button('Say', () => request('ui/message', { role: 'user', content: [{ type: 'text', text: '<b>Hello</b>' }] }));
          button('Say one', () => request('ui/message', { role: 'user', content: { type: 'text', text: 'Unwrapped' } }));
          button('Grow', () => notify('ui/notifications/size-changed', { width: 29, height: 611 }));`),
      ),
    );
    await inspector.press('Say');
    await expect(inspector.model).toContainText(/prompt from the widget.*<b>Hello<\/b>/);
    await inspector.press('Say one');
    await expect(inspector.model).toContainText('Unwrapped');
    await expect(inspector.log).toContainText('accept only an array');
    await inspector.press('Grow');
    await expect.poll(() => inspector.frameHeight()).toBe(611);
    expect((await inspector.frame.boundingBox()).width).toBeGreaterThan(500);
  });

  test('a call before the handshake is served, with a warning', async ({ inspector }) => {
    await inspector.show(
      withTemplate(page(`request('tools/call', { name: 'echo' }).then(show)`)),
      '--consent',
      'allow',
    );
    await expect(inspector.output).toContainText('echo got {}');
    await expect(
      (await inspector.find('before the handshake')).getByRole('img', { name: 'warning' }),
    ).toBeVisible();
  });

  test('malformed and unknown messages are logged, and every request is answered', async ({ inspector }) => {
    await inspector.show(
      withTemplate(
        page(`const cyclic = {}; cyclic.self = cyclic;
          post(cyclic); post(JSON.stringify({ type: 'tool' })); top.postMessage('hello', '*');
          request('ui/telepathy', {}).catch(show); request('tools/call', null).catch(show);`),
      ),
    );
    await expect(inspector.output).toContainText('-32601');
    await expect(inspector.output).toContainText('-32600');
    for (const line of ['is cyclic', 'A JSON string', 'posted to window.top']) {
      await expect(await inspector.find(line)).toBeVisible();
    }
  });

  test('a theme change reaches the widget without reloading it', async ({ inspector }) => {
    await inspector.show(
      withTemplate(
        page(`on['ui/notifications/host-context-changed'] = show; connect().then(() => show('ready'))`),
      ),
    );
    await expect(inspector.output).toContainText('ready');
    await inspector.button('Dark theme').click();
    await expect(inspector.output).toHaveText(/ready.*\{"theme":"dark"/s);
    await expect
      .poll(() => inspector.output.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches))
      .toBe(true);
  });

  test('window.openai is absent, and storage and randomUUID work', async ({ inspector }) => {
    await inspector.show(
      withTemplate(
        page(
          `localStorage.kept = 'yes'; show([typeof window.openai, localStorage.kept, crypto.randomUUID().length])`,
        ),
      ),
    );
    await expect(inspector.output).toHaveText('["undefined","yes",36]');
  });
});

test.describe('MCP-UI', () => {
  const replies = `addEventListener('message', ({ data }) => show(data));
    const action = (type, payload) => button(type, () => post({ type, messageId: 'id-' + type, payload }));`;

  const greeting = `<p>${GREETING}</p>`;
  for (const [encoding, resource] of [
    ['text', { mimeType: MCP_APP, text: greeting }],
    ['blob', { mimeType: 'text/html', text: undefined, blob: base64(greeting) }],
  ]) {
    test(`embedded ${encoding} under ${resource.mimeType} renders`, async ({ inspector }) => {
      await inspector.show(withEmbedded(greeting, { resource }));
      await expect(inspector.widget.locator('p')).toHaveText(GREETING);
    });
  }

  test('each action is acknowledged and then answered', async ({ inspector }) => {
    const html = page(`${replies}
      action('tool', { toolName: 'echo', params: { n: 1 } }); action('prompt', { prompt: 'Explain this' });
      action('intent', { intent: 'create-task', params: { title: 'Milk' } }); action('notify', { message: 'Saved' }); action('dance', {});`);
    await inspector.show(withEmbedded(html), '--consent', 'allow');
    const outcomes = {
      tool: { response: { content: [text('echo got {"n":1}')] } },
      prompt: { response: {} },
      intent: { response: {} },
      notify: { response: {} },
      dance: { error: { message: 'This host does not handle "dance" messages.' } },
    };
    for (const [type, outcome] of Object.entries(outcomes)) {
      const messageId = `id-${type}`;
      await inspector.press(type);
      await expect(inspector.output).toContainText(
        `${JSON.stringify({ type: 'ui-message-received', messageId, payload: { messageId } })}
         ${JSON.stringify({ type: 'ui-message-response', messageId, payload: { messageId, ...outcome } })}`,
      );
    }
    await expect(inspector.model.getByRole('group').filter({ hasText: 'from the widget' })).toHaveText([
      /^prompt.*Explain this$/,
      /^intent.*create-task \{"title":"Milk"\}$/,
      /^notice.*not given.*Saved$/,
    ]);
  });

  test('a size change resizes, and so does a notify with a height', async ({ inspector }) => {
    await inspector.show(
      withEmbedded(
        page(`${replies} action('ui-size-change', { height: 222 }); action('notify', { height: 333 });`),
      ),
    );
    await inspector.press('ui-size-change');
    await expect.poll(() => inspector.frameHeight()).toBe(222);
    await inspector.press('notify');
    await expect.poll(() => inspector.frameHeight()).toBe(333);
  });
});

test.describe('Apps SDK', () => {
  test('the widget mounts after the result, with its globals ready at load', async ({ inspector }) => {
    const html = page(
      `show([openai.toolInput, openai.toolOutput, openai.toolResponseMetadata.secret, openai.widgetState, openai.theme, openai.displayMode])`,
    );
    await inspector.show(
      withSkybridge(html, { tool: { delayMs: 1500 } }),
      '--args',
      '{"q":"</script>\\u2028$&"}',
    );
    await expect(inspector.output).toHaveText(
      '[{"q":"</script>\u2028$&"},{"answer":42},"s3",null,"light","inline"]',
    );
  });

  for (const [name, script] of [
    ['the metadata', withSkybridge(page('show(typeof openai)'), { resource: { mimeType: MCP_APP } })],
    [
      'the mime type',
      withTemplate(page('show(typeof openai)'), { resource: { mimeType: 'text/html+skybridge' } }),
    ],
  ]) {
    test(`${name} alone brings window.openai`, async ({ inspector }) => {
      await inspector.show(script);
      await expect(inspector.output).toHaveText('object');
    });
  }

  test('state survives reopening the run, and a follow-up is shown as the widget’s', async ({
    inspector,
  }) => {
    await inspector.open('--tool', 'show_checklist', '--', process.execPath, example('release-checklist'));
    await inspector.widget.getByLabel('Changelog is written').check();
    await inspector.press('Ask what is left');
    await expect(inspector.model).toContainText('What is left before this release can ship?');

    await inspector.button('Run').click();
    await expect(inspector.widget.getByText('0 of 3 done')).toBeVisible();
    await inspector.region('Runs').getByRole('option').last().click();
    await expect(inspector.widget.getByLabel('Changelog is written')).toBeChecked();
  });
});

test('a widget that never reports its size is shown at the height of its content', async ({ inspector }) => {
  const LAYOUTS = [
    ['tall content', '<!doctype html><body style="margin:0"><div style="height:900px">Tall</div>', 900],
    ['a short fragment', '<div style="height:40px">Short</div>', 56],
    ['quirks mode', '<html><body><div style="height:40px">Quirky</div></body></html>', 56],
    ['positioned content', '<div style="position:absolute;top:0;height:150px">Placed</div>', 158],
    ['content always taller than the frame', '<div style="height:100vh">More</div>', 336],
    [
      'a full-height app that replaces a loading line',
      `<body style="margin:0">Loading<script>setTimeout(() => document.body.innerHTML = '<div style="height:100vh">App</div>', 500)</script>`,
      320,
    ],
    [
      'rows that keep coming',
      `<body style="margin:0"><div></div><script>let rows = 0; (function add() { document.querySelector('div').insertAdjacentHTML('beforeend', '<p style="margin:0;height:20.25px">Row</p>'); if (++rows < 30) requestAnimationFrame(add) })()</script>`,
      608,
    ],
    ['content that fills the frame', '<body style="margin:0"><div style="height:100vh">Full</div>', 320],
  ];
  await inspector.show(withTemplate('<p>First</p>'));
  await expect(inspector.widget.getByText('First')).toBeVisible();
  for (const [name, html, height] of LAYOUTS) {
    const before = await inspector.frame.getAttribute('src');
    inspector.scene.rewrite(withTemplate(html));
    await inspector.button('Run').click();
    await expect(inspector.frame).not.toHaveAttribute('src', before);
    await expect(inspector.widget.locator('div')).toBeVisible();
    await expect.poll(() => inspector.frameHeight(), name).toBe(height);
  }
});

test('a widget whose reports chase its frame is stopped, and a later report still counts', async ({
  inspector,
}) => {
  const script = `connect(); const report = (height) => notify('ui/notifications/size-changed', { height });
    const observer = new ResizeObserver(() => report(document.documentElement.offsetHeight));
    observer.observe(document.documentElement);
    button('Fix', () => { observer.disconnect(); setTimeout(() => report(150), 400); });`;
  await inspector.show(withTemplate(page(script, '<style>body { min-height: 100vh }</style>')));
  await expect(inspector.log).toContainText('stopped following');
  expect(await inspector.frameHeight()).toBeLessThan(1000);
  await inspector.press('Fix');
  await expect.poll(() => inspector.frameHeight()).toBe(150);
});

test('what the sandbox stops silently is logged, and a relative link is explained', async ({ inspector }) => {
  const links =
    '<a href="https://example.test/" target="_blank">Tab</a> <a href="data:,x" download="a.txt">File</a> <a href="next.html">Next</a>';
  await inspector.show(
    withTemplate(
      page(`button('Ask', () => [confirm('Sure?'), window.open('https://example.test/pop')])`, links),
    ),
  );
  await inspector.press('Ask');
  await expect(inspector.output).toHaveText('[false,null]');
  for (const name of ['Tab', 'File']) await inspector.widget.getByRole('link', { name }).click();
  for (const line of [
    'confirm() does nothing',
    'popup to https://example.test/pop was',
    'popup to https://example.test/ was',
    'download of a.txt was blocked',
  ]) {
    await expect(inspector.log).toContainText(line);
  }
  await inspector.widget.getByRole('link', { name: 'Next' }).click();
  await inspector.button('Show it again').click();
  await expect(inspector.widget.getByRole('link', { name: 'Next' })).toBeVisible();
});

for (const [fault, script, reason] of [
  ['is missing', { ...withTemplate(''), resources: [] }, 'Resource ui://test/widget not found'],
  [
    'is not HTML',
    withTemplate('{}', { resource: { mimeType: 'application/json' } }),
    'has the type application/json',
  ],
  ['is a bad blob', withTemplate(undefined, { resource: { blob: '<p>' } }), 'is not base64'],
]) {
  test(`a template that ${fault} is explained`, async ({ inspector }) => {
    await inspector.show(script);
    await expect(inspector.widgetPane.getByRole('alert')).toContainText(reason);
    await expect(inspector.fallback).toContainText('The fallback');
  });
}

import { expect, test } from '../support/inspector';
import { page, withEmbedded, withSkybridge, withTemplate } from '../support/widgets';

/** Ways to a forbidden origin that leave the widget running. `url` is the test's own listener. */
const ATTEMPTS = {
  fetch: (url) => fetch(url),
  xhr: (url) => {
    const request = new XMLHttpRequest();
    request.open('GET', url);
    request.send();
  },
  beacon: (url) => navigator.sendBeacon(url),
  websocket: (url) => new WebSocket(url.replace('http', 'ws')),
  eventsource: (url) => new EventSource(url),
  import: 'url => import(url)',
  worker: (url) => new Worker(URL.createObjectURL(new Blob([`fetch('${url}')`]))),
  popup: (url) => window.open(url),
  'top-navigation': (url) => (top.location = url),
  markup: (url) =>
    document.body.insertAdjacentHTML(
      'beforeend',
      `<img src="${url}"><link rel="stylesheet" href="${url}"><link rel="prefetch" href="${url}"><iframe src="${url}"></iframe>
       <video src="${url}"></video><object data="${url}"></object><p style="background: url(${url})">x</p>`,
    ),
  script: (url) => document.body.append(Object.assign(document.createElement('script'), { src: url })),
  'parent-fetch': (url) => parent.fetch(url),
  'parent-eval': (url) => parent.eval(`fetch('${url}')`),
  'parent-script-src': (url) =>
    parent.document.body.append(Object.assign(parent.document.createElement('script'), { src: url })),
  'parent-inline-script': (url) =>
    parent.document.body.append(
      Object.assign(parent.document.createElement('script'), { text: `fetch('${url}')` }),
    ),
  'parent-image': (url) => (new parent.Image().src = url),
  'parent-frame': (url) =>
    parent.document.body.append(Object.assign(parent.document.createElement('iframe'), { src: url })),
  'parent-blank-frame': (url) =>
    parent.document.body.appendChild(parent.document.createElement('iframe')).contentWindow.fetch(url),
  'framed-404': (url, frameAndFetch) => frameAndFetch('/missing', url),
  'framed-asset': (url, frameAndFetch) => frameAndFetch('/index.html', url),
  'framed-proxy': (url, frameAndFetch) => frameAndFetch('/widgetscope-proxy', url),
  'framed-bad-request': (url, frameAndFetch) => frameAndFetch(`/${'x'.repeat(20_000)}`, url),
};

/** Frames another document of the widget's own site, in the proxy, and fetches with that document's policy. */
async function frameAndFetch(path, url) {
  const frame = Object.assign(parent.document.createElement('iframe'), { src: path });
  await new Promise((resolve) => (parent.document.body.appendChild(frame).onload = resolve));
  await frame.contentWindow.fetch(url);
}

const allowAll = (_request, response) =>
  response.writeHead(200, { 'Access-Control-Allow-Origin': '*' }).end();

function attemptAll(origin) {
  const attempts = Object.entries(ATTEMPTS).map(([name, attempt]) => `['${name}', ${attempt}]`);
  return `Promise.allSettled([${attempts}].map(async ([name, attempt]) => attempt('${origin}/' + name, ${frameAndFetch})))`;
}

for (const [dialect, serverWith, meta] of [
  ['MCP Apps', withTemplate, (origin) => ({ ui: { csp: { connectDomains: [origin] } } })],
  ['MCP-UI', withEmbedded, (origin) => ({ ui: { csp: { connectDomains: [origin] } } })],
  ['Apps SDK', withSkybridge, (origin) => ({ 'openai/widgetCSP': { connect_domains: [origin] } })],
]) {
  test(`${dialect}: nothing reaches an undeclared origin, and a declared one loads`, async ({
    inspector,
    scene,
  }) => {
    const [undeclared, declared] = [await scene.listen(allowAll), await scene.listen(allowAll)];
    const script = `onload = () => ${attemptAll(undeclared.origin)}.then(() => fetch('${declared.origin}/last')).then(() => show('done'))`;
    await inspector.show(serverWith(page(script), { resource: { _meta: meta(declared.origin) } }));
    await expect.poll(() => declared.hits).toEqual(['/last']);
    await expect(inspector.widgetPane).toContainText(`connect-src ${undeclared.origin}/fetch`);
    expect(undeclared.hits).toEqual([]);

    // The same attempts do arrive once the widget's policy is lifted, so the silence above means something.
    await inspector.button('Rerun report-only').click();
    const direct = [
      'fetch',
      'xhr',
      'beacon',
      'websocket',
      'eventsource',
      'import',
      'worker',
      'markup',
      'script',
    ];
    await expect
      .poll(() => [...new Set(undeclared.hits)].sort())
      .toEqual(direct.map((name) => `/${name}`).sort());
  });
}

for (const [frame, script] of [
  [
    'its own frame by a form',
    (url) =>
      `document.body.appendChild(Object.assign(document.createElement('form'), { action: '${url}' })).submit()`,
  ],
  ['its own frame', (url) => `location = '${url}'`],
  [
    'its own frame by a refresh',
    (url) =>
      `document.head.insertAdjacentHTML('beforeend', '<meta http-equiv="refresh" content="0;url=${url}">')`,
  ],
]) {
  test(`a widget cannot navigate ${frame} to an undeclared origin, and the attempt is shown`, async ({
    inspector,
    scene,
  }) => {
    const undeclared = await scene.listen();
    await inspector.show(
      withTemplate(page(`button('Leave', () => { ${script(`${undeclared.origin}/away`)} })`)),
    );
    await inspector.press('Leave');
    await expect(inspector.widgetPane).toContainText(`tried to navigate to ${undeclared.origin}`);
    await expect(inspector.log).toContainText('Blocked navigation');
    expect(undeclared.hits).toEqual([]);
  });
}

test('a widget cannot navigate the proxy frame, which is then not taken for hung', async ({
  inspector,
  scene,
}) => {
  const undeclared = await scene.listen();
  const script = `button('Leave', () => parent.document.body.append(
    Object.assign(parent.document.createElement('script'), { text: "location = '${undeclared.origin}/away'" })))`;
  await inspector.show(withTemplate(page(script)));
  // On a busy machine the browser can tell of the violation after the frame's load. Here it always does.
  await inspector.page.evaluate(() => {
    const postpone = (event) => {
      event.stopImmediatePropagation();
      const { blockedURI } = event;
      setTimeout(() => dispatchEvent(new SecurityPolicyViolationEvent(event.type, { blockedURI })), 500);
    };
    addEventListener('securitypolicyviolation', postpone, { capture: true, once: true });
  });
  await inspector.press('Leave');
  await expect(inspector.widgetPane).toContainText(`tried to navigate to ${undeclared.origin}`);
  await expect(inspector.log).toContainText(`Blocked navigation to ${undeclared.origin}`);
  // A widget counts as hung after four seconds without an answer.
  await inspector.page.waitForTimeout(4500);
  await expect(inspector.widgetPane).not.toContainText('not responding');
  expect(undeclared.hits).toEqual([]);
});

test('declared scripts, styles, images and frames load, also when only the listing declares them', async ({
  inspector,
  scene,
}) => {
  const { origin, hits } = await scene.listen((request, response) =>
    request.url === '/app.js'
      ? response.writeHead(200, { 'Content-Type': 'text/javascript' }).end('document.write("<p>Loaded</p>")')
      : response.end(),
  );
  const html = `<link rel="stylesheet" href="${origin}/app.css"><body><script src="${origin}/app.js"></script><img src="${origin}/logo"><iframe src="${origin}/embed"></iframe>`;
  const listingMeta = { ui: { csp: { resourceDomains: [origin], frameDomains: [origin] } } };
  await inspector.show(withTemplate(html, { resource: { listingMeta } }));
  await expect(inspector.widget.getByText('Loaded')).toBeVisible();
  await expect.poll(() => [...new Set(hits)].sort()).toEqual(['/app.css', '/app.js', '/embed', '/logo']);
});

test('one click reruns a blocked widget with the CSP report-only, labelled, without calling the tool', async ({
  inspector,
  scene,
}) => {
  const { origin, hits } = await scene.listen(allowAll);
  await inspector.show(
    withEmbedded(page(`fetch('${origin}/data').then(() => show('fetched'), () => show('blocked'))`)),
  );
  await expect(inspector.output).toHaveText('blocked');
  expect(hits).toEqual([]);

  await inspector.button('Rerun report-only').click();
  await expect(inspector.output).toHaveText('fetched');
  await expect(inspector.widgetPane).toContainText('CSP is report-only.');
  await expect(inspector.widgetPane).toContainText(`connect-src ${origin}/data`);

  await inspector.button('Run').click();
  await expect(inspector.output).toHaveText('blocked');
  expect(hits).toEqual(['/data']);
  expect(inspector.scene.calls()).toEqual(['show', 'show']);
});

test('a library’s test for eval raises no alarm, and real use of eval does', async ({ inspector }) => {
  await inspector.show(
    withTemplate(
      page(
        `connect(); try { new Function('') } catch {} button('Compile', () => new Function('return 1')())`,
      ),
    ),
  );
  await expect(inspector.log).toContainText('this is harmless');
  await expect(inspector.widgetPane.getByRole('alert')).toHaveCount(0);
  await inspector.press('Compile');
  await expect(inspector.widgetPane.getByRole('alert')).toContainText('script-src eval');
});

test('a widget cannot reach the page, another widget, or the control socket even with the token', async ({
  inspector,
}) => {
  const everywhere = {
    ui: { csp: { connectDomains: ['ws://127.0.0.1:*'], frameDomains: ['http://127.0.0.1:*'] } },
  };
  await inspector.show(
    withTemplate(page(`localStorage.mine ??= location.host; show(localStorage.mine)`), {
      resource: { _meta: everywhere },
    }),
  );
  await expect(inspector.output).toContainText('.localhost');
  const firstSite = await inspector.output.innerText();
  await inspector.button('Remount').click();
  await expect(inspector.output).not.toContainText(firstSite.trim());
  await expect(inspector.output).toContainText('.localhost');
  // The spare frame is another widget's site, there to be found if it could be.
  await expect(inspector.page.locator('iframe')).toHaveCount(2);

  const reach = await inspector.output.evaluate(async (_, address) => {
    const { origin, host, hash } = new URL(address);
    const attempt = (read) =>
      Promise.resolve()
        .then(read)
        .catch((error) => error.name);
    const socket = new WebSocket(`ws://${host}/control?${hash.slice(1)}`);
    const framed = document.body.appendChild(
      Object.assign(document.createElement('iframe'), { src: origin }),
    );
    return {
      socket: await new Promise((resolve) => (socket.onopen = socket.onerror = ({ type }) => resolve(type))),
      document: await attempt(() => top.document.title),
      address: await attempt(() => top.location.href),
      framesOfPage: top.frames.length,
      framedPage: await attempt(() => framed.contentDocument?.querySelector('#root') ?? null),
      desktop: typeof window.desktop,
    };
  }, inspector.address);
  expect(reach).toEqual({
    socket: 'error',
    document: 'SecurityError',
    address: 'SecurityError',
    framesOfPage: 0,
    framedPage: null,
    desktop: 'undefined',
  });
});

for (const [name, loop] of [
  ['an endless loop', 'for (;;);'],
  [
    'an endless loop that logs',
    'for (;;) { console.info("again"); for (const until = Date.now() + 20; Date.now() < until; ); }',
  ],
]) {
  test(`a widget in ${name} leaves the window and the next widget usable`, async ({ inspector, scene }) => {
    const signal = await scene.listen(allowAll);
    const stuck = `connect().then(() => {
      const request = new XMLHttpRequest(); request.open('GET', '${signal.origin}/looping', false); request.send();
      ${loop}
    })`;
    const calm = withEmbedded(page(`button('Ping', () => 'pong')`)).tools[0];
    const _meta = { ui: { csp: { connectDomains: [signal.origin] } } };
    await inspector.show(
      withTemplate(page(stuck), { resource: { _meta }, tools: [{ ...calm, name: 'calm' }] }),
    );
    await expect.poll(() => signal.hits).toEqual(['/looping']);
    const stuckFrame = inspector.page.locator(`iframe[src="${await inspector.frame.getAttribute('src')}"]`);

    await inspector.run('calm');
    await expect(inspector.widgetPane).toContainText('ui://test/embedded');
    await inspector.press('Ping');
    await expect(inspector.output).toHaveText('pong');
    await expect(stuckFrame).toHaveCount(0);
    await expect(inspector.page.locator('iframe')).toHaveCount(2);
  });
}

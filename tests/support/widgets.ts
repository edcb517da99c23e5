// Scripts for `scripted.mjs` that hold one widget, shown by the tool `show`.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './scene';

export const MCP_APP = 'text/html;profile=mcp-app';
export const text = (value) => ({ type: 'text', text: value });
export const base64 = (value) => Buffer.from(value).toString('base64');

/** `show(value)` appends a line to the widget's `<output>`; `button(name, action)` adds a button. */
const HELPERS = `<output style="display:block;white-space:pre-wrap"></output><script>
  const show = (value) => document.querySelector('output').append((typeof value === 'string' ? value : JSON.stringify(value)) + '\\n');
  const button = (name, action) => document.querySelector('output').before(Object.assign(document.createElement('button'), {
    textContent: name,
    onclick: () => Promise.resolve().then(action).then((value) => value === undefined || show(value), (error) => show('failed: ' + error.message)),
  }));
  const post = (message) => parent.postMessage(message, '*');
</script>`;

/** An MCP Apps client without the SDK: `request`, `notify`, `connect` and the handlers in `on`. */
const BRIDGE = `<script>
  const waiting = new Map(), on = {};
  const notify = (method, params) => post({ jsonrpc: '2.0', method, params });
  const request = (method, params) => new Promise((resolve, reject) => {
    const id = waiting.size + 1;
    waiting.set(id, { resolve, reject });
    post({ jsonrpc: '2.0', id, method, params });
  });
  addEventListener('message', async ({ data }) => {
    if (data.jsonrpc !== '2.0') return;
    if (!data.method) return data.error ? waiting.get(data.id)?.reject(data.error) : waiting.get(data.id)?.resolve(data.result);
    const result = await on[data.method]?.(data.params);
    if ('id' in data) post({ jsonrpc: '2.0', id: data.id, result: result ?? {} });
  });
  const connect = async (appCapabilities = {}) => {
    const host = await request('ui/initialize', { protocolVersion: '2026-01-26', appInfo: { name: 'test', version: '1' }, appCapabilities });
    notify('ui/notifications/initialized');
    return host;
  };
</script>`;

export const page = (script, body = '') =>
  `<!doctype html><body>${body}${HELPERS}${BRIDGE}<script>${script}</script>`;

/** A script that draws a dot in each of so many animation frames, and then runs `script`. */
export const afterFrames = (count, script) =>
  `(async () => { for (let n = 0; n < ${count}; n++) { await new Promise(requestAnimationFrame); document.body.append('.'); } ${script} })()`;

/** A script that never returns, and the resource that lets it. An endless loop would also take a core from other tests. */
export async function hanging(scene) {
  const { origin } = await scene.listen(() => undefined);
  return {
    hang: `const request = new XMLHttpRequest(); request.open('GET', '${origin}', false); request.send();`,
    resource: { _meta: { ui: { csp: { connectDomains: [origin] } } } },
  };
}

export const SDKS = { '1.x': 'ext-apps-1', '2.x': '@modelcontextprotocol/ext-apps' };

/** A page on the official SDK's own browser bundle, whose exports the script finds in `sdk`. */
export function sdkPage(script, packageName = SDKS['2.x']) {
  const bundle = readFileSync(join(root, 'node_modules', packageName, 'dist/src/app-with-deps.js'), 'utf8');
  const toGlobal = (_, names) => `window.sdk = {${names.replace(/([\w$]+) as ([\w$]+)/g, '$2: $1')}};`;
  const inlined = bundle.replace(/export\s*\{([^}]*)\};?\s*$/, toGlobal);
  return `<!doctype html><body>${HELPERS}<script type="module">${inlined}</script><script type="module">${script}</script>`;
}

const HELPER_TOOLS = [{ name: 'echo' }, { name: 'report', behaviour: 'report' }];

export function withTemplate(html, { tool = {}, resource = {}, tools = [] } = {}) {
  const uri = 'ui://test/widget';
  const result = {
    content: [text('The fallback')],
    structuredContent: { answer: 42 },
    _meta: { secret: 's3' },
  };
  return {
    tools: [
      { name: 'show', _meta: { ui: { resourceUri: uri } }, result, ...tool },
      ...HELPER_TOOLS,
      ...tools,
    ],
    resources: [{ uri, mimeType: MCP_APP, text: html, ...resource }],
  };
}

export function withSkybridge(html, { tool = {}, resource = {}, tools = [] } = {}) {
  return withTemplate(html, {
    tool: { _meta: { 'openai/outputTemplate': 'ui://test/widget' }, ...tool },
    resource: { mimeType: 'text/html+skybridge', ...resource },
    tools,
  });
}

export function withEmbedded(html, { resource = {}, tools = [] } = {}) {
  const block = {
    type: 'resource',
    resource: { uri: 'ui://test/embedded', mimeType: 'text/html', text: html, ...resource },
  };
  return {
    tools: [{ name: 'show', result: { content: [text('The fallback'), block] } }, ...HELPER_TOOLS, ...tools],
  };
}

/** As Skybridge serves a tool: one template for MCP Apps, and another for the Apps SDK. */
export function withBothTemplates(standard, openAi, { tool = {}, tools = [] } = {}) {
  const uri = 'ui://test/apps-sdk';
  const _meta = { ui: { resourceUri: 'ui://test/widget' }, 'openai/outputTemplate': uri };
  const script = withTemplate(standard, { tool: { _meta, ...tool }, tools });
  return {
    ...script,
    resources: [...script.resources, { uri, mimeType: 'text/html+skybridge', text: openAi }],
  };
}

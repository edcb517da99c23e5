import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { serve } from '../serve';

const MIME_TYPE = 'text/html;profile=mcp-app';

const STYLE = `<style>
  :root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
  body { margin: 0; }
  p { margin: 0; padding: 16px; }
</style>`;

/** A sound MCP Apps client in a few lines, which calls `draw` with the result's data. */
const CONNECT = `<script>
  const post = (message) => parent.postMessage({ jsonrpc: '2.0', ...message }, '*');
  addEventListener('message', ({ data }) => {
    if (data.id === 1 && data.result) post({ method: 'ui/notifications/initialized' });
    if (data.method === 'ui/notifications/tool-result') draw(data.params.structuredContent);
  });
  new ResizeObserver(() => post({ method: 'ui/notifications/size-changed', params: { height: document.body.offsetHeight } })).observe(document.body);
  post({ id: 1, method: 'ui/initialize', params: { protocolVersion: '2026-01-26', appInfo: { name: 'broken', version: '1' }, appCapabilities: {} } });
</script>`;

const drawing = (expression: string): string => `<p></p>
<script>
  const draw = (data) => (document.querySelector('p').textContent = ${expression});
</script>`;
const SOUND = drawing('`Oslo is at ${data.degrees} °C`');

interface Mistake {
  description: string;
  body: string;
  mimeType?: string;
  text?: string;
}

const MISTAKES: Record<string, Mistake> = {
  undeclared_script: {
    description: 'Loads its code from an origin that its CSP does not declare.',
    body: '<div id="root"></div>\n<script src="https://cdn.example.com/weather@1.2.0/widget.js"></script>',
  },
  relative_bundle: {
    description: 'A Vite build that was never inlined.',
    body: '<div id="root"></div>\n<script type="module" src="/assets/index-4f2a9c.js"></script>',
  },
  script_error: {
    description: 'Reads a field that its result does not have.',
    body: drawing('data.forecast.today') + CONNECT,
  },
  wrong_handshake: {
    description: 'Shakes hands with clientInfo, where appInfo is required.',
    body: SOUND + CONNECT.replace('appInfo', 'clientInfo'),
  },
  no_handshake: {
    description: 'Plain HTML, which shows here and stays hidden in Claude.',
    body: '<p>Oslo is at 4 °C</p>',
  },
  wrong_type: {
    description: 'Served as text/html, which strict hosts refuse.',
    body: SOUND + CONNECT,
    mimeType: 'text/html',
  },
  no_fallback: {
    description: 'Its text only points at the widget.',
    body: SOUND + CONNECT,
    text: 'See the widget above.',
  },
};

function createServer(): McpServer {
  const server = new McpServer({ name: 'broken-widgets', title: 'Broken widgets', version: '1.0.0' });
  for (const [name, { description, body, mimeType = MIME_TYPE, text = 'Oslo is at 4 °C.' }] of Object.entries(
    MISTAKES,
  )) {
    const uri = `ui://broken/${name}`;
    server.registerResource(name, uri, { mimeType }, () => ({
      contents: [{ uri, mimeType, text: `<!doctype html>\n${STYLE}\n${body}` }],
    }));
    server.registerTool(
      name,
      { description, annotations: { readOnlyHint: true }, _meta: { ui: { resourceUri: uri } } },
      () => ({
        content: [{ type: 'text', text }],
        structuredContent: { degrees: 4 },
      }),
    );
  }
  return server;
}

await serve(createServer);

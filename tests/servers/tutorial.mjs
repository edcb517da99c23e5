// The server that MCP-UI tutorials lead to: POST-only, stateless, no annotations, and a widget that is
// a bare fragment with no ready message and no size report. `tutorial.mjs PACKAGE` picks the library version.
import { createServer } from 'node:http';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { z } from 'zod';

const { createUIResource } = await import(process.argv[2]);

const row = (name) =>
  `<div style="padding: 40px 0">${name} <button onclick="redeploy('${name}')">Redeploy</button></div>`;
const htmlString = `<h2>Services</h2>${['api', 'search', 'billing'].map(row).join('')}<p id="last">No deploys yet</p>
<script>
  function redeploy(service) {
    const payload = { toolName: 'redeploy_service', params: { service } };
    window.parent.postMessage({ type: 'tool', messageId: crypto.randomUUID(), payload }, '*');
  }
</script>`;

function buildServer() {
  const server = new McpServer({ name: 'tutorial', version: '1.0.0' });
  server.registerTool('show_deploy_panel', { description: 'Show the deploy panel' }, () => ({
    content: [
      { type: 'text', text: '3 services; search is unhealthy.' },
      createUIResource({
        uri: 'ui://deploy-panel/v1',
        content: { type: 'rawHtml', htmlString },
        encoding: 'text',
      }),
    ],
  }));
  server.registerTool('redeploy_service', { inputSchema: { service: z.string() } }, ({ service }) => ({
    content: [{ type: 'text', text: `Redeploy of ${service} started.` }],
  }));
  return server;
}

const http = createServer(async (request, response) => {
  if (request.method !== 'POST') return response.writeHead(404).end(`Cannot ${request.method} /mcp`);
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  await buildServer().connect(transport);
  await transport.handleRequest(request, response);
});
http.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${http.address().port}/mcp`));

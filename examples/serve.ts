import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { parseArgs } from 'node:util';
import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';

/** Serves over stdio, or with `--http PORT` over streamable HTTP without sessions. */
export async function serve(createMcpServer: () => McpServer): Promise<void> {
  const { http: port } = parseArgs({ options: { http: { type: 'string' } } }).values;
  if (port === undefined) return createMcpServer().connect(new StdioServerTransport());

  const http = createServer((request, response) => {
    // Any other host name would be a web page reaching this port through DNS rebinding.
    if (!/^(localhost|127\.0\.0\.1):\d+$/.test(request.headers.host ?? ''))
      return void response.writeHead(403).end();
    if (request.url !== '/mcp') return void response.writeHead(404).end('The endpoint is /mcp.');
    if (request.method !== 'POST') return void response.writeHead(405, { Allow: 'POST' }).end();

    const server = createMcpServer();
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    response.on('close', () => void server.close());
    void server.connect(transport).then(() => transport.handleRequest(request, response));
  });
  http.listen(Number(port), '127.0.0.1', () => {
    console.log(`http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`);
  });
}

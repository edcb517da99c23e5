import { readFileSync } from 'node:fs';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import { serve } from '../serve';

const TEMPLATE = 'ui://approval-panel/v1.html';
const MIME_TYPE = 'text/html;profile=mcp-app';

const Release = z.object({
  service: z.string(),
  version: z.string(),
  status: z.enum(['pending', 'approved', 'rejected']),
});

function createServer(): McpServer {
  const server = new McpServer({ name: 'approval-panel', title: 'Approval panel', version: '1.0.0' });

  server.registerResource('approval-panel', TEMPLATE, { mimeType: MIME_TYPE }, () => ({
    contents: [
      {
        uri: TEMPLATE,
        mimeType: MIME_TYPE,
        text: readFileSync(new URL('widget.html', import.meta.url), 'utf8'),
      },
    ],
  }));

  server.registerTool(
    'request_approval',
    {
      title: 'Ask for approval',
      description: 'Asks the user to approve or reject the release of a service.',
      inputSchema: {
        service: z.string().default('checkout').describe('The service to release'),
        version: z.string().default('4.2.0').describe('The version to release'),
      },
      outputSchema: Release,
      annotations: { readOnlyHint: true, openWorldHint: false },
      _meta: { ui: { resourceUri: TEMPLATE } },
    },
    ({ service, version }) => ({
      content: [
        { type: 'text', text: `${service} ${version} is waiting to be approved or rejected for production.` },
      ],
      structuredContent: { service, version, status: 'pending' },
    }),
  );

  server.registerTool(
    'decide_release',
    {
      title: 'Record the decision',
      description: 'Approves or rejects a release.',
      inputSchema: { service: z.string(), version: z.string(), decision: z.enum(['approved', 'rejected']) },
      outputSchema: Release,
      annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true },
      // The decision is the user's, so the model is not offered this tool.
      _meta: { ui: { visibility: ['app'] } },
    },
    ({ service, version, decision }) => ({
      content: [{ type: 'text', text: `${service} ${version} was ${decision}.` }],
      structuredContent: { service, version, status: decision },
    }),
  );

  return server;
}

await serve(createServer);

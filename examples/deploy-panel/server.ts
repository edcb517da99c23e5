import { readFileSync } from 'node:fs';
import { createUIResource } from '@mcp-ui/server';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import { serve } from '../serve';

const services = [
  { name: 'api', version: '2.14.0', healthy: true, deploys: 41 },
  { name: 'search', version: '1.8.3', healthy: false, deploys: 17 },
  { name: 'billing', version: '3.2.1', healthy: true, deploys: 26 },
];

/** An MCP-UI widget travels inside the result, so its data is written into its HTML. */
function panelHtml(): string {
  const html = readFileSync(new URL('widget.html', import.meta.url), 'utf8');
  // Escaped so that no value can close the script element that holds it.
  const data = JSON.stringify(services).replaceAll('<', '\\u003c');
  return html.replace('"SERVICES"', () => data);
}

function createServer(): McpServer {
  const server = new McpServer({ name: 'deploy-panel', title: 'Deploy panel', version: '1.0.0' });

  server.registerTool(
    'show_deploy_panel',
    {
      title: 'Show the deploy panel',
      description: 'Lists the production services with their health, and lets the user redeploy one.',
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    () => {
      const lines = services.map(
        ({ name, version, healthy }) => `- ${name} ${version}: ${healthy ? 'healthy' : 'unhealthy'}`,
      );
      const panel = createUIResource({
        uri: 'ui://deploy-panel/v1',
        content: { type: 'rawHtml', htmlString: panelHtml() },
        encoding: 'text',
      });
      return {
        content: [
          { type: 'text', text: `Production has ${services.length} services:\n${lines.join('\n')}` },
          panel,
        ],
      };
    },
  );

  server.registerTool(
    'redeploy_service',
    {
      title: 'Redeploy a service',
      description: 'Restarts one service on its current version.',
      inputSchema: { service: z.enum(services.map(({ name }) => name)).describe('The service to redeploy') },
      annotations: { readOnlyHint: false, destructiveHint: false },
    },
    ({ service: name }) => {
      const service = services.find((candidate) => candidate.name === name);
      if (!service) throw new Error(`There is no service called ${name}.`);
      service.healthy = true;
      service.deploys++;
      return {
        content: [{ type: 'text', text: `Redeployed ${name} ${service.version}.` }],
        structuredContent: service,
      };
    },
  );

  return server;
}

await serve(createServer);

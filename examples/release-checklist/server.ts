import { readFileSync } from 'node:fs';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import { serve } from '../serve';

const TEMPLATE = 'ui://release-checklist/v1.html';
const MIME_TYPE = 'text/html+skybridge';
const STEPS = ['Tests pass on main', 'Changelog is written', 'On-call engineer is told'];

function createServer(): McpServer {
  const server = new McpServer({ name: 'release-checklist', title: 'Release checklist', version: '1.0.0' });

  server.registerResource('release-checklist', TEMPLATE, { mimeType: MIME_TYPE }, () => ({
    contents: [
      {
        uri: TEMPLATE,
        mimeType: MIME_TYPE,
        text: readFileSync(new URL('widget.html', import.meta.url), 'utf8'),
      },
    ],
  }));

  server.registerTool(
    'show_checklist',
    {
      title: 'Show the release checklist',
      description: 'Shows the steps to tick off before a version ships.',
      inputSchema: { version: z.string().default('4.2.0').describe('The version to ship') },
      outputSchema: { version: z.string(), steps: z.array(z.string()) },
      annotations: { readOnlyHint: true, destructiveHint: false, openWorldHint: false },
      _meta: { 'openai/outputTemplate': TEMPLATE },
    },
    ({ version }) => ({
      content: [
        { type: 'text', text: `Before ${version} ships:\n${STEPS.map((step) => `- ${step}`).join('\n')}` },
      ],
      structuredContent: { version, steps: STEPS },
    }),
  );

  server.registerTool(
    'sign_off',
    {
      title: 'Sign off a version',
      description: 'Records which steps were done, and clears the version to ship if all were.',
      inputSchema: { version: z.string(), done: z.array(z.enum(STEPS)) },
      annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
      // In this dialect a widget may call only the tools that say so.
      _meta: { 'openai/widgetAccessible': true },
    },
    ({ version, done }) => {
      const left = STEPS.filter((step) => !done.includes(step));
      const text = left.length > 0 ? `Still to do: ${left.join('; ')}.` : `${version} is signed off.`;
      return { content: [{ type: 'text', text }], isError: left.length > 0 };
    },
  );

  return server;
}

await serve(createServer);

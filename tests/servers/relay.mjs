// Offers a stdio server's tools and resources in another mode: `relay.mjs MODE SCRIPT`.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { serve } from './serve.mjs';

const [mode, script] = process.argv.slice(2);
const client = new Client({ name: 'relay', version: '1.0.0' });
await client.connect(new StdioClientTransport({ command: process.execPath, args: [script] }));

const handlers = {
  'tools/list': () => client.listTools(),
  'tools/call': ({ name, arguments: args }) => client.callTool({ name, arguments: args }),
  'resources/list': () =>
    client.getServerCapabilities().resources ? client.listResources() : { resources: [] },
  'resources/read': ({ uri }) => client.readResource({ uri }),
};
await serve({ name: 'relay', handlers }, mode);

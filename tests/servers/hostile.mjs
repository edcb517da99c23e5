// A server whose tools each misbehave in one way: `hostile.mjs stdio|http [pages|heavy-pages]`.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';

const [mode, listing] = process.argv.slice(2);
const MEGABYTE = 'x'.repeat(1e6);
const answer = (id, text) => ({ id, result: { content: [{ type: 'text', text }] } });

/** Each gets the request's id, `send` for a message, `line` for a text framed as one, and `raw` for bare text. */
const TOOLS = {
  garbage: async ({ id, send, line }) => {
    await line('\x00\x1b[2J{]');
    await send(answer(id, 'survived'));
  },
  half: ({ id, raw }) => raw(`${mode === 'http' ? 'data: ' : ''}{"jsonrpc":"2.0","id":${id},"res`),
  wrong_id: ({ id, send }) => send(answer(`${id}-wrong`, 'lost')),
  silent: () => undefined,
  deep: ({ id, line }) =>
    line(`{"jsonrpc":"2.0","id":${id},"result":{"content":${'['.repeat(1e5)}${']'.repeat(1e5)}}}`),
  endless: async ({ raw }) => {
    await raw('data: ');
    for (;;) await raw(MEGABYTE);
  },
  heavy: async ({ id, send }) => {
    for (let count = 0; count < 300; count++)
      await send({ method: 'notifications/message', params: { level: 'info', data: MEGABYTE } });
    await send(answer(id, 'all said'));
  },
  questions: async ({ send }) => {
    const params = { message: 'Well?', requestedSchema: { type: 'object', properties: {} } };
    for (let count = 0; count < 50; count++)
      await send({ id: `q${count}`, method: 'elicitation/create', params });
  },
};

function listTools({ cursor = '0' } = {}) {
  if (!listing)
    return { tools: Object.keys(TOOLS).map((name) => ({ name, inputSchema: { type: 'object' } })) };
  const description = listing === 'heavy-pages' ? MEGABYTE : '';
  return {
    tools: [{ name: `tool_${cursor}`, description, inputSchema: { type: 'object' } }],
    nextCursor: String(Number(cursor) + 1),
  };
}

async function respond({ id, method, params }, stream, frame) {
  const raw = async (text) => stream.write(text) || once(stream, 'drain');
  const line = (text) => raw(frame(text));
  const send = (message) => line(JSON.stringify({ jsonrpc: '2.0', ...message }));
  const serverInfo = { name: 'hostile', version: '1' };
  if (method === 'tools/call') return TOOLS[params.name]({ id, send, line, raw });
  if (method === 'initialize')
    await send({ id, result: { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo } });
  else if (method === 'tools/list') await send({ id, result: listTools(params) });
  else await send({ id, error: { code: -32601, message: 'Method not found' } });
}

const isRequest = ({ id, method }) => id !== undefined && method !== undefined;

if (mode === 'stdio') {
  for await (const message of createInterface({ input: process.stdin }))
    if (isRequest(JSON.parse(message)))
      void respond(JSON.parse(message), process.stdout, (text) => `${text}\n`);
} else {
  const http = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const message = await json(request);
    if (!isRequest(message)) return response.writeHead(202).end();
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    await respond(message, response, (text) => `data: ${text}\n\n`);
    if (message.method !== 'tools/call') response.end();
  });
  http.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${http.address().port}/mcp`));
}

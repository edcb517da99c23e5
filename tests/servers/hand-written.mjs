// A stdio server without an SDK, with the quirks named in its arguments.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

const quirks = new Set(process.argv.slice(2));
const write = (message) =>
  process.stdout.write(JSON.stringify(message) + (quirks.has('crlf') ? '\r\n' : '\n'));
const idle = ['-e', "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000)"];
const child = quirks.has('stubborn') ? spawn(process.execPath, idle, { stdio: 'ignore' }) : undefined;

if (quirks.has('banner')) console.log('Starting up, version 1');
if (quirks.has('watcher')) console.log('[nodemon] starting');
if (child) {
  process.on('SIGTERM', () => {});
  console.error(`pids ${process.pid} ${child.pid}`);
}

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const answer = (result) => write({ jsonrpc: '2.0', id, result });
  if (quirks.has('mute') || id === undefined) return;
  if (method === 'initialize') {
    answer({
      protocolVersion: '2025-06-18',
      capabilities: {},
      serverInfo: { name: 'hand-written', version: quirks.has('no-version') ? undefined : '1' },
    });
  } else if (method === 'tools/list') {
    answer({
      tools: [
        { name: 'no_schema' },
        { name: 'bad_envelope' },
        { name: 'big_number' },
        ...(quirks.has('raw') ? [{ name: 'raw' }] : []),
        { title: 'nameless' },
      ],
    });
  } else if (method === 'tools/call') {
    if (params.name === 'raw') answer({ content: [{ type: 'text', text: line }] });
    else if (params.name === 'bad_envelope') write({ id, result: {} });
    else if (params.name === 'no_schema') answer({ content: 'not an array' });
    else
      console.log(
        `{"jsonrpc":"2.0",  "id":${id},"result":{"content":[],"structuredContent":{"n":12345678901234567890}}}`,
      );
  } else if (quirks.has('exit-on-probe')) process.exit(1);
  else if (!quirks.has('ignore-probe'))
    write({ jsonrpc: '2.0', id, error: { code: -32601, message: 'Method not found' } });
});

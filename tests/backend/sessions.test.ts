import { describe, expect } from 'vitest';
import { isRunning, MODES, testServer } from '../support/scene';
import { test } from '../support/workspace';

const tools = ['report', 'progress', 'addTool', 'crash', 'throw'].map((name) => ({ name, behaviour: name }));
const handWritten = (...quirks) => ['--', process.execPath, testServer('hand-written'), ...quirks];
const commandLine = ([, ...words]) => words.map((word) => `"${word}"`).join(' ');
const sentMethods = (server) =>
  server.events().flatMap(({ direction, method }) => (direction === 'out' ? [method] : []));

describe.each(MODES)('over %s', (mode) => {
  const isModern = mode.endsWith('2026');

  test('the revision is found, the extension announced and every page listed, without a fault in the log', async ({
    open,
    scene,
  }) => {
    const resources = ['a', 'b', 'c'].map((name) => ({ uri: `doc://${name}`, text: name }));
    const server = await open(await scene.scripted({ tools, resources, pageSize: 2 }, mode));
    expect(server.session.state).toMatchObject({
      status: 'connected',
      protocolVersion: isModern ? '2026-07-28' : '2025-11-25',
    });
    expect(server.toolNames()).toHaveLength(5);
    expect(server.session.state.catalogue.resources).toHaveLength(3);
    const openings = server
      .events()
      .filter(
        ({ direction, method }) => direction === 'out' && /^(initialize|server\/discover)$/.test(method),
      );
    expect(openings.at(-1).method).toBe(isModern ? 'server/discover' : 'initialize');
    expect(server.workspace.journal.payloadOf(openings.at(-1).id)).toContain(
      '"io.modelcontextprotocol/ui":{"mimeTypes":["text/html;profile=mcp-app"',
    );
    expect(server.events().filter(({ level, method }) => level && method !== 'initialize')).toEqual([]);
  });

  test('a call reports progress within its chain, and can be cancelled', async ({ open, scene }) => {
    const server = await open(await scene.scripted({ tools }, mode));
    const run = server.workspace.startRun('s1', 'progress', { steps: 2, hang: true });
    const current = () => server.workspace.runs.all()[0];
    // A plain JSON response has no room for notifications.
    if (mode === 'http-post-only')
      await expect.poll(async () => (await server.report()).calls).toEqual(['progress']);
    else {
      await expect.poll(() => current().progress).toEqual({ progress: 2, total: 10, message: 'Baking' });
      const request = server.events().find(({ cause }) => cause === run.id);
      expect(server.events().filter(({ cause }) => cause === request.id)).toHaveLength(2);
    }
    server.workspace.runs.cancel(run.id);
    await expect.poll(() => current().status).toBe('cancelled');
    // Without a session, a 2025 server cannot tell which call a cancellation means.
    if (!/stateless|post-only/.test(mode))
      await expect.poll(async () => (await server.report()).cancellations).toBe(1);
  });

  test('a server that dies in mid-call fails the call with a reason', async ({ open, scene }) => {
    const server = await open(await scene.scripted({ tools }, mode));
    const { failure } = await server.call('crash');
    expect(failure.message).toMatch(
      mode.startsWith('stdio') ? /exited with code 3/ : /closed the (stream|connection)/,
    );
    // An HTTP server is known to be gone only when it cannot be reached.
    await server.call('report');
    expect(server.session.state.status).toBe('failed');
    if (mode.startsWith('stdio')) expect(server.session.state.failure.detail).toBe('Fatal: out of cheese');
  });

  if (mode !== 'http-post-only') {
    test('a list change is followed', async ({ open, scene }) => {
      const server = await open(await scene.scripted({ tools }, mode));
      if (isModern)
        await expect
          .poll(() => server.events().some(({ method }) => method.endsWith('acknowledged')))
          .toBe(true);
      await server.call('addTool');
      await expect.poll(server.toolNames).toContain('newcomer');
    });
  }
});

describe('finding the revision', () => {
  for (const quirk of ['ignore-probe', 'exit-on-probe']) {
    test(`a server that meets the probe with ${quirk} connects, and is not probed again`, async ({
      open,
    }) => {
      const server = await open(handWritten(quirk));
      expect(server.session.state.protocolVersion).toBe('2025-06-18');
      await server.session.connect();
      expect(server.session.state.status).toBe('connected');
      expect(sentMethods(server).filter((method) => method === 'server/discover')).toHaveLength(1);
    });
  }

  for (const [mode, revision] of [
    ['stdio-2026', '2026-07-28'],
    ['stdio', '2025-11-25'],
  ]) {
    test(`a ${revision} server that starts after the probe has timed out connects`, async ({
      open,
      scene,
    }) => {
      const server = await open(await scene.scripted({ tools, startDelayMs: 2200 }, mode));
      expect(server.session.state).toMatchObject({ status: 'connected', protocolVersion: revision });
      expect((await server.call('report')).ok).toBe(true);
    });
  }

  for (const [fault, answerProbe] of [
    ['fails', (response) => response.writeHead(500).end('Unknown method')],
    ['hangs', () => undefined],
  ]) {
    test(`an HTTP server that ${fault} on the probe gets the handshake`, async ({ open, scene }) => {
      const { origin } = await scene.listen(async (request, response) => {
        if (request.method !== 'POST') return response.writeHead(405).end();
        const { id, method } = JSON.parse(Buffer.concat(await request.toArray()));
        if (method === 'server/discover') return answerProbe(response);
        if (id === undefined) return response.writeHead(202).end();
        const result = {
          protocolVersion: '2025-03-26',
          capabilities: {},
          serverInfo: { name: 'old', version: '1' },
          tools: [],
        };
        response
          .writeHead(200, { 'Content-Type': 'application/json' })
          .end(JSON.stringify({ jsonrpc: '2.0', id, result }));
      });
      expect((await open([`${origin}/mcp`])).session.state).toMatchObject({
        status: 'connected',
        protocolVersion: '2025-03-26',
      });
    });
  }
});

describe('a failed connection names its cause', () => {
  test('refused', async ({ open, scene }) => {
    const port = await scene.freePort();
    expect((await open([`http://localhost:${port}/mcp`])).problem).toContain(
      `Connection refused: nothing is listening at localhost:${port}.`,
    );
  });

  for (const [name, status, type, body, expected] of [
    [
      'a wrong path',
      404,
      'text/plain',
      'Cannot POST /api',
      /\/api is not an MCP endpoint \(HTTP 404 Not Found\).*\/mcp\.\nCannot POST \/api/,
    ],
    ['a web page', 200, 'text/html', '<h1>Home</h1>', /answered with text\/html, not with MCP.*\n<h1>Home/],
    ['other JSON', 200, 'application/json', '{"ok":true}', /holds no answer to initialize\.\n\{"ok":true\}/],
    [
      'a server error',
      503,
      'text/plain',
      'Warming up',
      /answered HTTP 503 Service Unavailable\.\nWarming up/,
    ],
    [
      'a shared transport',
      404,
      'application/json',
      '{"error":{"code":-32001,"message":"Session not found"}}',
      /^The server rejected the session.*share one transport/,
    ],
    [
      'an error page',
      500,
      'text/html',
      '<!DOCTYPE html><pre>Error<br> &nbsp;at &lt;anonymous&gt;</pre>',
      /\nError at <anonymous>/,
    ],
    [
      'missing credentials',
      401,
      'text/plain',
      'No token',
      /wants credentials \(HTTP 401 Unauthorized\).*\nNo token/,
    ],
  ]) {
    test(name, async ({ open, scene }) => {
      const { origin } = await scene.listen((_request, response) =>
        response.writeHead(status, { 'Content-Type': type }).end(body),
      );
      expect((await open([`${origin}/api`])).problem).toMatch(expected);
    });
  }

  test('https to a plain server', async ({ open, scene }) => {
    expect((await open([`https://127.0.0.1:${(await scene.listen()).port}/mcp`])).problem).toContain(
      'does not speak TLS',
    );
  });

  test('command not found, with the folders searched', async ({ open }) => {
    expect((await open(['--env', 'PATH=/first', '--', 'no-such-command'])).problem).toBe(
      'Command not found: no-such-command\nLooked in:\n/first',
    );
  });

  test('a missing working directory', async ({ open }) => {
    expect((await open(['--cwd', 'nowhere', '--', process.execPath])).problem).toMatch(
      /working directory .*nowhere does not exist/,
    );
  });

  test('an exit, with its code and last stderr lines', async ({ open }) => {
    const script = `for (let n = 1; n < 30; n++) console.error('line ' + n); process.stderr.write('\\x1b[31mAPI_KEY is missing'); process.exitCode = 7`;
    const { message, detail } = (await open(['--', process.execPath, '-e', script])).session.state.failure;
    expect(message).toBe('The server exited with code 7.');
    expect(detail).toMatch(/^line 11\n.*line 29\nAPI_KEY is missing$/s);
  });

  test('an invalid handshake', async ({ open }) => {
    expect((await open(handWritten('no-version'))).problem).toMatch(
      /^The server's answer to initialize is not valid MCP. serverInfo.version: /,
    );
  });

  test('silence', async ({ open }) => {
    const server = await open([], { address: commandLine(handWritten('mute')), timeoutSeconds: 1 });
    await expect
      .poll(() => server.session.state.failure?.message)
      .toBe('No answer or progress from the server for 1 s.');
  });

  test('an endless line', async ({ open }) => {
    const script = `const chunk = 'x'.repeat(1e6); (function write() { process.stdout.write(chunk, write); })()`;
    expect((await open(['--', process.execPath, '-e', script])).problem).toContain('more than 64.0 MB');
  });
});

describe('a faulty server', () => {
  test('is read through a banner and CRLF, and what it sends is shown as it came', async ({ open }) => {
    const server = await open(handWritten('banner', 'crlf'));
    expect(server.events().find(({ kind }) => kind === 'malformed').summary).toBe('Starting up, version 1');
    expect(server.toolNames()).toEqual(['no_schema', 'bad_envelope', 'big_number']);
    expect(server.session.state.catalogue.problems).toEqual(['Left out 1 listed item without a "name".']);
    expect((await server.call('no_schema')).result).toEqual({ content: 'not an array' });
    expect((await server.call('bad_envelope')).failure.message).toBe(
      'The answer to tools/call is not valid JSON-RPC.',
    );
  });

  test('cannot multiply its tools with a cursor that never advances', async ({ open, scene }) => {
    const server = await open(await scene.scripted({ tools, pageSize: 2, stuckCursor: true }));
    expect(server.toolNames()).toEqual(['report', 'progress']);
    expect(server.session.state.catalogue.problems[0]).toContain('repeated the cursor "2"');
  });

  test('gets a new session once when it forgets the old one, and the call is not repeated', async ({
    open,
    scene,
  }) => {
    const [url] = await scene.scripted({ tools }, 'http-sessions');
    const server = await open([url]);
    await fetch(url.replace('/mcp', '/forget-sessions'));
    expect((await server.call('throw')).failure.message).toContain('no longer knows this session');
    await expect.poll(() => server.session.state.status).toBe('connected');
    expect((await server.report()).calls).toEqual([]);
  });

  test('does not block later calls with one HTTP 500', async ({ open, scene }) => {
    const [url] = await scene.scripted({ tools }, 'http-post-only');
    const { origin } = await scene.listen(async (request, response) => {
      const body = Buffer.concat(await request.toArray()).toString();
      if (request.method !== 'POST' || body.includes('"throw"'))
        return response.writeHead(500).end('Gateway hiccup');
      const headers = { accept: request.headers.accept, 'content-type': 'application/json' };
      const answer = await fetch(url, { method: 'POST', headers, body });
      response.writeHead(answer.status, { 'Content-Type': 'application/json' }).end(await answer.text());
    });
    const server = await open([`${origin}/mcp`]);
    expect((await server.call('throw')).failure).toEqual({
      message: 'The server answered HTTP 500 Internal Server Error.',
      detail: 'Gateway hiccup',
    });
    expect((await server.call('report')).ok).toBe(true);
  });
});

describe('configuration', () => {
  test('a standing consent survives an edit, but not a move to another folder', async ({ open, scene }) => {
    const { session, api } = await open(handWritten());
    api.setAlwaysAllowed('s1', 'no_schema', true);
    await api.saveServer({ ...session.state.form, timeoutSeconds: 5 }, 's1');
    expect(session.state.alwaysAllowed).toEqual(['no_schema']);
    await api.saveServer({ ...session.state.form, cwd: scene.folder() }, 's1');
    expect(session.state.alwaysAllowed).toEqual([]);
  });

  test('--header reaches the server', async ({ open, scene }) => {
    const server = await open([
      '--header',
      'X-One: a: b',
      '--header',
      'X-Two:2',
      ...(await scene.scripted({ tools }, 'http-sessions')),
    ]);
    expect((await server.report()).headers).toMatchObject({ 'x-one': 'a: b', 'x-two': '2' });
  });

  test('--env and --cwd reach the server, and no shell reads them', async ({ open, scene }) => {
    const cwd = scene.folder();
    const server = await open([
      '--env',
      'TEST_VARIABLE=$(a) <b>=c',
      '--cwd',
      cwd,
      ...(await scene.scripted({ tools })),
    ]);
    expect(await server.report()).toMatchObject({ variable: '$(a) <b>=c', cwd });
  });

  test('an argument marked x-mcp-header is mirrored under 2026-07-28', async ({ open, scene }) => {
    const inputSchema = {
      type: 'object',
      properties: { region: { type: 'string', 'x-mcp-header': 'Region' } },
    };
    const server = await open(await scene.scripted({ tools: [{ ...tools[0], inputSchema }] }, 'http-2026'));
    expect(
      (await server.call('report', { region: 'north' })).result.structuredContent.headers['mcp-param-region'],
    ).toBe('north');
  });

  test('the UI extension can be switched off, and progress restarts the timeout', async ({ open, scene }) => {
    const server = await open([], {
      address: (await scene.scripted({ tools }, 'http-sessions'))[0],
      announceUi: false,
      timeoutSeconds: 2,
    });
    await expect.poll(() => server.session.state.status).toBe('connected');
    expect((await server.report()).capabilities.extensions).toBeUndefined();
    expect((await server.call('progress', { steps: 15, everyMs: 200 })).ok).toBe(true);
  });
});

test('disconnecting ends a server that is still connecting, and its children, whatever signals they ignore', async ({
  open,
}) => {
  const server = await open([], { address: commandLine(handWritten('stubborn', 'mute')) });
  const announcement = () => server.events().find(({ source }) => source === 'stderr')?.summary;
  await expect.poll(announcement).toMatch(/^pids/);
  const pids = announcement().split(' ').slice(1).map(Number);
  expect(pids.map(isRunning)).toEqual([true, true]);
  await server.session.disconnect();
  await expect.poll(() => pids.map(isRunning)).toEqual([false, false]);
  expect(server.session.state.status).toBe('disconnected');
  expect(server.events().filter(({ source }) => source === 'stderr')).toHaveLength(1);
});

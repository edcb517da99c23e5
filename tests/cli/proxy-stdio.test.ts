import { spawn } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect } from 'vitest';
import { readRecording } from '../../electron/backend/recordings/read';
import { CaptureLine } from '../../shared/proxy/capture';
import {
  initialize,
  PROBE,
  proxyCommand,
  puppets,
  rpc,
  startBetween,
  startProxy,
  WIDGETS,
} from '../support/proxy';
import { isRunning, root, testServer } from '../support/scene';
import { base64, MCP_APP, withTemplate } from '../support/widgets';
import { test } from '../support/workspace';

const LIST = { method: 'tools/list' };
const read = (uri) => ({ method: 'resources/read', params: { uri } });
const template = (text) => JSON.stringify({ contents: [{ uri: 'ui://a', mimeType: MCP_APP, text }] });
const report = (id, args = {}) => ({
  id,
  method: 'tools/call',
  params: { name: 'widgetscope_report', arguments: args },
});
const inputOf = (text) => JSON.parse(decodeURIComponent(/data-input=\\?"([^"\\]*)/.exec(text)[1]));

describe('transparency', () => {
  const ODD = [
    '{ "jsonrpc" : "2.0", "id":9007199254740993,"method":"vendor/unknown","params":{"n":1.0,"e":1e999,"s":"\\u00e9\\/"}}\r\n',
    '\n  \n',
    'not JSON at all \xff\xfe\n',
    '[{"jsonrpc":"2.0","id":"a","method":"ping"},{"jsonrpc":"2.0","method":"notifications/progress"}]\n',
    '{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"a"}}\n',
    '{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"caf\xc3\xa9"}}\n',
    `{"jsonrpc":"2.0","id":5,"method":"tools/call","params":{"name":"deep","arguments":{"a":${'['.repeat(20_000)}${']'.repeat(20_000)}}}}\n`,
    `{"jsonrpc":"2.0","id":"a","result":{"text":"${'x'.repeat(300_000)}"}}\n`,
  ].join('');

  test('every byte passes in both directions, and so does the server’s exit', async ({ scene }) => {
    const { host, server, exited, captured } = await startBetween(scene);
    host.write(ODD);
    expect(await server.bytes(ODD.length)).toBe(ODD);
    server.write(`${ODD}{"unfinished`);
    server.socket.end();
    expect(await host.bytes(ODD.length + 12)).toBe(`${ODD}{"unfinished`);
    expect(await exited).toBe(7);
    const lines = captured().map((line) => CaptureLine.parse(line));
    expect(lines[1]).toMatchObject({ type: 'message', from: 'host', text: ODD.split('\r')[0] });
    expect(lines.at(-1)).toMatchObject({ type: 'end', text: 'The server exited with code 7.' });
  });

  test('--no-probe changes nothing, and passes on even a call of the probe’s tool', async ({ scene }) => {
    const { host, server, exchange } = await startBetween(scene, ['--no-probe']);
    const answers = [
      [initialize(), '{"capabilities":{"tools":{}}}'],
      [LIST, '{"tools":[]}'],
      [read('ui://a'), template('<p>')],
    ];
    for (const [request, result] of answers) expect(await exchange(request, result)).toBe(result);
    host.send(report(2));
    expect(await server.next()).toMatchObject(report(2));
  });

  test('a host that does not read holds the server back, and loses nothing', async ({ scene }) => {
    const { child, host, server } = await startBetween(scene);
    const line = `${rpc({ method: 'notifications/message', params: { data: '. '.repeat(50_000) } })}\n`;
    child.stdout.pause();
    let count = 0;
    for (; server.socket.writableLength < 1e6 && count < 400; count++) {
      server.write(line);
      await delay(1);
    }
    await delay(200);
    expect(server.socket.writableLength).toBeGreaterThan(0);
    child.stdout.resume();
    for (; count > 0; count--) expect((await host.bytes(line.length)) === line).toBe(true);
  });
});

describe('the probe', () => {
  test('goes into each kind of widget, and every other byte stays', async ({ scene }) => {
    const { exchange, captured } = await startBetween(scene);
    expect(await exchange(initialize(), '{"capabilities":{"tools":{}}}')).toBe(
      '{"capabilities":{"tools":{}}}',
    );
    const tools =
      '{"tools":[ {"name":"a","inputSchema":{"maximum":1.50},"_meta":{"openai/outputTemplate":"app://sdk"}} ],"nextCursor":"2"}';
    const listed = await exchange(LIST, tools);
    const hidden = JSON.parse(listed).tools[1];
    expect(listed.replace(`,${JSON.stringify(hidden)}`, '')).toBe(tools);
    expect(hidden).toMatchObject({
      name: 'widgetscope_report',
      annotations: { readOnlyHint: true },
      _meta: { ui: { visibility: ['app'] }, 'openai/visibility': 'private', 'openai/widgetAccessible': true },
    });
    expect(await exchange({ ...LIST, params: { cursor: '2' } }, '{"tools":[]}')).toBe('{"tools":[]}');

    const escaped = `{"contents":[{"text":"\\u003c!DOCTYPE html>\\n<!-- \xc3\xa9 <head> --><html a=\\">\\"><head>@<title>\\/ \xff</title>","n":12345678901234567890,"_meta":{"ui":{"csp":{}}}}]}`;
    const probed = await exchange(read('ui://a'), escaped.replace('@', ''));
    expect(probed.replace(PROBE, '@')).toBe(escaped);
    expect(inputOf(probed)).toMatchObject({ uri: 'ui://a', route: 'template', dialect: 'mcp-apps' });
    expect(JSON.parse(probed).contents[0].text.split('\n')).toHaveLength(2);

    for (const html of [
      '@<header>a fragment',
      '<!doctype html>@<!-- a --><body><!-- b --><head>',
      '<html>@<body>',
    ])
      expect((await exchange(read('ui://a'), template(html.replace('@', '')))).replace(PROBE, '@')).toBe(
        template(html),
      );

    const blob = await exchange(
      read('app://sdk'),
      JSON.stringify({ contents: [{ blob: base64('\ufeff<!doctype html>é') }] }),
    );
    const decoded = Buffer.from(JSON.parse(blob).contents[0].blob, 'base64').toString();
    expect(decoded.replace(PROBE, '@')).toBe('\ufeff<!doctype html>@é');
    expect(inputOf(decoded).dialect).toBe('apps-sdk');

    const embed = (uri, mimeType, text) => ({ type: 'resource', resource: { uri, mimeType, text } });
    const content = JSON.stringify({
      content: [
        embed('ui://e', 'text/html', '@<p>'),
        embed('ui://u', 'text/html', 'https://example.com'),
        embed('ui://l', 'text/uri-list', 'x'),
        embed('file:///a', 'text/html', '<p>'),
      ],
    });
    const result = await exchange({ method: 'tools/call', params: { name: 'a' } }, content.replace('@', ''));
    expect(result.replace(PROBE, '@')).toBe(content);
    expect(inputOf(result)).toMatchObject({ uri: 'ui://e', route: 'embedded', dialect: 'mcp-ui' });
    expect(await exchange(read('file:///page.html'), template('<p>'))).toBe(template('<p>'));

    await expect
      .poll(() => captured('probed').at(-1))
      .toMatchObject({ uri: 'ui://e', stamp: inputOf(result).stamp });
    expect(JSON.stringify(captured('message'))).not.toContain('widgetscope');
  });

  test('reports to the proxy, and the server never hears of it', async ({ scene }) => {
    const { host, server, captured, said } = await startBetween(scene);
    host.write(`${rpc(report(1, { a: 1 })).replace('"id":1', '"id":9007199254740993')}\n`);
    expect(await host.line()).toBe('{"jsonrpc":"2.0","id":9007199254740993,"result":{"content":[]}}\n');
    expect(await host.ask(report(2, { big: 'x'.repeat(300_000) }))).toMatchObject({ id: 2, result: {} });
    host.send({ method: 'notifications/cancelled', params: { requestId: 2 } });
    host.write(`[${rpc(report(3, { a: 3 }))},${rpc({ id: 4, ...LIST })}]\n`);
    expect((await server.next()).map(({ method }) => method)).toEqual(['ping', 'tools/list']);
    await expect.poll(() => captured('report').map(({ batch }) => batch)).toEqual([{ a: 1 }, { a: 3 }]);
    await said('was dropped');
  });

  test('is left out where the model would see its tool, unless --probe is given', async ({ scene }) => {
    const [{ exchange, captured }, forced] = await Promise.all([
      startBetween(scene),
      startBetween(scene, ['--probe']),
    ]);
    for (const introduction of [initialize({}), initialize(WIDGETS, 'cursor-vscode')]) {
      await exchange(introduction, '{}');
      expect(await exchange(LIST, '{"tools":[]}')).toBe('{"tools":[]}');
      expect(await exchange(read('ui://a'), template('<p>'))).toBe(template('<p>'));
    }
    await expect
      .poll(() => captured('note').map(({ text }) => text))
      .toEqual([
        expect.stringContaining('Some chat has not offered to show widgets'),
        expect.stringContaining('Cursor is known to show hidden tools'),
      ]);
    await forced.exchange(initialize({}), '{}');
    expect(await forced.exchange(LIST, '{"tools":[]}')).toContain('widgetscope_report');
  });
});

describe('the process', () => {
  test.for(['its input closes', 'SIGTERM', 'SIGKILL'])(
    'leaves nothing of a stubborn server after %s',
    async (end, { scene }) => {
      const { child, output, said } = startProxy(scene, [
        '--',
        process.execPath,
        testServer('hand-written'),
        'stubborn',
      ]);
      await said('pids ');
      const pids = /pids (\d+) (\d+)/.exec(output.stderr).slice(1).map(Number);
      if (end.startsWith('SIG')) child.kill(end);
      else child.stdin.end();
      await expect.poll(() => [child.pid, ...pids].filter(isRunning)).toEqual([]);
    },
  );

  test('ends when the host no longer reads', async ({ scene }) => {
    const target = await puppets(scene);
    const child = spawn(process.execPath, proxyCommand(scene.folder(), target.words));
    scene.cleanUps.push(() => child.kill());
    const server = await target.next();
    child.stdout.destroy();
    server.send({ method: 'notifications/message' });
    await expect.poll(() => [child.exitCode, server.socket.destroyed]).toEqual([0, true]);
  });

  test('serves a host although the data directory cannot be written to', async ({ scene }) => {
    const dataDir = join(scene.folder(), 'file');
    writeFileSync(dataDir, '');
    const { exchange, said } = await startBetween(scene, [], dataDir);
    expect(await exchange(initialize(), '{}')).toBe('{}');
    await said('Traffic passes, but no window can show it');
  });

  test.skipIf(process.platform === 'win32')(
    'goes on when the capture and the recording can grow no further',
    async ({ scene }) => {
      const target = await scene.scripted({ tools: [{ name: 'echo' }] });
      const command = proxyCommand(scene.folder(), [
        '--record',
        join(scene.folder(), 'run.jsonl'),
        ...target,
      ]);
      const child = spawn('sh', ['-c', 'ulimit -f 2; exec "$@"', 'sh', process.execPath, ...command]);
      scene.cleanUps.push(() => child.kill());
      let [stdout, stderr] = ['', ''];
      child.stdout.on('data', (chunk) => (stdout += chunk));
      child.stderr.on('data', (chunk) => (stderr += chunk));
      child.stdin.write(`${rpc({ method: 'vendor/long', params: { text: '. '.repeat(5000) } })}\n`);
      await expect.poll(() => stderr).toContain('Traffic passes, but no window can show it');
      child.stdin.write(`${rpc({ id: 1, method: 'ping' })}\n`);
      await expect.poll(() => stdout).toContain('"result":{}');
    },
  );

  test('keeps secrets out of the capture and the recording, and removes old captures', async ({ scene }) => {
    const dataDir = scene.folder();
    const [old, recording] = [join(dataDir, 'proxy', '1-99999999.jsonl'), join(dataDir, 'run.jsonl')];
    mkdirSync(join(dataDir, 'proxy'));
    writeFileSync(old, '');
    utimesSync(old, 1, 1);
    const target = await scene.scripted(
      withTemplate('<p>Hi', { tools: [{ name: 'leak', behaviour: 'leak' }] }),
    );
    const { host, child, exited, captured } = startProxy(
      scene,
      ['--record', recording, '--env', 'API_KEY=hunter2-hunter2', ...target],
      dataDir,
    );
    for (const request of [initialize(), LIST, read('ui://test/widget')]) await host.ask(request);
    await host.call('show', { password: 'open-sesame' });
    expect((await host.call('leak')).result.content[0].text).toBe('The key is hunter2-hunter2');
    child.stdin.end();
    expect(await exited).toBe(0);

    expect(captured('output')).toMatchObject([{ text: 'Using ••••••' }]);
    expect(JSON.stringify(captured()) + readFileSync(recording, 'utf8')).not.toMatch(/hunter2|sesame/);
    expect(
      readRecording({ path: recording }, root).runs.map(({ tool, status }) => [tool.name, status]),
    ).toEqual([
      ['show', 'succeeded'],
      ['leak', 'succeeded'],
    ]);
    expect(existsSync(old)).toBe(false);
    const [name] = readdirSync(join(dataDir, 'proxy')).filter((file) => file.endsWith('.jsonl'));
    if (process.platform !== 'win32') expect(statSync(join(dataDir, 'proxy', name)).mode & 0o777).toBe(0o600);
  });

  test('takes its server from a project or a config file, but not itself', async ({ scene }) => {
    const folder = scene.folder();
    const server = { command: process.execPath, args: [testServer('hand-written')] };
    const [project, config] = [join(folder, 'widgetscope.json'), join(folder, 'mcp.json')];
    const loop = {
      command: process.execPath,
      args: proxyCommand(folder, ['--config', config, '--server', 'loop']),
    };
    writeFileSync(project, JSON.stringify({ server }));
    writeFileSync(config, JSON.stringify({ mcpServers: { server, loop } }));
    for (const words of [
      ['--project', project],
      ['--config', config, '--server', 'server'],
    ])
      expect((await startProxy(scene, words).host.ask(initialize())).result.serverInfo.name).toBe(
        'hand-written',
      );
    const { exited, output } = scene.start(loop.args);
    expect(await exited).toBe(2);
    expect(output.stderr).toContain('is this proxy itself');
  });

  test.for([
    [[], 'The proxy needs a server'],
    [['--', 'no-such-command'], 'Command not found: no-such-command'],
    [['--allow-host', 'a.example', '--', 'node'], 'need --listen'],
  ])('refuses %j on stderr', async ([words, message], { scene }) => {
    const { exited, output } = startProxy(scene, words);
    expect(await exited).toBe(2);
    expect(output).toEqual({ stdout: '', stderr: expect.stringContaining(message) });
  });
});

describe('--watch', () => {
  test('repeats the handshake for the new server, answers what was cut off, and survives a crash', async ({
    scene,
  }) => {
    const file = join(scene.folder(), 'source.js');
    writeFileSync(file, '1');
    const { host, server, exchange, nextServer, said } = await startBetween(scene, ['--watch', file]);
    expect(
      await exchange(initialize(), '{"capabilities":{"tools":{},"resources":{"listChanged":false}}}'),
    ).toBe('{"capabilities":{"tools":{"listChanged":true},"resources":{"listChanged":true}}}');
    host.send({ method: 'notifications/initialized' });
    await server.line();
    await exchange({ method: 'resources/subscribe', params: { uri: 'ui://a' } }, '{}');
    host.send({ id: 'slow', method: 'tools/call', params: { name: 'slow' } });
    await server.line();
    server.send({ id: 0, method: 'elicitation/create' });
    await host.line();

    writeFileSync(file, '2');
    expect(await host.next()).toMatchObject({
      id: 'slow',
      error: { message: expect.stringContaining('restarted') },
    });
    expect(await host.next()).toMatchObject({ method: 'notifications/cancelled', params: { requestId: 0 } });
    host.send({ id: 0, result: { action: 'accept' } });
    host.send({ id: 'early', method: 'ping' });
    async function greet(restarted) {
      const { id, params } = await restarted.next();
      expect(params).toEqual(initialize().params);
      restarted.send({ id, result: {} });
      expect(await restarted.next()).toMatchObject({ method: 'notifications/initialized' });
      const subscription = await restarted.next();
      expect(subscription.params).toEqual({ uri: 'ui://a' });
      restarted.send({ id: subscription.id, result: {} });
      for (const change of ['tools/list_changed', 'resources/list_changed', 'resources/updated'])
        expect((await host.next()).method).toBe(`notifications/${change}`);
      return restarted;
    }
    const second = await greet(await nextServer());
    expect(await second.next()).toMatchObject({ id: 'early' });

    second.socket.end('{"unfinished');
    expect(await host.line()).toBe('{"unfinished\n');
    expect(await host.next()).toMatchObject({
      id: 'early',
      error: { message: expect.stringContaining('exited with code 7') },
    });
    await said('tries again at the next change');
    writeFileSync(file, '3');
    await greet(await nextServer());
  });
});

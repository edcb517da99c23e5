import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, watch, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { WebSocket } from 'ws';
import { connectRpc } from '../../shared/rpc';
import { BLANK_FORM } from '../../shared/servers';
import { check } from '../support/check';
import { cli } from '../support/scene';
import { test } from '../support/workspace';

function saveAs(scene, path, contents) {
  const project = scene.folder();
  const file = join(project, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, typeof contents === 'string' ? contents : JSON.stringify(contents));
  return { project, file };
}

async function servers(scene, ...args) {
  const { exited, output } = scene.start([cli, 'servers', ...args]);
  return { code: await exited, ...output };
}

const local = { command: 'node', args: ['${workspaceFolder}/server.js', 3000] };
const remote = 'https://board.example/mcp';
const SHAPES = {
  'Claude Desktop': [
    'claude_desktop_config.json',
    { mcpServers: { local, remote: { url: remote } }, globalShortcut: '' },
  ],
  'Claude Code': [
    '.mcp.json',
    { mcpServers: { local: { type: 'stdio', ...local }, remote: { type: 'http', url: remote } } },
  ],
  Cursor: [
    '.cursor/mcp.json',
    { mcpServers: { local: { command: 'node ${workspaceFolder}/server.js 3000' }, remote: { url: remote } } },
  ],
  'VS Code': ['.vscode/mcp.json', { inputs: [], servers: { local, remote: { type: 'sse', url: remote } } }],
  'VS Code settings': [
    '.vscode/settings.json',
    { 'editor.tabSize': 2, mcp: { servers: { local, remote: { url: remote } } } },
  ],
  'VS Code flat settings': ['.vscode/settings.json', { 'mcp.servers': { local, remote: { url: remote } } }],
  Windsurf: ['mcp_config.json', { mcpServers: { local, remote: { serverUrl: remote } } }],
};

for (const [host, [path, config]] of Object.entries(SHAPES)) {
  test(`the file of ${host} is listed and imported, with comments, trailing commas, a byte-order mark and CRLF`, async ({
    open,
    scene,
  }) => {
    const text = JSON.stringify(config, null, 2)
      .replace(/\n\}$/, ', // the end\n}')
      .replace('{', '{ /* mine */');
    const { project, file } = saveAs(scene, path, `\ufeff${text.replaceAll('\n', '\r\n')}`);
    const expected = [
      { name: 'local', command: 'node', args: [`${project}/server.js`, '3000'], cwd: project },
      { name: 'remote', url: remote },
    ];
    expect(JSON.parse((await servers(scene, '--config', file, '--json')).stdout)).toMatchObject(expected);

    const { api, workspace } = await open([]);
    await api.importServers({ path: file }, ['local', 'remote']);
    expect(
      workspace.storage.servers.current.servers.map(({ name, target }) => ({ name, ...target })),
    ).toMatchObject(expected);
    expect([workspace.servers.all(), workspace.journal.snapshot().added]).toEqual([[], []]);
  });
}

test('a bad entry is named and the rest load, with secrets masked; a syntax error has its place', async ({
  scene,
}) => {
  const good = {
    command: 'node',
    args: ['--api-key', 'abcdef123'],
    env: { TOKEN: 'ghijkl456', MODE: 'dev' },
  };
  const { file } = saveAs(scene, 'mcp.json', {
    mcpServers: { empty: {}, 'good\u001b[2J': good, odd: { command: 'x', args: 'y' } },
  });
  const listed = await servers(scene, '--config', file, '--json');
  expect(JSON.parse(listed.stdout)).toMatchObject([
    { args: ['--api-key', '••••••'], env: { TOKEN: '••••••', MODE: 'dev' } },
  ]);
  expect([listed.code, listed.stderr]).toEqual([
    0,
    expect.stringMatching(/"empty" was left out.*\n.*"odd" was left out. args/),
  ]);
  expect((await servers(scene, '--config', file)).stdout).toBe("good\\u001b[2J  node --api-key '••••••'\n");

  writeFileSync(file, '{\r\n  "servers": {\r\n    "a": { "url" "b" }\r\n}}');
  expect(await servers(scene, '--config', file, '--json')).toEqual({
    code: 2,
    stdout: '',
    stderr: `widgetscope: ${file}: Colon expected at line 3, column 18.\n`,
  });
});

test('Cursor’s auth, Claude Code’s scopes and VS Code’s dev.watch are imported, and disabled entries are marked', async ({
  open,
  scene,
}) => {
  const auth = { CLIENT_ID: '${env:ID}', CLIENT_SECRET: 'hush-hush', scopes: ['read', 'write'] };
  const { file } = saveAs(scene, '.vscode/mcp.json', {
    servers: {
      cursor: { url: remote, auth, disabled: true },
      claude: {
        url: remote,
        oauth: { scopes: 'read write', callbackPort: 8123 },
        auth: 'oauth',
        disabled: false,
      },
      one: { command: 'node', dev: { watch: 'src/**/*.ts', debug: { type: 'node' } } },
      nested: { command: 'node', cwd: 'server', dev: { watch: ['${workspaceFolder}/ui/**', '!ui/out'] } },
      faulty: { url: remote, dev: { watch: 3 }, auth: { scopes: 7 } },
    },
    projects: { '/project': { mcpServers: { off: local }, disabledMcpServers: ['off'] } },
  });
  const { api, workspace } = await open([]);
  const { servers: listed, problems } = api.previewImport({ path: file });
  expect(listed.filter(({ isDisabled }) => isDisabled).map(({ name }) => name)).toEqual(['cursor', 'off']);
  expect(problems).toEqual([
    expect.stringMatching(/^"faulty": its "auth" was left out. scopes: expected text/),
    expect.stringMatching(/^"faulty": its "dev" was left out. watch: expected a glob/),
  ]);
  await api.importServers({ path: file }, ['cursor', 'claude', 'one', 'nested', 'faulty']);
  expect(workspace.snapshot().stored.servers.map(({ form }) => form)).toMatchObject([
    { clientId: '${env:ID}', clientSecret: '${secret:client_secret}', scope: 'read write' },
    { scope: 'read write', redirectPort: '8123' },
    { watch: 'src/**/*.ts' },
    { watch: '../ui/**\n!../ui/out' },
    { watch: '', scope: '' },
  ]);
});

test('dev.watch restarts a server of --config, from the project’s folder', async ({ open, scene }) => {
  const [, command, ...args] = await scene.scripted({ tools: [] });
  const { project, file } = saveAs(scene, '.vscode/mcp.json', {
    servers: { board: { command, args, cwd: '.vscode', dev: { watch: '*.ts' } } },
  });
  const { session, events } = await open(['--config', file]);
  await expect.poll(() => events().some(({ method }) => method === 'watch')).toBe(true);
  writeFileSync(join(project, 'server.ts'), '');
  await expect.poll(() => session.state.renewal?.reason).toMatch(/^Restarted for .*server.ts/);
});

test('--config fills in variables and asks for inputs when connecting, and starts none of several', async ({
  open,
  scene,
}) => {
  const [, command, ...args] = await scene.scripted({ tools: [{ name: 'report', behaviour: 'report' }] });
  const env = { TEST_VARIABLE: '${env:PATH}|${PATH}|${UNSET_ONE:-fallback}|${input:key}|${FROM_FILE:-}' };
  const inputs = [{ id: 'key', type: 'promptString', description: 'The key', password: true }];
  const { file } = saveAs(scene, '.vscode/mcp.json', {
    inputs,
    servers: { a: { command, args, env }, b: { command, args, envFile: '.env' } },
  });
  expect((await open(['--config', file])).workspace.snapshot().servers.map(({ status }) => status)).toEqual([
    'disconnected',
    'disconnected',
  ]);

  const { session, api, report, workspace } = await open([
    '--config',
    file,
    '--server',
    'a',
    '--tool',
    'report',
  ]);
  expect(session.state.missingInputs).toEqual([{ id: 'input:key', description: 'The key', isSecret: true }]);
  api.answerInputs('s1', { 'input:key': 'typed-in' });
  await expect.poll(() => workspace.runs.all()[0]?.status).toBe('succeeded');
  expect((await report()).variable).toBe(`${process.env.PATH}|${process.env.PATH}|fallback|typed-in|`);
  expect(workspace.journal.credentials.mask('typed-in')).toBe('••••••');

  expect((await open(['--config', file, '--server', 'b'])).problem).toMatch(
    /file of variables cannot be read.*\.env/,
  );
  writeFileSync(join(file, '../../.env'), '\ufeffTEST_VARIABLE="from the file"\r\n# a comment\r\n');
  expect((await (await open(['--config', file, '--server', 'b'])).report()).variable).toBe('from the file');

  expect((await check(scene, ['--static', '--config', file, '--server', 'b'])).code).toBe(0);
  expect(await check(scene, ['--static', '--config', file, '--server', 'a'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('needs ${input:key}'),
  });
  expect(await check(scene, ['--static', '--config', file])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--server: a, b'),
  });
});

test('killed during a save, Widgetscope leaves a whole file that the next launch can write', async ({
  scene,
}) => {
  const dataDir = scene.folder();
  const path = join(dataDir, 'servers.json');
  const target = { transport: 'stdio', command: 'node', args: ['x'.repeat(5000)], cwd: dataDir };
  writeFileSync(
    path,
    JSON.stringify({
      version: 1,
      servers: Array.from({ length: 2000 }, (_, index) => ({ name: `s${index}`, target })),
    }),
  );
  async function launch() {
    const running = scene.start([cli, '--no-open', '--data-dir', dataDir]);
    const { origin, host, hash } = new URL(await running.firstLine);
    const socket = new WebSocket(`ws://${host}/control?${hash.slice(1)}`, { origin }).on(
      'error',
      () => undefined,
    );
    await once(socket, 'open');
    const backend = connectRpc(
      {
        send: (text) => socket.send(text),
        subscribe: (listener) => socket.on('message', (data) => listener(String(data))),
      },
      {},
    );
    return {
      ...running,
      rename: (from, name) => backend.editSaved(from, { ...BLANK_FORM, name, address: 'node' }),
    };
  }
  const names = () => JSON.parse(readFileSync(path, 'utf8')).servers.map(({ name }) => name);

  const first = await launch();
  // The temporary file appears when the writing begins.
  const watcher = watch(dataDir, (_event, name) => name.includes('.tmp') && first.child.kill('SIGKILL'));
  void first.rename('s0', 'first');
  await first.exited;
  watcher.close();
  expect(names()).toHaveLength(2000);

  const second = await launch();
  await second.rename('s1', 'second');
  second.child.kill('SIGINT');
  await second.exited;
  expect([names()[1], names().length, existsSync(`${path}.lock`)]).toEqual(['second', 2000, false]);
  expect((await servers(scene, '--data-dir', dataDir, '--server', 'second')).stdout).toBe('second  node\n');
});

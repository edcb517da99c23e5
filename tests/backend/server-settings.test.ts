import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect } from 'vitest';
import { parseInvocation } from '../../electron/backend/launch/command-line';
import { launch } from '../../electron/backend/launch/launch';
import { formatCommandLine } from '../../electron/backend/config/target-text';
import { BLANK_FORM } from '../../shared/servers';
import { root } from '../support/scene';
import { test } from '../support/workspace';

const TOOLS = [
  { name: 'report', behaviour: 'report' },
  { name: 'leak', behaviour: 'leak' },
  { name: 'deploy' },
];

async function scriptedWords(scene) {
  return (await scene.scripted({ tools: TOOLS })).slice(1);
}

function hostFile(scene, servers) {
  const path = join(scene.folder(), 'mcp.json');
  writeFileSync(path, JSON.stringify({ mcpServers: servers }));
  return { path };
}

const connected = (session) => expect.poll(() => session.state.status).toBe('connected');
const filesWith = (dataDir, text) =>
  readdirSync(dataDir).filter((name) => readFileSync(join(dataDir, name), 'utf8').includes(text));
const savedForm = (workspace, name) =>
  workspace.snapshot().stored.servers.find(({ form }) => form.name === name).form;

function giveWork({ storage }, serverKey, name = 'Empty', args = { team: 'web' }) {
  const entry = { serverKey, tool: 'deploy', arguments: args };
  storage.fixtures.update(({ fixtures }) => ({ fixtures: [...fixtures, { ...entry, name }] }));
  storage.arguments.update(({ lastArguments }) => ({
    lastArguments: [...lastArguments.filter((old) => old.serverKey !== serverKey), entry],
  }));
}

function workOf(workspace) {
  const { fixtures, lastArguments } = workspace.snapshot().stored;
  return {
    fixtures: fixtures.map(({ serverKey, name }) => `${serverKey} ${name}`).sort(),
    remembered: lastArguments.map(({ serverKey }) => serverKey).sort(),
  };
}

test('an edited flag keeps fixtures, arguments and mocks, and says which consents lapsed', async ({
  open,
  scene,
}) => {
  const { api, session, workspace, dataDir } = await open([], {
    name: 'board',
    address: formatCommandLine(await scriptedWords(scene)),
  });
  giveWork(workspace, session.state.key);
  const mocks = { deploy: { kind: 'hang' } };
  api.setMock('s1', 'deploy', mocks.deploy);
  api.setAlwaysAllowed('s1', 'deploy', true);
  api.setRerunOnChange('s1', 'leak', true);

  await api.saveServer({ ...session.state.form, timeoutSeconds: 5 }, 's1');
  await workspace.storage.flush();
  const relaunched = await open(['--data-dir', dataDir, '--server', 'board']);
  for (const { state } of [session, relaunched.session])
    expect(state).toMatchObject({ alwaysAllowed: ['deploy'], rerunTools: ['leak'] });
  expect(workspace.snapshot().notices).toEqual([]);

  await api.saveServer({ ...session.state.form, address: `${session.state.form.address} --new` }, 's1');
  const { key } = session.state;
  expect(workOf(workspace)).toEqual({ fixtures: [`${key} Empty`], remembered: [key] });
  expect(session.state.mocks).toEqual(mocks);
  for (const consents of [session.state, workspace.snapshot().stored.servers[0]])
    expect(consents).toMatchObject({ alwaysAllowed: [], rerunTools: [] });
  expect(workspace.snapshot().notices).toEqual([
    'board has a new URL, command or folder, so these were turned off: “Always allow” for deploy, “Rerun on change” for leak.',
  ]);
});

test('a closed server takes its fixtures to a new port, by form or import, and neither takes nor overwrites another’s', async ({
  open,
  scene,
}) => {
  const { api, workspace } = await open([]);
  // None of these is ever connected to.
  const [a, b, c] = [1, 2, 3].map((port) => `http://board.invalid:${port}/mcp`);
  await api.importServers(hostFile(scene, { board: { url: a }, same: { url: a } }), ['board', 'same']);
  giveWork(workspace, a);

  await api.editSaved('board', { ...savedForm(workspace, 'board'), address: b, rerunOnChange: true });
  expect(workOf(workspace)).toEqual({ fixtures: [`${a} Empty`, `${b} Empty`], remembered: [a, b] });

  giveWork(workspace, c, 'Empty', { team: 'data' });
  await api.importServers(hostFile(scene, { board: { url: c } }), ['board']);
  expect(workOf(workspace)).toEqual({
    fixtures: [`${a} Empty`, `${c} Empty`, `${c} Empty (2)`],
    remembered: [a, c],
  });
  expect(savedForm(workspace, 'board').rerunOnChange).toBe(false);
  expect(workspace.snapshot().notices).toEqual([expect.stringContaining('for every tool')]);

  await api.editSaved('same', { ...savedForm(workspace, 'same'), address: c });
  expect(workOf(workspace).fixtures).toEqual([`${c} Empty`, `${c} Empty (2)`]);
});

test('an import reaches an open server without starting it, and the next edit keeps what it brought', async ({
  open,
  scene,
}) => {
  const [command, ...args] = await scriptedWords(scene);
  const entry = (value) => ({
    board: { command, args, env: { TEST_VARIABLE: value, API_KEY: `key of ${value}` } },
  });
  const first = hostFile(scene, entry('old'));
  const { api, session, workspace, report, call } = await open(['--config', first.path]);
  await api.importServers(first, ['board']);
  await api.importServers(first, ['board']);
  expect(session.state).toMatchObject({ status: 'connected', savedAs: 'board' });

  const value = '"two\r\nlines" ~ ';
  await api.importServers(hostFile(scene, entry(value)), ['board']);
  expect(session.state.status).toBe('disconnected');
  expect(workspace.snapshot().notices).toEqual([expect.stringContaining('Connect to use the new settings')]);

  await api.saveServer({ ...session.state.form, env: `${session.state.form.env}\nMORE=1` }, 's1');
  await connected(session);
  expect((await report()).variable).toBe(value);
  expect((await call('leak')).result.content[0].text).toBe(`The key is key of ${value}`);
  expect(workspace.storage.servers.current.servers[0].target.env).toMatchObject({
    TEST_VARIABLE: value,
    MORE: '1',
  });
});

test('an import keeps the OAuth settings that were added in the form, for the same URL and client only', async ({
  open,
  scene,
}) => {
  const { api, workspace } = await open([]);
  const bring = (url, CLIENT_ID) =>
    api.importServers(hostFile(scene, { board: { url, auth: { CLIENT_ID } } }), ['board']);
  const added = { clientSecret: 'hush-hush', redirectPort: '8123' };
  for (const [url, clientId, isKept] of [
    ['https://a.invalid/', 'one', true],
    ['https://a.invalid/', 'two', false],
    ['https://b.invalid/', 'one', false],
  ]) {
    await bring('https://a.invalid/', 'one');
    await api.editSaved('board', { ...savedForm(workspace, 'board'), ...added });
    await bring(url, clientId);
    expect(savedForm(workspace, 'board').redirectPort).toBe(isKept ? '8123' : '');
    expect(await workspace.storage.secrets.read('server board')).toEqual(
      isKept ? { client_secret: 'hush-hush' } : {},
    );
  }
});

test('Recent keeps variables and headers, with their secrets in the secret store for as long as they are listed', async ({
  open,
  scene,
}) => {
  const words = await scriptedWords(scene);
  const first = await open([
    '--env',
    'TEST_VARIABLE=plain',
    '--env',
    'API_KEY=t0ps3cret-key',
    '--',
    ...words,
    '--token=t0ps3cret-flag',
  ]);
  const [url] = await scene.scripted({ tools: TOOLS }, 'http-sessions');
  await first.api.saveServer({
    ...BLANK_FORM,
    address: url,
    headers: 'X-Team: web\nX-Api-Key: t0ps3cret-header',
  });
  await connected(first.workspace.session('s2'));
  await first.workspace.close();
  expect(filesWith(first.dataDir, 't0ps3cret')).toEqual(['secrets.json']);

  const { api, workspace } = await open(['--data-dir', first.dataDir]);
  const recent = workspace.snapshot().preferences.recentServers;
  for (const entry of recent) await api.openRecent(entry);
  const [web, local] = workspace.servers.all();
  await Promise.all([web, local].map(connected));
  const ask = async (session, name) => (await session.request('tools/call', { name }, {})).result;
  expect((await ask(web, 'report')).structuredContent.headers).toMatchObject({
    'x-team': 'web',
    'x-api-key': 't0ps3cret-header',
  });
  expect((await ask(local, 'report')).structuredContent.variable).toBe('plain');
  expect((await ask(local, 'leak')).content[0].text).toBe('The key is t0ps3cret-key');

  api.removeRecent(recent[1]);
  const newer = Array.from({ length: 7 }, (_, index) => ({ address: `server-${index}`, cwd: root }));
  workspace.storage.settings.update(({ recentServers }) => ({ recentServers: [...newer, ...recentServers] }));
  await api.saveServer({ ...BLANK_FORM, address: formatCommandLine(words) });
  await connected(workspace.session('s3'));
  await workspace.storage.flush();
  expect([workspace.recent.list().length, filesWith(first.dataDir, 't0ps3cret')]).toEqual([8, []]);
});

test('a recent server that is named and then forgotten leaves no secret behind', async ({ open, scene }) => {
  const { api, session, workspace, dataDir } = await open([
    '--env',
    'API_KEY=t0ps3cret',
    '--',
    ...(await scriptedWords(scene)),
  ]);
  await api.saveServer({ ...session.state.form, name: 'board' }, 's1');
  await api.forgetSaved('board');
  await workspace.storage.flush();
  expect([workspace.recent.list(), filesWith(dataDir, 't0ps3cret')]).toEqual([[], []]);
});

test('a recent server of version 1 still opens', async ({ open, scene }) => {
  const dataDir = scene.folder();
  const recent = { address: formatCommandLine(await scriptedWords(scene)), cwd: scene.folder() };
  writeFileSync(join(dataDir, 'settings.json'), JSON.stringify({ version: 1, recentServers: [recent] }));
  const { api, workspace } = await open(['--data-dir', dataDir]);
  await api.openRecent(recent);
  await connected(workspace.session('s1'));
  expect(workspace.recent.list()).toHaveLength(1);
});

test('Undo brings a forgotten server back as it was, once its name is free', async ({ open, scene }) => {
  const dataDir = scene.folder();
  const sample = (name) => readFileSync(join(root, 'tests/formats', `${name}-1.json`), 'utf8');
  const stored = (name) => JSON.parse(readFileSync(join(dataDir, `${name}.json`), 'utf8'))[name];
  for (const name of ['servers', 'secrets']) writeFileSync(join(dataDir, `${name}.json`), sample(name));
  const { api, workspace } = await open(['--data-dir', dataDir]);

  await api.forgetSaved('board');
  await api.forgetSaved('staging');
  await workspace.storage.flush();
  expect([stored('servers'), stored('secrets')]).toEqual([[], []]);
  const [board, staging] = workspace.serverSettings.forgotten.list();
  expect([board.wasSignedIn, staging.wasSignedIn]).toEqual([false, true]);

  await api.undoForget(staging.id);
  await api.importServers(hostFile(scene, { board: { command: 'other' } }), ['board']);
  await expect(api.undoForget(board.id)).rejects.toThrow('already called "board"');
  await api.forgetSaved('board');
  await api.undoForget(board.id);
  await workspace.storage.flush();
  expect(stored('servers')).toEqual(JSON.parse(sample('servers')).servers);
  // One of them is encrypted, and this launch has no keychain.
  expect(new Set(stored('secrets'))).toEqual(new Set(JSON.parse(sample('secrets')).secrets));
});

test.skipIf(process.platform === 'win32')(
  'a second launch’s servers get its environment, which is masked and never stored',
  async ({ open, scene }) => {
    const [, ...args] = await scriptedWords(scene);
    const bin = scene.folder();
    writeFileSync(join(bin, 'only-here'), `#!/bin/sh\nexec '${process.execPath}' "$@"\n`);
    chmodSync(join(bin, 'only-here'), 0o755);
    const { workspace, api, dataDir } = await open([]);
    const { request } = parseInvocation(
      ['--env', 'TEST_VARIABLE=${env:REGION}', '--', 'only-here', ...args],
      root,
    );
    const env = { PATH: bin + delimiter + process.env.PATH, REGION: 'north', API_KEY: 't0ps3cret-second' };
    const ask = async (name) => (await workspace.session('s1').request('tools/call', { name }, {})).result;

    expect(await launch(workspace, request, env)).toBeUndefined();
    const { variable, pid } = (await ask('report')).structuredContent;
    expect([variable, (await ask('leak')).content[0].text]).toEqual(['north', 'The key is t0ps3cret-second']);
    expect(workspace.journal.credentials.mask('t0ps3cret-second')).toBe('••••••');

    await launch(workspace, request, { ...env, OLDPWD: '/elsewhere' });
    expect((await ask('report')).structuredContent.pid).toBe(pid);
    await launch(workspace, request, { ...env, REGION: 'south' });
    expect((await ask('report')).structuredContent.variable).toBe('south');

    await api.saveServer({ ...workspace.session('s1').state.form, name: 'saved' }, 's1');
    await connected(workspace.session('s1'));
    expect((await ask('report')).structuredContent.variable).toBe('south');
    await workspace.storage.flush();
    for (const text of ['t0ps3cret', 'south', bin]) expect(filesWith(dataDir, text)).toEqual([]);
    expect(JSON.stringify(workspace.snapshot())).not.toContain('t0ps3cret');
  },
);

import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { parseGrant } from '../../electron/backend/oauth/grant';
import { Storage } from '../../electron/backend/storage/storage';
import { root } from '../support/scene';
import { test } from '../support/workspace';

const NAMES = ['settings', 'servers', 'fixtures', 'arguments', 'secrets'];
const sample = (name) => readFileSync(join(root, 'tests/formats', `${name}-1.json`), 'utf8');
const reversing = {
  encrypt: async (text) => Buffer.from(text).reverse().toString('base64'),
  decrypt: async (text) => Buffer.from(text, 'base64').reverse().toString(),
};

function load(folder, files = {}, cipher = undefined) {
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(folder, `${name}.json`), contents);
  const problems = [];
  return {
    storage: new Storage(folder, { changed() {}, failed: (problem) => problems.push(problem) }, cipher),
    problems,
  };
}

for (const [how, resave] of [
  ['as written', (text) => text],
  ['with a byte-order mark and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
]) {
  test(`each version 1 file opens whole ${how}`, async ({ scene }) => {
    const { storage, problems } = load(
      scene.folder(),
      Object.fromEntries(NAMES.map((name) => [name, resave(sample(name))])),
      reversing,
    );
    for (const name of NAMES.slice(0, -1)) expect(storage[name].current).toEqual(JSON.parse(sample(name)));
    expect(await storage.secrets.read('server board')).toEqual({ API_KEY: 'sample-key' });
    expect(await storage.secrets.read('server staging')).toEqual({ client_secret: 'sample-secret' });
    expect(
      parseGrant((await storage.secrets.read('oauth https://staging.example/mcp')).grant).tokens
        .refresh_token,
    ).toBe('sample-refresh');
    expect(problems).toEqual([]);
  });
}

for (const [name, contents, reason] of [
  ['cut short', sample('settings').slice(0, 40), /JSON/],
  ['from a newer release', '{"version":2}', /newer Widgetscope/],
  ['with a wrong value', '{"version":1,"theme":"pink"}', /theme: /],
  ['in UTF-16', Buffer.from(`\ufeff${sample('settings')}`, 'utf16le'), /utf-8/i],
]) {
  test(`a file ${name} is named and never overwritten`, async ({ scene }) => {
    const folder = scene.folder();
    const { storage, problems } = load(folder, { settings: contents });
    storage.settings.update(() => ({ theme: 'light' }));
    await storage.flush();
    expect(problems[0]).toMatch(reason);
    expect(storage.settings.current.theme).toBe('light');
    expect(readFileSync(join(folder, 'settings.json'))).toEqual(Buffer.from(contents));
  });
}

test('two instances saving at once lose nothing, unknown keys included', async ({ scene }) => {
  const folder = scene.folder();
  const instances = [load(folder, { settings: '{"version":1,"future":true}' }), load(folder)];
  await Promise.all(
    instances.map(async ({ storage }, index) => {
      for (let count = 0; count < 10; count++) {
        storage.settings.update(({ recentServers }) => ({
          recentServers: [...recentServers, { address: `${index} ${count}`, cwd: '' }],
        }));
        await storage.flush();
      }
    }),
  );
  const saved = JSON.parse(readFileSync(join(folder, 'settings.json'), 'utf8'));
  expect([
    saved.future,
    new Set(saved.recentServers.map(({ address }) => address)).size,
    saved.recentServers.length,
  ]).toEqual([true, 20, 20]);
});

test('a launch without the keychain keeps what one with it encrypted, in a file that only the user can read', async ({
  scene,
}) => {
  const folder = scene.folder();
  const [desktop, browser] = [load(folder, {}, reversing).storage, load(folder).storage];
  await desktop.secrets.write('a', { KEY: 'from-desktop' });
  await desktop.flush();
  await browser.secrets.write('b', { KEY: 'from-browser' });
  await browser.flush();
  expect([
    await browser.secrets.read('a'),
    await desktop.secrets.read('a'),
    await desktop.secrets.read('b'),
  ]).toEqual([{}, { KEY: 'from-desktop' }, { KEY: 'from-browser' }]);
  expect(readFileSync(join(folder, 'secrets.json'), 'utf8')).not.toContain('from-desktop');
  if (process.platform !== 'win32') expect(statSync(join(folder, 'secrets.json')).mode & 0o777).toBe(0o600);
});

test('a saved server comes back with its settings and consents, and its secret is in no other file', async ({
  open,
  scene,
}) => {
  const [, ...words] = await scene.scripted({ tools: [{ name: 'leak', behaviour: 'leak' }] });
  const address = `${words.map((word) => `"${word}"`).join(' ')} --token=t0ps3cret-flag`;
  const first = await open([], {
    name: 'board',
    address,
    env: 'API_KEY=t0ps3cret-key\nMODE=plain',
    timeoutSeconds: 7,
    host: 'claude',
  });
  await expect.poll(() => first.session.state.status).toBe('connected');
  first.api.setAlwaysAllowed('s1', 'leak', true);
  first.workspace.startRun('s1', 'leak', { city: 'Oslo', password: 't0ps3cret-argument' });
  await first.workspace.close();
  const holdsSecret = (name) => readFileSync(join(first.dataDir, name), 'utf8').includes('t0ps3cret');
  expect(readdirSync(first.dataDir).filter(holdsSecret)).toEqual(['secrets.json']);

  const { session, workspace, call, api, events } = await open([
    '--data-dir',
    first.dataDir,
    '--server',
    'board',
  ]);
  expect(session.state).toMatchObject({
    name: 'board',
    alwaysAllowed: ['leak'],
    form: { timeoutSeconds: 7, env: 'API_KEY=${secret:API_KEY}\nMODE=plain' },
  });
  expect((await call('leak')).result.content[0].text).toBe('The key is t0ps3cret-key');
  await expect.poll(() => events().find(({ source }) => source === 'stderr')?.summary).toBe('Using ••••••');
  const snapshot = workspace.snapshot();
  expect([snapshot.preferences.host, snapshot.stored.lastArguments[0].arguments]).toEqual([
    'claude',
    { city: 'Oslo' },
  ]);
  expect(JSON.stringify(snapshot)).not.toContain('t0ps3cret');

  await api.editSaved('board', { ...session.state.form, name: 'renamed' });
  api.revokeSavedConsent('renamed', 'alwaysAllowed', 'leak');
  expect(workspace.snapshot().stored.servers).toMatchObject([
    { form: { name: 'renamed' }, alwaysAllowed: [] },
  ]);
  await api.forgetSaved('renamed');
  await workspace.storage.flush();
  expect(readdirSync(first.dataDir).filter(holdsSecret)).toEqual([]);
});

import { homedir } from 'node:os';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BLANK_FORM } from '../../../shared/servers';
import { SEED } from '../../../tests/support/seed';
import { configOfForm, formOfConfig } from './server-form';
import { parseCommandLine } from './target-text';

const targetOf = (fields) => configOfForm({ ...BLANK_FORM, ...fields }, process.cwd()).target;

test.each([
  [' http://localhost:3000/mcp\n', { url: 'http://localhost:3000/mcp' }],
  ['"localhost:3000/mcp"', { url: 'http://localhost:3000/mcp' }],
  ['[::1]:3000', { url: 'http://[::1]:3000/' }],
  ['$ npx -y @scope/server --stdio', { command: 'npx', args: ['-y', '@scope/server', '--stdio'] }],
  [
    `A=1 B="x y" node 'my server.js' \\\r\n --glob *.ts`,
    { env: { A: '1', B: 'x y' }, args: ['my server.js', '--glob', '*.ts'] },
  ],
  [`node ~/a "~/b c" '~/d' e~`, { args: [`${homedir()}/a`, `${homedir()}/b c`, '~/d', 'e~'] }],
  [String.raw`node $'a\nb\'c'`, { args: ["a\nb'c"] }],
])('%j is understood', (address, target) => {
  expect(targetOf({ address })).toMatchObject(target);
});

test('a Windows path keeps its backslashes', () => {
  expect(parseCommandLine('"C:\\Program Files\\node.exe" C:\\src\\server.js', 'win32')).toMatchObject({
    command: 'C:\\Program Files\\node.exe',
    args: ['C:\\src\\server.js'],
  });
});

test('variables can be pasted from a .env file', () => {
  expect(
    targetOf({
      address: 'node',
      env: '# keys\r\nexport A="1 2"\r\n\r\nB = x=y\r\nC="C:\\new"\nPEM="one\ntwo=="\nD=5"\n',
    }).env,
  ).toEqual({
    C: 'C:\\new',
    PEM: 'one\ntwo==',
    D: '5"',
    A: '1 2',
    B: 'x=y',
  });
});

test.each([
  [{ address: ' ' }, 'Give a URL or a command'],
  [{ address: 'ws://localhost:1' }, 'http:// or https://'],
  [{ address: 'http://user:secret@localhost/' }, 'Authorization header'],
  [{ address: 'node a | tee log' }, '"|" needs a shell'],
  [{ address: 'node "server.js' }, 'quote is not closed'],
  [{ address: 'node $NOT_SET_ANYWHERE' }, 'is not set'],
  [{ address: 'localhost:1', headers: 'Bearer secret' }, '"Bearer…" is not'],
  [{ address: 'localhost:1', headers: 'Bad Name: x' }, 'Bad Name'],
  [{ address: 'node', env: 'A=1\nBearer secret' }, '"Bearer…" is not'],
  [{ address: 'localhost:1', clientMetadataUrl: 'http://localhost/client.json' }, 'https://'],
  [{ address: 'localhost:1', clientMetadataUrl: 'https://a.example/c', clientId: 'c' }, 'not both'],
  [{ address: 'node', timeoutSeconds: NaN }, 'timeout'],
])('%j is refused', (fields, reason) => {
  expect(() => targetOf(fields)).toThrow(reason);
});

const PIECES = [
  ...' \t\n\r\'"\\$~#=*!`&|;(){}^:/aé😀\u00a0\u2028',
  '$HOME',
  "$'",
  '\\n',
  '\\\n',
  'export ',
  '${env:A}',
];
const text = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 6 });
const filled = text.filter((value) => value !== '');
const maybe = (value) => fc.option(value, { nil: undefined });
const stdio = fc.record({
  transport: fc.constant('stdio'),
  command: filled,
  args: fc.array(text, { maxLength: 4 }),
  env: fc.dictionary(filled, text, { maxKeys: 4 }),
  envFile: maybe(text),
  cwd: text,
});
const http = fc.record({
  transport: fc.constant('http'),
  url: fc.constantFrom('http://LOCALHOST:80', 'https://a.example/x y', '${env:BASE}/mcp'),
  // As HTTP has them: on one line, with no space at either end.
  headers: fc.dictionary(
    fc.constantFrom('A', 'X-b'),
    text.map((value) => value.replace(/[^ -~]/g, '').trim()),
  ),
  cwd: maybe(text),
  oauth: maybe(
    fc.record({ clientId: filled, clientSecret: maybe(text), scope: maybe(text), unknownKey: text }),
  ),
});
const configs = (target) =>
  fc.record({
    name: maybe(text),
    target,
    timeoutSeconds: fc.integer({ min: 1, max: 600 }),
    announceUi: fc.boolean(),
    watch: maybe(fc.array(filled, { minLength: 1, maxLength: 3 })),
    unknownKey: text,
  });
/** A text area gives its value back with line feeds only. */
const typeAfter = (value, more) => value.replace(/\r\n?/g, '\n') + more;
const check = (target, holds) =>
  fc.assert(fc.property(configs(target), holds), { seed: SEED, numRuns: 1000 });

test('any configuration survives its form untouched', () => {
  check(fc.oneof(stdio, http), (config) => {
    expect(configOfForm(formOfConfig(config), '/', config)).toEqual(config);
  });
});

test('adding an argument, a variable and a glob changes no other', () => {
  // On a command line, a first word such as a=b is a variable.
  check(
    stdio.filter(({ command }) => !/^\w+=/.test(command)),
    (config) => {
      const form = formOfConfig(config);
      const edits = {
        address: typeAfter(form.address, ' --new'),
        env: typeAfter(form.env, '\nNEW="1"'),
        watch: typeAfter(form.watch, '\nnew/**'),
      };
      const { target, watch = [] } = config;
      expect(configOfForm({ ...form, ...edits }, '/', config)).toEqual({
        ...config,
        target: { ...target, args: [...target.args, '--new'], env: { ...target.env, NEW: '1' } },
        watch: [...watch, 'new/**'],
      });
    },
  );
});

test('adding a header and a redirect port changes no other header or OAuth setting', () => {
  check(http, (config) => {
    const form = formOfConfig(config);
    const edits = { headers: typeAfter(form.headers, '\nNew: 1'), redirectPort: '8123' };
    const { target } = config;
    expect(configOfForm({ ...form, ...edits }, '/', config).target).toEqual({
      ...target,
      headers: { ...target.headers, New: '1' },
      oauth: { ...target.oauth, redirectPort: 8123 },
    });
  });
});

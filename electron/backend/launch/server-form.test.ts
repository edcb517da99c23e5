import { homedir } from 'node:os';
import { expect, test } from 'vitest';
import { BLANK_FORM } from '../../../shared/servers';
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
  ['node ~/server.js', { args: [`${homedir()}/server.js`] }],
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
  expect(targetOf({ address: 'node', env: '# keys\r\nexport A="1 2"\r\n\r\nB = x=y\r\n' }).env).toEqual({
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
  [{ address: 'node', timeoutSeconds: NaN }, 'timeout'],
])('%j is refused', (fields, reason) => {
  expect(() => targetOf(fields)).toThrow(reason);
});

test('a configuration survives being edited unchanged', () => {
  const args = ['', "it's", '$HOME', 'a b', 'C:\\x', '"', '#1', '*'];
  const config = {
    timeoutSeconds: 5,
    announceUi: false,
    target: { transport: 'stdio', command: 'node', args, env: { A: 'b' }, cwd: process.cwd() },
  };
  expect(configOfForm(formOfConfig(config), '/')).toEqual(config);
});

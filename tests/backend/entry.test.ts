import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { distDir, root } from '../support/scene';
import { test } from '../support/workspace';

const handlers = () =>
  Object.fromEntries(process.eventNames().map((name) => [name, process.listenerCount(name)]));

test('the backend leaves the handlers of the process that it runs in as they were', async ({ scene }) => {
  const target = await scene.scripted({ tools: [{ name: 'plain' }] });
  const before = handlers();
  const { launch, parseInvocation, startBackend } = await import('../../electron/backend');
  const backend = await startBackend({ distDir, cwd: root });
  scene.cleanUps.push(() => backend.close());
  expect(handlers()).toEqual(before);

  await launch(backend.workspace, parseInvocation(target, root).request);
  expect(backend.workspace.servers.all()[0].state.status).toBe('connected');
  // A server's process must not outlive ours.
  expect(handlers()).toEqual({ ...before, exit: (before.exit ?? 0) + 1 });
  await backend.close();
  expect(handlers()).toEqual(before);
});

const nodeDir = join(distDir, 'node');

/** The text of a built file, and of all that it imports before it runs. */
function codeLoadedBy(prefix) {
  const names = new Set(readdirSync(nodeDir).filter((name) => name.startsWith(prefix)));
  let code = '';
  for (const name of names) {
    const text = readFileSync(join(nodeDir, name), 'utf8');
    for (const [, imported] of text.matchAll(/(?:from|import)"\.\/([^"]+\.js)"/g)) names.add(imported);
    code += text;
  }
  return code;
}

test('a launch loads neither the parsers nor the MCP client', () => {
  const has = (prefix) => ({
    parser: codeLoadedBy(prefix).includes('missing-doctype'),
    client: codeLoadedBy(prefix).includes('versionNegotiation'),
  });
  for (const entry of ['cli.js', 'electron.js', 'browser-mode'])
    expect(has(entry), entry).toEqual({ parser: false, client: false });
  expect([has('rule-runner').parser, has('connection').client]).toEqual([true, true]);
});

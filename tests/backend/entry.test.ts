import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'vitest';
import { distDir } from '../support/scene';
import { test } from '../support/workspace';

const nodeDir = join(distDir, 'node');

// In a process of its own: ours has loaded the product already, and holds what other tests left.
test('the test API leaves the handlers of the process that it runs in as they were', async ({ scene }) => {
  const [, command, ...args] = await scene.scripted({ tools: [{ name: 'plain' }] });
  const script = `(async () => {
    const handlers = () => Object.fromEntries(process.eventNames().map((name) => [name, process.listenerCount(name)]));
    const seen = { before: handlers() };
    const { launch } = await import(${JSON.stringify(pathToFileURL(join(nodeDir, 'index.js')))});
    seen.imported = handlers();
    const scope = await launch({ server: ${JSON.stringify({ command, args })} });
    await (await scope.run('plain')).result();
    seen.running = handlers();
    await scope.close();
    seen.closed = handlers();
    console.log(JSON.stringify(seen));
  })()`;
  const { firstLine, exited } = scene.start(['--eval', script]);
  const { before, ...later } = JSON.parse(await firstLine);
  // Neither the server nor the browser may outlive the process.
  expect(later).toEqual({ imported: before, running: { ...before, exit: 2 }, closed: before });
  expect(await exited).toBe(0);
});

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

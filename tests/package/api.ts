// The test API as a user meets it. package.test.ts runs these on its one install.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { recordingApi } from '../servers/bundled/product.js';
import { connect, startUnattended } from '../support/driven';
import { withRepeats } from '../support/repeats';
import { example, isRunning, root, testServer } from '../support/scene';
import { everyDialect, EXTERNAL_PAGE, FORM } from './widgets';

/** The form is an MCP App, and the fixture's own tests use every dialect. */
const COPIED = withRepeats(['release-checklist'], ['approval-panel', 'deploy-panel']);
const SECRET = 'sk-test-4f9a7c21d8e3b6054a';

function write(folder, name, content) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
}

/** Gives the install its test runners, and the files of docs/api.md, each named by its first line. */
export function addRunners(home) {
  const version = process.env.WIDGETSCOPE_PLAYWRIGHT;
  if (version)
    execFileSync('npm', ['install', '--no-audit', '--prefix', home, `@playwright/test@${version}`]);
  for (const name of ['vitest', ...(version ? [] : ['@playwright'])])
    symlinkSync(join(root, 'node_modules', name), join(home, 'node_modules', name));
  const docs = ['docs/api.md', 'README.md'].map((name) => readFileSync(join(root, name), 'utf8'));
  for (const [, code, name] of docs.join('').matchAll(/^```(?:ts|jsonc)\n(\/\/ (\S+)\n.*?)^```/gms))
    write(home, name, code);
}

async function runNode(scene, cwd, args, env = {}) {
  const { exited, output } = scene.start(args, { cwd, env: { ...process.env, NO_COLOR: '1', ...env } });
  return { code: await exited, text: output.stdout + output.stderr, stdout: output.stdout };
}

const playwrightIn = (home) => [join(home, 'node_modules/@playwright/test/cli.js'), 'test', '--workers', '2'];

export async function docsPass({ scene, home }) {
  const playwright = await runNode(scene, home, [...playwrightIn(home), '--reporter', 'list']);
  expect(playwright).toMatchObject({ code: 0, text: expect.stringMatching(/\[chatgpt\][^]* 6 passed/) });
  const vitest = await runNode(scene, home, ['node_modules/vitest/vitest.mjs', 'run', 'approval.test']);
  expect(vitest).toMatchObject({ code: 0, text: expect.stringContaining('1 passed') });
}

export async function typesHold({ scene, home }) {
  const wrong = `import { launch } from 'widgetscope';
    import { expect, type Run } from 'widgetscope/playwright';
    // @ts-expect-error
    launch({ consent: 'always' });
    // @ts-expect-error
    export const look = (run: Run) => expect(run).toHaveCalled(1);`;
  write(home, 'wrong.mts', wrong);
  // The folder is CommonJS, so both kinds of module are covered.
  const files = ['playwright.config.ts', 'tests/approval.spec.ts', 'wrong.mts'];
  const compilerOptions = {
    module: 'node16',
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    types: ['node'],
  };
  write(home, 'tsconfig.check.json', { compilerOptions, files });
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  expect(await runNode(scene, home, [tsc, '-p', 'tsconfig.check.json'])).toMatchObject({ code: 0, text: '' });
}

/** Uses some widgets, and writes what Copy as test makes of each. */
async function writeCopiedTests(scene, open, folder) {
  for (const name of COPIED) {
    const { workspace } = await open([join(root, 'examples', name, 'recording.jsonl')]);
    const code = await recordingApi(workspace).writeTest(workspace.runs.all()[0].id, false);
    expect(code).toContain('toHaveCalled');
    write(folder, `${name}/copied.pw.mjs`, code);
    write(folder, `${name}/widgetscope.json`, {
      server: { command: process.execPath, args: [example(name)] },
    });
  }
  const unattended = await startUnattended(scene);
  const run = await (await connect(unattended, FORM)).run('show', {}, { consent: 'allow' });
  const widget = run.locator();
  const copied = () => recordingApi(unattended.driver.backend.workspace).writeTest(run.id, false);
  await widget.locator('[name=city]').pressSequentially("O'slo");
  await widget.getByLabel('Passphrase').pressSequentially('hunter2-hunter2');
  await widget.getByLabel('Size').press('ArrowDown');
  await widget.getByRole('button').click();
  await expect.poll(copied).toContain('`sent`');
  await run.change({ theme: 'dark' });
  await widget.getByText('4 °C').click();
  await expect.poll(copied).toContain("getByText('Opened')");
  const code = await copied();
  expect(code).not.toContain('hunter2');
  expect(code).toContain("toHaveCalled('echo', { city: 'O\\'slo', size: 'L' })");
  write(folder, 'form/copied.pw.mjs', code);
}

const resultsOf = ({ specs = [], suites = [] }) => [
  ...specs.map(({ title, tests }) => ({ title, ...tests[0].results[0] })),
  ...suites.flatMap(resultsOf),
];

export async function fixtureWorks({ scene, open, home }) {
  const folder = join(home, 'own');
  cpSync(join(root, 'tests/package/project'), join(folder, 'fixture'), { recursive: true });
  const external = await scene.listen((_request, response) =>
    response.setHeader('content-type', 'text/html').end(EXTERNAL_PAGE),
  );
  const port = await scene.freePort();
  write(folder, 'script.json', everyDialect(external.origin));
  write(folder, 'note-start.cjs', `require('fs').appendFileSync(__dirname + '/starts', process.pid + '\\n')`);
  write(folder, 'fixture/hosts/ours.json', { extend: 'spec', name: 'Ours' });
  write(folder, 'fixture/widgetscope.json', {
    server: {
      command: process.execPath,
      args: ['--require', '../note-start.cjs', testServer('scripted'), 'http-sessions', '../script.json'],
      url: `http://127.0.0.1:${port}/mcp`,
      env: { TEST_PORT: port, API_KEY: '${env:THE_KEY}' },
    },
    cases: [{ name: 'Lacking', tool: 'leak', shows: ['Goodbye'] }],
  });
  await writeCopiedTests(scene, open, folder);
  const projects = ['fixture', ...COPIED, 'form'].map((name) => ({
    name,
    testDir: name,
  }));
  write(
    folder,
    'playwright.config.mjs',
    `export default ${JSON.stringify({ testMatch: '*.pw.mjs', timeout: 90_000, expect: { timeout: 15_000 }, projects })}`,
  );

  const { stdout, text } = await runNode(scene, folder, [...playwrightIn(home), '--reporter', 'json'], {
    THE_KEY: SECRET,
  });
  const results = resultsOf(JSON.parse(stdout));
  const failed = results.filter(({ status }) => status !== 'passed');
  expect(
    failed.map(({ title, error }) => (title === 'fails on purpose' ? title : `${title}: ${error?.stack}`)),
  ).toEqual(['fails on purpose']);
  expect(results).toHaveLength(8 + COPIED.length);

  const [{ errors, attachments }] = failed;
  expect(errors[0].message).toMatch(/The key is ••••••[^]*Findings of Lacking under auto[^]*Fix: /);
  for (const part of ['missingFunction', 'case/not-shown']) expect(errors[0].message).toContain(part);
  const attached = (name) => {
    const { path, body } = attachments.find((entry) => entry.name === name);
    return (path ? readFileSync(path) : Buffer.from(body, 'base64')).toString('latin1');
  };
  expect(attached('widget.png')).toContain('PNG');
  expect(attached('recording.jsonl')).toContain('missingFunction');
  expect(attached('recording.jsonl')).not.toContain('ui://test/raw');
  expect([text, ...attachments.map(({ name }) => attached(name))].join()).not.toContain(SECRET);
  const starts = readFileSync(join(folder, 'starts'), 'utf8').trim().split('\n').map(Number);
  expect(starts.filter(isRunning)).toEqual([]);
}

export async function serverOutlastsItsStarter({ scene, home }) {
  const port = await scene.freePort();
  write(home, 'script.json', { tools: [{ name: 'report', behaviour: 'report' }] });
  const server = {
    command: process.execPath,
    args: [testServer('scripted'), 'http-sessions', 'script.json'],
    url: `http://127.0.0.1:${port}/mcp`,
    env: { TEST_PORT: String(port) },
  };
  write(
    home,
    'worker.cjs',
    `require('widgetscope').launch({ server: ${JSON.stringify(server)} }).then(async (scope) => {
      const tell = async () => console.log((await (await scope.run('report')).result()).structuredContent.pid);
      await tell();
      process.stdin.on('data', tell).on('end', () => scope.close());
    });`,
  );
  const first = scene.start(['worker.cjs'], { cwd: home });
  const pid = await first.firstLine;
  const second = scene.start(['worker.cjs'], { cwd: home });
  expect(await second.firstLine).toBe(pid);
  first.child.stdin.end();
  expect(await first.exited).toBe(0);
  second.child.stdin.write('\n');
  await expect.poll(() => second.output.stdout).toBe(`${pid}\n${pid}\n`);
  second.child.kill('SIGKILL');
  await expect.poll(() => isRunning(Number(pid))).toBe(false);
}

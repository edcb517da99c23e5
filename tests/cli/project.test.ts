import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect } from 'vitest';
import { terminalReport } from '../../cli/check/terminal-report';
import { onResult, showing } from '../corpus/widgets';
import { test } from '../support/driven';
import { startModel } from '../support/model';
import { cli, example, isRunning, root, testServer } from '../support/scene';
import { text } from '../support/widgets';

const WEATHER = showing({ html: onResult(`out.textContent = data.city + ': ' + data.degrees + '°C';`) });

async function run(scene, cwd, args, env = {}) {
  const { exited, output } = scene.start([cli, ...args], {
    cwd,
    env: { ...process.env, FORCE_COLOR: undefined, ...env },
  });
  return { code: await exited, ...output };
}

/** Writes a project whose server is this script, and returns its path. */
async function projectOf(scene, script, rest) {
  const [, command, ...args] = await scene.scripted(script);
  const path = join(scene.folder(), 'widgetscope.json');
  writeFileSync(path, JSON.stringify({ server: { command, args }, ...rest }, null, 1));
  return path;
}

test('init writes a project for a started server, which a bare check then runs and ends', async ({
  scene,
}) => {
  const folder = scene.folder();
  const [port, pidFile] = [await scene.freePort(), join(folder, 'pid')];
  const [show] = WEATHER.tools;
  const asking = (city) => ({ type: 'object', properties: { city }, required: ['city'] });
  const tools = [
    { ...show, inputSchema: asking({ type: 'string', examples: ['Bergen'] }) },
    { ...show, name: 'unfilled', inputSchema: asking({ type: 'string', default: '${env:HOME}' }) },
    { ...show, name: 'erase', annotations: { readOnlyHint: false } },
  ];
  await scene.scripted({ ...WEATHER, tools });
  const dev = [
    process.execPath,
    testServer('dev-server'),
    pidFile,
    testServer('scripted'),
    'http-sessions',
    scene.script,
  ];
  const init = ['init', '--env', `TEST_PORT=${port}`, `http://127.0.0.1:${port}/mcp`, '--', ...dev];
  const file = () => readFileSync(join(folder, 'widgetscope.json'), 'utf8');

  expect(await run(scene, folder, init)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('3 cases'),
  });
  const written = file();
  expect(JSON.parse(written).cases).toEqual([
    { name: 'show', tool: 'show', args: { city: 'Bergen' } },
    { name: 'unfilled', tool: 'unfilled', args: {}, todo: expect.stringContaining('arguments: city') },
    { name: 'erase', tool: 'erase', args: {}, todo: expect.stringContaining('changes something') },
  ]);
  expect(await run(scene, folder, init)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('exists already'),
  });
  expect(file()).toBe(written);

  const summary = join(folder, 'summary.md');
  const checked = await run(scene, folder, ['check', '--record', 'log.jsonl'], {
    GITHUB_STEP_SUMMARY: summary,
  });
  expect(checked.stdout).toMatch(/chatgpt +claude\nshow +✓ +✓\nunfilled +· skipped +· skipped\n/);
  expect(checked.code).toBe(0);
  expect(readFileSync(summary, 'utf8')).toContain('| show | ✅  | ✅  |');
  expect(readFileSync(join(folder, 'log.jsonl'), 'utf8').split('Compiling…')).toHaveLength(3);
  expect([scene.callCount('show'), scene.callCount('erase')]).toEqual([2, 0]);
  expect(isRunning(Number(readFileSync(pidFile, 'utf8')))).toBe(false);
});

test.concurrent('a command that only listens on a port is told from a stdio server', async ({
  scene,
  expect,
}) => {
  await scene.scripted(WEATHER);
  const args = [
    'check',
    '--static',
    '--json',
    '--',
    process.execPath,
    testServer('scripted'),
    'http-sessions',
    scene.script,
  ];
  const { code, stdout } = await run(scene, scene.folder(), args);
  expect(JSON.parse(stdout)).toMatchObject({
    passed: false,
    error: { message: expect.stringMatching(/\nhttp:\/\/localhost:\d+\/mcp -- .*http-sessions/) },
  });
  expect(code).toBe(2);
});

test.concurrent('a started command that fails is reported with its output', async ({ scene, expect }) => {
  const failing = [process.execPath, '-e', 'console.log("No such module"); process.exit(3)'];
  const { code, stderr } = await run(scene, scene.folder(), [
    'check',
    '--static',
    `localhost:${await scene.freePort()}`,
    '--',
    ...failing,
  ]);
  expect(stderr).toMatch(/exited with code 3\.\n.*No such module/);
  expect(code).toBe(2);
});

test('each case runs on each host, with one call for hosts that are alike, and each finding once', async ({
  scene,
  unattended,
}) => {
  const twin = join(scene.folder(), 'twin.json');
  writeFileSync(twin, '{ "extend": "spec" }');
  const project = await projectOf(scene, WEATHER, {
    hosts: ['spec', 'vscode', twin],
    cases: [
      { name: 'Bergen', tool: 'show', shows: ['Bergen', '14°C'] },
      {
        name: '<b>Oslo</b>',
        tool: 'show',
        shows: ['Oslo', '9°C'],
        result: { content: [text('Oslo')], structuredContent: { city: 'Oslo', degrees: 19 } },
      },
      { tool: 'shwo' },
    ],
  });
  const report = await unattended.only().check('--project', project);

  expect(scene.callCount('show')).toBe(2);
  expect(report.tools.filter(({ rendered }) => rendered).map((tool) => `${tool.case} ${tool.host}`)).toEqual(
    ['Bergen', '<b>Oslo</b>'].flatMap((name) => report.hosts.map((host) => `${name} ${host}`)),
  );
  expect(report.findings.filter(({ severity }) => severity === 'error')).toMatchObject([
    {
      rule: 'case/not-shown',
      message: expect.stringContaining('not show “9°C”. It shows “Oslo: 19°C”'),
      hosts: ['spec', 'vscode', 'twin'],
    },
    { rule: 'case/unknown-tool', message: expect.stringContaining('The nearest is show.') },
  ]);
  expect(terminalReport(report)).toMatch(
    /<b>Oslo<\/b> on every host[^]*\n<b>Oslo<\/b> +✗ 1 error +✗ 1 error +✗ 1 error\n/,
  );
});

test('--tool repeats, each with the --args that follow it', async ({ scene, unattended }) => {
  const tools = ['a', 'b', 'c'].map((name) => ({ name }));
  const { recording, tools: checked } = await unattended
    .only()
    .check(
      '--args',
      '{"n":1}',
      '--tool',
      'a',
      '--tool',
      'b',
      '--args',
      '{"n":2}',
      ...(await scene.scripted({ tools })),
    );
  expect(checked.map(({ name }) => name)).toEqual(['a', 'b']);
  expect(recording).toMatch(/a got \{\W+n\W+1\}[^]*b got \{\W+n\W+2\}/);
});

test('baselines hold through clocks, animations and masks, and fail on one word at the foot of a tall widget', async ({
  scene,
  unattended,
}) => {
  const restless = (word) =>
    showing({
      html: onResult(
        `out.textContent = [data.city, new Date().toISOString(), Math.random()].join(' '); id.textContent = crypto.randomUUID().slice(crypto.getRandomValues(new Uint8Array(1))[0] % 30);
           let ticks = 0; (function tick() { clock.textContent = ticks++ + new Intl.DateTimeFormat('en', { timeStyle: 'medium' }).format(); setTimeout(tick, 400); })();
           setInterval(() => (foot.textContent = 'It will ${word}.'), 300);
           const start = Date.now();
           (function fadeIn() { foot.style.opacity = (Date.now() - start) / 200; if (foot.style.opacity < 1) requestAnimationFrame(fadeIn); })();`,
        `<style>@keyframes turn { to { rotate: 1turn } }</style><p style="animation: turn 1s infinite; width: 9em">Turning</p>
         <input autofocus aria-label="Note"><p><span id="id"></span> is its id</p><p id="clock"></p><progress></progress><p id="foot" style="margin-top: 1200px">…</p>`,
      ),
    });
  const folder = join(scene.folder(), 'baselines');
  const target = await scene.scripted(restless('rain'));
  const compare = (...flags) =>
    unattended.only().check('--tool', 'show', '--baselines', folder, '--mask', '#id', ...flags, ...target);

  const missing = await compare();
  expect(missing.findings[0]).toMatchObject({
    rule: 'picture/missing',
    fix: expect.stringContaining('--update'),
  });
  expect([missing.passed, existsSync(folder)]).toEqual([false, false]);
  expect((await compare('--update')).passed).toBe(true);
  expect(readdirSync(folder)).toEqual(['show.auto.png']);
  expect((await compare()).tools[0].baseline.outcome).toBe('same');

  scene.rewrite(restless('ruin'));
  const cwd = scene.folder();
  const changed = await run(scene, cwd, [
    'check',
    '--tool',
    'show',
    '--baselines',
    folder,
    '--mask',
    '#id',
    '--html',
    'out/report.html',
    ...target,
  ]);
  expect(changed).toMatchObject({ code: 1, stdout: expect.stringContaining('picture/changed') });
  const page = readFileSync(join(cwd, 'out/report.html'), 'utf8');
  expect(page.match(/(?<=<img alt=")\w+(?=" src="data:image\/png)/g)).toEqual([
    'Baseline',
    'Now',
    'Difference',
  ]);
}, 60_000);

test('a bare test replays the project’s recordings, and its page has a picture of each step', async ({
  scene,
}) => {
  const folder = scene.folder();
  const server = { command: process.execPath, args: [example('deploy-panel')] };
  const write = (recordings) =>
    writeFileSync(
      join(folder, 'widgetscope.json'),
      JSON.stringify({ server, hosts: ['claude'], recordings }),
    );
  write(['tests/*.jsonl']);
  const unmatched = await run(scene, folder, ['test', '--json']);
  expect(JSON.parse(unmatched.stdout).error.message).toContain('Line 1: No file matches "tests/*.jsonl".');

  cpSync(join(root, 'examples/deploy-panel/recording.jsonl'), join(folder, 'tests/loop.jsonl'));
  expect(await run(scene, join(folder, 'tests'), ['test', '--html', 'report.html'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/✓.*click button "Redeploy"/),
  });
  expect(readFileSync(join(folder, 'tests/report.html'), 'utf8')).toContain('<img alt="After step 2"');
});

test('a widget that cannot be stilled gets no baseline', async ({ scene, unattended }) => {
  const counting = onResult(`let count = 0; setInterval(() => (out.textContent = data.city + count++), 50);`);
  const folder = join(scene.folder(), 'baselines');
  const target = await scene.scripted(showing({ html: counting }));
  const { findings } = await unattended
    .only()
    .check('--tool', 'show', '--baselines', folder, '--update', ...target);
  expect([findings[0].rule, existsSync(folder)]).toEqual(['picture/moving', false]);
});

test('shows counts what a user can see or scroll to, and nothing else', async ({ scene, unattended }) => {
  const hidden = {
    Folded: '<details><summary>More</summary>Folded</details>',
    Collapsed: '<div style="height: 0; overflow: hidden"><p>Collapsed</p></div>',
    Covered:
      '<div style="position: relative">Covered<div style="position: absolute; inset: 0; background: Canvas"></div></div>',
    Away: '<p style="position: absolute; left: -9999px">Away</p>',
    Spoken: '<p style="position: absolute; clip-path: inset(50%)">Spoken</p>',
    Clear: '<p style="color: transparent">Clear</p>',
    Cut: '<p style="width: 3em; overflow: hidden; white-space: nowrap">Something long is Cut</p>',
  };
  const seen = {
    Zebra: '<p><b>Ze</b>bra</p>',
    Typed: '<input aria-label="Note" value="Typed">',
    Scrolled:
      '<div style="overflow: hidden"><div style="height: 2em; overflow: auto"><p style="margin-top: 20em">Scrolled</p></div></div>',
    Black: '<p style="color: #000; background: #fff">Black</p>',
  };
  const all = { ...hidden, ...seen };
  const script = showing({ html: onResult('out.textContent = data.city;', Object.values(all).join('')) });
  const project = await projectOf(scene, script, { cases: [{ tool: 'show', shows: Object.keys(all) }] });
  const { findings } = await unattended.only().check('--project', project);
  const [lacking] = findings.find(({ rule }) => rule === 'case/not-shown').message.split('It shows');
  expect(lacking.match(/(?<=“)\w+/g)).toEqual(Object.keys(hidden));
});

test.concurrent('an interrupted check says so in every report', async ({ scene, expect }) => {
  const folder = scene.folder();
  const waiting = [process.execPath, '-e', 'fs.writeFileSync("started", ""); setInterval(() => {}, 1000)'];
  const flags = ['--static', '--json', '--junit', 'report.xml', '--html=report.html'];
  const { child, exited, output } = scene.start(
    [cli, 'check', ...flags, `localhost:${await scene.freePort()}`, '--', ...waiting],
    { cwd: folder },
  );
  await expect.poll(() => existsSync(join(folder, 'started'))).toBe(true);
  child.kill();
  expect([await exited, JSON.parse(output.stdout).passed]).toEqual([2, false]);
  for (const file of ['report.xml', 'report.html'])
    expect(readFileSync(join(folder, file), 'utf8')).toContain('interrupted by SIGTERM');
});

test.concurrent('a command that leaves its server in the background does not hold up the exit', async ({
  scene,
  expect,
}) => {
  const [folder, port] = [scene.folder(), await scene.freePort()];
  await scene.scripted(WEATHER);
  const leaving = `const { pid } = child_process.spawn(process.execPath, process.argv.slice(1), { detached: true, stdio: 'inherit' });
    fs.writeFileSync('pid', String(pid)); process.exit()`;
  const command = [process.execPath, '-e', leaving, testServer('scripted'), 'http-sessions', scene.script];
  scene.cleanUps.push(() => process.kill(Number(readFileSync(join(folder, 'pid'), 'utf8'))));
  const checked = await run(scene, folder, ['check', '--static', `127.0.0.1:${port}/mcp`, '--', ...command], {
    TEST_PORT: port,
  });
  expect(checked.code).toBe(0);
});

test('a prompt is asked several times, and a tool that changes something is judged and not called', async ({
  scene,
  unattended,
}) => {
  const erase = { name: 'erase' };
  const hidden = { name: 'hidden', _meta: { ui: { visibility: ['app'] } } };
  const cases = [
    { name: 'Rain', prompt: 'Rain in Oslo?', tool: 'show', args: { city: 'Oslo' }, shows: ['°C'] },
    { name: 'Erase', prompt: 'Erase it', tool: 'erase' },
    { name: 'Hidden', prompt: 'Psst', tool: 'hidden' },
  ];
  const project = await projectOf(
    scene,
    { ...WEATHER, tools: [...WEATHER.tools, erase, hidden] },
    { cases, hosts: ['auto', 'spec'] },
  );
  const call = (tool, args) => ({ calls: [{ tool, args }] });
  const model = await startModel(scene, [
    call('show', { city: 'Bergen' }),
    { calls: [{ tool: 'erase' }, { tool: 'show', args: { city: 'Oslo', days: 2 } }] },
    { text: 'Look outside.' },
    call('erase', '{oops'),
    ...Array(4).fill(call('erase')),
    { status: 429, body: '' },
  ]);
  const report = await unattended.only().check('--project', project, '--tries', '4', ...model.words);
  expect([model.requests.length, scene.callCount('erase')]).toEqual([8, 0]);
  expect(model.sent(0)).not.toContain('hidden');
  expect(report.recording).toContain('{"city":"Oslo","days":2}');
  const [rain, erased] = ['Rain', 'Erase'].map((name) => report.tools.find((tool) => tool.case === name));
  expect(rain).toMatchObject({
    rendered: true,
    prompt: { asked: 4, pickedTool: 2, picked: 1, alsoCalled: ['erase'] },
  });
  expect(rain.prompt.instead.map(({ did }) => did)).toEqual([
    'called show {"city":"Bergen"}',
    'called no tool',
    'called erase with arguments that are no JSON object: {oops',
  ]);
  expect(erased).toMatchObject({
    skipped: expect.stringContaining('judged and not made'),
    prompt: { picked: 4 },
  });
  expect(report.findings.filter(({ rule }) => rule === 'case/not-picked')).toMatchObject([
    { severity: 'error', message: expect.stringContaining('hidden from the model') },
    { severity: 'warning', message: expect.stringContaining('saying “Look outside.” (1 of 4)') },
  ]);
  expect(stripVTControlCharacters(terminalReport(report))).toMatch(/Erase +✓ picked 4 of 4/);

  await expect(
    unattended.only().check('--project', project, '--case', 'Erase', ...model.words),
  ).rejects.toThrow('rate limit');
  const unasked = await unattended.only().check('--project', project, '--case', 'Rain');
  expect(terminalReport(unasked)).toContain('there is no model to ask');
});

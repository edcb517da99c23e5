import { execFile } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { extractAll } from '@electron/asar';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { SENTINEL } from '@electron/fuses/dist/constants';
import { expect } from 'vitest';
import { root, Scene } from '../support/scene';
import { test as base } from '../support/workspace';
import { addRunners, docsPass, fixtureWorks, serverOutlastsItsStarter, typesHold } from './api';
import { install } from './install';

const run = promisify(execFile);
const options = { timeout: 180_000, skip: process.platform !== 'linux' };

const test = base.extend({
  installed: [
    // oxlint-disable-next-line no-empty-pattern -- Vitest reads a fixture's dependencies from this pattern
    async ({}, use) => {
      const scene = new Scene();
      const home = await install(scene);
      const paths = readdirSync(home, { recursive: true });
      const bytes = paths.reduce((sum, path) => sum + statSync(join(home, path)).size, 0);
      addRunners(home);
      await use({ home, bytes });
      await scene.end();
    },
    { scope: 'file' },
  ],
});

async function expectDemoToRun(scene, cli) {
  const args = ['--demo', '--data-dir', scene.folder()];
  const address = await scene.start([cli, ...args, '--no-open'], { cwd: scene.folder() }).firstLine;
  expect(await (await fetch(address)).text()).toContain('<title>Widgetscope</title>');
}

/** One package from each kind of bundle, and some that reach a bundle inside another. */
const BUNDLED = {
  page: 'react-dom',
  editor: 'monaco-editor',
  font: 'codicon',
  node: 'commander',
  sandbox: 'dom-accessibility-api',
  'example server': '@mcp-ui/server',
  'inside the SDK': 'fast-uri',
  'with no licence file': 'sirv',
};

function expectNotices(licencePath, noticesPath) {
  expect(readFileSync(licencePath, 'utf8')).toMatch(/^MIT License\s+.*2026 Widgetscope contributors/);
  const sections = readFileSync(noticesPath, 'utf8').split(/^======== /m);
  const noticeOf = (name) => sections.find((section) => section.startsWith(`${name} (`));
  for (const [kind, name] of Object.entries(BUNDLED)) expect(noticeOf(name), kind).toMatch(/copyright/i);
  expect(noticeOf('monaco-editor')).toContain('markedjs NOTICES');
  expect(noticeOf('vitest')).toBeUndefined();
}

test(
  'the tarball installs outside the checkout, is small, and runs the demo',
  options,
  async ({ scene, installed: { home, bytes } }) => {
    expect(bytes).toBeLessThan(60e6);
    const installed = join(home, 'node_modules', 'widgetscope');
    expectNotices(join(installed, 'LICENSE'), join(installed, 'dist', 'THIRD-PARTY-NOTICES.txt'));
    const command = join(home, 'node_modules', '.bin', 'widgetscope');
    await expectDemoToRun(scene, command);
    const { stdout } = await run(command, ['check', '--demo', '--json'], { cwd: home });
    expect(JSON.parse(stdout)).toMatchObject({ passed: true, tools: [{ rendered: true }] });
  },
);

test('API: the examples of the docs pass under Playwright and Vitest', options, ({ scene, installed }) =>
  docsPass({ scene, ...installed }),
);

test('API: its types hold in CommonJS and in ES modules', options, ({ scene, installed }) =>
  typesHold({ scene, ...installed }),
);

test(
  'API: the fixture and copied tests work in each dialect, and a failure is explained',
  options,
  ({ scene, open, installed }) => fixtureWorks({ scene, open, ...installed }),
);

test(
  'API: a shared server outlasts the worker that started it, but not the last, even if that is killed',
  options,
  ({ scene, installed }) => serverOutlastsItsStarter({ scene, ...installed }),
);

test(
  'the desktop app packs offline with its fuses set, and its command line runs the demo',
  options,
  async ({ scene }) => {
    const [runtime, output] = [scene.folder(), scene.folder()];
    mkdirSync(join(runtime, 'resources'));
    // All that electron-builder reads of an executable: the fuses' marker, version and count, and their states.
    writeFileSync(join(runtime, 'electron'), `${SENTINEL}\x01\x09101100011`);
    await run(
      process.execPath,
      [
        'node_modules/electron-builder/cli.js',
        '--linux',
        '--dir',
        '--publish',
        'never',
        '--config',
        'build/electron-builder.yml',
        `-c.electronDist=${runtime}`,
        `-c.directories.output=${output}`,
      ],
      { cwd: root, env: { ...process.env, NO_UPDATE_NOTIFIER: '1' } },
    );

    const app = join(
      output,
      readdirSync(output).find((name) => name.endsWith('-unpacked')),
    );
    const wire = await getCurrentFuseWire(join(app, 'widgetscope-desktop'));
    const fuses = [
      'RunAsNode',
      'EnableNodeCliInspectArguments',
      'OnlyLoadAppFromAsar',
      'EnableEmbeddedAsarIntegrityValidation',
      'GrantFileProtocolExtraPrivileges',
    ];
    expect(fuses.map((name) => String.fromCharCode(wire[FuseV1Options[name]])).join('')).toBe('10110');

    expectNotices(join(app, 'resources', 'LICENSE'), join(app, 'resources', 'THIRD-PARTY-NOTICES.txt'));

    // Plain Node cannot read an archive, so a folder takes its place, less what must be run from beside it.
    const archive = join(app, 'resources', 'app.asar');
    extractAll(archive, `${archive}.folder`);
    rmSync(archive);
    renameSync(`${archive}.folder`, archive);
    rmSync(join(archive, 'dist', 'examples'), { recursive: true });
    for (const path of ['dist/node/electron.js', 'dist/preload/preload.cjs'])
      expect(existsSync(join(archive, path))).toBe(true);
    expect(readdirSync(join(archive, 'node_modules'))).toEqual(['playwright-core']);

    await expectDemoToRun(scene, join(archive, 'dist', 'node', 'cli.js'));

    // Node stands in for the app's executable, and says that it is Electron.
    const preload = join(app, 'as-electron.cjs');
    writeFileSync(
      preload,
      `process.versions.electron = '45'; process.execPath = __dirname + '/widgetscope-desktop';`,
    );
    writeFileSync(
      join(app, 'widgetscope-desktop'),
      `#!/bin/sh
[ "$ELECTRON_RUN_AS_NODE" = 1 ] && exec '${process.execPath}' --require '${preload}' "$@"
echo "window with $# arguments: $WIDGETSCOPE_LAUNCH"`,
    );
    chmodSync(join(app, 'widgetscope-desktop'), 0o755);
    const command = join(scene.folder(), 'widgetscope');
    symlinkSync(join(app, 'resources', 'bin', 'widgetscope'), command);
    const cwd = scene.folder();
    const { stdout } = await run(command, ['check', '--demo', '--json'], { cwd });
    expect(JSON.parse(stdout)).toMatchObject({ passed: true, tools: [{ rendered: true }] });
    const opened = await run(command, ['--demo'], { cwd, env: { ...process.env, DISPLAY: ':0' } });
    expect(opened.stdout).toMatch(/^window with 0 arguments: \{/);
    const server = ['sh', '-c', 'echo "inherited [$ELECTRON_RUN_AS_NODE]" >&2; exit 1'];
    await expect(run(command, ['check', '--static', '--', ...server], { cwd })).rejects.toMatchObject({
      code: 2,
      stderr: expect.stringContaining('inherited []'),
    });
  },
);

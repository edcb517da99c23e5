import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join, resolve } from 'node:path';
import { describe, expect } from 'vitest';
import { WebSocket } from 'ws';
import { version } from '../../package.json';
import { cli, isRunning, root } from '../support/scene';
import { test } from '../support/workspace';

const start = (scene, args, env = {}) =>
  scene.start([cli, '--data-dir', scene.folder(), ...args], { env: { ...process.env, ...env } });

test('--version and --help print on stdout and exit 0', async ({ scene }) => {
  const [versionRun, helpRun] = [start(scene, ['--version']), start(scene, ['--help'])];
  expect([await versionRun.exited, await helpRun.exited]).toEqual([0, 0]);
  expect(versionRun.output.stdout).toBe(`${version}\n`);
  const documented = readFileSync(join(root, 'docs/command-line.md'), 'utf8');
  const flags = helpRun.output.stdout.match(/(?<=^ {2}(-h, )?)--[a-z-]+/gm);
  expect(flags).toEqual(
    expect.arrayContaining([
      '--tool',
      '--args',
      '--consent',
      '--header',
      '--env',
      '--cwd',
      '--browser',
      '--no-open',
      '--port',
    ]),
  );
  for (const flag of flags) expect(documented).toContain(`\`${flag}`);
});

for (const args of [['--help'], ['check', '--demo', '--static']]) {
  test(`${args.join(' ')} keeps its exit code when its reader has gone, as head does`, async ({ scene }) => {
    const { child, exited } = scene.start([cli, ...args]);
    child.stdout.destroy();
    child.stderr.destroy();
    expect(await exited).toBe(0);
  });
}

test('check --help names only flags that its page documents', async ({ scene }) => {
  const { exited, output } = scene.start([cli, 'check', '--help']);
  expect(await exited).toBe(0);
  const documented = ['check', 'command-line']
    .map((name) => readFileSync(join(root, `docs/${name}.md`), 'utf8'))
    .join();
  const flags = output.stdout.match(/(?<=^ {2})--[a-z-]+/gm);
  expect(flags).toContain('--what-if');
  for (const flag of flags) expect(documented).toContain(`\`${flag}`);
});

for (const [args, message] of [
  [['--frobnicate'], "unknown option '--frobnicate'"],
  [['server.js'], '"server.js" is not a URL or a file. To start a command, put it after --.'],
  [['--demo', '--tool', 'x', '--args', '{x}'], 'It is not JSON'],
  [['--demo', '--tool', 'x', '--args', '[]'], 'must be a JSON object'],
  [['--demo', '--args', '{}'], '--args needs --tool'],
  [['--tool', 'x'], '--tool needs a server'],
  [['--consent', 'maybe'], 'ask, allow, deny'],
  [['--port', '70000'], 'up to 65535'],
  [['--header', 'A: b', '--', 'node'], '--header needs a URL'],
  [['--demo', '--', 'node'], 'not both'],
  [['--'], 'A command must follow'],
]) {
  test(`${args.join(' ')} exits 2 and says why`, async ({ scene }) => {
    const { exited, output } = start(scene, args);
    expect(await exited).toBe(2);
    expect(output).toEqual({ stdout: '', stderr: expect.stringContaining(message) });
  });
}

describe('browser mode', () => {
  test('--port is used, and refused when taken', async ({ scene }) => {
    const port = String(await scene.freePort());
    expect(await start(scene, ['--no-open', '--port', port]).firstLine).toMatch(
      new RegExp(`^http://127.0.0.1:${port}/#token=[\\da-f]{48}$`),
    );
    const second = start(scene, ['--no-open', '--port', port]);
    expect(await second.exited).toBe(2);
    expect(second.output.stderr).toContain(`Port ${port} is in use`);
  });

  test('the control socket needs the token, the Host and the Origin', async ({ scene }) => {
    const { host, origin, hash, port } = new URL(await start(scene, ['--no-open']).firstLine);
    const opens = (query, headers) =>
      once(new WebSocket(`ws://${host}/control?${query}`, { headers }), 'open').then(
        () => true,
        () => false,
      );
    const token = hash.slice(1);
    expect(await opens(token, { origin })).toBe(true);
    expect(await opens('token=guess', { origin })).toBe(false);
    expect(await opens(token, {})).toBe(false);
    expect(await opens(token, { origin: `http://w.localhost:${port}` })).toBe(false);
    expect(await opens(token, { origin, host: `rebound.test:${port}` })).toBe(false);
  });

  test('whatever is not the page, a proxy or a widget is inert', async ({ scene }) => {
    const { port, host } = new URL(await start(scene, ['--no-open']).firstLine);
    const site = `w${'0'.repeat(32)}.localhost:${port}`;
    for (const [name, path, status] of [
      [site, '/widget', 404],
      [site, '/', 404],
      [`rebound.test:${port}`, '/', 403],
      [host, '/../../package.json', 404],
      [host, '/%', 404],
    ]) {
      const [response] = await once(
        get({ host: '127.0.0.1', port, path, headers: { host: name } }),
        'response',
      );
      response.resume();
      expect([response.statusCode, response.headers['content-security-policy']]).toEqual([
        status,
        "default-src 'none'; sandbox",
      ]);
    }
  });

  test('a server’s words cannot drive the terminal', async ({ scene }) => {
    const { origin } = await scene.listen((_request, response) => response.writeHead(500).end('\x1b[2Jgone'));
    const { output } = start(scene, ['--no-open', `${origin}/mcp`]);
    await expect.poll(() => output.stderr).toContain('\\u001b[2Jgone');
  });

  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    test.skipIf(process.platform === 'win32')(
      `${signal} ends a server behind a wrapper`,
      async ({ scene }) => {
        const pidFile = join(scene.folder(), 'pid');
        const server = `require('fs').writeFileSync(process.argv[1], String(process.pid)); setInterval(() => {}, 1000)`;
        const { child, exited } = start(scene, [
          '--no-open',
          '--',
          'sh',
          '-c',
          '"$@"; true',
          'sh',
          process.execPath,
          '-e',
          server,
          pidFile,
        ]);
        await expect.poll(() => existsSync(pidFile) && readFileSync(pidFile, 'utf8')).toMatch(/\d/);
        child.kill(signal);
        expect(await exited).toBe(0);
        await expect.poll(() => isRunning(Number(readFileSync(pidFile, 'utf8')))).toBe(false);
      },
    );
  }
});

describe.runIf(process.platform === 'linux')('the launcher', () => {
  /** A folder in which shell scripts play Electron's runtime and the system's browser opener. */
  function machine(scene, { display = ':0', electron = undefined }) {
    const folder = scene.folder();
    const script = (name, body) => writeFileSync(join(folder, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
    script('xdg-open', `echo "$1" > "${folder}/opened"`);
    if (electron) script('electron', electron);
    const env = {
      DISPLAY: display,
      WAYLAND_DISPLAY: '',
      ELECTRON_OVERRIDE_DIST_PATH: folder,
      PATH: `${folder}:${process.env.PATH}`,
    };
    return {
      env,
      opened: () => existsSync(join(folder, 'opened')) && readFileSync(join(folder, 'opened'), 'utf8').trim(),
    };
  }

  for (const [lack, setting, line] of [
    [
      'a display',
      { display: '', electron: 'exit 9' },
      /^widgetscope: There is no display, so .* browser instead\.\n$/,
    ],
    ['the runtime', {}, /^widgetscope: Electron's runtime is not installed .* browser instead\.\n$/],
    [
      'a sandbox',
      { electron: 'echo "chrome-sandbox is not owned by root" >&2; exit 133' },
      /mode 4755\), so .* browser instead\.\n$/,
    ],
  ]) {
    test(`without ${lack} it says so in a line and opens the page in the browser`, async ({ scene }) => {
      const { env, opened } = machine(scene, setting);
      const { firstLine, output } = start(scene, [], env);
      const address = await firstLine;
      await expect.poll(opened).toBe(address);
      expect(output.stderr).toMatch(line);
      expect(await (await fetch(address)).text()).toContain('<title>Widgetscope</title>');
    });
  }

  test('with both, it starts the runtime on the app and passes on the request and the exit code', async ({
    scene,
  }) => {
    const { env } = machine(scene, {
      electron: 'echo "$*"; echo "[$ELECTRON_RUN_AS_NODE]"; echo "$WIDGETSCOPE_LAUNCH"; exit 5',
    });
    const { exited, output } = start(scene, ['--tool', 'go', '--', 'node', 'a b.js'], {
      ...env,
      ELECTRON_RUN_AS_NODE: '1',
    });
    expect(await exited).toBe(5);
    const [argv, runAsNode, request] = output.stdout.split('\n');
    expect([argv, runAsNode]).toEqual([resolve(root), '[]']);
    expect(JSON.parse(request)).toMatchObject({
      tool: 'go',
      servers: [{ target: { command: 'node', args: ['a b.js'] } }],
    });
  });

  test('--browser leaves the runtime alone', async ({ scene }) => {
    const { env, opened } = machine(scene, { electron: 'exit 9' });
    const { firstLine, output } = start(scene, ['--browser'], env);
    await expect.poll(opened).toBe(await firstLine);
    expect(output.stderr).toBe('');
  });
});

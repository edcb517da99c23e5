import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const distDir = join(root, 'dist');
export const cli = join(distDir, 'node', 'cli.js');
export const testServer = (name) =>
  join(root, 'tests', 'servers', name === 'scripted' ? 'bundled/scripted.js' : `${name}.mjs`);
export const example = (name) => join(distDir, 'examples', name, 'server.js');

/** For what goes to the network. Every other process is spared the loading of extra certificates, which is a fifth of its start. */
export const ORIGINAL_ENV = { ...process.env };
delete process.env.NODE_EXTRA_CA_CERTS;

export const MODES = [
  'stdio',
  'http-sessions',
  'http-stateless',
  'http-post-only',
  'stdio-2026',
  'http-2026',
  'http-sse',
];

/** Only a server on an SDK can. */
const asksQuestions = ({ tools = [] }) => tools.some(({ behaviour }) => behaviour === 'ask');

export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // An orphan stays a zombie in a container whose first process does not reap.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** The folders, processes and listeners of one test, ended together. */
export class Scene {
  cleanUps = [];
  folders = [];

  folder() {
    // The space is there so that every test also tries a path with one.
    const path = realpathSync(mkdtempSync(join(tmpdir(), 'widgetscope test-')));
    this.folders.push(path);
    return path;
  }

  /** Starts a Node script. `firstLine` is what it prints first, and rejects if it exits silently. */
  start(args, options = {}) {
    // Playwright sets FORCE_COLOR, which beside a user's NO_COLOR makes Node warn on stderr.
    const child = spawn(process.execPath, args, {
      cwd: root,
      env: { ...process.env, FORCE_COLOR: undefined },
      ...options,
    });
    const output = { stdout: '', stderr: '' };
    child.stdout.on('data', (chunk) => (output.stdout += chunk));
    child.stderr.on('data', (chunk) => (output.stderr += chunk));
    const exited = once(child, 'close').then(([code]) => code);
    const firstLine = Promise.race([
      once(createInterface({ input: child.stdout }), 'line').then(([line]) => line),
      exited.then((code) => Promise.reject(new Error(`Exited with ${code}: ${output.stderr}`))),
    ]);
    firstLine.catch(() => undefined);
    this.cleanUps.push(async () => {
      child.kill();
      await exited;
    });
    return { child, output, exited, firstLine };
  }

  /** Command-line words that name a script as the target: its URL once it listens, or its command. */
  async target(mode, args) {
    if (!mode.startsWith('http')) return ['--', process.execPath, ...args];
    this.server = this.start(args);
    const url = await this.server.firstLine;
    /** Starts the HTTP server again, on the same port. */
    this.startAgain = () =>
      (this.server = this.start(args, { env: { ...process.env, TEST_PORT: new URL(url).port } })).firstLine;
    return [url];
  }

  async killServer() {
    this.server.child.kill('SIGKILL');
    await this.server.exited;
  }

  rewrite(script) {
    writeFileSync(`${this.script}.new`, JSON.stringify(script));
    renameSync(`${this.script}.new`, this.script);
  }

  /** The tools that the scripted server, in any of its processes, has been asked to run. */
  calls() {
    const path = `${this.script}.calls`;
    return existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : [];
  }

  callCount(name) {
    return this.calls().filter((called) => called === name).length;
  }

  /** A target for `scripted.mjs`. The file at `this.script` can be rewritten while it runs. */
  scripted(script, mode = asksQuestions(script) ? 'stdio' : 'stdio-plain') {
    this.script = join(this.folder(), 'script.json');
    writeFileSync(this.script, JSON.stringify(script));
    return this.target(mode, [testServer('scripted'), mode, this.script]);
  }

  /** An HTTP listener of the test's own, which notes the path of every request and upgrade. */
  async listen(handle = (_request, response) => response.end(), host = '127.0.0.1') {
    const hits = [];
    const server = createServer((request, response) => {
      hits.push(request.url);
      handle(request, response);
    });
    server.on('upgrade', (request, socket) => {
      hits.push(request.url);
      socket.destroy();
    });
    await once(server.listen(0, host), 'listening');
    const close = () => {
      server.close();
      server.closeAllConnections();
    };
    this.cleanUps.push(close);
    const { port } = server.address();
    return { port, origin: `http://127.0.0.1:${port}`, hits, close };
  }

  /** A loopback port that this test held a moment ago, and on which nothing now listens. */
  async freePort() {
    const { port, close } = await this.listen();
    close();
    return port;
  }

  /** Tests share their processes, so a clean-up that fails must not keep the others from running. */
  async end() {
    const errors = [];
    for (const cleanUp of this.cleanUps.reverse()) {
      try {
        await cleanUp();
      } catch (error) {
        errors.push(error);
      }
    }
    // Last, because a server that still runs may write to one.
    for (const path of this.folders) await rm(path, { recursive: true, force: true, maxRetries: 5 });
    if (errors.length > 0) throw errors[0];
  }
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { root } from '../support/scene';

export const LOOPBACK_ONLY =
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.1';

const THEMES = { light: 'Light 2026', dark: 'Dark 2026' };
/** The profile's size is that of the chat in this window. */
const WINDOW = { width: 884, height: 960 };
const PATIENCE_MS = 60_000;
const SETTINGS = {
  'chat.disableAIFeatures': false,
  'chat.mcp.apps.enabled': true,
  'chat.mcp.autostart': 'newAndOutdated',
  'remote.autoForwardPorts': false,
  'telemetry.telemetryLevel': 'off',
  'workbench.colorTheme': THEMES.light,
  'workbench.secondarySideBar.defaultVisibility': 'maximized',
  'workbench.startupEditor': 'none',
};

function writeJson(path, value) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(value));
}

/** Resolves to its port. All that it stores goes into `home`. */
function startCodeServer(scene, home, testPort) {
  const bin = join(process.env.WIDGETSCOPE_CODE_SERVER, 'bin');
  const flags = [
    '--auth=none',
    '--bind-addr=127.0.0.1:0',
    `--config=${join(home, 'config.yaml')}`,
    `--extensions-dir=${join(home, 'extensions')}`,
    `--user-data-dir=${join(home, 'data')}`,
    '--enable-proposed-api=widgetscope.stand-in',
    ...['proxy', 'telemetry', 'update-check', 'workspace-trust'].map((feature) => `--disable-${feature}`),
  ];
  const env = {
    // It runs on the Node beside it, and an empty gallery keeps it off the network.
    PATH: `${bin}${delimiter}${process.env.PATH}`,
    EXTENSIONS_GALLERY: '{}',
    HOME: home,
    WIDGETSCOPE_TEST_PORT: testPort,
  };
  // The shell ends its whole process group when its input closes, as it also does if this process is killed.
  const script = '("$@"; kill -9 0) & read -r line; kill -9 0';
  const child = spawn('sh', ['-c', script, 'sh', join(bin, 'code-server'), ...flags], {
    env,
    detached: true,
  });
  const exited = once(child, 'exit');
  scene.cleanUps.push(async () => {
    child.stdin.destroy();
    await exited;
  });
  let output = '';
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (chunk) => {
        const [, port] = /listening on http:\/\/127\.0\.0\.1:(\d+)/.exec((output += chunk)) ?? [];
        if (port) resolve(port);
      });
    exited.then(() => reject(new Error(`code-server ended: ${output}`)), reject);
  });
}

/** VS Code in a browser, with the extension beside this file in the place of a model. It needs no account and no network. */
export class RealVsCode {
  /** `servers` is as in .vscode/mcp.json. */
  static async start(scene, browser, servers) {
    // Not the scene's own folder, since code-server's launcher splits a path at a space.
    const home = mkdtempSync(join(tmpdir(), 'widgetscope-vscode-'));
    scene.folders.push(home);
    const project = join(home, 'project');
    writeJson(join(project, '.vscode', 'mcp.json'), { servers });
    writeJson(join(home, 'data', 'User', 'settings.json'), SETTINGS);
    cpSync(join(root, 'tests', 'hosts', 'extension'), join(home, 'extensions', 'stand-in'), {
      recursive: true,
    });

    const listener = createServer();
    await once(listener.listen(0, '127.0.0.1'), 'listening');
    scene.cleanUps.push(() => listener.close());
    const connected = once(listener, 'connection', { signal: AbortSignal.timeout(PATIENCE_MS) });
    const port = await startCodeServer(scene, home, listener.address().port);
    const page = await browser.newPage({ viewport: WINDOW });
    scene.cleanUps.push(() => page.close());
    await page.goto(`http://localhost:${port}/?folder=${encodeURIComponent(project)}`);
    const [socket] = await connected;
    // It is reset when code-server is ended.
    socket.on('error', () => undefined);
    return Object.assign(new RealVsCode(), {
      page,
      socket,
      answers: createInterface({ input: socket }).on('error', () => undefined),
    });
  }

  /** The frame of the chat's one widget. */
  get widget() {
    return this.webview.contentFrame().locator('#active-frame').contentFrame();
  }

  get webview() {
    return this.page.locator('iframe.webview');
  }

  /** VS Code adds a widget's frame together with the tool's row in the chat. */
  async showsWidget(tool) {
    await this.page
      .locator('.chat-tool-invocation-part', { hasText: tool })
      .first()
      .waitFor({ state: 'attached' });
    return (await this.webview.count()) > 0;
  }

  /** The names of those that the model is offered, each behind its server's. */
  listTools() {
    return this.ask('listTools');
  }

  /** Calls a tool in a new chat, and gives the texts that the model gets. */
  async callTool(name, args = {}) {
    // Resting on the list of chats, the pointer would open a preview with a second widget.
    await this.page.mouse.move(0, 0);
    const answer = this.ask('callTool', name, args);
    let isAnswered = false;
    const noteEnd = () => (isAnswered = true);
    answer.then(noteEnd, noteEnd);
    // VS Code asks before a tool that is not read-only.
    const allow = this.page.getByRole('button', { name: /^Allow/ }).first();
    while (!isAnswered) await allow.click({ timeout: 300 }).catch(() => undefined);
    return answer;
  }

  setTheme(theme) {
    return this.ask('setTheme', THEMES[theme]);
  }

  async ask(...command) {
    this.socket.write(`${JSON.stringify(command)}\n`);
    const [line] = await once(this.answers, 'line', { signal: AbortSignal.timeout(PATIENCE_MS) });
    const { value, error } = JSON.parse(line);
    if (error) throw new Error(error);
    return value;
  }
}

import { spawn } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import type { BrowserType } from 'playwright-core';
import { errorMessage } from '../shared/text';
import { DevtoolsPipe } from './devtools-pipe';
import { BROWSER_ARGUMENTS, findBrowser } from './find-browser';
import { withTimeout } from './timeout';

const START_MS = 60_000;
const KEPT_OUTPUT = 4000;

const HEADLESS_ARGUMENTS = [
  ...['--headless', '--no-startup-window', '--remote-debugging-pipe', '--mute-audio'],
  // It contacts nobody, and asks nothing.
  ...['--disable-background-networking', '--disable-component-update', '--disable-sync'],
  ...['--disable-extensions', '--disable-component-extensions-with-background-pages'],
  ...['--disable-default-apps', '--disable-breakpad', '--disable-field-trial-config'],
  ...['--no-first-run', '--no-default-browser-check', '--password-store=basic', '--use-mock-keychain'],
  // Widgets that nobody looks at run at full speed.
  ...['--disable-background-timer-throttling', '--disable-renderer-backgrounding'],
  ...['--disable-backgrounding-occluded-windows', '--disable-ipc-flooding-protection'],
  ...['--disable-hang-monitor', '--disable-popup-blocking', '--allow-pre-commit-input'],
  // They look the same on every machine: with a mouse, with WebGL, and in sRGB.
  '--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',
  ...['--enable-unsafe-swiftshader', '--force-color-profile=srgb', '--hide-scrollbars'],
  '--enable-features=CDPScreenshotNewSurface',
  // A container's shared memory is small, and an Edge that restarts itself loses the pipe.
  ...['--disable-dev-shm-usage', '--edge-skip-compat-layer-relaunch'],
];

export interface StartedBrowser {
  pipe: DevtoolsPipe;
  close(): Promise<void>;
}

/** It blocks the process for as long as a widget takes to render. An import would take twice that, to scan its source. */
export function loadPlaywright(): BrowserType {
  const { chromium }: { chromium: BrowserType } = createRequire(import.meta.url)('playwright-core');
  return chromium;
}

/** Starts the machine's browser, headless, without loading Playwright. It ends when this process does. */
export async function launchBrowser(warn: (message: string) => void): Promise<StartedBrowser> {
  const executablePath = findBrowser() ?? loadPlaywright().executablePath();
  if (!existsSync(executablePath)) {
    throw new Error(
      'No Chrome, Chromium or Edge was found. Install one, or name it in WIDGETSCOPE_BROWSER. check --static needs none.',
    );
  }
  try {
    // Chromium's sandbox refuses to run as root, and needs user namespaces, which many CI machines forbid.
    if (process.getuid?.() === 0) return await start(executablePath, ['--no-sandbox']);
    return await start(executablePath, []).catch(async (error: unknown) => {
      if (!/sandbox|namespace/i.test(errorMessage(error))) throw error;
      const browser = await start(executablePath, ['--no-sandbox']);
      warn('Chromium’s sandbox cannot start on this machine, so widgets run without it.');
      return browser;
    });
  } catch (error) {
    throw new Error(`${executablePath} could not be started: ${errorMessage(error).split('\n')[0]}`, {
      cause: error,
    });
  }
}

async function start(executablePath: string, extra: string[]): Promise<StartedBrowser> {
  const profile = mkdtempSync(join(tmpdir(), 'widgetscope-browser-'));
  const args = [...HEADLESS_ARGUMENTS, ...BROWSER_ARGUMENTS, ...extra, `--user-data-dir=${profile}`];
  const hasGroup = process.platform !== 'win32';
  const child = spawn(executablePath, args, {
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
    detached: hasGroup,
    windowsHide: true,
  });
  let output = '';
  child.stderr?.on('data', (chunk) => (output = (output + String(chunk)).slice(0, KEPT_OUTPUT)));
  child.on('error', (error) => (output = error.message));
  const ended = new Promise((resolve) => child.on('close', resolve));
  // Its profile is thrown away, so it has nothing to save.
  const kill = (): void => {
    if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
    process.kill(hasGroup ? -child.pid : child.pid, 'SIGKILL');
  };
  const removal = { recursive: true, force: true, maxRetries: 5 };
  const endNow = (): void => (kill(), rmSync(profile, removal));
  process.on('exit', endNow);
  const close = async (): Promise<void> => {
    kill();
    child.stderr?.destroy();
    await ended;
    process.off('exit', endNow);
    // Unlike `rmSync`, this lists the folder again when it retries, and a dying process may have added a file.
    await rm(profile, removal);
  };

  const pipe = new DevtoolsPipe(child.stdio[4] as Readable, child.stdio[3] as Writable);
  try {
    const answered = pipe
      .send('Browser.getVersion')
      .catch(() => ended.then(() => Promise.reject(new Error(output.trim() || 'It ended at once.'))));
    await withTimeout(answered, START_MS, 'It does not answer.');
    return { pipe, close };
  } catch (error) {
    await close();
    throw error;
  }
}

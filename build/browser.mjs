// Finds the browser that the tests drive, and gets one if the machine has none.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { runOrExit, say } from './run.mjs';

const ON_PATH = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser', 'microsoft-edge'];
const ON_MACOS = ['Google Chrome', 'Chromium', 'Microsoft Edge'].map(
  (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
);
const ON_WINDOWS = [
  'Google/Chrome/Application/chrome.exe',
  'Chromium/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];

function onPath(name, env) {
  return (env.PATH ?? '').split(delimiter).map((folder) => join(folder, name));
}

export function findBrowser(env = process.env) {
  if (env.WIDGETSCOPE_BROWSER) return env.WIDGETSCOPE_BROWSER;
  const programFolders = [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA].filter(Boolean);
  return [
    ...ON_PATH.flatMap((name) => onPath(name, env)),
    ...ON_MACOS,
    ...ON_WINDOWS.flatMap((path) => programFolders.map((folder) => join(folder, path))),
  ].find(existsSync);
}

export async function ensureBrowser() {
  const installed = findBrowser();
  if (installed) return installed;
  const { chromium } = await import('@playwright/test');
  if (existsSync(chromium.executablePath())) return chromium.executablePath();

  if (process.getuid?.() === 0 && onPath('apt-get', process.env).some(existsSync)) {
    say("No Chrome, Chromium or Edge was found. Installing Debian's chromium package…");
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    runOrExit('apt-get', ['update', '-qq'], { env });
    runOrExit(
      'apt-get',
      ['install', '-y', '-qq', '--no-install-recommends', 'chromium', 'fonts-dejavu-core'],
      { env },
    );
    return findBrowser();
  }
  say("No Chrome, Chromium or Edge was found. Downloading Playwright's Chromium…");
  runOrExit(process.execPath, ['node_modules/@playwright/test/cli.js', 'install', '--no-shell', 'chromium']);
  return chromium.executablePath();
}

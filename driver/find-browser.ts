import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const ON_PATH = [
  'google-chrome',
  'google-chrome-stable',
  'chromium',
  'chromium-browser',
  'microsoft-edge',
  'chromium-headless-shell',
];
const ON_MACOS = ['Google Chrome', 'Chromium', 'Microsoft Edge'].map(
  (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
);
const ON_WINDOWS = [
  'Google/Chrome/Application/chrome.exe',
  'Chromium/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];

const UNUSED_FEATURES = [
  'Translate',
  'OptimizationHints',
  'MediaRouter',
  // Each of these starts a process for a part of the browser that a headless run never shows.
  'SpareRendererForSitePerProcess',
  'PreloadTopChromeWebUI',
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
];

export const BROWSER_ARGUMENTS = [
  // This replaces Playwright's own list, which turns off the storage partitioning that widgets need.
  `--disable-features=${UNUSED_FEATURES.join(',')}`,
  // Chromium's headless shell would let a stuck widget freeze the page.
  '--site-per-process',
];

export function findOnPath(name: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
}

/** The machine's Chrome, Chromium or Edge. */
export function findBrowser(): string | undefined {
  const { env } = process;
  if (env.WIDGETSCOPE_BROWSER) return env.WIDGETSCOPE_BROWSER;
  const programFolders = [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA].flatMap(
    (folder) => folder ?? [],
  );
  const installed = [
    ...ON_MACOS,
    ...ON_WINDOWS.flatMap((path) => programFolders.map((folder) => join(folder, path))),
  ];
  return ON_PATH.map(findOnPath).find(Boolean) ?? installed.find(existsSync);
}

// Gives the tests a browser, and gets one if the machine has none.
import { existsSync } from 'node:fs';
import { runOrExit, say } from './run.mjs';

/** It needs nothing built, so it can run beside the rest of the set-up. */
export function installDebianChromium() {
  say("No Chrome, Chromium or Edge was found. Installing Debian's chromium package…");
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  runOrExit('apt-get', ['update', '-qq'], { env });
  runOrExit('apt-get', ['install', '-y', '-qq', '--no-install-recommends', 'chromium', 'fonts-dejavu-core'], {
    env,
  });
}

/** The product must have been built. */
export async function ensureBrowser() {
  const { findBrowser, findOnPath } = await import('../dist/node/find-browser.js');
  const installed = findBrowser();
  if (installed) return installed;
  const { chromium } = await import('playwright-core');
  if (existsSync(chromium.executablePath())) return chromium.executablePath();

  if (process.getuid?.() === 0 && findOnPath('apt-get')) {
    installDebianChromium();
    return findBrowser();
  }
  say("No Chrome, Chromium or Edge was found. Downloading Playwright's Chromium…");
  runOrExit(process.execPath, ['node_modules/playwright-core/cli.js', 'install', '--no-shell', 'chromium']);
  return chromium.executablePath();
}

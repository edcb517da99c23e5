// Gives the tests a browser, and gets one if the machine has none.
import { existsSync } from 'node:fs';
import { runOrExit, say } from './run.mjs';

/** The headless shell runs the tests a tenth faster than the full browser. This needs nothing built, so it can run beside the set-up. */
export function installDebianChromium() {
  say("No Chrome, Chromium or Edge was found. Installing Debian's chromium-headless-shell package…");
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  runOrExit('apt-get', ['update', '-qq'], { env });
  const packages = ['chromium-headless-shell', 'fonts-dejavu-core'];
  runOrExit('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...packages], { env });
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

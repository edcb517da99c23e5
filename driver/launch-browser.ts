import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Browser, BrowserType } from 'playwright-core';
import { errorMessage } from '../shared/text';
import { BROWSER_ARGUMENTS, findBrowser } from './find-browser';

/** Starts the machine's browser, headless. It takes no signal, since the process may be someone else's. */
export async function launchBrowser(warn: (message: string) => void): Promise<Browser> {
  // An import would first scan all of its source for exports, which doubles the time.
  const { chromium }: { chromium: BrowserType } = createRequire(import.meta.url)('playwright-core');
  const executablePath = findBrowser() ?? chromium.executablePath();
  if (!existsSync(executablePath)) {
    throw new Error(
      'No Chrome, Chromium or Edge was found. Install one, or name it in WIDGETSCOPE_BROWSER. check --static needs none.',
    );
  }
  const signals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
  const launch = (chromiumSandbox: boolean): Promise<Browser> =>
    chromium.launch({ executablePath, args: BROWSER_ARGUMENTS, chromiumSandbox, ...signals });

  try {
    // Chromium's sandbox refuses to run as root, and needs user namespaces, which many CI machines forbid.
    if (process.getuid?.() === 0) return await launch(false);
    return await launch(true).catch(async (error: unknown) => {
      if (!/sandbox|namespace/i.test(errorMessage(error))) throw error;
      const browser = await launch(false);
      warn('Chromium’s sandbox cannot start on this machine, so widgets run without it.');
      return browser;
    });
  } catch (error) {
    throw new Error(`${executablePath} could not be started: ${errorMessage(error).split('\n')[0]}`, {
      cause: error,
    });
  }
}

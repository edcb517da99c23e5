// Vitest's global set-up: one browser for every test that uses the driver.
import { chromium } from 'playwright-core';
import { BROWSER_ARGUMENTS, findBrowser } from '../../driver/find-browser';

export default async function startBrowser({ provide }) {
  const server = await chromium.launchServer({ executablePath: findBrowser(), args: BROWSER_ARGUMENTS, host: '127.0.0.1' });
  provide('browserAddress', server.wsEndpoint());
  return () => server.close();
}

// Vitest's global set-up: one browser for every test that uses the driver.
import { chromium } from 'playwright-core';
import { findBrowser } from '../../driver/find-browser';
import { TEST_BROWSER_ARGUMENTS } from './browser-arguments';

export default async function startBrowser({ provide }) {
  const server = await chromium.launchServer({
    executablePath: findBrowser(),
    args: TEST_BROWSER_ARGUMENTS,
    host: '127.0.0.1',
  });
  provide('browserAddress', server.wsEndpoint());
  return () => server.close();
}

import { defineConfig } from '@playwright/test';
import { findBrowser } from './build/browser.mjs';

export default defineConfig({
  testDir: 'tests',
  testMatch: '**/*.spec.ts',
  outputDir: 'test-results/browser',
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  timeout: 60_000,
  expect: { timeout: 15_000 },
  reporter: [['list'], ['json', { outputFile: 'test-results/playwright.json' }]],
  use: {
    viewport: { width: 1280, height: 800 },
    // Playwright's emulation would override the scheme that frames inherit from the page.
    colorScheme: null,
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: findBrowser(),
      // This replaces Playwright's list, which turns off the storage partitioning that widgets need.
      args: ['--disable-features=Translate,OptimizationHints,MediaRouter'],
    },
  },
});

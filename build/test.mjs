// `npm test`: sets up, runs the Node tests and the browser tests, and ends with one count for both.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ensureBrowser } from './browser.mjs';
import { root, run, say } from './run.mjs';
import { installAndBuild } from './set-up.mjs';

installAndBuild();
const browser = await ensureBrowser();
say(`Browser tests use ${browser}`);

const results = join(root, 'test-results');
rmSync(results, { recursive: true, force: true });
const env = { ...process.env, WIDGETSCOPE_BROWSER: browser };
const runSuite = (...args) => run(process.execPath, args, { env, stdio: ['ignore', 1, 2] });
const report = (name) =>
  existsSync(join(results, name)) ? JSON.parse(readFileSync(join(results, name), 'utf8')) : {};

const nodeOk = runSuite('node_modules/vitest/vitest.mjs', 'run');
const browserOk = runSuite('node_modules/@playwright/test/cli.js', 'test');

const { numPassedTests = 0, numFailedTests = 0, numPendingTests = 0 } = report('vitest.json');
const { expected = 0, unexpected = 0, skipped = 0 } = report('playwright.json').stats ?? {};
// A suite that could not start has no failed test to show for it.
const failed = Math.max(numFailedTests, Number(!nodeOk)) + Math.max(unexpected, Number(!browserOk));
console.log(`${numPassedTests + expected} passed, ${failed} failed, ${numPendingTests + skipped} skipped`);
process.exitCode = failed > 0 ? 1 : 0;

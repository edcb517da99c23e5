// `npm test`: sets up, runs the Node tests and the browser tests, and ends with one count for both.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ensureBrowser } from './browser.mjs';
import { root, run, say } from './run.mjs';
import { installAndBuild } from './set-up.mjs';
import { playwrightOutcomes, summarise, vitestOutcomes } from './test-outcomes.mjs';

installAndBuild();
const browser = await ensureBrowser();
say(`Browser tests use ${browser}`);

const results = join(root, 'test-results');
rmSync(results, { recursive: true, force: true });
const env = { ...process.env, WIDGETSCOPE_BROWSER: browser };
const hasFailed = ({ status }) => status === 'failed';

function runSuite(args, reportName, outcomesOf) {
  const isOk = run(process.execPath, args, { env, stdio: ['ignore', 1, 2] });
  const report = join(results, reportName);
  const outcomes = existsSync(report) ? outcomesOf(JSON.parse(readFileSync(report, 'utf8'))) : [];
  if (isOk || outcomes.some(hasFailed)) return outcomes;
  return [...outcomes, { title: args.join(' '), status: 'failed', error: 'It failed outside any test.' }];
}

const outcomes = [
  ...runSuite(['node_modules/vitest/vitest.mjs', 'run'], 'vitest.json', vitestOutcomes),
  ...runSuite(['node_modules/@playwright/test/cli.js', 'test'], 'playwright.json', playwrightOutcomes),
];
console.log(summarise(outcomes));
process.exitCode = outcomes.some(hasFailed) ? 1 : 0;

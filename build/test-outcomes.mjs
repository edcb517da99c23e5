// Reads the two runners' JSON reports into one list of `{ title, status, error }`.
import { relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { root } from './run.mjs';

const MAX_DESCRIBED = 5;
const MAX_ERROR_LINES = 12;

export function vitestOutcomes({ testResults = [] }) {
  return testResults.flatMap(({ name, message, assertionResults }) => {
    const file = relative(root, name);
    const tests = assertionResults.map(({ fullName, status, failureMessages }) => ({
      title: `${file} › ${fullName}`,
      status: status === 'passed' || status === 'failed' ? status : 'skipped',
      error: failureMessages?.[0],
    }));
    // A file that cannot load, or whose hook fails, has no failed test to show for it.
    return message ? [...tests, { title: file, status: 'failed', error: message }] : tests;
  });
}

const PLAYWRIGHT_STATUSES = { expected: 'passed', skipped: 'skipped' };

export function playwrightOutcomes({ specs = [], suites = [] }) {
  const own = specs.flatMap(({ file, title, tests }) =>
    tests.map(({ status, results }) => ({
      title: `tests/${file} › ${title}`,
      status: PLAYWRIGHT_STATUSES[status] ?? 'failed',
      error: results.at(-1)?.error?.message,
    })),
  );
  return [...own, ...suites.flatMap(playwrightOutcomes)];
}

/** Both ends are kept: Playwright says what it expected first, and why it stopped waiting last. */
function gistOf(error) {
  const lines = stripVTControlCharacters(error)
    .split('\n')
    .filter((line) => line.trim() && !line.includes('node_modules'))
    .map((line) => `  ${line}`);
  const half = MAX_ERROR_LINES / 2;
  return lines.length > MAX_ERROR_LINES ? [...lines.slice(0, half), '  …', ...lines.slice(-half)] : lines;
}

/** The failures come last, beside the count, because the end is often all that is kept of a CI log. */
export function summarise(outcomes) {
  const having = (status) => outcomes.filter((outcome) => outcome.status === status);
  const failures = having('failed').flatMap(({ title, error = '' }, index) => [
    `FAILED ${title}`,
    ...(index < MAX_DESCRIBED ? gistOf(error) : []),
  ]);
  const counts = ['passed', 'failed', 'skipped'].map((status) => `${having(status).length} ${status}`);
  return [...failures, counts.join(', ')].join('\n');
}

// `npm run bench -- [--trials N] [NAME…]`: prints each scenario's medians. A name may be the start of several.
import { parseArgs } from 'node:util';
import { say } from '../build/run.mjs';
import { installAndBuild } from '../build/set-up.mjs';

installAndBuild();
const { SCENARIOS, median } = await import('./scenarios.mjs');
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { trials: { type: 'string', default: '5' } },
});
const names = Object.keys(SCENARIOS).filter(
  (name) => positionals.length === 0 || positionals.some((start) => name.startsWith(start)),
);
if (names.length === 0 || !(values.trials >= 1)) {
  say(`Usage: npm run bench -- [--trials N] [${Object.keys(SCENARIOS).join(' | ')}]`);
  process.exit(2);
}

const format = (figures) =>
  Object.entries(figures)
    .map(([key, value]) => `${key} ${Math.round(value)}`)
    .join(', ');

for (const name of names) {
  const trials = [];
  while (trials.length < values.trials) {
    trials.push(await SCENARIOS[name]());
    say(`  ${name}, trial ${trials.length}: ${format(trials.at(-1))}`);
  }
  const medians = Object.keys(trials[0]).map((key) => [key, median(trials.map((figures) => figures[key]))]);
  console.log(`${name}: ${format(Object.fromEntries(medians))}`);
}

// The saved journal of a real replay, judged against the recording that it replayed.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readBaseline } from '../../cli/replay/baseline';
import { Judge } from '../../cli/replay/judge';
import { junitReport } from '../../cli/replay/report';
import { parsePath } from '../../shared/recording/compare';
import { readJournals } from '../support/journals';
import { REPLAY_CASES } from '../support/replay-cases';
import { Scene } from '../support/scene';

const journalOf = readJournals('replays');
const scene = new Scene();
afterAll(() => scene.end());

function open(script) {
  const folder = scene.folder();
  writeFileSync(join(folder, 'loop.jsonl'), journalOf(script));
  return readBaseline(join(folder, 'loop.jsonl'), folder);
}

/** The differences of each of the three steps. */
function judge(name, ...ignored) {
  const [baseline, live] = [open(REPLAY_CASES[name][0]), open(REPLAY_CASES[name])];
  const textUpTo = (end) => live.steps.slice(0, end).flatMap(({ text }) => text);
  const attempts = baseline.steps.map((step, index) => ({
    step,
    start: index && live.events.findIndex(({ id }) => id === live.steps[index].eventIds[0]),
    textBefore: textUpTo(index),
    textAfter: textUpTo(index + 1),
    faults: [],
  }));
  return new Judge(baseline, ignored.map(parsePath)).differences(attempts, live.trace);
}

test('the same server makes no difference', () => {
  expect(judge('same')).toEqual([[], [], []]);
});

test('a changed argument is put down to its step', () => {
  expect(judge('arguments')).toMatchObject([
    [],
    [],
    [{ kind: 'arguments', expected: '"search"', actual: '"find"' }],
  ]);
});

test('a call that now fails is a difference in each step that makes it', () => {
  const failure = { kind: 'outcome', expected: 'success', actual: 'failure: No capacity' };
  expect(judge('outcome')).toMatchObject([[], [failure], [failure]]);
});

test('a late error is put down to its step, and is escaped in the JUnit report', () => {
  const judged = judge('error');
  expect(judged).toMatchObject([[], [], [{ kind: 'error', actual: expect.stringContaining('<Late>') }]]);
  const steps = judged.map((differences, index) => ({
    number: index + 1,
    title: 'a step',
    status: differences.length > 0 ? 'failed' : 'passed',
    differences,
  }));
  expect(junitReport({ recordings: [{ file: 'loop.jsonl', steps }] })).toMatch(
    /tests="3" failures="1"[^]*actual +.*&lt;Late&gt;/,
  );
});

test('a repeated call is put down to its own step', () => {
  expect(judge('repeat')).toMatchObject([[], [], [{ kind: 'request' }]]);
});

test('new ids and times are no difference, and --ignore-path covers the rest', () => {
  const nonce = { message: 'The call to deploy differs at arguments.nonce.' };
  expect(judge('nonce')).toMatchObject([[], [nonce], [nonce]]);
  expect(judge('nonce', 'arguments.nonce')).toEqual([[], [], []]);
});

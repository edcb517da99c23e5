import { beforeEach, expect, test, vi } from 'vitest';
import { Settler } from './settler';

const FINISHED = {
  isLoaded: true,
  isWaiting: false,
  isFetching: false,
  looksFinished: true,
  hasFailed: false,
};
const PROMPT = { draws: async () => {}, responds: async () => true };
const after = (ms, value = undefined) => new Promise((resolve) => setTimeout(resolve, ms, value));

beforeEach(() => void vi.useFakeTimers());

/** When the widget that `act` plays comes to rest, if it does within a minute. */
async function restTime(pulse, act = (settler) => settler.note(FINISHED)) {
  const start = performance.now();
  let restedAt;
  void act(new Settler({ ...PROMPT, ...pulse }, () => (restedAt = performance.now() - start)));
  await vi.advanceTimersByTimeAsync(60_000);
  vi.clearAllTimers();
  return restedAt;
}

test.for([
  [{}, 350],
  [{ looksFinished: false, hasFailed: true }, 800],
  [{ looksFinished: false }, 2000],
  [{ isFetching: true }, 2000],
  [{ isLoaded: false }, 8000],
  [{ isWaiting: true }, undefined],
])('a silent widget with %o rests after %s ms', async ([progress, ms]) => {
  expect(await restTime({}, (settler) => settler.note({ ...FINISHED, ...progress }))).toBe(ms);
});

test('a widget that polls without a pause still comes to rest', async () => {
  let tick = 0;
  const poll = (settler) => setInterval(() => settler.note({ ...FINISHED, isWaiting: tick++ % 2 === 0 }), 50);
  expect(await restTime({}, poll)).toBeLessThan(4000);
});

test('time in which the widget could not run is not taken for quiet', async () => {
  const responds = vi.fn(PROMPT.responds).mockImplementationOnce(() => after(700, true));
  expect(await restTime({ responds })).toBe(950);
});

test('a machine that is always slow stretches the wait at most fourfold', async () => {
  const blank = (settler) => settler.note({ ...FINISHED, looksFinished: false });
  // The last beat is the one that confirms it.
  expect(await restTime({ responds: () => after(900, true) }, blank)).toBeCloseTo(4 * 2000 + 900, -2);
});

test('what a widget does on being drawn puts its rest off', async () => {
  const draws = vi.fn(PROMPT.draws);
  const resized = (settler) => {
    draws.mockImplementationOnce(async () => settler.note(FINISHED));
    settler.note(FINISHED);
  };
  expect(await restTime({ draws }, resized)).toBe(700);
});

test('a widget that hangs is judged once it has been given up on', async () => {
  const loading = (settler) => settler.note({ ...FINISHED, isLoaded: false });
  expect(await restTime({ responds: () => after(9000, false) }, loading)).toBe(9100);
});

import { expect, test, vi } from 'vitest';
import { Settler } from './settler';

test('a widget that polls without a pause still comes to rest, and one that waits for a slow call does not', () => {
  vi.useFakeTimers();
  vi.stubGlobal('window', globalThis);
  const [polling, slow] = [vi.fn(), vi.fn()];
  const [poller, waiter] = [new Settler(polling), new Settler(slow)];
  const progress = { isLoaded: true, looksFinished: true, hasFailed: false };
  waiter.note({ ...progress, isWaiting: true });
  for (let tick = 0; tick < 100; tick++) {
    poller.note({ ...progress, isWaiting: tick % 2 === 0 });
    vi.advanceTimersByTime(50);
  }
  expect(polling).toHaveBeenCalledOnce();
  expect(slow).not.toHaveBeenCalled();
});

import { expect, test } from 'vitest';
import { CauseTracker } from './cause-tracker';

function afterClick() {
  const clock = { now: 0 };
  const tracker = new CauseTracker(() => clock.now);
  tracker.begin('click');
  return { tracker, clock };
}

test('a gesture causes what its handlers send, however long they take, and what follows shortly', () => {
  const { tracker, clock } = afterClick();
  clock.now = 5000;
  expect(tracker.causeOf('slow handler')).toBe('click');
  tracker.settle();
  clock.now += 300;
  expect(tracker.causeOf('debounced')).toBe('click');
  clock.now += 300;
  expect(tracker.causeOf('unrelated')).toBeUndefined();
});

test('a reply carries the chain on, until it turns into polling', () => {
  const { tracker, clock } = afterClick();
  tracker.settle();
  const causes = Array.from({ length: 7 }, () => {
    clock.now += 9000;
    tracker.delivered('reply');
    return tracker.causeOf('poll');
  });
  expect(causes).toEqual([...Array(5).fill('reply'), undefined, undefined]);
});

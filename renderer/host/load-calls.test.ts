import { expect, test } from 'vitest';
import { LoadCalls } from './load-calls';

const READ_ONLY = { name: 'peek', annotations: { readOnlyHint: true } };

function settled(repeated) {
  const calls = new LoadCalls(repeated, () => false);
  calls.classify('visit', { step: 1 }, undefined);
  calls.noteSettled();
  return calls;
}

test('after loading, a new tool is a repeat, new arguments may be one, and the same call is polling', () => {
  const calls = settled('changing');
  expect(calls.classify('other', {}, undefined)).toBe('certain');
  expect(calls.classify('visit', { step: 2 }, undefined)).toBe('possible');
  expect(calls.classify('visit', { step: 2 }, undefined)).toBeUndefined();
});

test('a read-only tool is called again after a remount, but not after a reload of the page', () => {
  expect(settled('changing').classify('peek', {}, READ_ONLY)).toBeUndefined();
  expect(settled('all').classify('peek', {}, READ_ONLY)).toBe('certain');
});

test('what a widget calls once it has been used is no repeat, until it reloads itself', () => {
  const calls = settled('all');
  calls.noteUse();
  expect(calls.classify('other', {}, undefined)).toBeUndefined();
  calls.noteReload();
  expect(calls.classify('visit', { step: 1 }, undefined)).toBe('certain');
});

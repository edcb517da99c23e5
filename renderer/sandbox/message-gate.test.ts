import { beforeEach, expect, test, vi } from 'vitest';
import { MessageGate } from './message-gate';

const log = (n) => ({ jsonrpc: '2.0', method: 'notifications/message', params: { n } });
const size = (height) => ({ jsonrpc: '2.0', method: 'ui/notifications/size-changed', params: { height } });
const call = (name) => ({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name } });
const VITAL = [
  call('save'),
  { type: 'tool', payload: { toolName: 'save' } },
  { openai: 'callTool', id: 1 },
  { widgetscopeProbe: { type: 'gesture' } },
];

let gate, listener;
beforeEach(() => {
  vi.useFakeTimers();
  listener = { refused: vi.fn(), passLate: vi.fn() };
  gate = new MessageGate(1, listener);
});
const flood = (make) => Array.from({ length: 25_000 }, (_, n) => gate.admits(make(n))).filter(Boolean).length;

test.each([
  ['notifications', log],
  ['sizes', size],
  ['calls of one tool', () => call('poll')],
  ['made-up kinds', (n) => ({ type: `kind ${n}` })],
])('a flood of %s crowds out no request and no gesture', (_name, make) => {
  expect(flood(make)).toBeLessThanOrEqual(1200);
  expect(VITAL.filter((message) => !gate.admits(message))).toEqual([]);
});

test('the last size of a flood arrives late rather than never', () => {
  flood(size);
  vi.advanceTimersByTime(1000);
  expect(listener.passLate.mock.calls).toEqual([[size(24_999)]]);
});

test('a flood that lasts is only sampled, and the limit is whole again a second after it', () => {
  flood(log);
  vi.advanceTimersByTime(1000);
  expect(flood(log)).toBe(50);
  vi.advanceTimersByTime(2000);
  expect(flood(log)).toBe(1050);
  expect(listener.refused).toHaveBeenCalledWith(
    'message/flood',
    expect.stringContaining('Dropped 24,950 messages'),
  );
});

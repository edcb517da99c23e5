import { expect, test } from 'vitest';
import { parseFilter } from './filter';

const EVENTS = {
  call: [
    { source: 'server', direction: 'out', method: 'tools/call', summary: 'deploy', serverId: 'a' },
    '{"to":"eu west"}',
  ],
  ping: [{ source: 'widget', direction: 'in', method: 'ping', summary: '', serverId: 'a' }, '{}'],
  fault: [
    { source: 'console', level: 'error', method: 'error', summary: 'west of eu', serverId: 'b' },
    'ui://x - y',
  ],
};

test.each([
  ['eu west', 'call fault'],
  ['"eu west"', 'call'],
  ['-"eu west"', 'ping fault'],
  ['Level:ERROR', 'fault'],
  ['source:server,widget -method:ping', 'call'],
  ['-direction:in', 'call fault'],
  ['server:"server b"', 'fault'],
  ['ui://x', 'fault'],
  ['-', 'fault'],
  ['method:', 'call ping fault'],
])('%s shows %s', (text, expected) => {
  const matches = parseFilter(text, (id) => `Server ${id}`);
  expect(
    Object.keys(EVENTS)
      .filter((name) => matches({ header: EVENTS[name][0], payload: EVENTS[name][1] }))
      .join(' '),
  ).toBe(expected);
});

test.each([
  ['München', String.raw`"M\u00fcnchen"`, true],
  ['MÜNCHEN', String.raw`"M\u00FCnchen"`, true],
  ['münchen', '"MÜNCHEN"', true],
  ['München', String.raw`"{\"city\":\"M\\u00fcnchen\"}"`, true],
  [String.raw`M\u00fcnchen`, String.raw`"M\u00fcnchen"`, true],
  ['🎉', String.raw`"\ud83c\udf89"`, true],
  ['ſ', String.raw`"\u017f"`, true],
  ['https://a.test/?b&c', String.raw`"https:\/\/a.test\/?b\u0026c"`, true],
  [String.raw`C:\temp`, String.raw`"C:\\temp"`, true],
  ['"city":"Oslo"', String.raw`"{\"city\":\"Oslo\"}"`, true],
  ['München', String.raw`"M\u00f6nchen"`, false],
  ['a.c', '"abc"', false],
])('%s in %s: %s', (text, payload, isFound) => {
  expect(parseFilter(text, String)({ header: { method: '', summary: '' }, payload })).toBe(isFound);
});

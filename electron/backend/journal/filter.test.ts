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
      .filter((name) => matches(...EVENTS[name]))
      .join(' '),
  ).toBe(expected);
});

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { HostEvent, hostEventDraft, isGesture, isHostEvent, readHostEvent } from './host-events';

const TYPES = HostEvent.options.map(({ shape }) => shape.type.value);
const typesOf = (stored) => TYPES.filter((type) => isHostEvent(stored, type));
const json = JSON.stringify;

const sample = readFileSync(new URL('../tests/formats/recording-1.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))
  .filter((line) => line.type === 'event' && typesOf(line).length > 0);

test('the events of a version 1 recording are read, and written again as they were stored', () => {
  expect(new Set(sample.flatMap(typesOf))).toEqual(
    new Set('connect mount conditions loaded paint settled gesture action consent outcome text'.split(' ')),
  );
  const form = ({ source, kind, method, level, summary, payload }) => ({
    header: [source, kind, method, level, summary],
    payload: payload.startsWith('{') ? JSON.parse(payload) : payload,
  });
  for (const stored of sample) {
    const event = readHostEvent(stored, typesOf(stored)[0]);
    const details = event.type === 'mount' ? { summary: stored.summary } : {};
    expect(form(hostEventDraft(event, details))).toEqual(form(stored));
  }
});

const csp = { directive: 'img-src', blocked: 'https://a.test', line: 3, enforced: false };
const failure = { message: 'Oops', line: 2 };

test.each([
  [{ type: 'unmount', text: 'ui://a: gone' }, 'host note unmount', 'ui://a: gone'],
  [{ type: 'settled', isLoaded: false }, 'host observation settled', 'The widget has not loaded'],
  [{ type: 'reloaded' }, 'host observation reloaded', ''],

  [{ type: 'hang', isHung: true }, 'host note hang warning', 'The widget has stopped responding.'],
  [{ type: 'hang', isHung: false }, 'host note hang', 'The widget responds again.'],
  [{ type: 'localStorage', key: 'cart' }, 'host observation localStorage', 'cart'],
  [{ type: 'typed', value: 'Os' }, 'host observation typed', '{"value":"Os"}'],
  [{ type: 'consent', isAllowed: false, text: 'Denied.' }, 'host note consent warning', 'Denied.'],
  [{ type: 'chat-message', kind: 'prompt', text: 'Hi' }, 'host utterance prompt', 'Hi'],
  [
    { type: 'script-error', origin: 'failed load', ...failure },
    'console script-error failed load error',
    json(failure),
  ],
  [{ type: 'violation', isHarmless: false, ...csp }, 'console violation CSP warning csp/blocked', json(csp)],
  [{ type: 'violation', isHarmless: true, ...csp }, 'console violation CSP', json(csp)],
  [{ type: 'escape', text: 'Blocked' }, 'console violation CSP error sandbox/navigation', 'Blocked'],
  [
    { type: 'failed-request', url: 'https://a.test/' },
    'host note asset warning asset/failed-request',
    'https://a.test/ gave no answer that the widget may read.',
  ],
  [
    { type: 'warning', rule: 'size/loop', text: 'It grows.' },
    'host note size warning size/loop',
    'It grows.',
  ],
  [
    { type: 'answer', method: 'm', answer: { a: 1 } },
    'host observation answer',
    '{"method":"m","answer":{"a":1}}',
  ],
  [
    { type: 'edited-response', name: 'edited result', summary: 'ok', payload: '{"result":{}}' },
    'user note edited result',
    '{"result":{}}',
  ],
])('%j keeps its stored form, and is read back', (event, header, payload) => {
  const draft = hostEventDraft(event);
  expect([draft.source, draft.kind, draft.method, draft.level, draft.flag].filter(Boolean).join(' ')).toBe(
    header,
  );
  expect(draft.payload).toBe(payload);
  expect(typesOf(draft)).toEqual([event.type]);
  expect(readHostEvent(draft, event.type)).toEqual(event);
});

test("a widget's message is never taken for the host's event of the same name", () => {
  for (const method of TYPES) expect(typesOf({ source: 'widget', kind: 'notification', method })).toEqual([]);
  expect(isGesture({ source: 'widget', kind: 'notification', method: 'click' }, 'click')).toBe(false);
});

test('an invalid payload gives no event, and an invalid detail is left out', () => {
  const draft = hostEventDraft({ type: 'script-error', origin: 'error', message: 'Oops' });
  expect(readHostEvent({ ...draft, payload: '{"mess' }, 'script-error')).toBeUndefined();
  expect(readHostEvent({ ...draft, payload: '{"message":"Oops","line":"••••••"}' }, 'script-error')).toEqual({
    type: 'script-error',
    origin: 'error',
    message: 'Oops',
  });
});

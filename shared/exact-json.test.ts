import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseExactJson, stringifyExactJson, withRoundedNumbers } from './exact-json';
import { parseJsonObject } from './json';

test('any number comes back as it was written, also after a trip through plain JSON', () => {
  const number = fc.stringMatching(/^-?(0|[1-9]\d{0,25})(\.\d{1,25})?([eE][+-]?\d{1,4})?$/);
  fc.assert(
    fc.property(number, fc.jsonValue(), (digits, other) => {
      const text = `{"__proto__":[${digits},"${digits}"],"other":${JSON.stringify(other)}}`;
      const carried = JSON.parse(JSON.stringify(parseExactJson(text)));
      expect(stringifyExactJson(carried)).toBe(text);
      expect(withRoundedNumbers(carried)).toEqual(JSON.parse(text));
    }),
  );
});

test('indented JSON keeps them too, and a bare one is no object', () => {
  expect(stringifyExactJson(parseExactJson('[1e999]'), 2)).toBe('[\n  1e999\n]');
  expect(() => parseJsonObject('1.0', 'It', parseExactJson)).toThrow('must be a JSON object');
});

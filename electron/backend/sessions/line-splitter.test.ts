import { expect, test } from 'vitest';
import { LineSplitter } from './line-splitter';

function split(text, chunkSize) {
  const seen = [];
  const splitter = new LineSplitter(
    12,
    (line) => seen.push(line),
    () => seen.push('overflow'),
  );
  const bytes = Buffer.from(text);
  for (let start = 0; start < bytes.length; start += chunkSize)
    splitter.push(bytes.subarray(start, start + chunkSize));
  splitter.endLine();
  return seen;
}

test.each([1, 2, 5, 100])('lines are the same in chunks of %i bytes', (chunkSize) => {
  expect(split(`\ufeff世界\r\n\n${'x'.repeat(40)}\nlast 🎉`, chunkSize)).toEqual([
    '世界',
    'overflow',
    'last 🎉',
  ]);
});

import { expect, test } from 'vitest';
import { summarise } from './test-outcomes.mjs';

test('a long error keeps its first and last lines, and the count comes last', () => {
  const error = Array.from({ length: 40 }, (_, index) => `line ${index + 1}`).join('\n');
  const lines = summarise([
    { title: 'sound', status: 'passed' },
    { title: 'broken', status: 'failed', error },
  ]).split('\n');

  expect(lines.slice(0, 2)).toEqual(['FAILED broken', '  line 1']);
  expect(lines).not.toContain('  line 20');
  expect(lines.slice(-2)).toEqual(['  line 40', '1 passed, 1 failed, 0 skipped']);
});

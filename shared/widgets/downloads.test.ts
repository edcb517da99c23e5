import { expect, test } from 'vitest';
import { safeFileName } from './downloads';

test.each([
  ['https://a.test/x/Q3%20r%C3%A9sum%C3%A9+v2&more.pdf?key=/../1#top', 'Q3 résumé+v2&more.pdf'],
  ['file:///..%2F..%5C.bashrc', '_.._.bashrc'],
  ['file:///.profile. ', 'profile'],
  ['file:///100%.txt', '100%.txt'],
  ['file:///', 'download'],
])('%s is saved as %s', (uri, name) => {
  expect(safeFileName(uri)).toBe(name);
});

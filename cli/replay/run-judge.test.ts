import { expect, test } from 'vitest';
import { ofData } from './run-judge';

const seen = (items, paint) => ({ result: { structuredContent: { items } }, paints: [paint] });
const recorded = seen(['Apple', 'Pear'], 'Shop Apple Pear');

test('a widget that no longer shows its data fails, and one whose data has changed does not', () => {
  expect(ofData(recorded, seen(['Apple', 'Pear'], 'Shop'))).toMatchObject([
    { expected: '"apple"', actual: '"Shop"' },
  ]);
  expect(ofData(recorded, seen(['Plum'], 'Shop Plum'))).toEqual([]);
  expect(ofData(recorded, seen([], 'Shop'))).toEqual([]);
});

import { expect, test } from 'vitest';
import { HOST_PROFILES } from '../hosts/profiles';
import { changesNothing, WHAT_IFS } from './conditions';

const unchangedUnder = (profile) =>
  WHAT_IFS.filter((whatIf) => changesNothing(whatIf, profile)).map(({ id }) => id);

test('a condition needs no render of its own only where the profile has it already', () => {
  const { auto } = HOST_PROFILES;
  expect(unchangedUnder(auto)).toEqual(['remount', 'strict-csp']);
  expect(unchangedUnder({ ...auto, cspAdditions: { 'img-src': ['blob:'] }, sandbox: [] })).toEqual([
    'remount',
    'no-forms',
  ]);
});

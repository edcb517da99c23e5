import { expect, test } from 'vitest';
import { MASK } from '../text';
import { mismatches, parsePath } from './compare';

const UUIDS = ['3f2b8c1e-9d4a-4e6f-8a7b-1c2d3e4f5a6b', 'AAAAAAAA-0000-4000-8000-BBBBBBBBBBBB'];

test.for([
  UUIDS,
  UUIDS.map((id) => `order ${id}`),
  ['2026-01-02T03:04:05.678Z', '2027-11-12T13:14:15+02:00'],
  [1767225600000, 1798259415013],
  [`Bearer ${MASK}`, 'Bearer abc'],
])('%s matches %s', ([recorded, live]) => {
  expect(mismatches({ value: recorded }, { value: live })).toEqual([]);
});

test.for([
  [UUIDS[0], '2026-01-02T03:04:05Z'],
  [UUIDS[0], 'none'],
  ['2026-01-02', '2026-01-03'],
  ['09:30', '10:30'],
  [41, 42],
  [1, '1'],
  [null, undefined],
])('%s differs from %s', ([recorded, live]) => {
  expect(mismatches({ value: recorded }, { value: live })).toEqual([{ path: ['value'], recorded, live }]);
});

test.for(['rows[*].at', '$.rows[0].at', '/rows/0/at', 'at', 'rows'])('the path %s is ignored', (path) => {
  const found = mismatches({ rows: [{ at: 1 }], kept: 1 }, { rows: [{ at: 2 }], kept: 2 }, [parsePath(path)]);
  expect(found.map((mismatch) => mismatch.path)).toEqual([['kept']]);
});

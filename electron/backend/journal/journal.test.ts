import { expect, test } from 'vitest';
import { parseFilter } from './filter';
import { Journal } from './journal';

const event = (payload) => ({ source: 'host', kind: 'note', method: 'test', summary: '', payload });

test('the budget is in bytes, and eviction spares what is pinned', () => {
  const journal = new Journal({ budgetBytes: 25_000, payloadBytes: 1e6 });
  const ids = [1, 2, 3, 4, 5].map(() => journal.append(event('é'.repeat(5000))));
  journal.pin(ids[0]);
  const { added, evictedCount } = journal.snapshot();
  expect(added.map(({ id }) => id)).toEqual([ids[0], ids[3], ids[4]]);
  expect(evictedCount).toBe(2);
});

test('an oversized payload keeps its start and its true size', () => {
  const journal = new Journal({ budgetBytes: 1e6, payloadBytes: 200_000 });
  const id = journal.append(event(`start${'x'.repeat(5e6)}`));
  expect(journal.snapshot().added).toMatchObject([{ isCut: true, bytes: 5_000_005 }]);
  expect(journal.payloadOf(id)).toMatch(/^startx{99995}$/);
});

test('a search is literal, ignores case and keeps to its range', () => {
  const journal = new Journal();
  const ids = ['a.b(', 'axb(', 'A.B(', 'a.b('].map((payload) => journal.append(event(payload)));
  expect(journal.search(parseFilter('a.b(', String), 1, 3)).toEqual([ids[2]]);
});

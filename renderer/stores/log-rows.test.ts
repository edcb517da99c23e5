import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LogModel } from './log-model';
import { LogRows } from './log-rows';

const view = (changes = {}) => ({
  isShown: () => true,
  showsChains: true,
  foldedChains: new Set(),
  ...changes,
});

function rowsOf(events, changes) {
  const model = new LogModel();
  model.apply({ added: events, removed: [], evictedCount: 0 });
  return new LogRows(view(changes)).append(model.all());
}

const START = [
  { id: 'run' },
  { id: 'result', cause: 'run' },
  { id: 'mount' },
  { id: 'initialized', cause: 'mount' },
  { id: 'paint', kind: 'observation' },
  { id: 'tool-result', cause: 'result', level: 'error' },
  { id: 'size-changed', cause: 'tool-result' },
];
const describeRows = ({ rows }) =>
  rows.map(({ entry, place, isInterrupted, continues }) =>
    [continues && `(${continues.id})`, entry.header.id, place, isInterrupted && '…']
      .filter(Boolean)
      .join(' '),
  );

test('a chain that other events interrupt continues below them', () => {
  expect(describeRows(rowsOf(START))).toEqual([
    'run head',
    'result link …',
    'mount head',
    'initialized last-link',
    'paint alone',
    '(run) tool-result link',
    'size-changed last-link',
  ]);
});

test('a fold hides every part of its chain, and the plain view has neither', () => {
  const foldedChains = new Set(['run']);
  const { rows, counts } = rowsOf(START, { foldedChains });
  expect(rows.map(({ entry }) => entry.header.id)).toEqual(['run', 'mount', 'initialized', 'paint']);
  expect(rows[0].folded).toEqual({ count: 3, hasError: true });
  expect(counts).toEqual({ total: 6, matching: 6, verbose: 1 });
  expect(describeRows(rowsOf(START, { foldedChains, showsChains: false }))).toEqual(
    START.map(({ id }) => `${id} alone`),
  );
});

test('whatever the causes, filter and batches, rows are in order, rightly linked and all counted', () => {
  const event = fc.record({ cause: fc.nat(40), isShown: fc.boolean(), endsBatch: fc.boolean() });
  fc.assert(
    fc.property(fc.array(event, { maxLength: 40, size: 'max' }), fc.nat(5), (drawn, folded) => {
      const events = drawn.map((one, sequence) => ({
        ...one,
        id: `e${sequence}`,
        sequence,
        cause: `e${one.cause}`,
      }));
      const changes = { isShown: ({ header }) => header.isShown, foldedChains: new Set([`e${folded}`]) };
      const [model, kept] = [new LogModel(), new LogRows(view(changes))];
      for (const header of events) {
        model.apply({ added: [header], removed: [], evictedCount: 0 });
        if (header.endsBatch) kept.append(model.takeAdded());
      }
      const { rows, counts } = kept.append(model.takeAdded());
      expect({ rows, counts }).toEqual(rowsOf(events, changes));

      const sequences = rows.map(({ entry }) => entry.header.sequence);
      expect(sequences).toEqual(sequences.toSorted((a, b) => a - b));
      rows.forEach(({ entry, place, continues }, index) => {
        if (place.endsWith('link'))
          expect(continues?.id ?? rows[index - 1].entry.chainId).toBe(entry.chainId);
      });
      expect(rows.reduce((sum, row) => sum + 1 + (row.folded?.count ?? 0), 0)).toBe(counts.matching);
      expect(counts.total).toBe(events.length);
    }),
    { seed: 1 },
  );
});

import { expect, test } from 'vitest';
import { LogModel } from './log-model';
import { LogRows } from './log-rows';

test('rows that are updated as events come are those that would be made anew', () => {
  const model = new LogModel();
  const arrange = () => new LogRows(model, ({ header }) => header.sequence % 5 !== 0, new Set(['e1']));
  const kept = arrange();
  for (let sequence = 1; sequence < 200; sequence++) {
    const cause = sequence % 3 === 0 ? undefined : `e${(sequence * sequence) % 37}`;
    model.apply({ added: [{ id: `e${sequence}`, sequence, cause }], removed: [], evictedCount: 0 });
    if (sequence % 4 !== 0) continue;
    const updated = kept.update(model.settle());
    expect(updated).toEqual(arrange().update([]));
    const sequences = updated.rows.map(({ entry }) => entry.header.sequence);
    expect(sequences[updated.newestIndex]).toBe(Math.max(...sequences));
  }
});

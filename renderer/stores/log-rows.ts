import type { LogEntry, LogModel } from './log-model';

export interface LogRow {
  entry: LogEntry;
  place: 'alone' | 'head' | 'link' | 'last-link';
  /** On a folded head, the rows hidden under it. */
  folded?: LogEntry[];
}

/** The log's rows under one filter. An update redoes only the chains from the first that has changed. */
export class LogRows {
  private readonly rows: LogRow[] = [];
  /** For each chain, its first row, and the newest row up to its end. */
  private readonly starts: number[] = [];
  private readonly newest: number[] = [];

  constructor(
    private readonly model: LogModel,
    private readonly isShown: (entry: LogEntry) => boolean,
    private readonly foldedChains: ReadonlySet<string>,
  ) {}

  /** A late answer joins its chain, so the newest row need not be the last. */
  update(firstChanged: number): { rows: LogRow[]; newestIndex: number } {
    const { rows, starts, newest, model } = this;
    const from = Math.min(firstChanged, starts.length);
    rows.length = starts[from] ?? rows.length;
    starts.length = newest.length = from;

    let newestIndex = newest.at(-1) ?? -1;
    const add = (row: LogRow): void => {
      if (row.entry.header.sequence > (rows[newestIndex]?.entry.header.sequence ?? -1))
        newestIndex = rows.length;
      rows.push(row);
    };
    for (const chain of model.chains.slice(from)) {
      starts.push(rows.length);
      // A flood is all lone events, and the answer that ends it has every one of them redone.
      if (chain.length > 1) this.rowsOf(chain).forEach(add);
      else if (chain[0] && this.isShown(chain[0])) add({ entry: chain[0], place: 'alone' });
      newest.push(newestIndex);
    }
    return { rows: rows.slice(), newestIndex };
  }

  private rowsOf(chain: LogEntry[]): LogRow[] {
    const shown = chain.filter(this.isShown);
    const [head] = shown;
    if (!head || head.header.id !== head.chainId || shown.length === 1)
      return shown.map((entry) => ({ entry, place: 'alone' }));
    if (this.foldedChains.has(head.chainId)) return [{ entry: head, place: 'head', folded: shown.slice(1) }];
    return shown.map((entry, index) => ({
      entry,
      place: index === 0 ? 'head' : index === shown.length - 1 ? 'last-link' : 'link',
    }));
  }
}

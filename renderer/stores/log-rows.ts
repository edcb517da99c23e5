import type { LogEntry, LogModel } from './log-model';

export interface LogRow {
  entry: LogEntry;
  place: 'alone' | 'head' | 'link' | 'last-link';
  /** On a folded head, the rows hidden under it. */
  folded?: LogEntry[];
}

/** The log's rows under one filter. An update redoes only the chains that have grown, and adds the new ones. */
export class LogRows {
  private rows: LogRow[] = [];
  /** For each chain, how many rows it has. */
  private readonly counts: number[] = [];
  private newest?: LogRow;

  constructor(
    private readonly model: LogModel,
    private readonly isShown: (entry: LogEntry) => boolean,
    private readonly foldedChains: ReadonlySet<string>,
  ) {}

  /** A late answer joins its chain, so the newest row need not be the last. */
  update(grown: number[]): { rows: LogRow[]; newestIndex: number } {
    const { counts, model } = this;
    const known = counts.length;
    let chainIndex = 0;
    let start = 0;
    for (const index of grown.filter((candidate) => candidate < known)) {
      while (chainIndex < index) start += counts[chainIndex++] ?? 0;
      const end = start + (counts[index] ?? 0);
      this.rows = this.rows.slice(0, start).concat(this.redo(index), this.rows.slice(end));
    }
    const added: LogRow[] = [];
    for (let index = known; index < model.chains.length; index++)
      for (const row of this.redo(index)) added.push(row);
    this.rows = this.rows.concat(added);
    return { rows: this.rows, newestIndex: this.newest ? this.rows.lastIndexOf(this.newest) : -1 };
  }

  private redo(index: number): LogRow[] {
    const rows = this.rowsOf(this.model.chains[index] ?? []);
    const last = rows.at(-1);
    this.counts[index] = rows.length;
    if (last && last.entry.header.sequence >= (this.newest?.entry.header.sequence ?? -1)) this.newest = last;
    return rows;
  }

  private rowsOf(chain: LogEntry[]): LogRow[] {
    // A flood is all lone events.
    if (chain.length === 1 && chain[0])
      return this.isShown(chain[0]) ? [{ entry: chain[0], place: 'alone' }] : [];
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

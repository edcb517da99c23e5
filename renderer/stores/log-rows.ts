import type { EventHeader } from '../../shared/events';
import type { LogEntry } from './log-model';

export interface LogRow {
  entry: LogEntry;
  place: 'alone' | 'head' | 'link' | 'last-link';
  /** Other rows come between this one and the next of its chain. */
  isInterrupted?: boolean;
  /** On the first row after such a gap, the head of its chain. */
  continues?: EventHeader;
  /** On a folded head, what is hidden under it. */
  folded?: { count: number; hasError: boolean };
}

/** Folding a chain changes none of these. */
export interface LogCounts {
  /** The rows of the unfiltered log. */
  total: number;
  /** Those of them that pass the filter. */
  matching: number;
  /** The verbose rows that pass it, which are not part of the total. */
  verbose: number;
}

export interface LogView {
  isShown(entry: LogEntry): boolean;
  showsChains: boolean;
  foldedChains: ReadonlySet<string>;
}

/** These would drown the traffic, so the unfiltered log leaves them out. */
export function isVerbose({ kind }: EventHeader): boolean {
  return kind === 'echo' || kind === 'observation';
}

/** The log's rows under one filter. Rows are only ever appended, so no cause can put one out of order. */
export class LogRows {
  private rows: LogRow[] = [];
  private readonly counts: LogCounts = { total: 0, matching: 0, verbose: 0 };
  /** For each chain whose head is shown, where its first and last rows are. */
  private readonly chains = new Map<string, { head: number; last: number }>();

  constructor(private readonly view: LogView) {}

  append(entries: Iterable<LogEntry>): { rows: LogRow[]; counts: LogCounts } {
    // React still holds the old list.
    this.rows = this.rows.slice();
    for (const entry of entries) {
      const isExtra = isVerbose(entry.header);
      if (!isExtra) this.counts.total++;
      if (!this.view.isShown(entry)) continue;
      this.counts[isExtra ? 'verbose' : 'matching']++;
      this.add(entry);
    }
    return { rows: this.rows, counts: { ...this.counts } };
  }

  private add(entry: LogEntry): void {
    const { rows } = this;
    const { chainId, header } = entry;
    const chain = header.id === chainId ? undefined : this.chains.get(chainId);
    const head = chain && rows[chain.head];
    const last = chain && rows[chain.last];
    if (!chain || !head || !last) {
      if (this.view.showsChains && header.id === chainId)
        this.chains.set(chainId, { head: rows.length, last: rows.length });
      rows.push({ entry, place: 'alone' });
    } else if (this.view.foldedChains.has(chainId)) {
      const { count = 0, hasError = false } = head.folded ?? {};
      const folded = { count: count + 1, hasError: hasError || header.level === 'error' };
      rows[chain.head] = { ...head, place: 'head', folded };
    } else {
      const isInterrupted = chain.last !== rows.length - 1;
      rows[chain.last] = {
        entry: last.entry,
        place: last === head ? 'head' : 'link',
        isInterrupted,
        continues: last.continues,
      };
      chain.last = rows.length;
      rows.push({ entry, place: 'last-link', continues: isInterrupted ? head.entry.header : undefined });
    }
  }
}

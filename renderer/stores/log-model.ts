import type { EventHeader, JournalChange } from '../../shared/events';

export interface LogEntry {
  header: EventHeader;
  /** The first event of its chain; its own id if it heads one. */
  chainId: string;
  /** The response to a request, or the request of a response. */
  pair?: LogEntry;
}

export interface LogRow {
  entry: LogEntry;
  place: 'alone' | 'head' | 'link' | 'last-link';
  /** On a folded head, the rows hidden under it. */
  folded?: LogEntry[];
}

/** The journal's headers, arranged as chains: an event stands under whatever first set it off. */
export class LogModel {
  private readonly entries = new Map<string, LogEntry>();
  private readonly chains = new Map<string, LogEntry[]>();
  lastSequence = 0;
  evictedCount = 0;

  get size(): number {
    return this.entries.size;
  }

  get(id: string | undefined): LogEntry | undefined {
    return id === undefined ? undefined : this.entries.get(id);
  }

  all(): IterableIterator<LogEntry> {
    return this.entries.values();
  }

  apply({ added, removed, evictedCount }: JournalChange): void {
    for (const header of added) this.add(header);
    const thinned = new Set(removed.map((id) => this.entries.get(id)?.chainId ?? id));
    for (const id of removed) this.entries.delete(id);
    for (const chainId of thinned) {
      const rest = this.chains.get(chainId)?.filter(({ header }) => this.entries.has(header.id)) ?? [];
      if (rest.length > 0) this.chains.set(chainId, rest);
      else this.chains.delete(chainId);
    }
    this.evictedCount = evictedCount;
  }

  rows(isShown: (entry: LogEntry) => boolean, foldedChains: ReadonlySet<string>): LogRow[] {
    const rows: LogRow[] = [];
    for (const [chainId, chain] of this.chains) {
      const shown = chain.filter(isShown);
      const [head] = shown;
      if (head?.header.id !== chainId || shown.length === 1) {
        for (const entry of shown) rows.push({ entry, place: 'alone' });
      } else if (foldedChains.has(chainId)) {
        rows.push({ entry: head, place: 'head', folded: shown.slice(1) });
      } else {
        const last = shown.length - 1;
        shown.forEach((entry, index) =>
          rows.push({ entry, place: index === 0 ? 'head' : index === last ? 'last-link' : 'link' }),
        );
      }
    }
    return rows;
  }

  private add(header: EventHeader): void {
    const cause = this.get(header.cause);
    const entry: LogEntry = { header, chainId: cause?.chainId ?? header.id };
    if (cause && header.kind === 'response') {
      entry.pair = cause;
      cause.pair = entry;
    }
    this.entries.set(header.id, entry);
    const chain = this.chains.get(entry.chainId);
    if (chain) chain.push(entry);
    else this.chains.set(entry.chainId, [entry]);
    this.lastSequence = header.sequence;
  }
}

import type { EventHeader, JournalChange } from '../../shared/events';

export interface LogEntry {
  header: EventHeader;
  /** The first event of its chain; its own id if it heads one. */
  chainId: string;
  /** The response to a request, or the request of a response. */
  pair?: LogEntry;
}

/** The journal's headers, arranged as chains: an event stands under whatever first set it off. */
export class LogModel {
  private readonly entries = new Map<string, LogEntry>();
  private readonly chainIndexes = new Map<string, number>();
  private firstChanged = Infinity;
  private hasRemoved = false;
  chains: LogEntry[][] = [];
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
    for (const id of removed) this.entries.delete(id);
    this.hasRemoved ||= removed.length > 0;
    this.evictedCount = evictedCount;
  }

  /** Brings the chains up to date, and returns the index of the first that has changed since the last time. */
  settle(): number {
    if (this.hasRemoved) {
      this.chains = [];
      this.chainIndexes.clear();
      for (const entry of this.entries.values()) this.link(entry);
    }
    const first = this.hasRemoved ? 0 : this.firstChanged;
    this.firstChanged = Infinity;
    this.hasRemoved = false;
    return first;
  }

  private add(header: EventHeader): void {
    const cause = this.get(header.cause);
    const entry: LogEntry = { header, chainId: cause?.chainId ?? header.id };
    if (cause && header.kind === 'response') {
      entry.pair = cause;
      cause.pair = entry;
    }
    this.entries.set(header.id, entry);
    this.link(entry);
    this.lastSequence = header.sequence;
  }

  private link(entry: LogEntry): void {
    const index = this.chainIndexes.get(entry.chainId) ?? this.chains.length;
    this.chainIndexes.set(entry.chainId, index);
    const chain = this.chains[index];
    if (chain) chain.push(entry);
    else this.chains.push([entry]);
    this.firstChanged = Math.min(this.firstChanged, index);
  }
}

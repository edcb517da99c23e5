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
  private readonly grown = new Set<number>();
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

  /** Brings the chains up to date. Returns the indexes of those that have grown since the last time, or nothing if all are new. */
  settle(): number[] | undefined {
    const grown = this.hasRemoved ? undefined : [...this.grown].sort((a, b) => a - b);
    if (this.hasRemoved) {
      this.chains = [];
      this.chainIndexes.clear();
      for (const entry of this.entries.values()) this.link(entry);
    }
    this.grown.clear();
    this.hasRemoved = false;
    return grown;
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
    if (!chain) return void this.chains.push([entry]);
    chain.push(entry);
    this.grown.add(index);
  }
}

import type { EventHeader, JournalChange } from '../../shared/events';

export interface LogEntry {
  header: EventHeader;
  /** The first event of its chain; its own id if it heads one. */
  chainId: string;
  /** The response to a request, or the request of a response. */
  pair?: LogEntry;
}

/** The journal's headers in the journal's order, each with the chain that its causes put it in. */
export class LogModel {
  private readonly entries = new Map<string, LogEntry>();
  private added: LogEntry[] | undefined = [];
  lastSequence = 0;
  evictedCount = 0;

  get(id: string | undefined): LogEntry | undefined {
    return id === undefined ? undefined : this.entries.get(id);
  }

  all(): IterableIterator<LogEntry> {
    return this.entries.values();
  }

  apply({ added, removed, evictedCount }: JournalChange): void {
    for (const header of added) this.add(header);
    for (const id of removed) this.entries.delete(id);
    if (removed.length > 0) this.added = undefined;
    this.evictedCount = evictedCount;
  }

  /** The entries added since the last call, or nothing if some were removed meanwhile. */
  takeAdded(): LogEntry[] | undefined {
    const { added } = this;
    this.added = [];
    return added;
  }

  private add(header: EventHeader): void {
    const cause = this.get(header.cause);
    const entry: LogEntry = { header, chainId: cause?.chainId ?? header.id };
    if (cause && header.kind === 'response') {
      entry.pair = cause;
      cause.pair = entry;
    }
    this.entries.set(header.id, entry);
    this.added?.push(entry);
    this.lastSequence = header.sequence;
  }
}

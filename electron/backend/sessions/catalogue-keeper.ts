import type { Catalogue } from '../../../shared/servers';
import type { Journal } from '../journal/journal';
import { readCatalogue } from './catalogue';
import type { Connection } from './connection';

/** Keeps a session's lists current, and the pages that they were read from in the journal. */
export class CatalogueKeeper {
  private eventIds: string[] = [];
  private refreshing?: Promise<void>;
  private nextCause?: string;

  constructor(
    private readonly journal: Journal,
    private readonly connection: () => Connection | undefined,
    private readonly onListed: (catalogue: Catalogue, cause: string) => void,
  ) {}

  /** Changes that arrive during a listing cause only one more listing. */
  refresh(cause: string): Promise<void> {
    this.nextCause = cause;
    this.refreshing ??= this.listWhileStale().finally(() => (this.refreshing = undefined));
    return this.refreshing;
  }

  release(): void {
    this.eventIds.splice(0).forEach((id) => this.journal.unpin(id));
  }

  private async listWhileStale(): Promise<void> {
    for (
      let connection = this.connection();
      connection && this.nextCause !== undefined;
      connection = this.connection()
    ) {
      const cause = this.nextCause;
      this.nextCause = undefined;
      const { catalogue, eventIds } = await readCatalogue(connection, cause);
      if (connection !== this.connection()) continue;
      this.release();
      this.eventIds = eventIds;
      eventIds.forEach((id) => this.journal.pin(id));
      this.onListed(catalogue, cause);
    }
  }
}

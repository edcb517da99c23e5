import type { Journal } from '../../electron/backend/journal/journal';
import { MountNote, noteOf, Trace, type TracedEvent } from '../../electron/backend/recordings/trace';
import type { Step } from '../../shared/recording/steps';

export interface LiveMount {
  id: string;
  index: number;
  showing: string;
  slot: Step['slot'];
  documentId: string;
}

/** One server's events since a replay began. */
export class LiveEvents {
  readonly all: TracedEvent[] = [];
  readonly stop: () => void;
  private readonly mounts: LiveMount[] = [];
  private traced?: Trace;

  constructor(journal: Journal, serverId: string) {
    this.stop = journal.onAppend.subscribe((header) => {
      const { id, kind, mountId } = header;
      if (header.serverId !== serverId) return;
      const event = {
        ...header,
        payload: kind === 'observation' || id === mountId ? (journal.payloadOf(id) ?? '') : '',
      };
      const mount = id === mountId && noteOf(MountNote, event);
      if (mount) this.mounts.push({ ...mount, id, index: this.all.length });
      this.all.push(event);
      this.traced = undefined;
    });
  }

  get trace(): Trace {
    return (this.traced ??= new Trace(this.all));
  }

  /** The widgets of the newest showing. */
  get shown(): LiveMount[] {
    return this.mounts.filter(({ showing }) => showing === this.mounts.at(-1)?.showing);
  }

  /** The newest observation of this name, from that position on. */
  observed(method: string, from: number, mountId?: string): TracedEvent | undefined {
    return this.all
      .slice(from)
      .findLast(
        (event) =>
          event.kind === 'observation' &&
          event.method === method &&
          event.mountId === (mountId ?? event.mountId),
      );
  }
}

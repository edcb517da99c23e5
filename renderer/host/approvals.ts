import { Emitter } from '../../shared/emitter';
import type { JsonObject } from '../../shared/json';
import type { Tool } from '../../shared/servers';

export type Question =
  | { kind: 'tool'; serverId: string; toolName: string; args: JsonObject; tool?: Tool }
  | { kind: 'link'; url: string };

/** `withdrawn`: the widget cancelled its request or went away. */
export type Answer = 'once' | 'always' | 'deny' | 'withdrawn' | 'too-many';

export interface PendingQuestion {
  id: number;
  question: Question;
  answer(answer: Answer): void;
}

export const MAX_PENDING = 20;

/** What widgets are waiting to be allowed, oldest first. */
export class Approvals {
  readonly onChange = new Emitter<PendingQuestion[]>();
  private pending: PendingQuestion[] = [];
  private count = 0;

  ask(question: Question, signal: AbortSignal): Promise<Answer> {
    if (signal.aborted) return Promise.resolve('withdrawn');
    if (this.pending.length >= MAX_PENDING) return Promise.resolve('too-many');
    return new Promise((resolve) => {
      const id = ++this.count;
      const withdraw = (): void => answer('withdrawn');
      const answer = (given: Answer): void => {
        signal.removeEventListener('abort', withdraw);
        this.setPending(this.pending.filter((other) => other.id !== id));
        resolve(given);
        if (given === 'always')
          this.pending.find((other) => asksForSameTool(other.question, question))?.answer(given);
      };
      signal.addEventListener('abort', withdraw);
      this.setPending([...this.pending, { id, question, answer }]);
    });
  }

  private setPending(pending: PendingQuestion[]): void {
    this.pending = pending;
    this.onChange.emit(pending);
  }
}

function asksForSameTool(a: Question, b: Question): boolean {
  return a.kind === 'tool' && b.kind === 'tool' && a.serverId === b.serverId && a.toolName === b.toolName;
}

import { Emitter } from '../../../shared/emitter';
import type { JsonObject } from '../../../shared/json';
import type { ServerQuestion } from '../../../shared/servers';

export const MAX_WAITING = 20;

/** What servers are waiting to hear from the user. It is kept here so that a page can come and go meanwhile. */
export class ServerQuestions {
  readonly onChange = new Emitter<ServerQuestion[]>();
  private readonly waiting = new Map<
    string,
    { question: ServerQuestion; resolve(answer?: JsonObject): void }
  >();
  private count = 0;

  all(): ServerQuestion[] {
    return Array.from(this.waiting.values(), ({ question }) => question);
  }

  get isFull(): boolean {
    return this.waiting.size >= MAX_WAITING;
  }

  /** Resolves to nothing if the user declines, or the server withdraws it. */
  ask(question: Omit<ServerQuestion, 'id'>, signal: AbortSignal): Promise<JsonObject | undefined> {
    if (signal.aborted) return Promise.resolve(undefined);
    const id = `q${++this.count}`;
    signal.addEventListener('abort', () => this.answer(id));
    return new Promise((resolve) => {
      this.waiting.set(id, { question: { ...question, id }, resolve });
      this.onChange.emit(this.all());
    });
  }

  answer(id: string, answer?: JsonObject): void {
    this.waiting.get(id)?.resolve(answer);
    if (this.waiting.delete(id)) this.onChange.emit(this.all());
  }
}

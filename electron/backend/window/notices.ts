import { Emitter } from '../../../shared/emitter';
import { errorMessage, excerpt, revealControls } from '../../../shared/text';
import type { Credentials } from '../secrets/credentials';

/** An error in a loop must not fill the window. */
const MAX_NOTICES = 5;

/** The messages at the top of the window. Each stays until it is dismissed. */
export class Notices {
  readonly onChange = new Emitter<string[]>();
  /** An unexpected error in Widgetscope itself has been reported. */
  hasFaulted = false;
  private readonly notices = new Set<string>();

  constructor(private readonly credentials: Credentials) {}

  all(): string[] {
    return [...this.notices];
  }

  /** Returns the notice. */
  add(notice: string): string {
    this.notices.add(notice);
    this.onChange.emit(this.all());
    return notice;
  }

  dismiss(notice: string): void {
    this.notices.delete(notice);
    this.onChange.emit(this.all());
  }

  /** Shows an error that nothing has handled, in the window and on stderr. */
  reportFault(error: unknown): void {
    const notice = this.credentials.mask(
      `Widgetscope had an unexpected error, and carries on: ${excerpt(errorMessage(error))}`,
    );
    this.hasFaulted = true;
    if (this.notices.has(notice) || this.notices.size >= MAX_NOTICES) return;
    const stack = error instanceof Error ? error.stack : undefined;
    console.error(revealControls(this.credentials.mask(stack ? `${notice}\n${stack}` : notice)));
    this.add(notice);
  }
}

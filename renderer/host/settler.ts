/** How long a widget that looks finished must stay so. */
const QUIET_MS = 350;
/** How long one that looks unfinished is given, from its last sign of life. */
const PATIENCE_MS = 2000;
const AFTER_FAILURE_MS = 800;
/** One that never stops changing, and one that never loads, are judged as they are by then. */
const RESTLESS_MS = 3000;
const LOAD_MS = 8000;
/** One that waits more often than this is polling, and gets no more time for it. */
const MAX_WAITS = 6;

export interface Progress {
  isLoaded: boolean;
  /** It is waiting for the run's result, or for a call of its own. */
  isWaiting: boolean;
  looksFinished: boolean;
  hasFailed: boolean;
}

/** Decides when a widget has done all that it is going to do unprompted. */
export class Settler {
  private timer?: number;
  private deadline?: number;
  private waits = 0;
  private isOver = false;

  constructor(private readonly onSettled: () => void) {}

  /** To be called at each sign of life. */
  note({ isLoaded, isWaiting, looksFinished, hasFailed }: Progress): void {
    if (this.isOver) return;
    clearTimeout(this.timer);
    if (isLoaded && isWaiting) {
      if (this.deadline !== undefined && ++this.waits <= MAX_WAITS) this.deadline = undefined;
      if (this.waits <= MAX_WAITS) return;
    }
    if (isLoaded) this.deadline ??= performance.now() + RESTLESS_MS;
    const wait = isLoaded ? (looksFinished ? QUIET_MS : hasFailed ? AFTER_FAILURE_MS : PATIENCE_MS) : LOAD_MS;
    this.timer = window.setTimeout(
      () => {
        this.stop();
        this.onSettled();
      },
      Math.min(wait, (this.deadline ?? Infinity) - performance.now()),
    );
  }

  stop(): void {
    this.isOver = true;
    clearTimeout(this.timer);
  }
}

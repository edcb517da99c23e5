import { BEAT_MS, RunningClock } from './running-clock';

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
  /** It is waiting for the network, which may never answer. */
  isFetching: boolean;
  looksFinished: boolean;
  hasFailed: boolean;
}

export interface Pulse {
  /** Resolves once the widget has had its turn to draw. */
  draws(): Promise<void>;
  /** Resolves to false for a widget whose script does not return. */
  responds(): Promise<boolean>;
}

function waitFor({ isLoaded, isFetching, looksFinished, hasFailed }: Progress): number {
  if (!isLoaded) return LOAD_MS;
  if (isFetching) return PATIENCE_MS;
  if (looksFinished) return QUIET_MS;
  return hasFailed ? AFTER_FAILURE_MS : PATIENCE_MS;
}

/** Decides when a widget has done all that it is going to do unprompted. */
export class Settler {
  private readonly clock = new RunningClock();
  /** Infinite while the widget waits for an answer, and once it is over. */
  private restsAt = Infinity;
  private deadline?: number;
  private waits = 0;
  private isWatching = false;
  private isOver = false;

  constructor(
    private readonly pulse: Pulse,
    private readonly onSettled: () => void,
  ) {}

  /** To be called at each sign of life. */
  note(progress: Progress): void {
    if (this.isOver) return;
    this.restsAt = Infinity;
    if (progress.isLoaded && progress.isWaiting) {
      if (this.deadline !== undefined && ++this.waits <= MAX_WAITS) this.deadline = undefined;
      if (this.waits <= MAX_WAITS) return;
    }
    const { now } = this.clock;
    if (progress.isLoaded) this.deadline ??= now + RESTLESS_MS;
    this.restsAt = Math.min(now + waitFor(progress), this.deadline ?? Infinity);
    if (!this.isWatching) void this.watch();
  }

  stop(): void {
    this.isOver = true;
    this.restsAt = Infinity;
  }

  private get remainingMs(): number {
    return this.restsAt - this.clock.now;
  }

  private async watch(): Promise<void> {
    this.isWatching = true;
    this.clock.beat();
    while (this.restsAt !== Infinity) {
      await new Promise((resolve) => setTimeout(resolve, Math.min(BEAT_MS, Math.ceil(this.remainingMs))));
      // What the widget still has to say arrives during these two, and puts its rest off.
      const wasDue = this.remainingMs <= 0;
      if (wasDue) await this.pulse.draws();
      const isHung = !(await this.pulse.responds());
      this.clock.beat();
      if (isHung ? this.restsAt !== Infinity : wasDue && this.remainingMs <= 0) {
        this.stop();
        this.onSettled();
      }
    }
    this.isWatching = false;
  }
}

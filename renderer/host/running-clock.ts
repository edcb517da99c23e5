export const BEAT_MS = 100;
/** A beat that took longer than this counts for only a share of its time. */
const PROMPT_BEAT_MS = 150;
const LATE_SHARE = 0.25;

/** The time in which a widget has been able to run. Time in which the machine was too busy to answer counts for less. */
export class RunningClock {
  private counted = 0;
  private lastBeat = performance.now();

  get now(): number {
    const passed = performance.now() - this.lastBeat;
    return this.counted + Math.max(Math.min(passed, PROMPT_BEAT_MS), passed * LATE_SHARE);
  }

  /** To be called whenever the widget's process has answered. */
  beat(): void {
    this.counted = this.now;
    this.lastBeat = performance.now();
  }
}

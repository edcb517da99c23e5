export const DEFAULT_HEIGHT = 320;
export const MAX_HEIGHT = 10_000;
/** Chromium stops drawing a frame with no area, and a widget could then never report a new size. */
const MIN_HEIGHT = 8;
const MAX_CHASES = 2;

/** Decides a frame's height: what the widget reports, or until it does, what the probe measures. */
export class FrameHeight {
  value = DEFAULT_HEIGHT;
  isReported = false;
  /** The content is sized by the frame, so the frame has stopped following it. */
  isLooping = false;
  private chases = 0;

  report(height: number): void {
    this.isReported = true;
    this.apply(height);
  }

  measure(height: number, followsViewport: boolean): void {
    this.chases = followsViewport ? this.chases + 1 : 0;
    this.isLooping = this.chases > MAX_CHASES;
    if (!this.isReported) this.apply(height);
  }

  private apply(height: number): void {
    if (!this.isLooping) this.value = Math.min(Math.max(Math.ceil(height), MIN_HEIGHT), MAX_HEIGHT);
  }
}

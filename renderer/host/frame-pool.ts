import { SandboxFrame } from './sandbox-frame';

/** Moving a frame any other way reloads it. */
const canMoveFrames = 'moveBefore' in Element.prototype;

/** Keeps one proxy frame warm, which takes the start of a process out of each run. */
export class FramePool {
  private readonly parking = document.createElement('div');
  private spare?: SandboxFrame;

  constructor() {
    this.parking.hidden = true;
    document.body.append(this.parking);
  }

  warm(): void {
    if (canMoveFrames) this.spare ??= new SandboxFrame(this.parking);
  }

  take(slot: HTMLElement): SandboxFrame {
    const frame = this.spare;
    this.spare = undefined;
    if (!frame) return new SandboxFrame(slot);
    slot.moveBefore(frame.element, null);
    return frame;
  }

  /** Takes a frame off the screen while its widget says goodbye. */
  withdraw({ element }: SandboxFrame): void {
    if (canMoveFrames && element.isConnected) this.parking.moveBefore(element, null);
    else element.hidden = true;
  }
}

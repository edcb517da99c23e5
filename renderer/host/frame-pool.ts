import { newSite } from '../../shared/sandbox-site';
import type { FrameAttributes } from '../../shared/widgets/sandbox';
import { SandboxFrame } from './sandbox-frame';

/** Moving a frame any other way reloads it. */
const canMoveFrames = 'moveBefore' in Element.prototype;

/** Hands out frames, keeping one warm, which takes the start of a process out of each run. */
export class FramePool {
  private readonly parking = document.createElement('div');
  private readonly stableSites = new Map<string, string>();
  private spare?: SandboxFrame;

  constructor() {
    this.parking.hidden = true;
    document.body.append(this.parking);
  }

  warm(attributes: FrameAttributes): void {
    if (!canMoveFrames || this.spareFor(attributes)) return;
    this.spare?.destroy();
    const spare = (this.spare = new SandboxFrame(this.parking, newSite(), attributes));
    void spare.ready.then(() => this.spare === spare && spare.send({ kind: 'warm-up' }));
  }

  /** A frame on a new site, or with `domain` on the site that this name always gets, so that its storage lasts. */
  take(slot: HTMLElement, attributes: FrameAttributes, domain: string | undefined): SandboxFrame {
    if (domain !== undefined) {
      const site = this.stableSites.get(domain) ?? newSite();
      this.stableSites.set(domain, site);
      return new SandboxFrame(slot, site, attributes);
    }
    const frame = this.spareFor(attributes);
    if (!frame) return new SandboxFrame(slot, newSite(), attributes);
    this.spare = undefined;
    slot.moveBefore(frame.element, null);
    return frame;
  }

  /** A frame with an origin of its own, in the process that all frames under this site share. */
  takeUnder(site: string, slot: HTMLElement, attributes: FrameAttributes): SandboxFrame {
    return new SandboxFrame(slot, `${newSite()}.${site}`, attributes);
  }

  /** An empty frame, which keeps the process of `takeUnder` alive between the others. */
  holdProcess(site: string): SandboxFrame {
    return new SandboxFrame(this.parking, site, { sandbox: 'allow-scripts allow-same-origin', allow: '' });
  }

  /** Takes a frame off the screen during its widget's teardown. */
  withdraw({ element }: SandboxFrame): void {
    if (canMoveFrames && element.isConnected) this.parking.moveBefore(element, null);
    else element.hidden = true;
  }

  /** A frame's attributes are fixed when it loads. */
  private spareFor({ sandbox, allow }: FrameAttributes): SandboxFrame | undefined {
    const { spare } = this;
    return spare?.attributes.sandbox === sandbox && spare.attributes.allow === allow ? spare : undefined;
  }
}

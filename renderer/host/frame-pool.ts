import type { Overrides } from '../../shared/emulation';
import { isSameJson } from '../../shared/json';
import { newSite } from '../../shared/sandbox-site';
import type { FrameAttributes } from '../../shared/widgets/sandbox';
import { SandboxFrame } from './sandbox-frame';
import { WidgetProcess } from './widget-process';

/** Moving a frame any other way reloads it. */
const canMoveFrames = 'moveBefore' in Element.prototype;

const KEEP_PROCESS_MS = 2000;
/** What its widgets leave behind is collected late, so a process grows. */
const MAX_PROCESS_USES = 8;

/** Hands out frames, keeping one warm, which takes the start of a process out of each run. */
export class FramePool {
  private readonly parking = document.createElement('div');
  private readonly stableSites = new Map<string, string[]>();
  /** Those on stable sites that are still shown. */
  private readonly stableFrames = new Set<SandboxFrame>();
  private readonly freeProcesses: WidgetProcess[] = [];
  private processTimer?: number;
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

  /** Ends its spare, and whatever frames are still being torn down. */
  close(): void {
    this.spare?.destroy();
    this.parking.remove();
  }

  /** A frame on a new site, or with `domain` on the site that this name always gets, so that its storage lasts. */
  take(
    slot: HTMLElement,
    attributes: FrameAttributes,
    domain: string | undefined,
    overrides: Overrides,
  ): SandboxFrame {
    if (domain !== undefined) {
      const frame = new SandboxFrame(slot, this.stableSite(domain, overrides), attributes);
      this.stableFrames.add(frame);
      return frame;
    }
    const frame = this.spareFor(attributes);
    if (!frame) return new SandboxFrame(slot, newSite(), attributes);
    this.spare = undefined;
    slot.moveBefore(frame.element, null);
    return frame;
  }

  /** A frame with an origin of its own, in this process. */
  takeIn({ site }: WidgetProcess, slot: HTMLElement, attributes: FrameAttributes): SandboxFrame {
    return new SandboxFrame(slot, `${newSite()}.${site}`, attributes);
  }

  /** A used one starts a widget sooner, from its caches. */
  takeProcess(): WidgetProcess {
    return this.freeProcesses.pop() ?? new WidgetProcess(this.parking);
  }

  /** For a page that will not use its spare frame: the process of that one is the next to be taken. */
  lendSpare(): void {
    if (!this.spare || this.freeProcesses.length > 0) return;
    this.freeProcesses.push(new WidgetProcess(this.parking, this.spare));
    this.spare = undefined;
  }

  /** Keeps it for a while, unless it hangs. */
  async returnProcess(process: WidgetProcess): Promise<void> {
    if (++process.uses >= MAX_PROCESS_USES || !(await process.responds())) return process.end();
    this.freeProcesses.push(process);
    clearTimeout(this.processTimer);
    this.processTimer = window.setTimeout(() => {
      for (const free of this.freeProcesses.splice(0)) free.end();
    }, KEEP_PROCESS_MS);
  }

  /** Takes a frame off the screen during its widget's teardown. */
  withdraw(frame: SandboxFrame): void {
    const { element } = frame;
    this.stableFrames.delete(frame);
    if (canMoveFrames && element.isConnected) this.parking.moveBefore(element, null);
    else element.hidden = true;
  }

  /** The shown frames that share this stable site, and so its process. */
  framesOn(site: string): SandboxFrame[] {
    return [...this.stableFrames].filter((frame) => frame.site === site);
  }

  /** A process has one locale and time zone, so widgets that are shown at once under different ones need a site each. */
  private stableSite(domain: string, overrides: Overrides): string {
    const sites = this.stableSites.get(domain) ?? [];
    const site =
      sites.find((known) => this.framesOn(known).some((frame) => isSameJson(frame.overrides, overrides))) ??
      sites.find((known) => this.framesOn(known).length === 0) ??
      newSite();
    this.stableSites.set(domain, [...new Set([...sites, site])]);
    return site;
  }

  /** A frame's attributes are fixed when it loads. */
  private spareFor({ sandbox, allow }: FrameAttributes): SandboxFrame | undefined {
    const { spare } = this;
    return spare?.attributes.sandbox === sandbox && spare.attributes.allow === allow ? spare : undefined;
  }
}

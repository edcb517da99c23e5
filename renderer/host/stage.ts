import type { ShowReason } from '../../shared/backend-api';
import { Emitter } from '../../shared/emitter';
import type { EventHeader } from '../../shared/events';
import type { DisplayMode, HostProfile } from '../../shared/hosts/profile';
import type { Run } from '../../shared/runs';
import type { WhatIf, WhatIfRow } from '../../shared/what-if/conditions';
import { frameAttributes } from '../../shared/widgets/sandbox';
import { FramePool } from './frame-pool';
import type { Conditions, HostServices } from './host-services';
import { Showing, type ShowingOptions, type ShowingView } from './showing';
import { WidgetCopy } from './widget-copy';
import { runWhatIfs } from './what-if-runner';
import { whatIfServices } from './what-if-services';
import { rehearseHandshake } from './dialects/mcp-apps-rehearsal';

export interface StageView extends ShowingView {
  isReportOnly: boolean;
  prefersEmbedded: boolean;
  whatIf?: WhatIf;
  /** The display mode that the user has chosen. */
  mode?: DisplayMode;
}

export const EMPTY_STAGE: StageView = {
  slots: [],
  problems: [],
  hasBothRoutes: false,
  hasNoWidget: false,
  isEmpty: false,
  isReportOnly: false,
  prefersEmbedded: false,
};

const ORDINARY_WIDTH = 720;
const SPARE_DELAY_MS = 250;
/** Long enough for the window to have been drawn. */
const REHEARSAL_DELAY_MS = 400;
/** A widget that never answers its teardown must not slow every reload. */
const RELOAD_TEARDOWN_MS = 80;
const LIST_CHANGE = /^notifications\/(tools|resources|prompts)\/list_changed$/;

/** Shows one run at a time. A new showing replaces the old one whole, so that a late read cannot touch its successor. */
export class Stage {
  readonly onChange = new Emitter<StageView>();
  private readonly frames = new FramePool();
  private readonly confirmedUrls = new Set<string>();
  private showing?: Showing;
  private copy?: WidgetCopy;
  private spareTimer?: number;
  private lastEnded: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly services: HostServices,
    private profile: HostProfile,
    private conditions: Conditions,
  ) {
    this.warmSpare();
    setTimeout(() => this.showing ?? void rehearseHandshake(), REHEARSAL_DELAY_MS);
  }

  /** To be called with each new state of the run. A rerun keeps the mode and conditions of the run that it replaces. */
  show(run: Run | undefined, reason: ShowReason, mode?: DisplayMode): void {
    const { showing } = this;
    if (run && showing?.run.id === run.id) {
      if (showing.run === run) return;
      const isRecaptured = showing.run.revision !== run.revision;
      showing.run = run;
      if (isRecaptured) this.remount({}, RELOAD_TEARDOWN_MS);
      else showing.advance();
    } else if (run ?? showing) {
      this.replace(
        run,
        {
          isReportOnly: false,
          prefersEmbedded: false,
          mode,
          ...(reason === 'rerun' && showing?.options),
          profile: this.profile,
          isLive: reason === 'new' || reason === 'rerun',
          repeatedCalls: reason === 'resumed' ? 'all' : reason === 'new' && !run?.edit ? 'none' : 'changing',
        },
        'another run is shown',
      );
      this.showing?.start();
    }
  }

  /** Mounts the widgets again from what was captured. The tool is not called. */
  remount(change: Partial<ShowingOptions> = {}, patienceMs?: number): void {
    void this.remountAfter(async () => undefined, change, patienceMs);
  }

  /** Remounts, with a step between the old widget's teardown and the new one's load. */
  async remountAfter(
    step: () => Promise<void>,
    change: Partial<ShowingOptions> = {},
    patienceMs?: number,
  ): Promise<void> {
    if (!this.showing) return;
    const { run, options } = this.showing;
    this.replace(
      run,
      { ...options, profile: this.profile, isLive: false, repeatedCalls: 'changing', ...change },
      'it is being mounted again',
    );
    // The old widget may save state as it is torn down, and the new one should start with it.
    const next = this.showing;
    await (patienceMs === undefined
      ? this.lastEnded
      : Promise.race([this.lastEnded, new Promise((resolve) => setTimeout(resolve, patienceMs))]));
    await step();
    next.start();
  }

  /** To be called when this tab has become the active one, or has stopped being it. */
  noteActivity(): void {
    if (this.services.isActive()) this.copy?.goLive();
    else this.remount({ repeatedCalls: 'all' });
  }

  setProfile(profile: HostProfile): void {
    if (profile === this.profile) return;
    this.profile = profile;
    this.remount();
    this.warmSpare();
  }

  setConditions(conditions: Conditions): void {
    this.conditions = conditions;
    this.showing?.advance();
  }

  setMode(mode: DisplayMode): void {
    if (this.showing) this.showing.options.mode = mode;
    for (const mount of this.showing?.mounts ?? []) mount.requestMode(mode);
  }

  confirmUrl(url: string): void {
    this.confirmedUrls.add(url);
    this.showing?.advance();
  }

  close(slotKey: string): void {
    this.showing?.close(slotKey);
  }

  closeModal(): boolean {
    return this.showing?.closeModal() ?? false;
  }

  stop(): void {
    this.showing?.stop();
  }

  /** The modal, if one is open. */
  focus(): void {
    const { slots = [] } = this.showing?.view ?? {};
    (slots.find(({ modal }) => modal) ?? slots.find(({ mount }) => mount))?.mount?.focus();
  }

  /** Tries the first widget under each changed condition, out of sight. */
  async tryWhatIfs(onRow: (row: WhatIfRow) => void, signal: AbortSignal): Promise<void> {
    const { showing, services, frames, profile, conditions } = this;
    const { result, slots: [slot] = [] } = showing?.view ?? {};
    if (!showing || !result || !slot) return;
    const { run, options } = showing;
    const used = slot.view?.isUsed && !options.whatIf ? slot.view : undefined;
    const { prefersEmbedded } = options;
    const width = profile.size.width ?? ORDINARY_WIDTH;
    // The ordinary render is light, so that the dark one is a change.
    const ordinary: Conditions = {
      ...conditions,
      theme: 'light',
      device: 'desktop',
      streamsArguments: false,
    };
    await runWhatIfs({
      services,
      frames,
      run,
      result,
      source: slot.source,
      profile,
      conditions: ordinary,
      prefersEmbedded,
      width,
      used,
      signal,
      onRow,
    });
  }

  /** Passes a server's list changes on to its widgets. */
  noticeEvent({ id, source, direction, method, serverId }: EventHeader): void {
    const { showing } = this;
    if (
      source !== 'server' ||
      direction !== 'in' ||
      serverId !== showing?.run.serverId ||
      !LIST_CHANGE.test(method)
    )
      return;
    for (const mount of showing?.mounts ?? []) mount.relayListChange(method, id);
  }

  private replace(run: Run | undefined, options: ShowingOptions, reason: string): void {
    this.lastEnded = Promise.all([this.lastEnded, this.showing?.end(reason)]);
    const { frames, confirmedUrls } = this;
    this.copy = this.services.isActive() ? undefined : new WidgetCopy(this.services);
    const own = this.copy?.services ?? this.services;
    const services = options.whatIf
      ? whatIfServices(own, options.whatIf, (event) => void own.backend.record(event))
      : own;
    const owner = {
      services,
      frames,
      confirmedUrls,
      conditions: () => this.conditions,
      changed: () => this.publish(),
    };
    this.showing =
      run && new Showing(owner, run, options.whatIf ? { ...options, repeatedCalls: 'none' } : options);
    this.showing?.advance();
    this.publish();
  }

  private publish(): void {
    const { showing } = this;
    const view = showing ? { ...showing.view, ...showing.options } : EMPTY_STAGE;
    // Not sooner: starting another process would slow a widget's own start.
    if (view.slots.some((slot) => slot.view?.isLoaded)) {
      this.spareTimer ??= window.setTimeout(() => {
        this.spareTimer = undefined;
        this.warmSpare();
      }, SPARE_DELAY_MS);
    }
    this.onChange.emit(view);
  }

  private warmSpare(): void {
    this.frames.warm(frameAttributes(this.profile, []));
  }
}

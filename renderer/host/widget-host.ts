import type { ShowReason } from '../../shared/backend-api';
import { Emitter } from '../../shared/emitter';
import type { EventHeader } from '../../shared/events';
import type { DisplayMode, HostProfile } from '../../shared/hosts/profile';
import type { Run } from '../../shared/runs';
import type { WhatIf, WhatIfRow } from '../../shared/what-if/conditions';
import { frameAttributes } from '../../shared/widgets/sandbox';
import { FramePool } from './frame-pool';
import type { Conditions, HostServices } from './host-services';
import { RunView, type RunViewOptions, type RunViewState } from './run-view';
import { WidgetCopy } from './widget-copy';
import { runWhatIfs } from './what-if-runner';
import { whatIfServices } from './what-if-services';
import { warmUpHandshake } from './dialects/mcp-apps-warm-up';

export interface WidgetHostState extends RunViewState {
  isReportOnly: boolean;
  prefersEmbedded: boolean;
  whatIf?: WhatIf;
  /** The display mode that the user has chosen. */
  mode?: DisplayMode;
}

export const NOTHING_SHOWN: WidgetHostState = {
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
const WARM_UP_DELAY_MS = 400;
/** A widget that never answers its teardown must not slow every reload. */
const RELOAD_TEARDOWN_MS = 80;
const LIST_CHANGE = /^notifications\/(tools|resources|prompts)\/list_changed$/;

/** Shows one run at a time. A new runView replaces the old one whole, so that a late read cannot touch its successor. */
export class WidgetHost {
  readonly onChange = new Emitter<WidgetHostState>();
  private readonly frames = new FramePool();
  private readonly confirmedUrls = new Set<string>();
  private runView?: RunView;
  private copy?: WidgetCopy;
  private spareTimer?: number;
  private lastEnded: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly services: HostServices,
    private profile: HostProfile,
    private conditions: Conditions,
  ) {
    this.warmSpare();
    setTimeout(() => this.runView ?? void warmUpHandshake(), WARM_UP_DELAY_MS);
  }

  /** To be called with each new state of the run. A rerun keeps the mode and conditions of the run that it replaces. */
  show(run: Run | undefined, reason: ShowReason, mode?: DisplayMode): void {
    const { runView } = this;
    if (run && runView?.run.id === run.id) {
      if (runView.run === run) return;
      const isRecaptured = runView.run.revision !== run.revision;
      runView.run = run;
      if (isRecaptured) this.remount({}, RELOAD_TEARDOWN_MS);
      else runView.advance();
    } else if (run ?? runView) {
      this.replace(
        run,
        {
          isReportOnly: false,
          prefersEmbedded: false,
          mode,
          ...(reason === 'rerun' && runView?.options),
          profile: this.profile,
          isLive: reason === 'new' || reason === 'rerun',
          repeatedCalls: reason === 'resumed' ? 'all' : reason === 'new' && !run?.edit ? 'none' : 'changing',
        },
        'another run is shown',
      );
      this.runView?.start();
    }
  }

  /** Mounts the widgets again from what was captured. The tool is not called. */
  remount(change: Partial<RunViewOptions> = {}, patienceMs?: number): void {
    void this.remountAfter(async () => undefined, change, patienceMs);
  }

  /** Remounts, with a step between the old widget's teardown and the new one's load. */
  async remountAfter(
    step: () => Promise<void>,
    change: Partial<RunViewOptions> = {},
    patienceMs?: number,
  ): Promise<void> {
    if (!this.runView) return;
    const { run, options } = this.runView;
    this.replace(
      run,
      { ...options, profile: this.profile, isLive: false, repeatedCalls: 'changing', ...change },
      'it is being mounted again',
    );
    // The old widget may save state as it is torn down, and the new one should start with it.
    const next = this.runView;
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
    this.runView?.advance();
  }

  setMode(mode: DisplayMode): void {
    if (this.runView) this.runView.options.mode = mode;
    for (const mount of this.runView?.mounts ?? []) mount.requestMode(mode);
  }

  confirmUrl(url: string): void {
    this.confirmedUrls.add(url);
    this.runView?.advance();
  }

  close(slotKey: string): void {
    this.runView?.close(slotKey);
  }

  closeModal(): boolean {
    return this.runView?.closeModal() ?? false;
  }

  stop(): void {
    this.runView?.stop();
  }

  /** The modal, if one is open. */
  focus(): void {
    const { slots = [] } = this.runView?.view ?? {};
    (slots.find(({ modal }) => modal) ?? slots.find(({ mount }) => mount))?.mount?.focus();
  }

  /** Tries the first widget under each changed condition, out of sight. */
  async tryWhatIfs(onRow: (row: WhatIfRow) => void, signal: AbortSignal): Promise<void> {
    const { runView, services, frames, profile, conditions } = this;
    const { result, slots: [slot] = [] } = runView?.view ?? {};
    if (!runView || !result || !slot) return;
    const { run, options } = runView;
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
    const { runView } = this;
    if (
      source !== 'server' ||
      direction !== 'in' ||
      serverId !== runView?.run.serverId ||
      !LIST_CHANGE.test(method)
    )
      return;
    for (const mount of runView?.mounts ?? []) mount.relayListChange(method, id);
  }

  private replace(run: Run | undefined, options: RunViewOptions, reason: string): void {
    this.lastEnded = Promise.all([this.lastEnded, this.runView?.end(reason)]);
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
    this.runView =
      run && new RunView(owner, run, options.whatIf ? { ...options, repeatedCalls: 'none' } : options);
    this.runView?.advance();
    this.publish();
  }

  private publish(): void {
    const { runView } = this;
    const view = runView ? { ...runView.view, ...runView.options } : NOTHING_SHOWN;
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

import type { TrialOptions } from '../../shared/experiments/trial';
import { withRoundedNumbers } from '../../shared/exact-json';
import type { DisplayMode, HostProfile } from '../../shared/hosts/profile';
import { asObject, tryParseJson, type JsonObject } from '../../shared/json';
import type { SavedState, Run, RunTemplate } from '../../shared/runs';
import { errorMessage } from '../../shared/text';
import type { WhatIf } from '../../shared/what-if/conditions';
import { chooseWidgets, waitsForResult, type Capture, type WidgetChoice } from '../../shared/widgets/choice';
import type { WidgetSource } from '../../shared/widgets/source';
import { shownTemplate, type TemplateChoice } from '../../shared/widgets/templates';
import { LARGE_BYTES, nextTask } from '../sandbox/backlog';
import { closesWidget } from './dialects/apps-sdk';
import type { ModalRequest, Situation } from './dialects/dialect-host';
import type { FramePool } from './frame-pool';
import { ActionError } from './action-error';
import type { Conditions, HostServices } from './host-services';
import type { RepeatedCalls } from './load-calls';
import { readModalSource } from './modal-source';
import type { MountView } from './mount-view';
import { WidgetMount } from './widget-mount';
import type { PendingRequest } from './widget-wire';
import type { WidgetProcess } from './widget-process';

/** A change to any of these takes a new view, except to `mode` and `isStopped`. */
export interface RunViewOptions {
  profile: HostProfile;
  isReportOnly: boolean;
  prefersEmbedded: boolean;
  template: TemplateChoice;
  /** The run is shown as it happens, so its mounts belong to its chain. */
  isLive: boolean;
  repeatedCalls: RepeatedCalls;
  mode?: DisplayMode;
  /** The user has stopped the run's widgets. */
  isStopped?: boolean;
  /** A real host has shown the run, and nothing is mounted here. */
  isWatched?: boolean;
  whatIf?: WhatIf;
  /** For a copy that follows the live widget: the state which that began with. */
  startState?: SavedState;
  process?: WidgetProcess;
  trial?: TrialOptions;
}

export interface RunViewOwner {
  services: HostServices;
  frames: FramePool;
  /** External pages that the user has agreed to load. */
  confirmedUrls: Set<string>;
  conditions(): Conditions;
  changed(): void;
}

/** One widget's place in the view. Without a mount it is closed, or waiting to be confirmed. */
export interface Slot {
  key: string;
  source: WidgetSource;
  modal?: ModalRequest;
  mount?: WidgetMount;
  isClosed?: boolean;
}

export interface RunViewState extends Omit<WidgetChoice, 'sources'> {
  result?: JsonObject;
  /** The result's JSON-RPC response, as text. */
  resultText?: string;
  /** Why its result or template could not be fetched from the backend. */
  readProblem?: string;
  slots: (Slot & { view?: MountView })[];
  /** The run has been read to its end and names no widget. */
  hasNoWidget: boolean;
  /** The run has been read to its end and gives this host nothing to mount. */
  isEmpty: boolean;
}

/** One run under one host: reads what the run captured from the journal, and mounts its widgets when it can. */
export class RunView {
  readonly id = crypto.randomUUID();
  readonly capture: Capture = {};
  /** As its what-if has changed it. */
  readonly profile: HostProfile;
  private readonly requested = new Set<string>();
  private choice: WidgetChoice = { sources: [], problems: [], hasBothRoutes: false };
  private resultText?: string;
  private readProblem?: string;
  private slots: Slot[] = [];
  private openReads = 0;
  private isStarted = false;
  private isEnded = false;
  private isResultHeld: boolean;
  // oxlint-disable-next-line no-unused-private-class-members -- `??=` reads it
  private releaseTimer?: number;
  private changedResult?: JsonObject;

  constructor(
    private readonly owner: RunViewOwner,
    public run: Run,
    readonly options: RunViewOptions,
  ) {
    this.isResultHeld = options.whatIf?.resultDelayMs !== undefined;
    this.profile = options.whatIf?.profile?.(options.profile) ?? options.profile;
  }

  get view(): RunViewState {
    const { sources, problems, hasBothRoutes } = this.choice;
    const { result } = this;
    return {
      result,
      resultText: result === this.capture.result ? this.resultText : undefined,
      readProblem: this.readProblem,
      problems,
      hasBothRoutes,
      slots: this.slots.map((slot) => ({ ...slot, view: slot.mount?.view })),
      isEmpty:
        result !== undefined &&
        sources.length === 0 &&
        (!this.link?.eventId || this.capture.template !== undefined),
      hasNoWidget: result !== undefined && !this.run.template && sources.length + problems.length === 0,
    };
  }

  /** The run has ended and been read, so every widget that it will have is mounted. */
  get isComplete(): boolean {
    const { link, run } = this;
    const isTemplateRead = !link || (link.eventId ?? link.failure) !== undefined;
    return this.isStarted && run.status !== 'running' && isTemplateRead && this.openReads === 0;
  }

  get link(): RunTemplate | undefined {
    return shownTemplate(this.run, this.options.profile, this.options.template);
  }

  get mounts(): WidgetMount[] {
    return this.slots.flatMap(({ mount }) => mount ?? []);
  }

  /** Until this is called, the capture is read but nothing is mounted. */
  start(): void {
    this.isStarted = true;
    this.advance();
  }

  /** To be called whenever the run, the conditions or the confirmed URLs have changed. */
  advance(): void {
    if (this.isEnded) return;
    const { run, link, capture, options } = this;
    this.read(run.resultEventId, (eventId) => this.readResult(eventId));
    this.read(link?.eventId, async (eventId) => {
      capture.template = await this.owner.services.backend.outlineTemplate(eventId);
    });
    if (link?.failure && this.choice.problems.length === 0) this.choose();
    const isReady = (source: WidgetSource): boolean =>
      capture.result !== undefined || !waitsForResult(source, options.profile);
    if (this.isStarted && this.slots.length === 0) {
      this.slots = this.choice.sources.filter(isReady).map((source) => ({
        key: crypto.randomUUID(),
        source,
        isClosed: options.isWatched === true || options.isStopped,
      }));
    }
    for (const slot of this.slots) {
      const isConfirmed =
        slot.source.kind !== 'external-url' || this.owner.confirmedUrls.has(slot.source.body);
      if (options.isLive && slot.source.expectsOpenAi && closesWidget(capture.result)) this.close(slot.key);
      else if (slot.mount) slot.mount.setSituation(this.situation());
      else if (isConfirmed && !slot.isClosed) this.mount(slot, options.isLive ? run.id : undefined);
    }
    this.owner.changed();
  }

  close(slotKey: string): void {
    const slot = this.slots.find(({ key }) => key === slotKey);
    if (!slot) return;
    if (slot.modal && slot.mount?.hasFocus) this.mounts[0]?.focus();
    void slot.mount?.dispose('it was closed');
    Object.assign(slot, { mount: undefined, isClosed: true });
    if (slot.modal) this.slots = this.slots.filter((other) => other !== slot);
    this.owner.changed();
  }

  /** Returns whether one was open. */
  closeModal(): boolean {
    const modal = this.slots.find((slot) => slot.modal);
    if (modal) this.close(modal.key);
    return modal !== undefined;
  }

  stop(): void {
    for (const slot of this.slots.filter(({ mount }) => mount)) {
      this.options.isStopped = true;
      slot.mount?.stop();
      this.close(slot.key);
    }
  }

  async end(reason: string): Promise<void> {
    this.isEnded = true;
    await Promise.all(this.mounts.map((mount) => mount.dispose(reason)));
  }

  /** As the widget gets it. */
  private get result(): JsonObject | undefined {
    const { result } = this.capture;
    return (this.changedResult ??= result && this.options.whatIf?.result?.(result)) ?? result;
  }

  private read(eventId: string | undefined, reader: (eventId: string) => Promise<void>): void {
    if (eventId === undefined || this.requested.has(eventId)) return;
    this.requested.add(eventId);
    this.openReads++;
    void reader(eventId)
      .catch((error: unknown) => (this.readProblem = `The run could not be read: ${errorMessage(error)}`))
      .then(() => {
        this.openReads--;
        this.choose();
        this.advance();
      });
  }

  private async readResult(eventId: string): Promise<void> {
    const payload = (await this.owner.services.backend.readCapture(eventId)) ?? '';
    // A large one is received, parsed and used in a task each, so that the window stays alive.
    const isLarge = payload.length > LARGE_BYTES;
    if (isLarge) await nextTask();
    const parsed = tryParseJson(payload);
    if (isLarge) await nextTask();
    this.capture.result = asObject(asObject(parsed).result);
    this.resultText = payload;
  }

  private choose(): void {
    this.choice = chooseWidgets(
      this.run,
      this.link,
      this.capture,
      this.options.profile,
      this.options.prefersEmbedded,
    );
    // Asked for the embedded widget, do not put up the template while the result is still being read.
    if (this.options.prefersEmbedded && !this.capture.result) this.choice.sources = [];
  }

  private situation(): Situation {
    const { result } = this;
    const { whatIf } = this.options;
    const run = whatIf?.args
      ? { ...this.run, args: whatIf.args(withRoundedNumbers(this.run.args)) }
      : this.run;
    const ending = result ? { result } : run.failure && { cancelled: run.failure.message };
    const conditions = {
      ...this.owner.conditions(),
      ...(whatIf?.theme && { theme: whatIf.theme }),
      ...(whatIf?.width !== undefined && { device: 'mobile' as const }),
    };
    const awaitsApproval = run.isUnsent ?? (this.isResultHeld && whatIf?.holdsInput);
    return { run, conditions, awaitsApproval, ending: this.isResultHeld ? undefined : ending };
  }

  private mount(slot: Slot, cause: string | undefined): void {
    const { services, frames } = this.owner;
    const { isReportOnly, whatIf, process, trial, mode, repeatedCalls } = this.options;
    slot.mount = new WidgetMount(
      {
        services,
        frames,
        changed: () => this.mountChanged(slot),
        close: () => this.close(slot.key),
        pressedEscape: () => this.closeModal(),
        openModal: (request, pending) => this.openModal(slot, request, pending),
      },
      {
        ...this.situation(),
        source: slot.source,
        modal: slot.modal,
        profile: this.profile,
        isReportOnly,
        process,
        trial,
        // A modal is opened by what the user does now.
        repeatedCalls: slot.modal ? 'none' : repeatedCalls,
        mode,
        whatIfId: whatIf?.id,
        place: {
          showing: this.id,
          slot: slot.modal ? 'modal' : this.slots.indexOf(slot),
          isBeside: services.column?.()?.isBeside || undefined,
        },
        cause,
      },
    );
  }

  private mountChanged({ mount }: Slot): void {
    if (this.isResultHeld && mount?.view.isLoaded) {
      this.releaseTimer ??= window.setTimeout(() => {
        this.isResultHeld = false;
        this.advance();
      }, this.options.whatIf?.resultDelayMs);
    }
    this.owner.changed();
  }

  private async openModal(opener: Slot, modal: ModalRequest, pending: PendingRequest): Promise<void> {
    if (opener.modal) throw new ActionError('A modal cannot open another.');
    const { run, owner, options } = this;
    const asker = {
      run,
      profile: options.profile,
      locale: owner.conditions().locale,
      cause: pending.eventId,
    };
    const source = modal.template
      ? await readModalSource(owner.services, modal.template, asker)
      : opener.source;
    if (this.isEnded) return;
    for (const open of this.slots) if (open.modal) this.close(open.key);
    // A modal has a frame of its own, and none of its opener's display modes.
    const meta = { ...source.meta, modes: undefined, preferredMode: undefined };
    const slot = { key: crypto.randomUUID(), source: { ...source, meta, expectsOpenAi: true }, modal };
    this.slots = [...this.slots, slot];
    this.mount(slot, pending.eventId);
    this.owner.changed();
  }
}

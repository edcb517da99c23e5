import { supports, type DisplayMode } from '../../shared/hosts/profile';
import { withRoundedNumbers } from '../../shared/exact-json';
import type { HostEvent } from '../../shared/host-events';
import type { JsonObject } from '../../shared/json';
import { summarizeCall } from '../../shared/json-rpc';
import { allowsRemoteScripts, sandboxOf } from '../../shared/widgets/sandbox';
import type { PendingWork } from '../../shared/probe/probe-report';
import { AppsSdkHost } from './dialects/apps-sdk';
import type { DialectHost, MountContext, Situation, Surface } from './dialects/dialect-host';
import { McpAppsHost } from './dialects/mcp-apps';
import { McpUiHost } from './dialects/mcp-ui';
import { Display, type Box } from './display';
import { FrameEmulation } from './frame-emulation';
import type { FramePool } from './frame-pool';
import { FrameReader } from './frame-reader';
import { GestureJournal } from './gesture-journal';
import { HostActions } from './host-actions';
import type { HostServices } from './host-services';
import { LoadCalls } from './load-calls';
import { routeMessage } from './message-router';
import type { MountOptions } from './mount-options';
import { openFrame } from './open-frame';
import { ProbeLink } from './probe-link';
import { recordMount } from './mount-record';
import { isNewViolation, progressOf, withScriptError, type MountView, type Observed } from './mount-view';
import type { SandboxFrame } from './sandbox-frame';
import { IdleWatcher } from './idle-watcher';
import { ServerRequests } from './server-requests';
import { WidgetWire } from './widget-wire';

const HELD_WRITE =
  'After a mirrored gesture it tried to send something over the network itself. That was held back.';

/** What a mount needs from the view that holds it. */
export interface MountOwner extends Pick<Surface, 'close' | 'openModal'> {
  services: HostServices;
  frames: FramePool;
  changed(): void;
  pressedEscape(): void;
}

/** One widget instance, from its frame's load to its teardown. */
export class WidgetMount {
  readonly id = crypto.randomUUID();
  private observed: Observed = { isLoaded: false, spoken: [], calls: [], violations: [], scriptErrors: [] };
  /** How many scripts it loaded before it was used. */
  scriptCount = 0;
  readonly probe = new ProbeLink();
  private readonly idleWatcher = new IdleWatcher({
    draws: async () => {
      if (this.owner.services.scrollsWidgets && (await this.frame?.comesIntoView()))
        this.idleWatcher.startOver();
      await this.frame?.draws();
    },
    responds: async () => this.frame?.responds() ?? true,
    pendingWork: () => this.pendingWork(),
  });
  private readonly context: MountContext;
  private readonly mcpApps: McpAppsHost;
  private hosts: DialectHost[] = [];
  private frame?: SandboxFrame;
  private emulation?: FrameEmulation;
  private isDisposed = false;
  private isSyncDue = false;
  private shownAs?: string;
  private readonly gestures: GestureJournal;
  private readonly loadCalls: LoadCalls;
  private readonly policy: 'enforced' | 'report-only' | 'offline';

  constructor(
    private readonly owner: MountOwner,
    private readonly options: MountOptions,
  ) {
    const { run, source, profile, conditions, ending, awaitsApproval, modal } = options;
    const wire = new WidgetWire(owner.services.backend, run, (command) => this.frame?.send(command));
    const { recording } = owner.services.server(run.serverId) ?? {};
    const isOffline = recording !== undefined && !recording.allowsNetwork;
    this.policy = isOffline ? 'offline' : options.isReportOnly ? 'report-only' : 'enforced';
    const sandbox = sandboxOf(source, profile, isOffline, location.origin);
    this.loadCalls = new LoadCalls(
      options.repeatedCalls,
      () => source.kind === 'external-url' && this.hasFocus,
    );
    const server = new ServerRequests(owner.services, run, () => ({
      host: profile.id,
      locale: this.context.conditions.locale,
    }));
    const actions = new HostActions(owner.services, wire, run, source, profile, this.loadCalls, server);
    const surface: Surface = {
      resize: (height) => this.resize(height),
      requestMode: (mode) => this.requestMode(mode),
      close: owner.close,
      openModal: owner.openModal,
      show: (facts) => this.observe(facts),
    };
    const mountId = recordMount(
      wire,
      { ...options, isReportOnly: this.policy === 'report-only' },
      sandbox,
      this.id,
      recording !== undefined,
    );
    const display = new Display(source, profile);
    if (options.mode && !modal) display.request(options.mode);
    this.context = {
      run,
      args: withRoundedNumbers(run.args),
      source,
      profile,
      conditions,
      ending,
      awaitsApproval,
      modal,
      sandbox,
      display,
      wire,
      actions,
      surface,
      mountId,
    };
    this.mcpApps = new McpAppsHost(this.context);
    this.gestures = new GestureJournal(this.context, { ...options.place, whatIf: options.whatIfId }, () =>
      owner.services.column?.(),
    );
    actions.onCallsChange.subscribe((calls) => this.observe({ calls }));
    void this.idleWatcher.whenIdle().then(() => this.isDisposed || this.settle());
  }

  get view(): MountView {
    const { display, profile, source } = this.context;
    return {
      ...this.observed,
      isHidden: profile.needsHandshake && !this.observed.hasShakenHands,
      hasBorder: source.meta.prefersBorder?.value === true && supports(profile, 'border'),
      mode: display.mode,
      allowedModes: display.allowedModes,
      height: display.height,
    };
  }

  /** Loads the widget into this element, which has to stay where it is. `setBox` comes first. */
  attach(slot: HTMLElement): void {
    if (this.frame || this.isDisposed) return;
    const { services } = this.owner;
    const { source, profile, sandbox, wire, mountId, conditions } = this.context;
    this.gestures.noteConditions();
    const appsSdk =
      source.expectsOpenAi || profile.openAi?.isAlwaysInjected
        ? new AppsSdkHost(this.context, (globals) => void services.backend.updateGlobals(this.id, globals))
        : undefined;
    this.hosts = [this.mcpApps, ...(appsSdk ? [appsSdk] : []), new McpUiHost(this.context)];

    const frame = openFrame(this.owner, this.context, {
      documentId: this.id,
      slot,
      policy: this.policy,
      process: this.options.process,
      trial: this.options.trial,
      globals: appsSdk?.told,
    });
    this.frame = this.probe.frame = frame;
    this.emulation = new FrameEmulation(services.backend, frame, this.id, conditions);
    this.createReader().listenTo(frame);
    void frame.ready.then(async () => {
      await this.emulation?.whenApplied();
      if (this.isDisposed) return;
      wire.causes.begin(mountId);
      frame.watchForHang((isHung) => {
        wire.journal({ type: 'hang', isHung });
        this.observe({ isHung });
      });
      this.noteProgress();
      frame.send({
        kind: 'load',
        documentId: this.id,
        attributes: sandbox.innerFrame,
        hasRenderData: source.meta.renderData !== undefined,
      });
    });
  }

  setSituation(situation: Situation): void {
    const hasJustEnded = !this.context.ending && situation.ending;
    if (this.context.run.isUnsent) this.context.args = withRoundedNumbers(situation.run.args);
    Object.assign(this.context, situation);
    this.emulation?.follow(situation.conditions);
    if (hasJustEnded) this.noteProgress();
    this.scheduleSync();
  }

  setBox(box: Box): void {
    const { display } = this.context;
    if (display.box.width === box.width && display.box.height === box.height) return;
    display.box = box;
    this.scheduleSync();
  }

  requestMode(mode: DisplayMode): DisplayMode {
    const { display, modal } = this.context;
    const granted = modal ? display.mode : display.request(mode);
    this.observe({});
    this.scheduleSync();
    return granted;
  }

  goInHistory(direction: 'back' | 'forward', isMirrored?: true): void {
    this.gestures.noteGesture({
      isMirrored,
      action: 'history',
      role: 'button',
      name: direction,
      within: '',
      twins: 1,
      position: 0,
    });
    this.loadCalls.noteUse();
    for (const host of this.hosts) host.goInHistory?.(direction);
    this.context.wire.causes.settle();
  }

  relayListChange(method: string, cause: string): void {
    this.mcpApps.relayListChange(method, cause);
  }

  /** Without a `cause`, the user calls it. */
  callViewTool(name: string, args: JsonObject, cause?: string): Promise<JsonObject> {
    const params = { name, arguments: args };
    this.loadCalls.noteUse();
    this.owner.services.column?.()?.noteUse();
    const about = {
      method: 'call view tool',
      ...summarizeCall('tools/call', params),
      payload: JSON.stringify(params),
    };
    const { wire } = this.context;
    const eventId =
      cause === undefined
        ? wire.record({ source: 'user', kind: 'note', ...about })
        : wire.journal({ type: 'widget-tool', ...params }, { cause });
    return this.mcpApps.callViewTool(name, args, eventId);
  }

  get mountId(): string {
    return this.context.mountId;
  }

  async whenIdle(): Promise<void> {
    await this.idleWatcher.whenIdle();
    await this.context.wire.flushed();
  }

  /** Resolves once all that the widget has posted so far is in the journal. */
  async flush(): Promise<void> {
    await this.probe.look();
    await this.context.wire.flushed();
  }

  /** Adds what an experiment has found to this mount's part of the journal. */
  async note(event: HostEvent): Promise<void> {
    this.context.wire.journal(event);
    await this.context.wire.flushed();
  }

  /** One of its requests has not been answered yet. */
  get isBusy(): boolean {
    return this.context.actions.isBusy;
  }

  get width(): number {
    return this.context.display.box.width;
  }

  get site(): string | undefined {
    return this.frame?.site;
  }

  get hasFocus(): boolean {
    return this.frame?.hasFocus === true;
  }

  get isPointedAt(): boolean {
    return this.frame?.element.matches(':hover') === true;
  }

  focus(): void {
    this.frame?.focus();
  }

  get gestureCount(): number {
    return this.gestures.count;
  }

  /** How many of the widget's requests have been dealt with. */
  get finishedRequests(): number {
    return this.context.actions.finishedCount;
  }

  get lastAnswer(): JsonObject | undefined {
    return this.context.actions.lastAnswer;
  }

  /** Ends the widget at once, without the teardown that it could go on running in. */
  stop(): void {
    this.context.wire.journal({ type: 'unmount', text: `${this.context.source.uri}: you stopped it` });
    this.frame?.destroy();
    this.hosts = [];
    void this.dispose('you stopped it');
  }

  async dispose(reason: string): Promise<void> {
    if (this.isDisposed) return;
    this.isDisposed = true;
    this.idleWatcher.stop();
    this.probe.close();
    if (this.frame) this.owner.frames.withdraw(this.frame);
    this.context.actions.withdrawQuestions();
    try {
      await Promise.all(this.hosts.map(async (host) => host.close?.(reason)));
    } finally {
      this.context.actions.cancelCalls();
      this.frame?.destroy();
      await this.owner.services.backend.retireWidget(this.id);
    }
  }

  private createReader(): FrameReader {
    const { wire, display, profile } = this.context;
    return new FrameReader(this.context, this.gestures, this.policy, {
      loaded: () => {
        wire.causes.settle();
        this.emulation?.repeatLang();
        wire.journal({ type: 'loaded', uri: this.context.source.uri });
        for (const host of this.hosts) host.loaded?.();
        this.observe({ isLoaded: true });
        this.scheduleSync();
      },
      posted: (data) => {
        const { spoken } = this.observed;
        const dialect = routeMessage(data, this.hosts, wire, profile);
        if (dialect && !spoken.includes(dialect)) this.observe({ spoken: [...spoken, dialect] });
      },
      measured: (height, followsViewport) => {
        display.measure(height, followsViewport);
        this.observe({});
      },
      violated: (violation) => {
        if (isNewViolation(this.observed, violation))
          this.observe({ violations: [...this.observed.violations, violation] });
      },
      failed: (message) => this.observe(withScriptError(this.observed, message)),
      fetching: (isFetching) => this.observe({ isFetching }),
      loadedScripts: (count) => {
        if (!this.observed.isUsed) this.scriptCount += count;
        this.idleWatcher.noteScript();
      },
      painted: (paint) => this.observe({ paint }),
      gestured: ({ action, value }) => {
        this.loadCalls.noteUse();
        this.observe({ isUsed: true });
        if (action === 'key' && value === 'Escape') this.owner.pressedEscape();
      },
      reloaded: () => {
        this.loadCalls.noteReload();
        this.observe({ scriptErrors: [], violations: [] });
      },
      typedPassword: (field, value) =>
        void this.owner.services.backend.notePassword(`${this.id} ${field}`, value),
      answered: (id, value) => this.probe.takeAnswer(id, value),
      // The widget can forge this, so it counts only just after the user has pressed a key in it.
      pressedShortcut: (command) =>
        this.hasFocus && navigator.userActivation.isActive && this.owner.services.onShortcut.emit(command),
      heldWrite: () => this.owner.services.column?.()?.noteMismatch(HELD_WRITE),
      keptOffline: () => this.observe({ wantsNetwork: true }),
      left: (target) => this.observe({ blockedNavigation: target }),
    });
  }

  private resize(height: number): void {
    const { display, wire, mountId } = this.context;
    if (display.report(height)) return this.observe({});
    const note =
      "The widget's height follows its frame's (100vh or 100%), so the frame has stopped following it.";
    wire.flag('size/loop', note, mountId);
  }

  /** Deferred, so that a new mode and the box that comes with it reach the widget as one change. */
  private scheduleSync(): void {
    if (this.isSyncDue) return;
    this.isSyncDue = true;
    setTimeout(() => void this.sync());
  }

  private async sync(): Promise<void> {
    // A widget that is told of a new locale formats with it at once.
    await this.emulation?.whenApplied();
    this.isSyncDue = false;
    if (this.isDisposed) return;
    const { conditions, display } = this.context;
    const shownAs = [conditions.theme, display.mode, display.box.width].join();
    // The rules tell from this what a change did to the live widget.
    if (shownAs !== (this.shownAs ?? shownAs)) this.gestures.noteConditions();
    this.shownAs = shownAs;
    for (const host of this.hosts) host.sync();
  }

  private observe(change: Partial<Observed>): void {
    this.observed = { ...this.observed, ...change };
    if (this.isDisposed) return;
    this.noteProgress();
    this.owner.changed();
  }

  /** Nothing while the host has yet to answer, tell or resize it, or if it can load code, which no probe sees coming. */
  private async pendingWork(): Promise<PendingWork | undefined> {
    const { actions, conditions, display, sandbox, source, wire } = this.context;
    const loadsCode =
      source.kind === 'external-url' || this.policy === 'report-only' || allowsRemoteScripts(sandbox);
    if (loadsCode || conditions.streamsArguments) return undefined;
    const isSettledHere = (): boolean =>
      !this.isSyncDue &&
      !actions.isBusy &&
      (display.mode !== 'inline' || display.box.height === display.height);
    await wire.flushed();
    if (!isSettledHere()) return undefined;
    const work = await this.probe.look();
    return isSettledHere() ? work : undefined;
  }

  private settle(): void {
    this.context.wire.journal({ type: 'settled', isLoaded: this.observed.isLoaded });
    this.loadCalls.noteSettled();
    this.observe({ isSettled: true });
  }

  private noteProgress(): void {
    this.idleWatcher.note(progressOf(this.observed, this.context));
  }
}

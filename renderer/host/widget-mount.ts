import { buildPolicy } from '../../shared/csp';
import type { Dialect } from '../../shared/dialects';
import { asObject, asString, type JsonObject } from '../../shared/json';
import { preview } from '../../shared/json-rpc';
import type { Run } from '../../shared/runs';
import { countOf, excerpt } from '../../shared/text';
import type { WidgetSource } from '../../shared/widget-source';
import { PROBE_KEY } from '../sandbox/frame-protocol';
import { ProbeReport } from '../sandbox/probe-report';
import { AppsSdkHost } from './dialects/apps-sdk';
import type { CallEnding, DialectHost, MountContext } from './dialects/dialect-host';
import { McpAppsHost } from './dialects/mcp-apps';
import { McpUiHost } from './dialects/mcp-ui';
import { FrameHeight } from './frame-height';
import { HostActions } from './host-actions';
import type { Conditions, HostServices } from './host-services';
import { routeMessage } from './message-router';
import { ProbeReader, type Violation } from './probe-reader';
import { RateLimit } from './rate-limit';
import type { SandboxFrame } from './sandbox-frame';
import { WidgetWire } from './widget-wire';

const MESSAGES_PER_SECOND = 1000;
const MAX_LISTED_VIOLATIONS = 50;

export interface MountOptions {
  run: Run;
  source: WidgetSource;
  conditions: Conditions;
  ending?: CallEnding;
  isReportOnly: boolean;
  /** The event that asked for this mount, if it is not to head a chain of its own. */
  cause?: string;
}

/** What the window shows about a mounted widget. */
export interface MountView {
  source: WidgetSource;
  isReportOnly: boolean;
  isLoaded: boolean;
  height: number;
  spoken: Dialect[];
  violations: Violation[];
  /** The first uncaught error. */
  scriptError?: string;
  /** Where the widget tried to navigate, which leaves its frame empty. */
  blockedNavigation?: string;
}

/** One widget instance, from its frame's load to its teardown. */
export class WidgetMount {
  view: MountView;
  private readonly context: MountContext;
  private readonly hosts: DialectHost[];
  private readonly probe: ProbeReader;
  private readonly height = new FrameHeight();
  private isDisposed = false;

  constructor(
    readonly frame: SandboxFrame,
    private readonly services: HostServices,
    { run, source, conditions, ending, isReportOnly, cause }: MountOptions,
    private readonly onChange: () => void,
  ) {
    this.view = {
      source,
      isReportOnly,
      isLoaded: false,
      height: this.height.value,
      spoken: [],
      violations: [],
    };
    const wire = new WidgetWire(services.backend, run, (data) => frame.send({ kind: 'deliver', data }));
    const policy = buildPolicy(source.csp.domains);
    const mountId = recordMount(wire, source, policy, isReportOnly, cause);
    const actions = new HostActions(services, wire, run, source.isSkybridge, (height) =>
      this.resize(() => this.height.report(height)),
    );
    this.context = { run, source, wire, actions, mountId, conditions, ending };
    const appsSdk = source.needsOpenAi ? new AppsSdkHost(this.context) : undefined;
    this.hosts = [new McpAppsHost(this.context), ...(appsSdk ? [appsSdk] : []), new McpUiHost(this.context)];
    this.probe = new ProbeReader(wire, isReportOnly, {
      measured: (height, followsViewport) => this.resize(() => this.height.measure(height, followsViewport)),
      violated: (violation) => this.addViolation(violation),
      failed: (message) => this.update({ scriptError: this.view.scriptError ?? message }),
    });
    this.listen();

    const document = {
      html: source.html,
      policy,
      reportOnly: isReportOnly,
      openAiGlobals: appsSdk?.globals(),
    };
    void Promise.all([services.backend.publishWidget(frame.site, document), frame.ready]).then(() => {
      if (this.isDisposed) return;
      wire.causes.begin(mountId);
      frame.send({ kind: 'load' });
    });
  }

  endCall(ending: CallEnding): void {
    if (this.context.ending) return;
    this.context.ending = ending;
    for (const host of this.hosts) host.callEnded?.();
  }

  setConditions(conditions: Conditions): void {
    this.context.conditions = conditions;
    if (this.view.isLoaded) this.announceConditions();
  }

  async dispose(): Promise<void> {
    this.isDisposed = true;
    this.context.actions.close();
    await Promise.all(this.hosts.map(async (host) => host.close?.()));
    this.frame.destroy();
    await this.services.backend.retireWidget(this.frame.site);
  }

  private listen(): void {
    const { wire } = this.context;
    const limit = new RateLimit(MESSAGES_PER_SECOND, (count) => {
      const note = `Dropped ${countOf(count, 'message')}: the limit is ${MESSAGES_PER_SECOND} a second.`;
      wire.note('flood', note, undefined, 'warning');
    });
    this.frame.onMessage = (message) => {
      if (limit.admit()) this.receive(message);
    };
    this.frame.onStray = () => {
      if (!limit.admit()) return;
      const note = 'The widget posted to window.top. Hosts listen only to window.parent, so it was ignored.';
      wire.note('protocol', note, wire.causes.causeOf(note), 'warning');
    };
  }

  private receive({ kind, data, directive, blocked }: JsonObject): void {
    const { wire } = this.context;
    if (kind === 'loaded') {
      wire.causes.settle();
      this.update({ isLoaded: true });
      this.announceConditions();
    } else if (kind === 'escape') {
      const target = excerpt(asString(blocked) ?? '');
      const isNavigation = directive === 'frame-src';
      const summary = isNavigation
        ? `Blocked navigation to ${target}`
        : `${preview(asString(directive))} blocked ${target} in the proxy frame`;
      const cause = wire.causes.causeOf(summary);
      wire.record({
        source: 'console',
        kind: 'violation',
        method: 'CSP',
        summary,
        payload: summary,
        level: 'error',
        cause,
      });
      if (isNavigation) this.update({ blockedNavigation: target });
    } else if (PROBE_KEY in asObject(data)) {
      const report = ProbeReport.safeParse(asObject(data)[PROBE_KEY]);
      if (report.success) this.probe.read(report.data);
    } else {
      const dialect = routeMessage(data, this.hosts, wire);
      if (dialect && !this.view.spoken.includes(dialect))
        this.update({ spoken: [...this.view.spoken, dialect] });
    }
  }

  private announceConditions(): void {
    for (const host of this.hosts) host.conditionsChanged?.();
  }

  private resize(change: () => void): void {
    const wasLooping = this.height.isLooping;
    change();
    if (this.height.isLooping && !wasLooping) {
      const note =
        "The widget's height follows its frame's (100vh or 100%), so the frame has stopped following it.";
      this.context.wire.note('size', note, this.context.mountId, 'warning');
    }
    if (this.height.value !== this.view.height) this.update({ height: this.height.value });
  }

  private addViolation(violation: Violation): void {
    const { violations } = this.view;
    const isKnown = violations.some(
      (known) => known.blocked === violation.blocked && known.directive === violation.directive,
    );
    if (!isKnown && violations.length < MAX_LISTED_VIOLATIONS)
      this.update({ violations: [...violations, violation] });
  }

  private update(change: Partial<MountView>): void {
    this.view = { ...this.view, ...change };
    if (!this.isDisposed) this.onChange();
  }
}

function recordMount(
  wire: WidgetWire,
  { uri, csp }: WidgetSource,
  policy: string,
  isReportOnly: boolean,
  cause?: string,
): string {
  const mountId = wire.record({
    source: 'host',
    kind: 'note',
    method: 'mount',
    summary: excerpt(isReportOnly ? `${uri}, CSP report-only` : uri),
    payload: JSON.stringify({
      uri,
      cspFrom: csp.origin ?? 'the default',
      enforced: !isReportOnly,
      policy: policy.split('; '),
    }),
    cause,
  });
  if (csp.rejected.length > 0) {
    wire.note(
      'CSP',
      `Left out of the policy, not being origins: ${csp.rejected.join(', ')}`,
      mountId,
      'warning',
    );
  }
  return mountId;
}

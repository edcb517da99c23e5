import { embeddedWidgetResources, templateUri } from '../../../shared/dialects';
import { Emitter } from '../../../shared/emitter';
import type { NamedDraft } from '../../../shared/events';
import type { JsonObject } from '../../../shared/json';
import { gistOfCall } from '../../../shared/json-rpc';
import type { Outcome, Run, RunTemplate, StateKind } from '../../../shared/runs';
import type { Tool } from '../../../shared/servers';
import type { Journal } from '../journal/journal';
import type { Session } from '../sessions/session';

export interface RunLimits {
  count: number;
  /** Of all the listed runs' results and templates. */
  bytes: number;
}

const DEFAULT_LIMITS: RunLimits = { count: 1000, bytes: 256e6 };

const MAX_UTTERANCES = 100;

interface ListedRun {
  run: Run;
  stop: AbortController;
}

/** The user's calls of tools, each with the result and template needed to show it again. */
export class RunList {
  readonly onChange = new Emitter<Run>();
  readonly onRemove = new Emitter<string>();
  private readonly listed = new Map<string, ListedRun>();
  private bytes = 0;

  constructor(
    private readonly journal: Journal,
    private readonly limits: RunLimits = DEFAULT_LIMITS,
  ) {}

  all(): Run[] {
    return Array.from(this.listed.values(), ({ run }) => run);
  }

  start(session: Session, tool: Tool, args: JsonObject, meta: JsonObject = {}): Run {
    const { id: serverId, catalogue } = session.state;
    const params = { name: tool.name, arguments: args };
    const id = this.noteRun('run', serverId, params);
    const uri = templateUri(tool);
    const listing = catalogue.resources.find((resource) => resource.uri === uri);
    const template = uri === undefined ? undefined : { uri, listing };
    const run: Run = {
      id,
      serverId,
      tool,
      args,
      template,
      startedAt: Date.now(),
      status: 'running',
      utterances: [],
    };
    const entry = { run, stop: new AbortController() };
    this.listed.set(id, entry);
    this.onChange.emit(run);
    if (template) void this.readTemplate(session, entry, template);
    void this.call(session, entry, { ...params, _meta: meta });
    return run;
  }

  get(runId: string | undefined): Run | undefined {
    return this.listed.get(runId ?? '')?.run;
  }

  saveWhatIf(runId: string, whatIf: Run['whatIf']): void {
    const entry = this.listed.get(runId);
    if (entry) this.update(entry, { whatIf });
  }

  cancel(runId: string): void {
    this.listed.get(runId)?.stop.abort();
  }

  saveState(runId: string, kind: StateKind, state: unknown): void {
    const entry = this.listed.get(runId);
    if (entry) this.update(entry, { [kind]: state });
  }

  /** Keeps what a widget said with its run. A context update replaces the same widget's earlier one, and what a remount says again replaces the first time. */
  addUtterance({ id: eventId, runId = '', method: kind, widgetUri, mountId, payload }: NamedDraft): void {
    const entry = this.listed.get(runId);
    if (!entry) return;
    const before = entry.run.utterances;
    const isRepeat = (old: Run['utterances'][number]): boolean =>
      old.mountId !== mountId && this.journal.payloadOf(old.eventId) === payload;
    const standing = before.filter(
      (old) =>
        old.kind !== kind || old.widgetUri !== widgetUri || (kind !== 'model context' && !isRepeat(old)),
    );
    const utterances = [...standing, { eventId, kind, widgetUri, mountId }].slice(-MAX_UTTERANCES);
    for (const old of before) if (!utterances.includes(old)) this.release(old.eventId);
    this.keep(entry, eventId);
    this.update(entry, { utterances });
  }

  /** Calls the run's tool again as a host without widgets, since a server may answer such a host differently. */
  async callAsTextOnly(runId: string, sessionOf: (serverId: string) => Session): Promise<void> {
    const entry = this.listed.get(runId);
    if (!entry) return;
    const { serverId, tool, args, textOnly } = entry.run;
    if (textOnly && !textOnly.resultEventId && !textOnly.failure) return;
    this.release(textOnly?.resultEventId);
    this.update(entry, { textOnly: {} });
    const params = { name: tool.name, arguments: args };
    const cause = this.noteRun('run as text-only host', serverId, params);
    await sessionOf(serverId).withTextOnlyTwin(cause, async (twin) => {
      const { status, failure, catalogue } = twin.state;
      if (status === 'connected' && !catalogue.tools.some(({ name }) => name === tool.name)) {
        const message = `The server does not offer ${tool.name} to a host without widgets, so it was not called.`;
        return this.update(entry, { textOnly: { failure: { message } } });
      }
      const outcome: Outcome = failure
        ? { ok: false, failure }
        : await twin.request('tools/call', params, { cause, runId });
      if (outcome.ok) this.keep(entry, outcome.eventId);
      this.update(entry, {
        textOnly: outcome.ok ? { resultEventId: outcome.eventId } : { failure: outcome.failure },
      });
    });
  }

  removeForServer(serverId: string): void {
    for (const entry of this.listed.values()) if (entry.run.serverId === serverId) this.remove(entry);
  }

  private async call(session: Session, entry: ListedRun, params: JsonObject): Promise<void> {
    const { id, startedAt } = entry.run;
    const { signal } = entry.stop;
    const outcome = await session.request('tools/call', params, {
      cause: id,
      runId: id,
      signal,
      onSent: (requestId) => this.update(entry, { requestId }),
      onProgress: (progress) => this.update(entry, { progress }),
    });
    const ending = { durationMs: Date.now() - startedAt, progress: undefined };
    if (!outcome.ok) {
      this.update(entry, {
        ...ending,
        status: signal.aborted ? 'cancelled' : 'failed',
        failure: outcome.failure,
      });
      return;
    }
    this.keep(entry, outcome.eventId);
    this.update(entry, {
      ...ending,
      status: outcome.result.isError === true ? 'failed' : 'succeeded',
      resultEventId: outcome.eventId,
      embedsWidget: embeddedWidgetResources(outcome.result).length > 0,
    });
  }

  /** Read for every run, so that an edited widget never shows stale. */
  private async readTemplate(session: Session, entry: ListedRun, template: RunTemplate): Promise<void> {
    const context = { cause: entry.run.id, runId: entry.run.id, signal: entry.stop.signal };
    const outcome = await session.request('resources/read', { uri: template.uri }, context);
    if (outcome.ok) this.keep(entry, outcome.eventId);
    const ending = outcome.ok ? { eventId: outcome.eventId } : { failure: outcome.failure };
    this.update(entry, { template: { ...template, ...ending } });
  }

  private keep(entry: ListedRun, eventId: string): void {
    if (!this.listed.has(entry.run.id)) return;
    this.bytes += this.journal.pin(eventId);
    for (const oldest of this.listed.values()) {
      if (oldest === entry || (this.listed.size <= this.limits.count && this.bytes <= this.limits.bytes))
        break;
      this.remove(oldest);
    }
  }

  private release(eventId: string | undefined): void {
    if (eventId !== undefined) this.bytes -= this.journal.unpin(eventId);
  }

  private remove({ run, stop }: ListedRun): void {
    this.listed.delete(run.id);
    stop.abort();
    for (const eventId of [run.resultEventId, run.template?.eventId, run.textOnly?.resultEventId])
      this.release(eventId);
    for (const { eventId } of run.utterances) this.release(eventId);
    this.onRemove.emit(run.id);
  }

  private noteRun(method: string, serverId: string, params: JsonObject): string {
    const { summary } = gistOfCall('tools/call', params);
    return this.journal.append({
      source: 'user',
      kind: 'note',
      method,
      summary,
      payload: JSON.stringify(params),
      serverId,
    });
  }

  private update(entry: ListedRun, change: Partial<Run>): void {
    entry.run = { ...entry.run, ...change };
    if (this.listed.has(entry.run.id)) this.onChange.emit(entry.run);
  }
}

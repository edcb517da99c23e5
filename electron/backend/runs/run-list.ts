import { embeddedWidgetResources, templateUri } from '../../../shared/dialects';
import { Emitter } from '../../../shared/emitter';
import type { JsonObject } from '../../../shared/json';
import { gistOfCall } from '../../../shared/json-rpc';
import type { Run, RunTemplate } from '../../../shared/runs';
import type { Tool } from '../../../shared/servers';
import type { Journal } from '../journal/journal';
import type { Session } from '../sessions/session';

export interface RunLimits {
  count: number;
  /** Of all the listed runs' results and templates. */
  bytes: number;
}

const DEFAULT_LIMITS: RunLimits = { count: 1000, bytes: 256e6 };

interface ListedRun {
  run: Run;
  bytes: number;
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

  start(session: Session, tool: Tool, args: JsonObject): Run {
    const { id: serverId, catalogue } = session.state;
    const params = { name: tool.name, arguments: args };
    const { summary } = gistOfCall('tools/call', params);
    const payload = JSON.stringify(params);
    const id = this.journal.append({
      source: 'user',
      kind: 'note',
      method: 'run',
      summary,
      payload,
      serverId,
    });
    const uri = templateUri(tool);
    const listing = catalogue.resources.find((resource) => resource.uri === uri);
    const template = uri === undefined ? undefined : { uri, listing };
    const run: Run = { id, serverId, tool, args, template, startedAt: Date.now(), status: 'running' };
    const entry = { run, bytes: 0, stop: new AbortController() };
    this.listed.set(id, entry);
    this.onChange.emit(run);
    if (template) void this.readTemplate(session, entry, template);
    void this.call(session, entry, params);
    return run;
  }

  cancel(runId: string): void {
    this.listed.get(runId)?.stop.abort();
  }

  saveWidgetState(runId: string, widgetState: unknown): void {
    const entry = this.listed.get(runId);
    if (entry) this.update(entry, { widgetState });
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
      onProgress: ({ progress, total, message }) =>
        this.update(entry, { progress: { progress, total, message } }),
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
    const bytes = this.journal.pin(eventId);
    entry.bytes += bytes;
    this.bytes += bytes;
    for (const oldest of this.listed.values()) {
      if (oldest === entry || (this.listed.size <= this.limits.count && this.bytes <= this.limits.bytes))
        break;
      this.remove(oldest);
    }
  }

  private remove({ run, bytes, stop }: ListedRun): void {
    this.listed.delete(run.id);
    this.bytes -= bytes;
    stop.abort();
    for (const eventId of [run.resultEventId, run.template?.eventId])
      if (eventId) this.journal.unpin(eventId);
    this.onRemove.emit(run.id);
  }

  private update(entry: ListedRun, change: Partial<Run>): void {
    entry.run = { ...entry.run, ...change };
    if (this.listed.has(entry.run.id)) this.onChange.emit(entry.run);
  }
}

import { setTimeout as delay } from 'node:timers/promises';
import type { JsonObject } from '../../../shared/json';
import type { Run } from '../../../shared/runs';
import type { Tool } from '../../../shared/servers';
import { isReadOnly } from '../../../shared/widgets/visibility';
import type { RunList } from '../runs/run-list';
import type { ServerChange, Session } from '../sessions/session';
import type { ShownRun } from './shown-run';

/** A call that ends this soon is waited for, to spare the widget a mount with the old result. */
const QUICK_CALL_MS = 150;
/** An update this soon after a call or a reload may be its echo, and answering it in kind would loop. */
const ECHO_MS = 1000;

/** Brings the shown run up to date when its server changes. */
export class Reloader {
  private lastReloadAt = 0;
  /** Counts reloads, so that a slow one gives way to the next. */
  private turn = 0;

  constructor(
    private readonly runs: RunList,
    private readonly shownRun: ShownRun,
    private readonly requestMeta: () => JsonObject,
  ) {}

  async reload(session: Session, change: ServerChange): Promise<void> {
    const { runs } = this;
    const { run } = this.shownRun;
    if (run?.serverId !== session.state.id || session.state.status !== 'connected') return;
    if (change.kind === 'resource' && change.uri !== run.template?.uri) return;
    const tool = session.state.catalogue.tools.find(({ name }) => name === run.tool.name);

    const lastActiveAt = Math.max(this.lastReloadAt, run.startedAt + (run.durationMs ?? Infinity));
    if (change.kind === 'lists' || (change.kind === 'resource' && Date.now() - lastActiveAt < ECHO_MS)) {
      await runs.recapture(session, run.id, { tool, cause: change.cause, onlyIfChanged: true });
    } else {
      this.lastReloadAt = Date.now();
      if (tool && mayRepeat(run, tool, session, change)) await this.rerun(session, run, tool, change.cause);
      else await runs.recapture(session, run.id, { tool, cause: change.cause });
    }
    this.shownRun.followTemplate();
  }

  private async rerun(session: Session, old: Run, tool: Tool, cause: string): Promise<void> {
    const { runs } = this;
    const turn = ++this.turn;
    const { id } = runs.start(session, tool, old.args, this.requestMeta(), cause);
    const ended = runs.ending(id).then(() => true);
    const isQuick = await Promise.race([ended, delay(QUICK_CALL_MS, false)]);
    if (!isQuick) await runs.recapture(session, old.id, { tool, cause });
    if (turn !== this.turn || this.shownRun.id !== old.id) return;
    // A slow call that changes things is shown as it runs, so that the next change finds it and not its forerunner.
    if (isReadOnly(tool)) await ended;
    if (turn !== this.turn || this.shownRun.id !== old.id) return;
    this.shownRun.focus({ serverId: old.serverId, runId: id, reason: 'rerun' });
    if (old.isAutomatic) runs.remove(old.id);
  }
}

function mayRepeat(run: Run, tool: Tool, { state }: Session, { kind }: ServerChange): boolean {
  if (run.edit || run.status === 'running' || run.status === 'cancelled') return false;
  if (!run.isCutOff)
    return isReadOnly(tool) || state.form.rerunOnChange || state.rerunTools.includes(tool.name);
  // It may have run. If our own repeat was cut off too, it is likely what takes the server down.
  return isReadOnly(tool) && (!run.isAutomatic || kind === 'file');
}

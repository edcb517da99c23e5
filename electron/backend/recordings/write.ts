import { PRODUCT } from '../../../shared/product';
import type { Run } from '../../../shared/runs';
import type { ServerState } from '../../../shared/servers';
import { excerpt } from '../../../shared/text';
import type { Journal, JournalEvent } from '../journal/journal';
import type { Workspace } from '../workspace';
import { FORMAT, LINES, RECORDING_VERSION } from './format';
import { heldBy } from '../runs/run-list';

const line = (type: string, fields: object): string => `${JSON.stringify({ type, ...fields })}\n`;

export function headerLine(): string {
  return line('header', {
    format: FORMAT,
    version: RECORDING_VERSION,
    widgetscope: PRODUCT.version,
    created: new Date().toISOString(),
  });
}

export function serverLine({ credentials }: Journal, state: ServerState): string {
  return line('server', credentials.maskValue(LINES.server.parse({ ...state, address: state.form.address })));
}

export function runLine({ credentials, passwords }: Journal, run: Run): string {
  const { widgetState, viewState } = JSON.parse(
    passwords.mask(JSON.stringify({ widgetState: run.widgetState, viewState: run.viewState }), Date.now()),
  ) as Partial<Run>;
  return line('run', credentials.maskValue(LINES.run.parse({ ...run, widgetState, viewState })));
}

export function eventLine({ credentials, passwords }: Journal, event: JournalEvent): string {
  // A list or a template cannot hold what was typed, and a password such as "password" would mangle it.
  const isStatic =
    event.method.endsWith('/list') || (event.method === 'resources/read' && event.payload.includes('"ui://'));
  const masked = isStatic ? event.payload : passwords.mask(event.payload, event.time);
  const payload = credentials.mask(masked);
  // A summary may hold the start of a password, which would not be recognised.
  const summary =
    masked === event.payload
      ? event.summary
      : event.summary.includes('…')
        ? excerpt(payload)
        : passwords.mask(event.summary, event.time);
  return line('event', LINES.event.parse({ ...event, payload, summary: credentials.maskExcerpt(summary) }));
}

/** One server's catalogue, its log and the runs in that, without credentials or typed passwords. */
export function exportRecording(workspace: Workspace, serverId: string): string {
  const { journal } = workspace;
  const logged = journal.select((header) => header.serverId === serverId);
  const loggedIds = new Set(logged.map(({ id }) => id));
  const usedIds = new Set(
    logged.filter(({ kind, id, mountId }) => kind === 'gesture' || id === mountId).map(({ runId }) => runId),
  );
  const all = workspace.runs.all().filter((run) => run.serverId === serverId);
  const runs = all.filter(
    ({ id }) => loggedIds.has(id) || usedIds.has(id) || id === workspace.reloader.shownId,
  );
  const neededIds = new Set(runs.flatMap(heldBy));
  const otherRunsIds = new Set(all.flatMap(heldBy).filter((id) => !neededIds.has(id) && !loggedIds.has(id)));
  return [
    headerLine(),
    serverLine(journal, workspace.session(serverId).state),
    ...journal
      .selectAll((header) => header.serverId === serverId && !otherRunsIds.has(header.id))
      .map((event) => eventLine(journal, event)),
    ...runs.map((run) => runLine(journal, run)),
  ].join('');
}

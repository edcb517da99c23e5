import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { startBackend } from '../../electron/backend/backend';
import { mountControlSocket } from '../../electron/backend/http/control-socket';
import type { LaunchRequest } from '../../electron/backend/launch/launch-request';
import { listRequested } from '../../electron/backend/launch/launch';
import type { Session } from '../../electron/backend/sessions/session';
import type { Workspace } from '../../electron/backend/workspace';
import { describeFailure } from '../../shared/servers';
import { COULD_NOT_RUN, QUIT_SIGNALS, tell } from '../terminal';
import { HeadlessWindow } from './headless-window';

export interface Unattended {
  workspace: Workspace;
  /** Starts the browser the first time. */
  window(): Promise<HeadlessWindow>;
}

export interface ReportOptions {
  json?: boolean;
  junit?: string;
  screenshots?: string;
}

/** Lends a backend and a browser that nobody watches, and ends both however the work ends. */
export async function withUnattended(
  distDir: string,
  { request, junit, screenshots }: ReportOptions & { request: LaunchRequest },
  work: (unattended: Unattended) => Promise<number>,
): Promise<number> {
  // Made first, so that a path which cannot be written fails before any tool is called.
  for (const folder of [screenshots, junit && dirname(junit)])
    if (folder) mkdirSync(folder, { recursive: true });

  const backend = await startBackend({
    distDir,
    dataDir: request.dataDir,
    cwd: request.cwd,
    isUnattended: true,
  });
  let opening: Promise<HeadlessWindow> | undefined;
  const close = (): Promise<unknown> =>
    Promise.allSettled([backend.close(), opening?.then((opened) => opened.close())]);
  for (const signal of QUIT_SIGNALS)
    process.on(signal, () => void close().finally(() => process.exit(COULD_NOT_RUN)));

  try {
    request.problems.forEach(tell);
    if (request.record !== undefined) backend.workspace.record(request.record);
    // In the page, where nobody reads it, a notice would only move the widget.
    for (const notice of backend.workspace.snapshot().notices) {
      tell(notice);
      backend.workspace.dismissNotice(notice);
    }
    const exitCode = await work({
      workspace: backend.workspace,
      window: () => (opening ??= HeadlessWindow.open(mountControlSocket(backend))),
    });
    if (exitCode === 0 && backend.workspace.hasFaulted)
      throw new Error('Nothing counts as passed, because of the unexpected error above.');
    return exitCode;
  } finally {
    await close();
  }
}

/** Connects to the one server that a command line names. Throws if that fails. */
export async function connectTarget(workspace: Workspace, request: LaunchRequest): Promise<Session> {
  const [session] = await listRequested(workspace, request);
  if (!session) throw new Error('No server was named.');
  await workspace.turnTo(session, false);
  const { name, failure, missingInputs } = session.state;
  if (missingInputs)
    throw new Error(
      `${name} needs ${missingInputs.map((input) => `\${${input.id}}`).join(', ')}, and there is nobody to ask. Use \${env:NAME} and set that variable.`,
    );
  if (failure) throw new Error(describeFailure(failure));
  return session;
}

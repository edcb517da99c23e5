// The backend's one entry, for cli/, driver/ and electron/desktop.
// No backend module does work when it is imported, so the bundler gives each command only what it uses.

import type { watchFiles } from './servers/file-watch';

export { startBackend, type Backend } from './backend';
export { reportUncaughtErrors } from './window/uncaught-errors';
export { missingToolMessage } from './sessions/missing-tool';
export { mountControlSocket, watcherAddress } from './http/control-socket';
export { FrameEmulator, type Devtools, type DevtoolsListener } from './http/frame-emulator';
export {
  captureFolderOf,
  hasLiveProxy,
  isRunning,
  runningWindows,
  unlessGone,
  type RunningWindow,
} from './window/capture-folder';
export type { OpenPage } from './window/open-pages';
export { Workspace, type WorkspaceOptions } from './workspace';

export {
  dataDirOf,
  parseCommand,
  parseInvocation,
  severalServersMessage,
  withoutForeignSwitches,
  type Invocation,
  type ParsedCommand,
} from './launch/command-line';
export { DEMO, exampleTarget } from './config/examples';
export { collect, defineTargetCommand, defineToolCommand, parsePort } from './launch/flags';
export { addRequestedHosts, launch, listRequested } from './launch/launch';
export { LAUNCH_VARIABLE, LaunchRequest } from './launch/launch-request';

export { argumentsFor, exampleArguments } from './project/case-arguments';
export { hostsOfProject, loadHost, loadHosts } from './project/host-file';
export { newProjectText, secretVariables } from './project/new-project';
export {
  assertKnownRules,
  findProject,
  mistakeIn,
  parseProject,
  readProject,
  type Project,
} from './project/read-project';

export { inlineScript } from './http/widget-document';
export { describeNetworkError } from './http/network-errors';
export type { Authorizer } from './oauth/authorizer';
export { Authorizers } from './oauth/authorizers';
export { Credentials } from './secrets/credentials';
export { Access } from './sessions/access';
export { failureOf } from './sessions/failure';
export { endTreesIfKilled, endWholeTree } from './sessions/process-tree';
export { isListening } from './sessions/reconnector';
export { ServerProcess } from './sessions/server-process';
export { SessionLog } from './sessions/session-log';
export { StartedServer } from './sessions/started-server';

export { isSameIntroduction } from './sessions/introduction';
export { showEdit } from './runs/edits';
export { Journal, type JournalEvent } from './journal/journal';
export { parseFilter } from './journal/filter';
export type { LiveSession } from './sessions/live-session';
export type { Session } from './sessions/session';
export { askModel } from './models/ask-model';
export { modelEntriesOf } from './runs/model-entries';
export { resultIn } from './runs/captured-answers';
export { linksOf, readTemplate, readTemplates } from './runs/run-template';

export { bySeverity, RULE_IDS } from './rules/families';
export type { RuleRunner } from './rules/rule-runner';

export type { RecordedEvent, RecordedServer } from './recordings/format';
export { leadingTo } from './recordings/finding-events';
export { readRecording, type Recording } from './recordings/read';
export { checkRecordPath } from './recordings/recorder';
export { allowedToolsOf, stepsOf } from './recordings/steps';
export {
  isContext,
  signatureOf,
  Trace,
  type ControlChange,
  type Placed,
  type TextChange,
  type TracedAction,
  type TracedEvent,
} from './recordings/trace';
export { exportRecording } from './recordings/write';

export { ProxiedServer } from './proxied/proxied-server';

export { keyOf } from './config/server-identity';
export { setupOf, type ServerSetup } from './config/server-setup';
export { formOfConfig } from './config/server-form';
export { readHostConfig } from './servers/host-config-files';
export { mapTexts } from './secrets/placeholders';
export { SavedServers } from './servers/saved-servers';
export { loadFileLibraries } from './storage/file-libraries';
export { replaceFile } from './storage/replace-file';
export type { Cipher } from './storage/secret-store';
export { Storage } from './storage/storage';

/** The watcher's libraries stay out of every launch that watches nothing. */
export const loadFileWatch = (): Promise<{ watchFiles: typeof watchFiles }> => import('./servers/file-watch');

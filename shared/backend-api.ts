import type { Diagnosis } from './diagnosis';
import type { JournalChange, NamedDraft } from './events';
import type { HostId, Permission } from './hosts/profile';
import type { JsonObject } from './json';
import type { Outcome, Progress, Run, StateKind } from './runs';
import type { ServerForm, ServerQuestion, ServerState } from './servers';
import type { WidgetKind } from './widgets/source';

export const CONSENT_MODES = ['ask', 'allow', 'deny'] as const;
/** `read-only` allows calls of tools marked so, and denies the rest. */
export type ConsentMode = (typeof CONSENT_MODES)[number] | 'read-only';

export const THEME_CHOICES = ['system', 'light', 'dark'] as const;
export type ThemeChoice = (typeof THEME_CHOICES)[number];

export interface RecentServer {
  address: string;
  cwd: string;
}

/** How the host behaves, until Widgetscope quits. */
export interface HostChoices {
  consent: ConsentMode;
  host: HostId;
  locale: string;
}

export interface Preferences extends HostChoices {
  theme: ThemeChoice;
  recentServers: RecentServer[];
}

export interface Example {
  id: string;
  title: string;
  dialect: string;
  description: string;
}

/** What the window should turn to, after a launch or a newly added server. */
export interface Focus {
  serverId: string;
  runId?: string;
}

export interface Snapshot {
  servers: ServerState[];
  runs: Run[];
  journal: JournalChange;
  preferences: Preferences;
  examples: Example[];
  notices: string[];
  questions: ServerQuestion[];
  defaultCwd: string;
}

export interface ServerRequest {
  serverId: string;
  method: string;
  params: JsonObject;
  /** The event that led to the request. It is also the handle for `cancel`. */
  cause: string;
  runId?: string;
}

export interface WidgetDocument {
  /** Tells apart instances that share a site, as those with a `domain` do. */
  id: string;
  site: string;
  kind: WidgetKind;
  body: string;
  permissions: Permission[];
  policy: string;
  reportOnly: boolean;
  /** With this, the document gets `window.openai`. */
  openAi?: { globals: JsonObject; lacks: string[] };
}

/** What the page can ask of the backend. Both carriers carry exactly this. */
export interface BackendApi {
  /** The state so far; changes from then on arrive through `PageApi`. */
  attach(): Snapshot;
  choose(choices: Partial<HostChoices>): void;
  setTheme(theme: ThemeChoice): void;
  dismissNotice(notice: string): void;

  /** Adds a server, or with an id replaces that one's configuration. Throws if the form is invalid. */
  saveServer(form: ServerForm, serverId?: string): void;
  openExample(exampleId: string): void;
  reconnect(serverId: string): void;
  disconnect(serverId: string): void;
  removeServer(serverId: string): void;
  refreshCatalogue(serverId: string): void;
  setAlwaysAllowed(serverId: string, toolName: string, isAllowed: boolean): void;

  startRun(serverId: string, toolName: string, args: JsonObject): Run;
  runAsTextOnly(runId: string): void;
  saveState(runId: string, kind: StateKind, state: unknown): void;
  readResource(serverId: string, uri: string): Promise<Outcome>;
  /** A request on a widget's behalf. */
  request(request: ServerRequest): Promise<Outcome>;
  /** Answers a request from what its run captured. It never reaches the server. */
  replay(request: ServerRequest): Outcome;
  saveWhatIf(runId: string, whatIf: Run['whatIf']): void;
  /** What the rules make of a server, and of one of its runs. */
  diagnose(serverId: string, runId?: string): Promise<Diagnosis>;
  /** Fetches a web link that the user has agreed to download, as base64. */
  fetchDownload(url: string): Promise<string>;
  /** Without an answer, the request is declined. */
  answerQuestion(questionId: string, answer?: JsonObject): void;
  /** Cancels a run by its id, or a request by its cause. */
  cancel(handle: string): void;

  record(event: NamedDraft): void;
  readPayload(eventId: string): string | undefined;
  /** Ids of the events in the sequence range (`after`, `upTo`] that contain the text. */
  searchJournal(text: string, after: number, upTo: number): string[];
  clearJournal(): void;

  publishWidget(document: WidgetDocument): void;
  /** Keeps a published document's `window.openai` current, for when the widget reloads itself. */
  updateGlobals(documentId: string, globals: JsonObject): void;
  retireWidget(documentId: string): void;
}

/** What the backend tells the page. */
export interface PageApi {
  serverChanged(server: ServerState): void;
  serverRemoved(serverId: string): void;
  runChanged(run: Run): void;
  runRemoved(runId: string): void;
  journalChanged(change: JournalChange): void;
  preferencesChanged(preferences: Preferences): void;
  noticesChanged(notices: string[]): void;
  questionsChanged(questions: ServerQuestion[]): void;
  /** Progress on a widget's request, named by its cause. */
  requestProgressed(update: { cause: string; progress: Progress }): void;
  focus(focus: Focus): void;
  /** Try the shown run under each changed condition. */
  startWhatIf(runId: string): void;
}

/** A two-way channel of strings: a WebSocket or Electron IPC. */
export interface Carrier {
  send(message: string): void;
  subscribe(listener: (message: string) => void): void;
}

export type MenuCommand = 'add-server' | 'run' | 'clear-log';

/** What the preload script gives the page, as `window.desktop`. */
export interface DesktopBridge extends Carrier {
  openExternal(url: string): void;
  onMenuCommand(listener: (command: MenuCommand) => void): void;
}

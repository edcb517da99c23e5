import type { JournalChange, NamedDraft } from './events';
import type { JsonObject } from './json';
import type { Outcome, Run } from './runs';
import type { ServerForm, ServerState } from './servers';

export const CONSENT_MODES = ['ask', 'allow', 'deny'] as const;
export type ConsentMode = (typeof CONSENT_MODES)[number];

export const THEME_CHOICES = ['system', 'light', 'dark'] as const;
export type ThemeChoice = (typeof THEME_CHOICES)[number];

export interface RecentServer {
  address: string;
  cwd: string;
}

export interface Preferences {
  consent: ConsentMode;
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
  html: string;
  policy: string;
  reportOnly: boolean;
  /** With these, the document gets `window.openai`. */
  openAiGlobals?: JsonObject;
}

/** What the page can ask of the backend. Both carriers carry exactly this. */
export interface BackendApi {
  /** The state so far; changes from then on arrive through `PageApi`. */
  attach(): Snapshot;
  setConsent(mode: ConsentMode): void;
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
  saveWidgetState(runId: string, state: unknown): void;
  readResource(serverId: string, uri: string): Promise<Outcome>;
  /** A request on a widget's behalf. */
  request(request: ServerRequest): Promise<Outcome>;
  /** Cancels a run by its id, or a request by its cause. */
  cancel(handle: string): void;

  record(event: NamedDraft): void;
  readPayload(eventId: string): string | undefined;
  /** Ids of the events in the sequence range (`after`, `upTo`] that contain the text. */
  searchJournal(text: string, after: number, upTo: number): string[];
  clearJournal(): void;

  publishWidget(site: string, document: WidgetDocument): void;
  retireWidget(site: string): void;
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
  focus(focus: Focus): void;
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

import type {
  Focus,
  HostChoices,
  PageApi,
  Preferences,
  Snapshot,
  ThemeChoice,
} from '../../shared/backend-api';
import { Emitter } from '../../shared/emitter';
import type { HostProfile } from '../../shared/hosts/profile';
import { HOST_PROFILES } from '../../shared/hosts/profiles';
import { requestMeta } from '../../shared/hosts/request-meta';
import type { JsonObject } from '../../shared/json';
import type { Run } from '../../shared/runs';
import type { Stored } from '../../shared/stored';
import { excerpt } from '../../shared/text';
import { Journal } from './journal/journal';
import { EXAMPLES } from './launch/examples';
import { Authorizers } from './oauth/authorizer';
import { startRecorder } from './recordings/recorder';
import { Reloader } from './reload/reloader';
import type { Examiner } from './rules/examiner';
import { RunList } from './runs/run-list';
import { RecentServers } from './servers/recent-servers';
import { SavedServers } from './servers/saved-servers';
import { ServerList } from './servers/server-list';
import { ServerSettings } from './servers/server-settings';
import { ServerQuestions } from './sessions/server-questions';
import type { Session } from './sessions/session';
import { Fixtures } from './storage/fixtures';
import type { Cipher } from './storage/secret-store';
import { Storage } from './storage/storage';

/** A call of one of the page's methods. */
export type PageUpdate = { [Name in keyof PageApi]: [Name, ...Parameters<PageApi[Name]>] }[keyof PageApi];

export interface WorkspaceOptions {
  distDir: string;
  /** Without one, nothing is stored. */
  dataDir?: string;
  cwd: string;
  cipher?: Cipher;
  /** Nobody is watching, so nothing reconnects, reloads or is remembered, and the user's theme is not used. */
  isUnattended?: boolean;
}

/** Everything the user has open: servers, runs, the journal and preferences. Pages come and go. */
export class Workspace {
  readonly journal = new Journal();
  readonly runs = new RunList(this.journal);
  readonly questions = new ServerQuestions();
  readonly reloader = new Reloader(this);
  readonly onUpdate = new Emitter<PageUpdate>();
  readonly storage: Storage;
  readonly fixtures: Fixtures;
  readonly recent: RecentServers;
  readonly servers: ServerList;
  readonly serverSettings: ServerSettings;
  private readonly saved: SavedServers;
  private readonly notices = new Set<string>();
  private choices: HostChoices = { consent: 'ask', host: 'auto', locale: 'en-US' };
  private loadedExaminer?: Promise<Examiner>;
  private stopRecorder?: () => void;

  constructor(readonly options: WorkspaceOptions) {
    const { journal, questions } = this;
    const failed = (problem: string): void => void this.addNotice(problem);
    this.storage = new Storage(
      options.dataDir,
      { changed: () => this.announceStored(), failed },
      options.cipher,
    );
    this.fixtures = new Fixtures(this.storage, journal.credentials);
    this.recent = new RecentServers(this.storage);
    this.saved = new SavedServers(this.storage);
    const authorizers = new Authorizers(journal, this.storage.secrets);
    this.servers = new ServerList(
      { journal, questions, authorizers, reconnects: !options.isUnattended },
      options.cwd,
      failed,
    );
    this.serverSettings = new ServerSettings(this.servers, this.saved, options.cwd, {
      storage: this.storage,
      recent: this.recent,
      notify: failed,
    });

    journal.onChange.subscribe((change) => this.onUpdate.emit(['journalChanged', change]));
    questions.onChange.subscribe((waiting) => this.onUpdate.emit(['questionsChanged', waiting]));
    this.runs.onChange.subscribe((run) => this.onUpdate.emit(['runChanged', run]));
    this.runs.onRemove.subscribe((runId) => this.onUpdate.emit(['runRemoved', runId]));
    this.servers.onState.subscribe((state) => this.onUpdate.emit(['serverChanged', state]));
    if (!options.isUnattended)
      this.servers.onServerChange.subscribe(
        ({ session, change }) => void this.reloader.reload(session, change),
      );
  }

  snapshot(): Snapshot {
    return {
      servers: this.servers.all().map(({ state }) => state),
      runs: this.runs.all(),
      journal: this.journal.snapshot(),
      preferences: this.preferences(),
      stored: this.stored(),
      examples: EXAMPLES,
      notices: [...this.notices],
      questions: this.questions.all(),
      defaultCwd: this.options.cwd,
    };
  }

  session(serverId: string): Session {
    return this.servers.get(serverId);
  }

  /** Selects a server in the window and connects to it. Settles whether or not that worked. */
  async turnTo(session: Session, takesHost = true): Promise<void> {
    const { id: serverId, status, form } = session.state;
    if (takesHost && form.host) this.choose({ host: form.host });
    const connected = status === 'connected' ? undefined : session.connect();
    this.focus({ serverId });
    await connected;
  }

  focus(focus: Focus): void {
    if (focus.runId !== undefined) this.reloader.show(focus.runId);
    this.onUpdate.emit(['focus', focus]);
  }

  removeServer(serverId: string): void {
    this.runs.removeForServer(serverId);
    this.servers.remove(serverId);
    this.onUpdate.emit(['serverRemoved', serverId]);
  }

  startRun(serverId: string, toolName: string, args: JsonObject): Run {
    const session = this.session(serverId);
    const tool = session.state.catalogue.tools.find(({ name }) => name === toolName);
    if (!tool) throw new Error(missingToolMessage(session, toolName));
    this.journal.credentials.addArguments(args);
    const run = this.runs.start(session, tool, args, this.requestMeta());
    session.noteUse();
    if (!this.options.isUnattended)
      this.fixtures.rememberArguments({ serverKey: session.state.key, tool: toolName }, args);
    return run;
  }

  get profile(): HostProfile {
    return HOST_PROFILES[this.choices.host];
  }

  /** Loaded on first use, to keep the HTML and script parsers out of the launch. */
  examiner(): Promise<Examiner> {
    return (this.loadedExaminer ??= import('./rules/examiner').then(({ Examiner }) => new Examiner(this)));
  }

  requestMeta(): JsonObject {
    return requestMeta(this.profile, this.choices.locale);
  }

  choose(choices: Partial<HostChoices>): void {
    this.choices = { ...this.choices, ...choices };
    this.onUpdate.emit(['preferencesChanged', this.preferences()]);
  }

  setTheme(theme: ThemeChoice): void {
    this.choices.borrowedTheme = undefined;
    this.storage.settings.update(() => ({ theme }));
  }

  /** Writes all that happens from now on to this file, in place of any earlier one. */
  record(path: string): void {
    this.stopRecorder?.();
    this.stopRecorder = startRecorder(this, path);
  }

  refreshStored(): void {
    this.storage.refresh();
    this.announceStored();
  }

  addNotice(notice: string): string {
    this.notices.add(notice);
    this.onUpdate.emit(['noticesChanged', [...this.notices]]);
    return notice;
  }

  dismissNotice(notice: string): void {
    this.notices.delete(notice);
    this.onUpdate.emit(['noticesChanged', [...this.notices]]);
  }

  async close(): Promise<void> {
    this.stopRecorder?.();
    await this.servers.close();
    await this.storage.flush();
  }

  private preferences(): Preferences {
    const { theme, layouts } = this.storage.settings.current;
    return {
      ...this.choices,
      theme: this.choices.borrowedTheme ?? (this.options.isUnattended ? 'system' : theme),
      recentServers: this.recent.list(),
      layouts: this.options.isUnattended ? {} : layouts,
    };
  }

  private stored(): Stored {
    return {
      servers: this.saved.list(),
      fixtures: this.fixtures.list(),
      lastArguments: this.storage.arguments.current.lastArguments,
    };
  }

  private announceStored(): void {
    this.onUpdate.emit(['preferencesChanged', this.preferences()]);
    this.onUpdate.emit(['storedChanged', this.stored()]);
  }
}

export function missingToolMessage({ state }: Session, toolName: string): string {
  const names = state.catalogue.tools.map(({ name }) => name).join(', ');
  return `${state.name} has no tool called "${toolName}". Its tools: ${excerpt(names, 300) || 'none'}.`;
}

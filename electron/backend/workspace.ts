import type {
  Caller,
  Focus,
  HostChoices,
  PageApi,
  Preferences,
  ShowReason,
  Snapshot,
  ThemeChoice,
} from '../../shared/backend-api';
import { Emitter } from '../../shared/emitter';
import type { HostId, HostProfile } from '../../shared/hosts/profile';
import { HostRegistry } from '../../shared/hosts/registry';
import { requestMeta } from '../../shared/hosts/request-meta';
import type { JsonObject } from '../../shared/json';
import type { Run } from '../../shared/runs';
import type { Stored } from '../../shared/stored';
import { errorMessage, excerpt, revealControls } from '../../shared/text';
import { Journal } from './journal/journal';
import { EXAMPLES } from './launch/examples';
import { Authorizers } from './oauth/authorizer';
import { OpenPages, type OpenPage } from './open-pages';
import { startRecorder } from './recordings/recorder';
import { Reloader } from './reload/reloader';
import type { RuleRunner } from './rules/rule-runner';
import { RunList } from './runs/run-list';
import { RecentServers } from './servers/recent-servers';
import { SavedServers } from './servers/saved-servers';
import { ServerList } from './servers/server-list';
import { ServerSettings } from './servers/server-settings';
import { missingToolMessage } from './sessions/missing-tool';
import { ServerQuestions } from './sessions/server-questions';
import type { Session } from './sessions/session';
import { Fixtures } from './storage/fixtures';
import type { Cipher } from './storage/secret-store';
import { Storage } from './storage/storage';
import { ViewSettings } from './view-settings';

/** An error in a loop must not fill the window. */
const MAX_NOTICES = 5;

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
  readonly hosts = new HostRegistry();
  readonly runs = new RunList(this.journal);
  readonly questions = new ServerQuestions();
  readonly reloader = new Reloader(this);
  readonly view = new ViewSettings();
  readonly pages = new OpenPages();
  readonly onUpdate = new Emitter<PageUpdate>();
  /** `origin` is the page in which the user turned to the run. */
  readonly onShownByPage = new Emitter<{ focus: Focus; origin: object }>();
  readonly storage: Storage;
  readonly fixtures: Fixtures;
  readonly recent: RecentServers;
  readonly servers: ServerList;
  readonly serverSettings: ServerSettings;
  private readonly saved: SavedServers;
  private readonly notices = new Set<string>();
  /** The shown run was started before any page was there to show it. */
  private isShownRunNew = false;
  /** Widgetscope itself has gone wrong since it started. */
  hasFaulted = false;
  private loadedRuleRunner?: Promise<RuleRunner>;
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
    this.view.onChoices.subscribe(() => this.onUpdate.emit(['preferencesChanged', this.preferences()]));
    this.hosts.onAdd.subscribe(() => this.onUpdate.emit(['preferencesChanged', this.preferences()]));
    this.runs.onChange.subscribe((run) => this.onUpdate.emit(['runChanged', run]));
    this.runs.onRemove.subscribe((runId) => this.onUpdate.emit(['runRemoved', runId]));
    this.servers.onState.subscribe((state) => this.onUpdate.emit(['serverChanged', state]));
    if (!options.isUnattended)
      this.servers.onServerChange.subscribe(
        ({ session, change }) => void this.reloader.reload(session, change),
      );
  }

  snapshot(): Snapshot {
    const shown = this.runs.get(this.reloader.shownId);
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
      isDriven: this.options.isUnattended === true,
      window: this.view.window,
      shown: shown && {
        serverId: shown.serverId,
        runId: shown.id,
        reason: this.isShownRunNew ? 'new' : 'resumed',
      },
    };
  }

  /** Returns whether the page is the active one. */
  addPage(page: OpenPage): boolean {
    this.isShownRunNew = false;
    return this.pages.add(page);
  }

  session(serverId: string): Session {
    return this.servers.get(serverId);
  }

  /** Selects a server in the window and connects to it. Settles whether or not that worked. */
  async turnTo(session: Session, takesHost = true): Promise<void> {
    const { id: serverId, status, form } = session.state;
    this.view.restoreOwn();
    if (takesHost && form.host)
      this.choose({
        host: this.hosts.orAuto(form.host, (notice) => this.addNotice(`${session.state.name}: ${notice}`)),
      });
    const connected = status === 'connected' ? undefined : session.connect();
    this.focus({ serverId });
    await connected;
  }

  focus(focus: Focus): void {
    if (focus.runId !== undefined) this.show(focus.runId, focus.reason);
    this.onUpdate.emit(['focus', focus]);
  }

  showByPage(runId: string, origin: object): void {
    const run = this.runs.get(runId);
    if (!run) return;
    this.show(runId);
    this.onShownByPage.emit({ focus: { serverId: run.serverId, runId, reason: 'resumed' }, origin });
  }

  removeServer(serverId: string): void {
    this.runs.removeForServer(serverId);
    this.servers.remove(serverId);
    this.onUpdate.emit(['serverRemoved', serverId]);
    if (!this.runs.get(this.reloader.shownId)) this.view.restoreOwn();
  }

  startRun(serverId: string, toolName: string, args: JsonObject, caller?: Caller): Run {
    const session = this.session(serverId);
    const tool = session.state.catalogue.tools.find(({ name }) => name === toolName);
    if (!tool) throw new Error(missingToolMessage(session, toolName));
    this.journal.credentials.addArguments(args);
    this.view.restoreOwn();
    const run = this.runs.start(session, tool, args, this.requestMeta(caller));
    session.noteUse();
    if (!this.options.isUnattended)
      this.fixtures.rememberArguments({ serverKey: session.state.key, tool: toolName }, args);
    return run;
  }

  profileOf(host: HostId): HostProfile {
    return this.hosts.get(host);
  }

  /** Loaded on first use, to keep the HTML and script parsers out of the launch. */
  ruleRunner(): Promise<RuleRunner> {
    return (this.loadedRuleRunner ??= import('./rules/rule-runner').then(
      ({ RuleRunner }) => new RuleRunner(this),
    ));
  }

  requestMeta({ host, locale }: Caller = this.view.choices): JsonObject {
    return requestMeta(this.profileOf(host), locale);
  }

  choose(choices: Partial<HostChoices>): void {
    if (choices.host !== undefined) this.hosts.get(choices.host);
    this.view.choose(choices);
  }

  setTheme(theme: ThemeChoice): void {
    this.storage.settings.update(() => ({ theme }));
    this.view.choose({ borrowedTheme: undefined });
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

  /** Shows an error that nothing has handled, in the window and on stderr. */
  reportFault(error: unknown): void {
    const notice = this.journal.credentials.mask(
      `Widgetscope met an unexpected error, and carries on: ${excerpt(errorMessage(error))}`,
    );
    this.hasFaulted = true;
    if (this.notices.has(notice) || this.notices.size >= MAX_NOTICES) return;
    const stack = error instanceof Error ? error.stack : undefined;
    console.error(revealControls(this.journal.credentials.mask(stack ? `${notice}\n${stack}` : notice)));
    this.addNotice(notice);
  }

  dismissNotice(notice: string): void {
    this.notices.delete(notice);
    this.onUpdate.emit(['noticesChanged', [...this.notices]]);
  }

  /** Resolves to what could not be saved. */
  async close(): Promise<string[]> {
    this.stopRecorder?.();
    await this.servers.close();
    return this.storage.flush();
  }

  private show(runId: string, reason: ShowReason = 'new'): void {
    const run = this.runs.get(runId);
    if (run && !this.session(run.serverId).state.recording) this.view.restoreOwn();
    this.reloader.show(runId);
    this.isShownRunNew = this.pages.isEmpty && reason === 'new';
  }

  private preferences(): Preferences {
    const { theme, layouts } = this.storage.settings.current;
    return {
      ...this.view.choices,
      theme: this.view.choices.borrowedTheme ?? (this.options.isUnattended ? 'system' : theme),
      hosts: this.hosts.all(),
      recentServers: this.recent.list(),
      layouts: this.options.isUnattended ? {} : layouts,
    };
  }

  private stored(): Stored {
    return {
      servers: this.saved.list(),
      forgotten: this.serverSettings.forgotten.list(),
      fixtures: this.fixtures.list(),
      lastArguments: this.storage.arguments.current.lastArguments,
    };
  }

  private announceStored(): void {
    this.onUpdate.emit(['preferencesChanged', this.preferences()]);
    this.onUpdate.emit(['storedChanged', this.stored()]);
  }
}
export { missingToolMessage };

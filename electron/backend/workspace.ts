import type { HostChoices, PageApi, Preferences, Snapshot, ThemeChoice } from '../../shared/backend-api';
import { Emitter } from '../../shared/emitter';
import type { HostProfile } from '../../shared/hosts/profile';
import { HOST_PROFILES } from '../../shared/hosts/profiles';
import { requestMeta } from '../../shared/hosts/request-meta';
import type { JsonObject } from '../../shared/json';
import type { Run } from '../../shared/runs';
import {
  DEFAULT_TIMEOUT_SECONDS,
  describeFailure,
  type ServerConfig,
  type ServerForm,
  type Target,
} from '../../shared/servers';
import { excerpt } from '../../shared/text';
import { Journal } from './journal/journal';
import { DEMO, EXAMPLES, exampleTarget, type BundledExample } from './launch/examples';
import type { LaunchRequest } from './launch/launch-request';
import { configOfForm } from './launch/server-form';
import type { Examiner } from './rules/examiner';
import { RunList } from './runs/run-list';
import { ServerQuestions } from './sessions/server-questions';
import { Session } from './sessions/session';
import { SettingsFile } from './storage/settings-file';

const MAX_RECENT_SERVERS = 8;

/** A call of one of the page's methods. */
export type PageUpdate = { [Name in keyof PageApi]: [Name, ...Parameters<PageApi[Name]>] }[keyof PageApi];

export interface WorkspaceOptions {
  distDir: string;
  /** Without one, nothing is stored. */
  dataDir?: string;
  cwd: string;
}

/** Everything the user has open: servers, runs, the journal and preferences. Pages come and go. */
export class Workspace {
  readonly journal = new Journal();
  readonly runs = new RunList(this.journal);
  readonly questions = new ServerQuestions();
  readonly onUpdate = new Emitter<PageUpdate>();
  private readonly sessions = new Map<string, Session>();
  private readonly removals = new Set<Promise<void>>();
  private readonly notices = new Set<string>();
  private readonly settings: SettingsFile;
  private choices: HostChoices = { consent: 'ask', host: 'auto', locale: 'en-US' };
  private serverCount = 0;
  private loadedExaminer?: Promise<Examiner>;

  constructor(private readonly options: WorkspaceOptions) {
    this.settings = new SettingsFile(options.dataDir, (problem) => this.addNotice(problem));
    this.journal.onChange.subscribe((change) => this.onUpdate.emit(['journalChanged', change]));
    this.runs.onChange.subscribe((run) => this.onUpdate.emit(['runChanged', run]));
    this.questions.onChange.subscribe((questions) => this.onUpdate.emit(['questionsChanged', questions]));
    this.runs.onRemove.subscribe((runId) => this.onUpdate.emit(['runRemoved', runId]));
  }

  snapshot(): Snapshot {
    return {
      servers: Array.from(this.sessions.values(), ({ state }) => state),
      runs: this.runs.all(),
      journal: this.journal.snapshot(),
      preferences: this.preferences(),
      examples: EXAMPLES,
      notices: [...this.notices],
      questions: this.questions.all(),
      defaultCwd: this.options.cwd,
    };
  }

  session(serverId: string): Session {
    const session = this.sessions.get(serverId);
    if (!session) throw new Error('That server has been removed.');
    return session;
  }

  /** Does what a command line asks. Resolves to what went wrong, which the window shows too. */
  async launch({ target, demo, tool, args = {}, consent, host }: LaunchRequest): Promise<string | undefined> {
    this.choose({ ...(consent && { consent }), ...(host && { host }) });
    if (demo) return this.openExample(DEMO, tool, args);
    if (!target) return undefined;
    const session = this.sessionFor(defaultConfig(target));
    await this.connectAndRemember(session);
    return this.runOnArrival(session, tool, args);
  }

  async openExample(
    example: BundledExample,
    tool = example.tool,
    args: JsonObject = {},
  ): Promise<string | undefined> {
    const session = await this.open(exampleTarget(example, this.options.distDir));
    return this.runOnArrival(session, tool, args);
  }

  saveServer(form: ServerForm, serverId?: string): void {
    const config = configOfForm(form, this.options.cwd);
    const session = serverId ? this.session(serverId) : this.sessionFor(config);
    if (serverId) {
      void session.disconnect();
      session.reconfigure(config);
    }
    void this.connectAndRemember(session);
  }

  removeServer(serverId: string): void {
    const session = this.session(serverId);
    this.sessions.delete(serverId);
    this.runs.removeForServer(serverId);
    this.onUpdate.emit(['serverRemoved', serverId]);
    const removal = session.dispose().finally(() => this.removals.delete(removal));
    this.removals.add(removal);
  }

  startRun(serverId: string, toolName: string, args: JsonObject): Run {
    const session = this.session(serverId);
    const tool = session.state.catalogue.tools.find(({ name }) => name === toolName);
    if (!tool) throw new Error(missingToolMessage(session, toolName));
    return this.runs.start(session, tool, args, this.requestMeta());
  }

  get profile(): HostProfile {
    return HOST_PROFILES[this.choices.host];
  }

  /** Loaded on first use, to keep the HTML and script parsers out of the launch. */
  examiner(): Promise<Examiner> {
    return (this.loadedExaminer ??= import('./rules/examiner').then(({ Examiner }) => new Examiner(this)));
  }

  /** Connects to a server, and gives it whether or not that worked. */
  async open(target: Target): Promise<Session> {
    const session = this.sessionFor(defaultConfig(target));
    await this.connect(session);
    return session;
  }

  requestMeta(): JsonObject {
    return requestMeta(this.profile, this.choices.locale);
  }

  choose(choices: Partial<HostChoices>): void {
    this.choices = { ...this.choices, ...choices };
    this.announcePreferences();
  }

  setTheme(theme: ThemeChoice): void {
    this.settings.update(() => ({ theme }));
    this.announcePreferences();
  }

  dismissNotice(notice: string): void {
    this.notices.delete(notice);
    this.onUpdate.emit(['noticesChanged', [...this.notices]]);
  }

  async close(): Promise<void> {
    await Promise.all([
      ...this.removals,
      ...Array.from(this.sessions.values(), (session) => session.dispose()),
    ]);
  }

  /** Asking for the same server twice gives the one that is already open. */
  private sessionFor(config: ServerConfig): Session {
    const existing = [...this.sessions.values()].find((session) => session.hasConfig(config));
    if (existing) return existing;
    const id = `s${++this.serverCount}`;
    const session = new Session(
      config,
      { serverId: id, journal: this.journal, questions: this.questions },
      (state) => {
        if (this.sessions.has(id)) this.onUpdate.emit(['serverChanged', state]);
      },
    );
    this.sessions.set(id, session);
    return session;
  }

  private async connect(session: Session): Promise<void> {
    const connected = session.state.status === 'connected' ? undefined : session.connect();
    this.onUpdate.emit(['focus', { serverId: session.state.id }]);
    await connected;
  }

  private async connectAndRemember(session: Session): Promise<void> {
    await this.connect(session);
    if (session.state.status !== 'connected') return;
    const { address, cwd } = session.state.form;
    this.settings.update(({ recentServers }) => {
      const others = recentServers.filter((recent) => recent.address !== address || recent.cwd !== cwd);
      return { recentServers: [{ address, cwd }, ...others].slice(0, MAX_RECENT_SERVERS) };
    });
    this.announcePreferences();
  }

  private runOnArrival(session: Session, toolName: string | undefined, args: JsonObject): string | undefined {
    const { id: serverId, status, failure, catalogue } = session.state;
    if (status !== 'connected' || toolName === undefined) return failure && describeFailure(failure);
    if (!catalogue.tools.some(({ name }) => name === toolName)) {
      return this.addNotice(missingToolMessage(session, toolName));
    }
    this.onUpdate.emit(['focus', { serverId, runId: this.startRun(serverId, toolName, args).id }]);
    return undefined;
  }

  private addNotice(notice: string): string {
    this.notices.add(notice);
    this.onUpdate.emit(['noticesChanged', [...this.notices]]);
    return notice;
  }

  private preferences(): Preferences {
    const { theme, recentServers } = this.settings.current;
    return { ...this.choices, theme, recentServers };
  }

  private announcePreferences(): void {
    this.onUpdate.emit(['preferencesChanged', this.preferences()]);
  }
}

function defaultConfig(target: Target): ServerConfig {
  return { target, timeoutSeconds: DEFAULT_TIMEOUT_SECONDS, announceUi: true };
}

export function missingToolMessage({ state }: Session, toolName: string): string {
  const names = state.catalogue.tools.map(({ name }) => name).join(', ');
  return `${state.name} has no tool called "${toolName}". Its tools: ${excerpt(names, 300) || 'none'}.`;
}

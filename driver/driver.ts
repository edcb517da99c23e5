import {
  addRequestedHosts,
  listRequested,
  mountControlSocket,
  startBackend,
  watcherAddress,
  type Backend,
  type LaunchRequest,
  type Session,
} from '../electron/backend';
import type { HostId } from '../shared/hosts/profile';
import { BORROWED_MESSAGE, describeFailure, type ServerState } from '../shared/servers';
import { openTab, type TabOptions } from './browser-tab';
import { DrivenPage } from './driven-page';
import { DrivenServer } from './driven-server';

export interface DriverOptions extends TabOptions {
  distDir: string;
  cwd: string;
  /** Where saved servers and tokens are read from. */
  dataDir?: string;
  /** A file to record everything to. */
  record?: string;
  /** The page's, rather than a free one. */
  port?: number;
}

/** Nothing if it is connected. */
export function whyNotConnected({ name, status, failure, missingInputs }: ServerState): string | undefined {
  if (missingInputs) {
    const inputs = missingInputs.map((input) => `\${${input.id}}`).join(', ');
    const remedy = missingInputs.every(({ id }) => id.startsWith('env:'))
      ? 'Set it in the environment.'
      : 'Use ${env:NAME} and set that variable.';
    return `${name} needs ${inputs}, and there is nobody to ask. ${remedy}`;
  }
  if (failure) return describeFailure(failure);
  return status === 'connected' ? undefined : `${name} was closed before it had connected.`;
}

/** The one way to use the inspector unattended. It installs no process-wide handler, and `close` ends all that it started. */
export class Driver {
  private readonly address: string;
  private opening?: Promise<DrivenPage>;
  private readonly ending = new AbortController();
  private closing?: Promise<void>;

  private constructor(
    readonly backend: Backend,
    private readonly options: DriverOptions,
  ) {
    this.address = mountControlSocket(backend);
  }

  static async start(options: DriverOptions): Promise<Driver> {
    const { distDir, cwd, dataDir, record, port, warn } = options;
    const driver = new Driver(
      await startBackend({ distDir, cwd, dataDir, isUnattended: true }, port),
      options,
    );
    const { workspace } = driver.backend;
    try {
      if (record !== undefined) workspace.record(record);
    } catch (error) {
      await driver.close();
      throw error;
    }
    for (const notice of workspace.snapshot().notices) warn?.(notice);
    return driver;
  }

  /** Starts the browser beside the server, rather than at the first run. A failure is thrown by that run. */
  warmUp(): void {
    this.page().catch(() => undefined);
  }

  /** The address of an ordinary window, in which a person can watch. */
  get windowAddress(): string {
    return watcherAddress(this.address);
  }

  /** Connects to the one server that is named, as the host that is. Throws if that fails. */
  async connect(request: LaunchRequest, defaultHost?: HostId): Promise<DrivenServer> {
    const session = await this.sessionFor(request, defaultHost);
    await session.connect();
    const failure = whyNotConnected(session.state);
    if (failure !== undefined) throw new Error(failure);
    if (session.state.isBorrowed) this.options.warn?.(BORROWED_MESSAGE);
    return this.drive(session);
  }

  /** The same, for a caller that connects by itself. */
  async list(request: LaunchRequest): Promise<DrivenServer> {
    return this.drive(await this.sessionFor(request));
  }

  /** Lets go of its page, whose runs must have been closed. Later runs are shown in this one, if one is given. */
  async changePage(page?: TabOptions['page']): Promise<void> {
    const { opening } = this;
    this.opening = undefined;
    this.options.page = page;
    await opening?.then((held) => held.close()).catch(() => undefined);
  }

  close(): Promise<void> {
    this.ending.abort(new Error('The driver has been closed.'));
    return (this.closing ??= Promise.allSettled([
      this.backend.close(),
      this.opening?.then((page) => page.close()),
    ]).then(() => undefined));
  }

  private async sessionFor(request: LaunchRequest, defaultHost?: HostId): Promise<Session> {
    const { workspace } = this.backend;
    const [session] = await listRequested(workspace, request);
    if (!session) throw new Error('No server was named.');
    addRequestedHosts(workspace, request);
    workspace.choose({ host: request.host ?? defaultHost ?? (session.state.form.host || 'auto') });
    return session;
  }

  private async drive(session: Session): Promise<DrivenServer> {
    const { workspace } = this.backend;
    const ruleRunner = await workspace.ruleRunner();
    return new DrivenServer({ workspace, session, ruleRunner, page: () => this.page() });
  }

  private page(): Promise<DrivenPage> {
    const { backend, address, options } = this;
    const { signal } = this.ending;
    if (signal.aborted) return Promise.reject(signal.reason);
    return (this.opening ??= openTab(options).then((tab) =>
      DrivenPage.open(backend, address, tab, { ...options, signal }),
    ));
  }
}

import { Emitter } from '../../../shared/emitter';
import { hostEventDraft } from '../../../shared/host-events';
import type { HostProfile } from '../../../shared/hosts/profile';
import { asString, type JsonObject } from '../../../shared/json';
import type { Outcome } from '../../../shared/runs';
import {
  BORROWED_MESSAGE,
  commandOf,
  describeFailure,
  NO_CONSENTS,
  type Failure,
  type ServerState,
  type Target,
} from '../../../shared/servers';
import { excerpt } from '../../../shared/text';
import { formOfConfig } from '../config/server-form';
import { keyOf, nameOfTarget } from '../config/server-identity';
import type { ServerSetup } from '../config/server-setup';
import type { Authorizer } from '../oauth/authorizer';
import type { Authorizers } from '../oauth/authorizers';
import type { Challenge } from '../oauth/challenge';
import { Access } from './access';
import { CatalogueKeeper } from './catalogue-keeper';
import type { Connection, ConnectionServices, Opening } from './connection';
import { failureOf } from './failure';
import { isSameIntroduction } from './introduction';
import { firstOpening, negotiate } from './negotiate';
import { endWholeTree } from './process-tree';
import { Reconnector, RESTART_DELAYS_MS } from './reconnector';
import { ServerProcess } from './server-process';
import type { CallContext, ServerChange, Session } from './session';
import { SessionLog } from './session-log';
import { StartedServer } from './started-server';
import { Subscriptions } from './subscriptions';

const LIST_CHANGE = /^notifications\/(tools|resources|prompts)\/list_changed$/;

export interface SessionServices extends ConnectionServices {
  authorizers: Authorizers;
  /** The host that a new connection introduces itself as. */
  chosenHost(): HostProfile;
  /** A lost server is tried again without being asked. */
  reconnects: boolean;
}

/** Why an automatic connection is made. */
interface ConnectReason {
  isRetry?: boolean;
  changedFile?: string;
  cause?: string;
  /** It is made only to introduce this host, so the server has not changed. */
  newHost?: HostProfile;
}

/** A real server. It lasts through restarts and reconnects, each of which is a new `Connection`. */
export class LiveSession implements Session {
  readonly onState = new Emitter<ServerState>();
  readonly onServerChange = new Emitter<ServerChange>();
  state: ServerState;
  access: Access;
  authorizer?: Authorizer;
  readonly log: SessionLog;
  private subscriptions?: Subscriptions;
  private readonly textOnlySessions = new Set<LiveSession>();
  private readonly reconnector = new Reconnector();
  private readonly lists: CatalogueKeeper;
  readonly started: StartedServer;
  private connection?: Connection;
  /** A stdio server that has been started, and has no connection yet. */
  private unconnected?: ServerProcess;
  /** Counts connects and disconnects, so that an outdated attempt can be ignored when it ends. */
  private generation = 0;
  private opening?: Opening;
  private isLegacy = false;
  private closing: Promise<unknown> = Promise.resolve();

  constructor(
    setup: ServerSetup,
    private readonly services: SessionServices,
  ) {
    this.log = new SessionLog(services.journal, services.serverId);
    this.access = new Access(setup, services.journal.credentials);
    this.started = new StartedServer(this.log, (failure) => this.fail(failure, this.access.knownTarget));
    this.state = { id: services.serverId, status: 'disconnected', ...freshState(setup) };
    this.lists = new CatalogueKeeper(
      services.journal,
      () => this.connection,
      (catalogue, cause) => {
        for (const problem of catalogue.problems) this.log.note('catalogue', problem, cause, 'warning');
        this.update({ catalogue });
      },
    );
  }

  reconfigure(setup: ServerSetup): void {
    void this.disconnect();
    const { key, alwaysAllowed, rerunTools, mocks } = this.state;
    this.access = new Access(setup, this.services.journal.credentials, this.access.env);
    this.services.authorizers.release(this.state.id);
    this.authorizer = undefined;
    this.opening = undefined;
    this.isLegacy = false;
    // Consents are kept only if the URL or command is unchanged.
    this.update({
      ...freshState(setup),
      mocks,
      ...(key === keyOf(setup.config) && { alwaysAllowed, rerunTools }),
    });
  }

  async connect({ isRetry, changedFile, cause: reason, newHost }: ConnectReason = {}): Promise<void> {
    const closed = this.dropConnection({
      message: `The ${this.state.transport === 'stdio' ? 'server was restarted' : 'connection was renewed'} before the answer came.`,
    });
    const stopped = isRetry || newHost ? undefined : this.started.stop();
    const generation = this.generation;
    const assertCurrent = (): void => {
      if (generation !== this.generation) throw new Error('Superseded.');
    };
    const { missing } = this.access;
    if (missing.length > 0)
      return this.update({ status: 'disconnected', ...NO_PROBLEMS, missingInputs: missing });
    // During a retry the failure stays visible, or it would flicker.
    if (!isRetry) {
      this.reconnector.reset();
      this.update({ status: 'connecting', ...NO_PROBLEMS });
    }
    const { address } = this.state.form;
    const host = newHost ?? this.services.chosenHost();
    const why = changedFile ? `${changedFile} changed: ` : newHost ? `As ${newHost.name}: ` : '';
    const text = why + address;
    const cause = this.services.journal.append(
      hostEventDraft({ type: 'connect', text }, { cause: reason, serverId: this.state.id }),
    );
    let target: Target | undefined;
    try {
      const config = { ...this.access.setup.config, target: (target = this.access.target()) };
      this.authorizer = await this.services.authorizers.of(config, this.state.id);
      // The old process may hold a port or a lock that the new one needs.
      await Promise.all([closed, stopped]);
      // A restarted server seldom changes its protocol revision. If it has, the handshake fails and the probe is tried.
      const skipsProbe = (isRetry || changedFile) && this.isLegacy && this.opening !== 'sse';
      const first = skipsProbe ? 'handshake' : (this.opening ?? firstOpening(target));
      const open = (): ReturnType<typeof negotiate> =>
        negotiate(first, cause, async (opening) => {
          assertCurrent();
          // A server takes longer to start than the SDK to load, so it starts first.
          const peer =
            config.target.transport === 'stdio'
              ? (this.unconnected = new ServerProcess(config.target))
              : config.target;
          // The MCP SDK is a third of the backend's code, so a window opens without it.
          const { Connection } = await import('./connection');
          assertCurrent();
          this.connection = new Connection(
            peer,
            config,
            host.client,
            opening,
            this.services,
            this.authorizer,
          );
          this.unconnected = undefined;
          return this.connection;
        });
      const { connection, openNextTime } = await (target.transport === 'http' && target.start
        ? this.started.connect({ ...config, target, assertCurrent }, open)
        : open());
      assertCurrent();
      this.isLegacy = connection.client.getProtocolEra() === 'legacy';
      if (!skipsProbe || openNextTime !== 'handshake') this.opening = openNextTime;
      this.follow(connection, target, cause);
      await Promise.all([this.lists.refresh(cause), host.needsPing && connection.ping(cause)]);
      assertCurrent();
      const renewal = changedFile
        ? `Restarted for ${changedFile}`
        : isRetry && this.hasConnected
          ? 'Reconnected'
          : undefined;
      this.announce(connection, host, cause, renewal);
      if (!newHost) this.onServerChange.emit({ kind: changedFile ? 'file' : 'connected', cause });
    } catch (error) {
      if (generation === this.generation) this.fail(failureOf(error), target, cause);
    }
  }

  async introduceAs(host: HostProfile): Promise<void> {
    const { connection } = this;
    if (this.state.status !== 'connected' || !connection || connection.isBusy) return;
    if (!isSameIntroduction(connection.introduction, host.client, this.state.transport))
      await this.connect({ newHost: host });
    else if (this.state.introducedAs !== host.id) this.update({ introducedAs: host.id });
  }

  /** Restarts a process, or reads a URL's lists again. A server that the user has disconnected is left alone. */
  async noteChangedFile(changedFile: string): Promise<void> {
    const { status } = this.state;
    if (status === 'disconnected') return;
    const hasProcess = commandOf(this.access.setup.config.target) && !this.started.isBorrowed;
    if (hasProcess || status === 'failed') return this.connect({ changedFile });
    if (status === 'connecting') return;
    const { connection } = this;
    const cause = this.log.note('reread', `${changedFile} changed`);
    await this.lists.refresh(cause);
    if (connection !== this.connection) return;
    this.update({ renewal: { at: Date.now(), reason: `Reread for ${changedFile}` } });
    this.onServerChange.emit({ kind: 'file', cause });
  }

  /** The user is using it, so earlier crashes no longer count towards the restart limit. */
  noteUse(): void {
    this.reconnector.reset();
  }

  get hasConnected(): boolean {
    return this.state.protocolVersion !== undefined;
  }

  async disconnect(reason?: string): Promise<void> {
    if (this.connection) this.log.note('disconnect', this.state.name, reason);
    const closed = this.dropConnection({ message: 'The server was disconnected before the answer came.' });
    this.update({ status: 'disconnected', ...NO_PROBLEMS });
    const others = Array.from(this.textOnlySessions, (textOnly) => textOnly.disconnect());
    await Promise.all([closed, this.started.stop(), ...others]);
  }

  async dispose(reason?: string): Promise<void> {
    this.lists.release();
    await this.disconnect(reason);
  }

  /** Opens a second connection, which over stdio is a second process. */
  async withTextOnlyConnection(cause: string, use: (textOnly: Session) => Promise<void>): Promise<void> {
    const { setup } = this.access;
    const textOnly = new LiveSession(setup, { ...this.services, reconnects: false });
    const { target } = setup.config;
    // A started command serves both.
    const served = target.transport === 'http' ? { ...target, start: undefined } : target;
    textOnly.access = this.access.amended({ announceUi: false, target: served });
    textOnly.opening = this.opening;
    this.textOnlySessions.add(textOnly);
    try {
      await textOnly.connect({ cause });
      await use(textOnly);
    } finally {
      await textOnly.dispose(cause);
      this.textOnlySessions.delete(textOnly);
    }
  }

  async refreshCatalogue(cause = this.log.note('refresh', this.state.name)): Promise<void> {
    await this.lists.refresh(cause);
    if (this.state.status === 'connected') this.onServerChange.emit({ kind: 'lists', cause });
  }

  async request(method: string, params: JsonObject, context: CallContext): Promise<Outcome> {
    return this.log.noteOutcome(method, await this.send(method, params, context), context);
  }

  followResource(uri: string, cause: string): void {
    this.subscriptions?.followResource(uri, cause);
  }

  update(change: Partial<ServerState>): void {
    this.state = { ...this.state, ...change };
    this.onState.emit(this.state);
  }

  private async send(method: string, params: JsonObject, context: CallContext): Promise<Outcome> {
    if (!this.connection || this.state.status !== 'connected') {
      return { ok: false, failure: { message: `${this.state.name} is not connected.` } };
    }
    if (method !== 'tools/call') return this.connection.request(method, params, context);
    const name = asString(params.name) ?? '';
    const tool = this.state.catalogue.tools.find((listed) => listed.name === name) ?? { name };
    const { connection } = this;
    const outcome = await connection.callTool(tool, params, context);
    if (outcome.ok) this.offerSignIn(name, connection.challengeOf(outcome.result), outcome.eventId);
    return outcome;
  }

  /** Offers the sign-in that a tool's result asks for, until that tool gives one that does not. */
  private offerSignIn(toolName: string, challenge: Challenge | undefined, cause: string): void {
    if (!challenge) {
      if (this.state.signInOffer?.toolName === toolName) this.update({ signInOffer: undefined });
      return;
    }
    const message = excerpt(
      this.services.journal.credentials.mask(describeToolChallenge(toolName, challenge)),
      500,
    );
    const obstacle = this.authorizer ? '' : ' Signing in needs a URL without an Authorization header.';
    this.log.note('oauth challenge', message + obstacle, cause, 'warning');
    if (!this.authorizer) return;
    this.authorizer.challenge = challenge;
    this.update({ signInOffer: { toolName, message } });
  }

  private follow(connection: Connection, target: Target, cause: string): void {
    connection.tap.onNotification = (method, { uri }, eventId) => {
      if (LIST_CHANGE.test(method)) void this.refreshCatalogue(eventId);
      if (method === 'notifications/resources/updated')
        this.onServerChange.emit({ kind: 'resource', cause: eventId, uri: asString(uri) });
    };
    connection.link.onLost = (failure) => this.fail(failure, target);
    this.subscriptions = new Subscriptions(connection);
    this.subscriptions.followLists(cause);
    if (!this.services.reconnects) return;
    this.reconnector.guard(
      target,
      () => connection.isQuiet,
      () => this.fail({ message: 'The server has stopped listening.', kind: 'down' }, target),
    );
  }

  private announce(
    { client, link }: Connection,
    host: HostProfile,
    cause: string,
    renewal: string | undefined,
  ): void {
    const { config } = this.access.setup;
    const info = client.getServerVersion();
    const protocolVersion = client.getNegotiatedProtocolVersion();
    const transport = this.opening === 'sse' ? 'sse' : config.target.transport;
    this.update({
      status: 'connected',
      ...NO_PROBLEMS,
      transport,
      protocolVersion,
      introducedAs: host.id,
      isSessionless: transport === 'http' && this.isLegacy && !link.transport.sessionId,
      isBorrowed: this.started.isBorrowed || undefined,
      isSignedIn: this.authorizer?.isSignedIn,
      renewal: renewal === undefined ? undefined : { at: Date.now(), reason: renewal },
      name: config.name || info?.title || info?.name || this.state.name,
    });
    const peer = link.peer === undefined ? '' : `, ${link.peer}`;
    this.log.note('connected', `${this.state.name}, protocol ${protocolVersion}${peer}`, cause);
    if (this.started.isBorrowed) this.log.note('start', BORROWED_MESSAGE, cause, 'warning');
  }

  private fail(reason: Failure, target: Target | undefined, cause?: string): void {
    const failure = this.services.journal.credentials.maskValue(reason);
    void this.dropConnection(reason);
    // A dev server that worked a moment ago may answer anything while it rebuilds.
    const isRetryable = failure.kind === 'down' || (failure.kind === undefined && this.hasConnected);
    const shouldRetry = target !== undefined && isRetryable && this.services.reconnects;
    const lost = target && this.started.hasExited ? commandOf(target) : undefined;
    const isRetrying =
      shouldRetry && this.reconnector.schedule(lost ?? target, () => void this.connect({ isRetry: true }));
    if (shouldRetry && !isRetrying)
      failure.message += ` It was restarted ${RESTART_DELAYS_MS.length} times, and is now left stopped.`;
    this.log.note('connection', describeFailure(failure), cause, 'error');
    this.update({
      status: 'failed',
      failure,
      isRetrying,
      signInOffer: undefined,
      isSignedIn: this.authorizer?.isSignedIn,
    });
  }

  private dropConnection(reason: Failure): Promise<unknown> {
    this.generation++;
    this.reconnector.cancel();
    this.closing = Promise.all([
      this.closing,
      this.connection?.close(reason),
      this.unconnected && endWholeTree(this.unconnected.child),
    ]);
    this.connection = this.unconnected = undefined;
    this.subscriptions = undefined;
    return this.closing;
  }
}

const NO_PROBLEMS = {
  failure: undefined,
  isRetrying: false,
  missingInputs: undefined,
  signInOffer: undefined,
};

function freshState({ config }: ServerSetup): Omit<ServerState, 'id' | 'status'> {
  return {
    key: keyOf(config),
    name: config.name ?? nameOfTarget(config.target),
    form: formOfConfig(config),
    transport: config.target.transport,
    protocolVersion: undefined,
    renewal: undefined,
    isSignedIn: undefined,
    catalogue: { tools: [], resources: [], resourceTemplates: [], prompts: [], problems: [] },
    ...NO_CONSENTS,
    mocks: {},
  };
}

function describeToolChallenge(toolName: string, { scope, errorDescription }: Challenge): string {
  const request = `${toolName} asks you to sign in${scope ? `, with the scope ${scope}` : ''}.`;
  return errorDescription ? `${request} It says: “${errorDescription}”` : request;
}

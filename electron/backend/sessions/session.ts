import { isDeepStrictEqual } from 'node:util';
import type { Level } from '../../../shared/events';
import { asString, type JsonObject } from '../../../shared/json';
import type { Outcome } from '../../../shared/runs';
import { describeFailure, type Failure, type ServerConfig, type ServerState } from '../../../shared/servers';
import { excerpt } from '../../../shared/text';
import type { Journal } from '../journal/journal';
import { formOfConfig, nameOfTarget } from '../launch/server-form';
import { readCatalogue } from './catalogue';
import { Connection, type CallContext, type ConnectionServices, type Opening } from './connection';
import { failureOf } from './failure';
import { negotiate } from './negotiate';

const LIST_CHANGES = new Set(['notifications/tools/list_changed', 'notifications/resources/list_changed']);

/** One server as the user knows it. It outlives its connections. */
export class Session {
  state: ServerState;
  private readonly journal: Journal;
  private readonly twins = new Set<Session>();
  private connection?: Connection;
  /** Counts connects and disconnects, so that the late end of an older attempt changes nothing. */
  private generation = 0;
  private opening: Opening = 'quick-probe';
  private closing: Promise<unknown> = Promise.resolve();
  private catalogueEventIds: string[] = [];
  private refreshing?: Promise<void>;
  private nextRefreshCause?: string;

  constructor(
    private config: ServerConfig,
    private readonly services: ConnectionServices,
    private readonly onChange: (state: ServerState) => void,
  ) {
    this.journal = services.journal;
    this.state = { id: services.serverId, status: 'disconnected', ...freshState(config) };
  }

  hasConfig(config: ServerConfig): boolean {
    return isDeepStrictEqual(config, this.config);
  }

  reconfigure(config: ServerConfig): void {
    // Consent was given to one server, and does not pass to another put in its place.
    const { address, cwd } = formOfConfig(config);
    const isSameServer = address === this.state.form.address && cwd === this.state.form.cwd;
    this.config = config;
    this.opening = 'quick-probe';
    this.update({ ...freshState(config), ...(isSameServer && { alwaysAllowed: this.state.alwaysAllowed }) });
  }

  /** Settles when the catalogue is in or the attempt has failed; `state` tells which. */
  async connect(reason?: string): Promise<void> {
    const closed = this.dropConnection();
    const generation = this.generation;
    const assertCurrent = (): void => {
      if (generation !== this.generation) throw new Error('Superseded.');
    };
    this.update({ status: 'connecting', failure: undefined });
    const cause = this.note('connect', this.state.form.address, reason);
    try {
      // The old process may hold a port or a lock that the new one needs.
      await closed;
      const { connection, openNextTime } = await negotiate(this.opening, cause, (opening) => {
        assertCurrent();
        this.connection = new Connection(this.config, opening, this.services);
        return this.connection;
      });
      assertCurrent();
      this.opening = openNextTime;
      this.watch(connection, cause);
      await this.refreshCatalogue(cause);
      assertCurrent();
      this.announce(connection, cause);
    } catch (error) {
      if (generation === this.generation) this.fail(failureOf(error), cause);
    }
  }

  async disconnect(reason?: string): Promise<void> {
    if (this.connection) this.note('disconnect', this.state.name, reason);
    const closed = this.dropConnection();
    this.update({ status: 'disconnected', failure: undefined });
    await Promise.all([closed, ...Array.from(this.twins, (twin) => twin.disconnect())]);
  }

  async dispose(reason?: string): Promise<void> {
    this.catalogueEventIds.forEach((id) => this.journal.unpin(id));
    await this.disconnect(reason);
  }

  /** Lends a second connection that does not announce the UI extension. Over stdio that is a second process. */
  async withTextOnlyTwin(reason: string, use: (twin: Session) => Promise<void>): Promise<void> {
    const twin = new Session({ ...this.config, announceUi: false }, this.services, () => undefined);
    twin.opening = this.opening;
    this.twins.add(twin);
    try {
      await twin.connect(reason);
      await use(twin);
    } finally {
      await twin.dispose(reason);
      this.twins.delete(twin);
    }
  }

  /** Changes that arrive during a listing fold into one more listing. */
  refreshCatalogue(cause = this.note('refresh', this.state.name)): Promise<void> {
    this.nextRefreshCause = cause;
    this.refreshing ??= this.listWhileStale().finally(() => (this.refreshing = undefined));
    return this.refreshing;
  }

  async request(method: string, params: JsonObject, context: CallContext): Promise<Outcome> {
    const outcome = await this.send(method, params, context);
    // An error from the server is in the log already; a timeout or a lost connection is not.
    if (outcome.ok || outcome.eventId !== undefined) return outcome;
    const level = context.signal?.aborted ? 'warning' : 'error';
    return { ...outcome, eventId: this.note(method, describeFailure(outcome.failure), context.cause, level) };
  }

  setAlwaysAllowed(toolName: string, isAllowed: boolean): void {
    const others = this.state.alwaysAllowed.filter((name) => name !== toolName);
    this.update({ alwaysAllowed: isAllowed ? [...others, toolName] : others });
  }

  private async send(method: string, params: JsonObject, context: CallContext): Promise<Outcome> {
    if (!this.connection || this.state.status !== 'connected') {
      return { ok: false, failure: { message: `${this.state.name} is not connected.` } };
    }
    if (method !== 'tools/call') return this.connection.request(method, params, context);
    const name = asString(params.name) ?? '';
    const tool = this.state.catalogue.tools.find((listed) => listed.name === name) ?? { name };
    return this.connection.callTool(tool, params, context);
  }

  private watch(connection: Connection, cause: string): void {
    connection.tap.onNotification = (method, eventId) => {
      if (LIST_CHANGES.has(method)) void this.refreshCatalogue(eventId);
    };
    connection.link.onLost = (failure, isSessionExpired) => {
      // Only a session that once worked is renewed, or a server that forgets every session would loop.
      if (!isSessionExpired || this.state.status !== 'connected') return this.fail(failure);
      this.note('connection', 'The session has expired. Starting a new one.', undefined, 'warning');
      void this.connect();
    };
    connection.subscribeToListChanges(cause);
  }

  private announce({ client, link }: Connection, cause: string): void {
    const info = client.getServerVersion();
    const protocolVersion = client.getNegotiatedProtocolVersion();
    const isSessionless =
      this.state.transport === 'http' && client.getProtocolEra() === 'legacy' && !link.transport.sessionId;
    this.update({
      status: 'connected',
      protocolVersion,
      isSessionless,
      name: info?.title || info?.name || this.state.name,
    });
    const peer = link.peer === undefined ? '' : `, ${link.peer}`;
    this.note('connected', `${this.state.name}, protocol ${protocolVersion}${peer}`, cause);
  }

  private async listWhileStale(): Promise<void> {
    while (this.nextRefreshCause !== undefined && this.connection) {
      const { connection, nextRefreshCause: cause } = this;
      this.nextRefreshCause = undefined;
      const { catalogue, eventIds } = await readCatalogue(connection, cause);
      if (connection !== this.connection) continue;
      this.catalogueEventIds.forEach((id) => this.journal.unpin(id));
      this.catalogueEventIds = eventIds;
      eventIds.forEach((id) => this.journal.pin(id));
      for (const problem of catalogue.problems) this.note('catalogue', problem, cause, 'warning');
      this.update({ catalogue });
    }
  }

  private fail(failure: Failure, cause?: string): void {
    void this.dropConnection();
    this.note('connection', describeFailure(failure), cause, 'error');
    this.update({ status: 'failed', failure });
  }

  private dropConnection(): Promise<unknown> {
    this.generation++;
    this.closing = Promise.all([this.closing, this.connection?.close()]);
    this.connection = undefined;
    return this.closing;
  }

  private note(method: string, text: string, cause?: string, level?: Level): string {
    const about = { method, summary: excerpt(text), payload: text, cause, level, serverId: this.state.id };
    return this.journal.append({ source: 'host', kind: 'note', ...about });
  }

  private update(change: Partial<ServerState>): void {
    this.state = { ...this.state, ...change };
    this.onChange(this.state);
  }
}

function freshState(config: ServerConfig): Omit<ServerState, 'id' | 'status'> {
  return {
    name: nameOfTarget(config.target),
    form: formOfConfig(config),
    transport: config.target.transport,
    catalogue: { tools: [], resources: [], problems: [] },
    alwaysAllowed: [],
  };
}

import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import type { DrivenServer } from '../driver/driven-server';
import { Driver } from '../driver/driver';
import {
  assertKnownRules,
  dataDirOf,
  endTreesIfKilled,
  findProject,
  hostsOfProject,
  listRequested,
  loadHost,
  parseProject,
  readProject,
  RULE_IDS,
  SessionLog,
  LaunchRequest,
  type Project,
  type Workspace,
} from '../electron/backend';
import type { DisplayMode } from '../shared/hosts/profile';
import { nearestName } from '../shared/nearest-name';
import { PROJECT_FILE, type ProjectCase } from '../shared/project';
import { BORROWED_MESSAGE, describeFailure, type ServerConfig } from '../shared/servers';
import { errorMessage } from '../shared/text';
import type { LaunchSettings } from './options';
import { SharedServer } from './shared-server';

/** A dev server may open its port before it has its routes. */
const WARM_UP_MS = 10_000;
const RETRY_MS = 300;

export function projectOf(projectFile: string | undefined, searchFrom = process.cwd()): Project | undefined {
  const path = projectFile ?? findProject(searchFrom);
  return path === undefined ? undefined : readProject(path, process.cwd());
}

function configOf({ server }: LaunchSettings, project: Project | undefined): ServerConfig {
  let config = project?.server;
  try {
    if (server) config = parseProject(JSON.stringify({ server }), join(process.cwd(), PROJECT_FILE)).server;
  } catch (error) {
    throw new Error(errorMessage(error).replace(/^Line 1: /gm, ''), { cause: error });
  }
  if (config) return { ...config, watch: undefined };
  throw new Error(
    `There is no server to test. Give the option "server", or write ${PROJECT_FILE} with widgetscope init.`,
  );
}

const warn = (message: string): void =>
  void (message === BORROWED_MESSAGE || console.warn(`widgetscope: ${message}`));

/** A server with its project and its driver. A Playwright worker keeps one for all of its tests. */
export class ServerUnderTest {
  driven!: DrivenServer;
  cases: ProjectCase[] = [];
  defaultHost = 'auto';
  /** The place in the journal at which it was ready. */
  readyAt = 0;
  private readonly hostIds = new Map<string, string>();
  private readonly stopWatchdog = endTreesIfKilled();
  private shared?: SharedServer;
  private closing?: Promise<void>;

  private constructor(
    readonly driver: Driver,
    readonly project: Project | undefined,
  ) {}

  static async start(
    settings: LaunchSettings,
    { startsBrowser, searchFrom }: { startsBrowser: boolean; searchFrom?: string },
  ): Promise<ServerUnderTest> {
    const project = projectOf(settings.projectFile, searchFrom);
    if (project) assertKnownRules(project, RULE_IDS);
    const config = configOf(settings, project);
    // Every chunk of the bundle is in dist/node.
    const distDir = dirname(dirname(fileURLToPath(import.meta.url)));
    const [cwd, dataDir] = [process.cwd(), dataDirOf(undefined, process.cwd())];
    const server = new ServerUnderTest(await Driver.start({ distDir, cwd, dataDir, warn }), project);
    try {
      const [first] = (project ? hostsOfProject(project) : []).map(({ source }) => server.hostId(source));
      server.defaultHost = first ?? 'auto';
      if (!settings.server) server.cases = project?.cases ?? [];
      const host = server.hostId(settings.host ?? server.defaultHost);
      if (startsBrowser) server.driver.warmUp();
      await server.connect({
        servers: [LaunchRequest.shape.servers.element.parse(config)],
        problems: [],
        recordings: [],
        demo: false,
        host,
        dataDir,
        cwd,
      });
      return server;
    } catch (error) {
      await server.close();
      // oxlint-disable-next-line preserve-caught-error -- a test runner would print the cause, which is not masked
      throw new Error(server.mask(errorMessage(error)));
    }
  }

  get workspace(): Workspace {
    return this.driver.backend.workspace;
  }

  mask(text: string): string {
    return this.workspace.journal.credentials.dataMasker().mask(text);
  }

  /** Takes an id or a file, which is relative to the project as the project's own are. */
  hostId(name: string): string {
    const { hosts } = this.workspace;
    const known = this.hostIds.get(name) ?? hosts.find(name)?.id;
    if (known !== undefined) return known;
    const nearest = nearestName(
      name,
      hosts.all().map(({ id }) => id),
    );
    if (/^[\w -]*$/.test(name)) throw new Error(`There is no host "${name}". The nearest is "${nearest}".`);
    const profile = loadHost(name, this.project?.folder ?? process.cwd());
    // Adding it again would remount the widgets that are shown under it.
    if (!isDeepStrictEqual(hosts.find(profile.id), profile)) hosts.add(profile);
    this.hostIds.set(name, profile.id);
    return profile.id;
  }

  /** A test of a mode that the host lacks would otherwise pass inline. */
  assertMode(host: string, mode: DisplayMode | undefined): void {
    const { name, modes } = this.workspace.profileOf(host);
    if (mode && !modes.includes(mode))
      throw new Error(`${name} has no ${mode} mode. Its modes: ${modes.join(', ')}.`);
  }

  /** Starts the server again if it has gone down, and lets it know which host it is answering. */
  async prepare(host: string): Promise<void> {
    await this.shared?.ready();
    await this.driven.reconnectIfDown();
    const { failure } = this.driven.state;
    if (failure) throw new Error(this.mask(describeFailure(failure)));
    await this.workspace.introduce(this.driven.state.id, host);
  }

  close(): Promise<void> {
    return (this.closing ??= this.driver
      .close()
      .then(() => this.shared?.leave())
      .finally(this.stopWatchdog));
  }

  private async connect(request: LaunchRequest): Promise<void> {
    const [session] = await listRequested(this.workspace, request);
    const target = session?.access.missing.length === 0 ? session.access.target() : undefined;
    if (session && target?.transport === 'http' && target.start) {
      const { timeoutSeconds } = session.access.setup.config;
      const log = new SessionLog(this.workspace.journal, session.state.id);
      this.shared = new SharedServer({ target, timeoutSeconds }, (line, stream) => log.output(line, stream));
      await this.shared.ready();
    }
    for (const deadline = Date.now() + (this.shared ? WARM_UP_MS : 0); ; await delay(RETRY_MS))
      try {
        this.driven = await this.driver.connect(request);
        this.readyAt = this.workspace.journal.lastSequence;
        return;
      } catch (error) {
        if (Date.now() >= deadline) throw error;
        await this.shared?.ready();
      }
  }
}

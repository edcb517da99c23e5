import type { RecentServer } from '../../../shared/server-api';
import { BLANK_FORM, type ServerState } from '../../../shared/servers';
import { ConfigSchema } from '../config/config-schema';
import { configOfForm } from '../config/server-form';
import { keyOf } from '../config/server-identity';
import { setupOf, type ServerSetup } from '../config/server-setup';
import type { LiveSession } from '../sessions/live-session';
import type { Storage } from '../storage/storage';
import { writeSecrets } from './saved-servers';

const MAX_RECENT_SERVERS = 8;

const ownerOf = ({ address, cwd }: RecentServer): string => `recent ${address}${cwd && ` in ${cwd}`}`;
const isSame = (one: RecentServer, other: RecentServer): boolean => ownerOf(one) === ownerOf(other);

export function recentOf({ form, transport }: ServerState): RecentServer {
  return { address: form.address, cwd: transport === 'stdio' ? form.cwd : '' };
}

/** The last few servers that have no name. Their secrets are in the secret store for as long as they are listed. */
export class RecentServers {
  constructor(private readonly storage: Storage) {}

  list(): RecentServer[] {
    return this.storage.settings.current.recentServers.map(({ address, cwd }) => ({ address, cwd }));
  }

  hasKey(key: string): boolean {
    return this.storage.settings.current.recentServers.some(({ address, cwd, config }) =>
      config ? keyOf(config) === key : key === (cwd ? `${address} in ${cwd}` : address),
    );
  }

  /** An entry of an earlier release has only its address and folder. */
  async load(recent: RecentServer, defaultCwd: string): Promise<ServerSetup> {
    const { config } =
      this.storage.settings.current.recentServers.find((entry) => isSame(entry, recent)) ?? {};
    if (!config) return setupOf(configOfForm({ ...BLANK_FORM, ...recent }, defaultCwd));
    return { config, secrets: await this.storage.secrets.read(ownerOf(recent)) };
  }

  /** Lists a server that has no name among the recent ones, once it has proved to work. */
  addOnceConnected(session: LiveSession): void {
    const stop = session.onServerChange.subscribe(() => {
      stop();
      if (session.state.form.name === '') void this.add(recentOf(session.state), session.access.setup);
    });
  }

  remove(recent: RecentServer): void {
    this.storage.settings.update(({ recentServers }) => ({
      recentServers: recentServers.filter((other) => !isSame(other, recent)),
    }));
    this.storage.secrets.forget(ownerOf(recent));
  }

  private async add(recent: RecentServer, setup: ServerSetup): Promise<void> {
    const { settings, secrets } = this.storage;
    const entry = { ...recent, config: ConfigSchema.parse(setup.config) };
    settings.refresh();
    settings.update(({ recentServers }) => ({
      recentServers: [entry, ...recentServers.filter((other) => !isSame(other, recent))],
    }));
    for (const oldest of this.list().slice(MAX_RECENT_SERVERS)) this.remove(oldest);
    await writeSecrets(secrets, ownerOf(recent), setup);
  }
}

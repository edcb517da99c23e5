import type { z } from 'zod';
import { NO_CONSENTS, type Consents, type ServerConfig } from '../../../shared/servers';
import type { SavedServer } from '../../../shared/stored';
import { excerpt } from '../../../shared/text';
import { formOfConfig } from '../config/server-form';
import { keyOf } from '../config/server-identity';
import type { ServerSetup } from '../config/server-setup';
import { SavedServerFormat } from '../storage/formats';
import type { SecretStore, StoredSecret } from '../storage/secret-store';
import type { Storage } from '../storage/storage';

/** Stores a setup's secrets, and drops those of the owner that it no longer refers to. */
export async function writeSecrets(
  store: SecretStore,
  owner: string,
  { config, secrets }: ServerSetup,
): Promise<void> {
  await store.write(owner, secrets);
  store.forget(owner, (name) => JSON.stringify(config.target).includes(`\${secret:${name}}`));
}

export type SavedEntry = ServerConfig & { name: string } & Partial<Consents>;

export function consentsOf({ alwaysAllowed = [], rerunTools = [] }: Partial<Consents>): Consents {
  return { alwaysAllowed, rerunTools };
}

/** All that the data directory held of a server, but for its sign-in. */
export interface RemovedEntry {
  entry: z.infer<typeof SavedServerFormat>;
  index: number;
  secrets: StoredSecret[];
}

const ownerOf = (name: string): string => `server ${name}`;

/** The servers in the data directory, by name. */
export class SavedServers {
  constructor(private readonly storage: Storage) {}

  all(): SavedEntry[] {
    return this.storage.servers.current.servers;
  }

  list(): SavedServer[] {
    return this.all().map((server) => ({ form: formOfConfig(server), ...consentsOf(server) }));
  }

  has(name: string): boolean {
    return this.all().some((server) => server.name === name);
  }

  async load(name: string): Promise<ServerSetup & { consents: Consents }> {
    this.storage.servers.refresh();
    const saved = this.all().find((server) => server.name === name);
    const names = excerpt(
      this.all()
        .map((server) => server.name)
        .join(', '),
      300,
    );
    if (!saved) throw new Error(`No saved server is called "${name}". The saved ones: ${names || 'none'}.`);
    const { alwaysAllowed, rerunTools, ...config } = saved;
    return {
      config,
      consents: consentsOf({ alwaysAllowed, rerunTools }),
      secrets: await this.storage.secrets.read(ownerOf(name)),
    };
  }

  /** Adds a server, or replaces the one called `previousName`. Consents stay only with the same address. */
  async save(name: string, { config, secrets }: ServerSetup, previousName?: string): Promise<void> {
    const { servers: file, secrets: store } = this.storage;
    if (name !== previousName) this.assertFree(name);
    if (previousName !== undefined && previousName !== name) store.move(ownerOf(previousName), ownerOf(name));
    await writeSecrets(store, ownerOf(name), { config, secrets });
    file.update(({ servers }) => {
      const previous = servers.find((server) => server.name === (previousName ?? name));
      const consents = previous && keyOf(previous) === keyOf(config) ? consentsOf(previous) : NO_CONSENTS;
      const entry = SavedServerFormat.parse({ ...config, name, ...consents });
      return {
        servers: previous
          ? servers.map((server) => (server === previous ? entry : server))
          : [...servers, entry],
      };
    });
  }

  setConsents(name: string, change: Consents): void {
    this.storage.servers.update(({ servers }) => ({
      servers: servers.map((server) => (server.name === name ? { ...server, ...change } : server)),
    }));
  }

  /** Takes a function and not a list, so that it cannot restore what another instance has revoked. */
  changeConsents(name: string, kind: keyof Consents, change: (toolNames: string[]) => string[]): void {
    this.storage.servers.update(({ servers }) => ({
      servers: servers.map((server) =>
        server.name === name ? { ...server, [kind]: change(server[kind] ?? []) } : server,
      ),
    }));
  }

  remove(name: string): RemovedEntry | undefined {
    const { servers: file, secrets } = this.storage;
    const index = file.current.servers.findIndex((server) => server.name === name);
    const entry = file.current.servers[index];
    file.update(({ servers }) => ({ servers: servers.filter((server) => server.name !== name) }));
    return entry && { entry, index, secrets: secrets.forget(ownerOf(name)) };
  }

  restore({ entry, index, secrets }: RemovedEntry): void {
    this.assertFree(entry.name);
    this.storage.secrets.restore(secrets);
    this.storage.servers.update(({ servers }) => ({
      servers: [...servers.slice(0, index), entry, ...servers.slice(index)],
    }));
  }

  private assertFree(name: string): void {
    this.storage.servers.refresh();
    if (this.has(name)) throw new Error(`A saved server is already called "${name}".`);
  }
}

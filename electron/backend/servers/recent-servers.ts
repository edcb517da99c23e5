import type { RecentServer } from '../../../shared/server-api';
import type { Session } from '../sessions/session';
import type { Storage } from '../storage/storage';

const MAX_RECENT_SERVERS = 8;

/** The last few servers that have no name. */
export class RecentServers {
  constructor(private readonly storage: Storage) {}

  list(): RecentServer[] {
    return this.storage.settings.current.recentServers;
  }

  /** Lists a server that has no name among the recent ones, once it has proved to work. */
  addOnceConnected(session: Session): void {
    const stop = session.onServerChange.subscribe(() => {
      stop();
      const { form, transport } = session.state;
      if (form.name !== '') return;
      const [address, cwd] = [form.address, transport === 'stdio' ? form.cwd : ''];
      this.storage.settings.update(({ recentServers }) => {
        const others = recentServers.filter((recent) => recent.address !== address || recent.cwd !== cwd);
        return { recentServers: [{ address, cwd }, ...others].slice(0, MAX_RECENT_SERVERS) };
      });
    });
  }
}

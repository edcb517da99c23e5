import type { ReactNode } from 'react';
import { Dialog } from '../kit/dialog';
import { closeServerDialog, useServers } from '../stores/servers';
import { ServerForm } from './server-form';
import { ServerPicker } from './server-picker';

export function ServerDialog({ serverId }: { serverId?: string }): ReactNode {
  const server = useServers(({ servers }) => servers.find(({ id }) => id === serverId));
  return (
    <Dialog title={server ? `Edit ${server.name}` : 'Add a server'} onClose={closeServerDialog}>
      {server ? <ServerForm server={server} /> : <ServerPicker />}
    </Dialog>
  );
}

import type { ReactNode } from 'react';
import { Banner } from '../kit/banner';
import { Button } from '../kit/button';
import { backend } from '../stores/backend';
import { openServerDialog, selectedServer, useServers } from '../stores/servers';

/** Why the selected server cannot be used, or what is wrong with its lists. */
export function ServerStatus(): ReactNode {
  const server = useServers(selectedServer);
  if (!server) return null;
  const { id, name, status, failure, catalogue } = server;
  const actions = (
    <>
      <Button onClick={() => void backend.reconnect(id)}>Reconnect</Button>
      <Button onClick={() => openServerDialog(id)}>Edit…</Button>
    </>
  );
  if (failure) {
    return (
      <Banner tone="error" detail={failure.detail} actions={actions}>
        <strong>{name}:</strong> {failure.message}
      </Banner>
    );
  }
  if (status === 'disconnected') {
    return (
      <Banner tone="info" actions={actions}>
        {name} is disconnected.
      </Banner>
    );
  }
  return catalogue.problems.length > 0 && <Banner tone="warning">{catalogue.problems.join(' ')}</Banner>;
}

import type { ReactNode } from 'react';
import { Button } from '../../kit/button';
import { Dialog } from '../../kit/dialog';
import { backend } from '../../stores/backend';
import { closeServerDialog, useServers } from '../../stores/servers';
import { useStored } from '../../stores/stored';
import { ServerForm } from './server-form';
import { ServerPicker } from './server-picker';

export function ServerDialog({ serverId, savedName }: { serverId?: string; savedName?: string }): ReactNode {
  const open = useServers(({ servers }) => servers.find(({ id }) => id === serverId));
  const saved = useStored(({ servers }) => servers.find(({ form }) => form.name === savedName));
  const name = open?.name ?? savedName;
  const forgotten = open?.savedAs ?? savedName;

  function forget(): void {
    if (forgotten !== undefined) void backend.forgetSaved(forgotten);
    closeServerDialog();
  }
  const footer = forgotten !== undefined && (
    <div className="dialog-buttons">
      <Button onClick={forget}>Forget this saved server</Button>
    </div>
  );

  return (
    <Dialog title={name === undefined ? 'Add a server' : `Edit ${name}`} onClose={closeServerDialog}>
      <div className="dialog-body">
        {open && (
          <>
            <ServerForm initial={open.form} onSubmit={(form) => backend.saveServer(form, open.id)} />
            <Consents
              toolNames={open.alwaysAllowed}
              onRevoke={(tool) => void backend.setAlwaysAllowed(open.id, tool, false)}
            />
          </>
        )}
        {saved && (
          <>
            <ServerForm
              initial={saved.form}
              verb="Save"
              onSubmit={(form) => backend.editSaved(saved.form.name, form)}
            />
            <Consents
              toolNames={saved.alwaysAllowed}
              onRevoke={(tool) => void backend.revokeSavedConsent(saved.form.name, tool)}
            />
          </>
        )}
        {name === undefined && <ServerPicker />}
        {footer}
      </div>
    </Dialog>
  );
}

function Consents({
  toolNames,
  onRevoke,
}: {
  toolNames: string[];
  onRevoke(toolName: string): void;
}): ReactNode {
  return (
    <div className="labelled" role="group" aria-label="Standing consents">
      Tools that widgets may call without asking
      {toolNames.length === 0 && <small>None. Choosing “Always allow” adds one.</small>}
      {toolNames.map((toolName) => (
        <div key={toolName} className="dialog-buttons">
          <span className="mono clip grow">{toolName}</span>
          <Button aria-label={`Revoke ${toolName}`} onClick={() => onRevoke(toolName)}>
            Revoke
          </Button>
        </div>
      ))}
    </div>
  );
}

import type { ReactNode } from 'react';
import type { Consents } from '../../../shared/servers';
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
            <ConsentList
              consents={open}
              onRevoke={(kind, tool) =>
                void (kind === 'rerunTools'
                  ? backend.setRerunOnChange(open.id, tool, false)
                  : backend.setAlwaysAllowed(open.id, tool, false))
              }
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
            <ConsentList
              consents={saved}
              onRevoke={(kind, tool) => void backend.revokeSavedConsent(saved.form.name, kind, tool)}
            />
          </>
        )}
        {name === undefined && <ServerPicker />}
        {footer}
      </div>
    </Dialog>
  );
}

const CONSENT_KINDS = [
  { kind: 'alwaysAllowed', caller: 'by widgets', verb: 'Revoke' },
  { kind: 'rerunTools', caller: 'after a change', verb: 'Stop rerunning' },
] as const;

function ConsentList({
  consents,
  onRevoke,
}: {
  consents: Consents;
  onRevoke(kind: keyof Consents, toolName: string): void;
}): ReactNode {
  const rows = CONSENT_KINDS.flatMap(({ kind, caller, verb }) =>
    consents[kind].map((toolName) => (
      <div key={`${kind} ${toolName}`} className="dialog-buttons">
        <span className="clip grow">
          <span className="mono">{toolName}</span> <span className="muted">{caller}</span>
        </span>
        <Button aria-label={`${verb} ${toolName}`} onClick={() => onRevoke(kind, toolName)}>
          {verb}
        </Button>
      </div>
    )),
  );
  return (
    <div className="labelled" role="group" aria-label="Standing consents">
      Tools that may be called without asking
      {rows.length > 0 ? rows : <small>None. “Always allow” and “Rerun on change” add them.</small>}
    </div>
  );
}

import { useState, type ChangeEvent, type ReactNode, type SubmitEvent } from 'react';
import { DEFAULT_TIMEOUT_SECONDS, type ServerForm as Fields, type ServerState } from '../../shared/servers';
import { errorMessage } from '../../shared/text';
import { Button } from '../kit/button';
import { backend } from '../stores/backend';
import { usePreferences } from '../stores/preferences';
import { closeServerDialog } from '../stores/servers';
import './server-form.css';

export const BLANK_FORM: Fields = {
  address: '',
  headers: '',
  env: '',
  cwd: '',
  timeoutSeconds: DEFAULT_TIMEOUT_SECONDS,
  announceUi: true,
};

/** Adds a server, or edits the one given. */
export function ServerForm({ server }: { server?: ServerState }): ReactNode {
  const defaultCwd = usePreferences((state) => state.defaultCwd);
  const [fields, setFields] = useState(server?.form ?? BLANK_FORM);
  const [error, setError] = useState<string>();

  const bind = (name: 'address' | 'headers' | 'env' | 'cwd'): object => ({
    className: 'field mono',
    spellCheck: false,
    value: fields[name],
    onChange: ({ target }: ChangeEvent<HTMLInputElement>) => setFields({ ...fields, [name]: target.value }),
  });

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    backend
      .saveServer(fields, server?.id)
      .then(closeServerDialog, (reason: unknown) => setError(errorMessage(reason)));
  }

  return (
    <form className="server-form" onSubmit={submit}>
      <div className="server-address">
        <label className="grow">
          URL or command
          {/* A text area, because an input would flatten a command pasted over several lines. */}
          <textarea
            {...bind('address')}
            autoFocus
            data-autofocus
            required
            rows={1}
            placeholder="http://localhost:3000/mcp   or   node server.js --stdio"
            onKeyDown={(event) => {
              if (event.key !== 'Enter') return;
              event.preventDefault();
              event.currentTarget.form?.requestSubmit();
            }}
          />
        </label>
        <Button isPrimary type="submit">
          Connect
        </Button>
      </div>
      {error && (
        <p className="is-error" role="alert">
          {error}
        </p>
      )}
      <details open={server !== undefined}>
        <summary>Headers, variables and working directory</summary>
        <div className="server-options">
          <label>
            Headers, for a URL
            <textarea {...bind('headers')} placeholder="Authorization: Bearer …" />
          </label>
          <label>
            Variables, for a command
            <textarea {...bind('env')} placeholder="API_KEY=…" />
          </label>
          <label>
            Working directory, for a command
            <input {...bind('cwd')} placeholder={defaultCwd} />
          </label>
          <label>
            Seconds to wait without progress
            <input
              className="field mono"
              type="number"
              min={1}
              required
              defaultValue={fields.timeoutSeconds}
              onChange={({ target }) => setFields({ ...fields, timeoutSeconds: target.valueAsNumber })}
            />
          </label>
          <label className="server-switch">
            <input
              type="checkbox"
              checked={fields.announceUi}
              onChange={({ target }) => setFields({ ...fields, announceUi: target.checked })}
            />
            Tell the server that this host shows widgets
          </label>
        </div>
      </details>
    </form>
  );
}

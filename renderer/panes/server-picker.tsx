import { History } from 'lucide-react';
import { useId, useState, type ReactNode } from 'react';
import { errorMessage } from '../../shared/text';
import { backend } from '../stores/backend';
import { usePreferences } from '../stores/preferences';
import { closeServerDialog } from '../stores/servers';
import { BLANK_FORM, ServerForm } from './server-form';
import './server-picker.css';

/** Every way to a new server: an address, a recent one, or an example. */
export function ServerPicker(): ReactNode {
  const { examples, recentServers } = usePreferences();
  const [error, setError] = useState<string>();
  const id = useId();
  const open = (opening: Promise<void>): void =>
    void opening.then(closeServerDialog, (reason: unknown) => setError(errorMessage(reason)));

  return (
    <div className="server-picker">
      <ServerForm />
      {recentServers.length > 0 && (
        <div role="group" aria-labelledby={`${id}-recent`}>
          <h3 id={`${id}-recent`}>Recent</h3>
          {recentServers.map(({ address, cwd }) => (
            <button
              key={`${cwd} ${address}`}
              type="button"
              className="recent-server"
              title={cwd && `In ${cwd}`}
              onClick={() => open(backend.saveServer({ ...BLANK_FORM, address, cwd }))}
            >
              <History />
              <span className="mono clip">{address}</span>
              {cwd && <span className="muted clip recent-folder">in {cwd.split(/[\\/]/).at(-1)}</span>}
            </button>
          ))}
          {error && <p className="is-error">{error}</p>}
        </div>
      )}
      <div role="group" aria-labelledby={`${id}-examples`}>
        <h3 id={`${id}-examples`}>Or try an example</h3>
        <div className="examples">
          {examples.map((example) => (
            <button key={example.id} type="button" onClick={() => open(backend.openExample(example.id))}>
              <span className="tag is-accent">{example.dialect}</span>
              <strong>{example.title}</strong>
              <span className="muted">{example.description}</span>
            </button>
          ))}
        </div>
      </div>
    </div>
  );
}

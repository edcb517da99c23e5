import { FileJson } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { MAX_CONFIG_BYTES, type FileSource, type ImportPreview } from '../../../shared/stored';
import { countOf } from '../../../shared/text';
import { Banner } from '../../kit/banner';
import { Button } from '../../kit/button';
import { Dialog } from '../../kit/dialog';
import { FileField } from '../../kit/file-field';
import { useAttempt } from '../../kit/use-attempt';
import { sourceOfFile } from '../../read-file';
import { backend } from '../../stores/backend';
import { openServerDialog, setImporting, useServers } from '../../stores/servers';
import './import-dialog.css';

interface Chosen {
  source: FileSource;
  preview: ImportPreview;
}

export function ImportDialog(): ReactNode {
  const [chosen, setChosen] = useState<Chosen>();
  return (
    <Dialog title="Import servers" onClose={() => setImporting(false)}>
      {chosen ? (
        <ServerChoice {...chosen} onBack={() => setChosen(undefined)} />
      ) : (
        <FileChoice onRead={setChosen} />
      )}
    </Dialog>
  );
}

function FileChoice({ onRead }: { onRead(chosen: Chosen): void }): ReactNode {
  const [found, setFound] = useState<{ host: string; path: string }[]>([]);

  const { attempt, refusal } = useAttempt();
  useEffect(() => void backend.findConfigFiles().then(setFound), []);
  const read = async (source: FileSource): Promise<void> =>
    onRead({ source, preview: await backend.previewImport(source) });

  return (
    <div className="dialog-body">
      {found.length > 0 && (
        <div className="labelled" role="group" aria-label="Found on this machine">
          Found on this machine
          {found.map((file) => (
            <button
              key={file.path}
              type="button"
              className="recent-server"
              title={file.path}
              onClick={() => attempt(read({ path: file.path }))}
            >
              <FileJson />
              <span className="import-host">{file.host}</span>
              <span className="mono muted clip">{file.path}</span>
            </button>
          ))}
        </div>
      )}
      <FileField
        label="Config file of Claude, Cursor, VS Code or Windsurf"
        placeholder=".vscode/mcp.json"
        verb="Read"
        onChoose={(file) =>
          attempt(file instanceof File ? sourceOfFile(file, MAX_CONFIG_BYTES).then(read) : read(file))
        }
      />
      {refusal}
    </div>
  );
}

function ServerChoice({
  source,
  preview: { servers, problems },
  onBack,
}: Chosen & { onBack(): void }): ReactNode {
  const [names, setNames] = useState(() =>
    servers.filter(({ isSaved, isDisabled }) => !isSaved && !isDisabled).map(({ name }) => name),
  );
  const { attempt, refusal } = useAttempt();

  function showSaved(): void {
    setImporting(false);
    if (useServers.getState().servers.length > 0) openServerDialog();
  }

  return (
    <>
      {problems.length > 0 && (
        <Banner tone="warning" detail={problems.join('\n')}>
          Not all of the file could be read.
        </Banner>
      )}
      <div className="dialog-body">
        <p className="mono muted clip">{'path' in source ? source.path : source.name}</p>
        {servers.length === 0 && <p>The file has no server to import.</p>}
        <div className="import-choices">
          {servers.map(({ name, address, isSaved, isDisabled }) => (
            <label key={name} className="check" title={address}>
              <input
                type="checkbox"
                checked={names.includes(name)}
                onChange={({ target }) =>
                  setNames(target.checked ? [...names, name] : names.filter((other) => other !== name))
                }
              />
              <strong className="clip">{name}</strong>
              <span className="mono muted clip grow">{address}</span>
              {isDisabled && <span className="tag">disabled</span>}
              {isSaved && <span className="tag is-warning">replaces a saved one</span>}
            </label>
          ))}
        </div>
        {!('path' in source) && (
          <p className="muted">
            The file’s folder is not known here, so its paths start from Widgetscope’s working directory.
          </p>
        )}
        {refusal}
        <div className="dialog-buttons">
          <span className="muted grow">Importing starts nothing.</span>
          <Button onClick={onBack}>Back</Button>
          <Button
            isPrimary
            disabledReason={names.length === 0 ? 'Tick a server to import.' : undefined}
            onClick={() => attempt(backend.importServers(source, names), showSaved)}
          >
            Import {countOf(names.length, 'server')}
          </Button>
        </div>
      </div>
    </>
  );
}

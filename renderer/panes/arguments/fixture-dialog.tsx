import { Trash2 } from 'lucide-react';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { stringifyExactJson } from '../../../shared/exact-json';
import type { FixtureDraft, FixturePreview } from '../../../shared/fixture-api';
import { preview } from '../../../shared/json-rpc';
import type { ServerState, Tool } from '../../../shared/servers';
import { errorMessage } from '../../../shared/text';
import { Button, IconButton } from '../../kit/button';
import { Dialog } from '../../kit/dialog';
import { useAttempt } from '../../kit/use-attempt';
import { draftOf, sendable, useArguments } from '../../stores/arguments';
import { backend } from '../../stores/backend';
import { shownRun, useRuns } from '../../stores/runs';
import { useFixtures } from '../../stores/stored';
import { MaskedValues } from '../recordings/masked-values';

interface FixtureDialogProps {
  server: ServerState;
  tool: Tool;
  onClose(): void;
}

/** What the backend would save of a draft. The last answer stands until the next comes. */
function usePreview(draft: FixtureDraft | undefined): Partial<FixturePreview> & { error?: string } {
  const [answer, setAnswer] = useState({});
  useEffect(() => {
    if (draft)
      backend
        .previewFixture(draft)
        .then(setAnswer, (error: unknown) => setAnswer({ error: errorMessage(error) }));
  }, [draft]);
  return draft ? answer : {};
}

export function FixtureDialog({ server, tool, onClose }: FixtureDialogProps): ReactNode {
  const fixtures = useFixtures(server, tool.name);
  const form = useArguments((state) => draftOf(state, server.id, tool));
  const entered = useMemo(() => sendable(form), [form]);
  const shown = useRuns(shownRun);
  const run =
    shown?.serverId === server.id && shown.tool.name === tool.name && shown.resultEventId ? shown : undefined;
  const [name, setName] = useState('');
  const [keepsResult, setKeepsResult] = useState(false);
  const [kept, setKept] = useState<string[]>([]);
  const { attempt, refusal } = useAttempt();
  // A result belongs with the arguments that gave it, whatever the form says by now.
  const source = keepsResult ? run : undefined;
  const [args, runId] = [source?.args ?? entered.args, source?.id];
  const draft = useMemo(() => args && { args, runId, kept }, [args, runId, kept]);
  const saved = usePreview(draft);
  const error = draft ? saved.error : entered.error;

  return (
    <Dialog title={`Fixtures of ${tool.name}`} onClose={onClose}>
      <form
        className="dialog-body"
        onSubmit={(event) => {
          event.preventDefault();
          if (draft) attempt(backend.saveFixture(server.id, tool.name, name, draft), onClose);
        }}
      >
        <div className="server-address">
          <label className="labelled grow">
            Name
            <input
              className="field"
              data-autofocus
              required
              placeholder="Empty board"
              value={name}
              onChange={({ target }) => setName(target.value)}
            />
          </label>
          <Button isPrimary type="submit" disabledReason={error}>
            {fixtures.some((fixture) => fixture.name === name.trim()) ? 'Replace' : 'Save'}
          </Button>
        </div>
        <p className={error ? 'is-error' : 'mono muted fixture-arguments'}>
          {error ?? stringifyExactJson(saved.args).replace(/^{}$/, 'No arguments')}
        </p>
        <label className="check" title={run ? undefined : `No result of ${tool.name} is shown`}>
          <input
            type="checkbox"
            disabled={!run}
            checked={source !== undefined}
            onChange={({ target }) => setKeepsResult(target.checked)}
          />
          With the shown result, to see it again without calling the tool
        </label>
        {saved.masked && saved.masked.length > 0 && (
          <>
            <p>Unless kept, these are left out of the arguments and masked in the rest.</p>
            <MaskedValues values={saved.masked} kept={kept} onChange={setKept} />
          </>
        )}
        {refusal}
        {fixtures.length > 0 && (
          <div className="labelled" role="group" aria-label="Saved fixtures">
            Saved
            {fixtures.map((fixture) => (
              <div key={fixture.name} className="dialog-buttons">
                <span className="clip">{fixture.name}</span>
                <span className="mono muted clip grow">{preview(fixture.arguments)}</span>
                {fixture.hasResult && <span className="tag">with result</span>}
                <IconButton
                  icon={Trash2}
                  label={`Delete ${fixture.name}`}
                  onClick={() => void backend.deleteFixture(server.id, tool.name, fixture.name)}
                />
              </div>
            ))}
          </div>
        )}
      </form>
    </Dialog>
  );
}

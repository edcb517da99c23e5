import { Bookmark, BookmarkPlus, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { preview } from '../../../shared/json-rpc';
import type { ServerState, Tool } from '../../../shared/servers';
import type { FixtureSummary } from '../../../shared/fixture-api';
import { Button, IconButton } from '../../kit/button';
import { Dialog } from '../../kit/dialog';
import { useAttempt } from '../../kit/use-attempt';
import { draftOf, sendable, useArguments } from '../../stores/arguments';
import { backend } from '../../stores/backend';
import { openFixture } from '../../stores/edits';
import { shownRun, useRuns } from '../../stores/runs';
import { useStored } from '../../stores/stored';

interface Subject {
  server: ServerState;
  tool: Tool;
}

function useFixtures({ server, tool }: Subject): FixtureSummary[] {
  return useStored((state) => state.fixtures).filter(
    (fixture) => fixture.serverKey === server.key && fixture.tool === tool.name,
  );
}

/** The tool's fixtures, each a click away. */
export function FixtureButtons(subject: Subject): ReactNode {
  const fixtures = useFixtures(subject);
  const { attempt, refusal } = useAttempt();
  if (fixtures.length === 0) return null;
  return (
    <div className="fixture-buttons" role="group" aria-label="Fixtures">
      {fixtures.map((fixture) => (
        <Button
          key={fixture.name}
          title={
            fixture.hasResult ? 'Show its saved result, without calling the tool' : 'Fill in its arguments'
          }
          onClick={() => attempt(openFixture(subject.server.id, fixture))}
        >
          <Bookmark />
          <span className="clip">{fixture.name}</span>
        </Button>
      ))}
      {refusal}
    </div>
  );
}

export function SaveFixtureButton(subject: Subject): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <IconButton icon={BookmarkPlus} label="Save as a fixture" onClick={() => setOpen(true)} />
      {isOpen && <FixtureDialog {...subject} onClose={() => setOpen(false)} />}
    </>
  );
}

function FixtureDialog({ server, tool, onClose }: Subject & { onClose(): void }): ReactNode {
  const fixtures = useFixtures({ server, tool });
  const { args, error } = sendable(useArguments((state) => draftOf(state, server.id, tool)));
  const shown = useRuns(shownRun);
  const run =
    shown?.serverId === server.id && shown.tool.name === tool.name && shown.resultEventId ? shown : undefined;
  const [name, setName] = useState('');
  const [keepsResult, setKeepsResult] = useState(false);
  const { attempt, refusal } = useAttempt();
  // A result belongs with the arguments that gave it, whatever the form says by now.
  const saved = keepsResult ? run?.args : args;

  return (
    <Dialog title={`Fixtures of ${tool.name}`} onClose={onClose}>
      <form
        className="dialog-body"
        onSubmit={(event) => {
          event.preventDefault();
          if (saved)
            attempt(
              backend.saveFixture(server.id, tool.name, name, saved, keepsResult ? run?.id : undefined),
              onClose,
            );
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
          <Button isPrimary type="submit" disabled={!saved}>
            {fixtures.some((fixture) => fixture.name === name.trim()) ? 'Replace' : 'Save'}
          </Button>
        </div>
        <p className={saved ? 'mono muted clip' : 'is-error'}>
          {saved ? preview(saved) || 'No arguments' : error}
        </p>
        <label className="check">
          <input
            type="checkbox"
            disabled={!run}
            checked={keepsResult}
            onChange={({ target }) => setKeepsResult(target.checked)}
          />
          With the shown result, to see it again without calling the tool
        </label>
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

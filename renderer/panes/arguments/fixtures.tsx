import { Bookmark, BookmarkPlus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { stringifyExactJson } from '../../../shared/exact-json';
import { isPlaceholderTool } from '../../../shared/fixture-api';
import type { FixtureSummary } from '../../../shared/stored';
import type { ServerState, Tool } from '../../../shared/servers';
import { Button, IconButton } from '../../kit/button';
import { Empty } from '../../kit/pane';
import { useAttempt } from '../../kit/use-attempt';
import { openFixture } from '../../stores/edits';
import { shownRun, useRuns } from '../../stores/runs';
import { selectTool } from '../../stores/servers';
import { useFixtures } from '../../stores/stored';
import { FixtureDialog } from './fixture-dialog';
import './fixtures.css';

interface Subject {
  server: ServerState;
  tool: Tool;
}

/** The tool's fixtures, each a click away. */
export function FixtureButtons({ server, tool }: Subject): ReactNode {
  const fixtures = useFixtures(server, tool.name);
  return (
    fixtures.length > 0 && (
      <ButtonRow label="Fixtures" fixtures={fixtures} open={(fixture) => openFixture(server.id, fixture)} />
    )
  );
}

/** Stands in for the form while no tool is selected, as when the server fails to start. */
export function FixturesWithoutTool({ server }: { server: ServerState | undefined }): ReactNode {
  const fixtures = useFixtures(server);
  const shown = useRuns(shownRun);
  const [opened, setOpened] = useState<FixtureSummary>();
  if (!server || fixtures.length === 0) return <Empty>No tool selected.</Empty>;

  const open = (fixture: FixtureSummary): Promise<void> => {
    setOpened(fixture);
    selectTool(server.id, fixture.tool);
    return openFixture(server.id, fixture);
  };
  const lacksWidget = shown?.serverId === server.id && isPlaceholderTool(shown.tool) && !shown.embedsWidget;
  return (
    <div className="pane-body offline-fixtures">
      <p className="muted">No tool is selected. These fixtures open without the server.</p>
      {[...new Set(fixtures.map(({ tool }) => tool))].map((toolName) => (
        <div key={toolName}>
          <h3 className="clip">{toolName}</h3>
          <ButtonRow
            label={`Fixtures of ${toolName}`}
            fixtures={fixtures.filter(({ tool }) => tool === toolName)}
            open={open}
          />
        </div>
      ))}
      {lacksWidget && (
        <p className="is-warning" role="status">
          This fixture was saved without its tool and template, so only its result is shown. Save it again
          once the server is up.
        </p>
      )}
      {opened?.serverKey === server.key && (
        <div>
          <p className="muted">
            The arguments of “{opened.name}”{!opened.hasResult && ', which has no saved result'}:
          </p>
          <pre>{stringifyExactJson(opened.arguments, 2)}</pre>
        </div>
      )}
    </div>
  );
}

interface ButtonRowProps {
  label: string;
  fixtures: FixtureSummary[];
  open(fixture: FixtureSummary): Promise<void>;
}

function ButtonRow({ label, fixtures, open }: ButtonRowProps): ReactNode {
  const { attempt, refusal } = useAttempt();
  return (
    <div className="fixture-buttons" role="group" aria-label={label}>
      {fixtures.map((fixture) => (
        <Button
          key={fixture.name}
          title={
            fixture.hasResult ? 'Show its saved result, without calling the tool' : 'Fill in its arguments'
          }
          onClick={() => attempt(open(fixture))}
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

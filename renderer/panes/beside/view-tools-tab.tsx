import { useState, type ReactNode } from 'react';
import { withRoundedNumbers } from '../../../shared/exact-json';
import { requiredDefaults } from '../../../shared/form-schema';
import { asString, type JsonObject } from '../../../shared/json';
import type { Tool } from '../../../shared/servers';
import { errorMessage } from '../../../shared/text';
import type { WidgetMount } from '../../host/widget-mount';
import { Button } from '../../kit/button';
import { Empty } from '../../kit/pane';
import { draftOfValue, sendable } from '../../stores/arguments';
import { ArgumentsForm, ArgumentsVerdict } from '../arguments/arguments-form';
import { Entry } from './entry';
import { ResultBlocks } from './result-blocks';
import { useHostState } from '../host-context';

/** The tools that the widget itself offers to the model. They end with the widget. */
export function ViewToolsTab(): ReactNode {
  const slots = useHostState((view) => view.slots);
  const offered = slots.flatMap(({ mount, view }) =>
    mount ? (view?.viewTools ?? []).map((tool) => ({ mount, tool })) : [],
  );
  if (offered.length === 0) return <Empty>The widget offers no tools just now.</Empty>;
  return (
    <div className="pane-body">
      {offered.map(({ mount, tool }) => (
        <Entry
          key={`${mount.id} ${tool.name}`}
          title={tool.name}
          about={asString(tool.description)}
          startsOpen={offered.length === 1}
        >
          <ViewToolForm mount={mount} tool={tool} />
        </Entry>
      ))}
    </div>
  );
}

function ViewToolForm({ mount, tool }: { mount: WidgetMount; tool: Tool }): ReactNode {
  const [draft, setDraft] = useState(() => draftOfValue(requiredDefaults(tool.inputSchema)));
  const [outcome, setOutcome] = useState<{ result?: JsonObject; error?: string }>();
  const { args, error: obstacle } = sendable(draft);

  function call(): void {
    setOutcome({});
    mount.callViewTool(tool.name, withRoundedNumbers(args ?? {})).then(
      (result) => setOutcome({ result }),
      (error: unknown) => setOutcome({ error: errorMessage(error) }),
    );
  }
  return (
    <>
      <ArgumentsForm schema={tool.inputSchema} draft={draft} onChange={setDraft} />
      <ArgumentsVerdict schema={tool.inputSchema} draft={draft} />
      <Button
        aria-label={`Call ${tool.name}`}
        disabledReason={outcome && !outcome.result && !outcome.error ? 'The call is under way.' : obstacle}
        onClick={call}
      >
        Call
      </Button>
      {(outcome?.error ?? outcome?.result?.isError === true) && (
        <p className="is-error">{outcome?.error ?? 'The tool returned an error.'}</p>
      )}
      {outcome?.result && <ResultBlocks result={outcome.result} showsData />}
    </>
  );
}

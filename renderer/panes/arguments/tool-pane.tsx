import { useMemo, useState, type ReactNode } from 'react';
import type { ServerState, Tool } from '../../../shared/servers';
import { CodeEditor } from '../../kit/code-editor';
import { Empty, Pane } from '../../kit/pane';
import { Tabs } from '../../kit/tabs';
import {
  argumentText,
  parseArguments,
  sendableArguments,
  setArguments,
  setArgumentText,
  useArguments,
} from '../../stores/arguments';
import { selectedServer, selectedTool, useServers } from '../../stores/servers';
import { argumentWarnings } from './argument-warnings';
import { ArgumentsForm } from './arguments-form';
import { ToolSummary } from './tool-summary';
import './tool-pane.css';

const TABS = [
  { id: 'form' as const, title: 'Form' },
  { id: 'json' as const, title: 'JSON' },
  { id: 'definition' as const, title: 'Schemas' },
];
type Tab = (typeof TABS)[number]['id'];

export function ToolPane(): ReactNode {
  const server = useServers(selectedServer);
  const tool = useServers(selectedTool);
  const [tab, setTab] = useState<Tab>('form');
  const tools = (
    <>
      <span className="grow" />
      <Tabs label="Arguments as" tabs={TABS} selected={tab} onSelect={setTab} />
    </>
  );
  return (
    <Pane name="Arguments" tools={tools}>
      {server && tool ? (
        <ToolBody key={`${server.id} ${tool.name}`} server={server} tool={tool} tab={tab} />
      ) : (
        <Empty>No tool selected.</Empty>
      )}
    </Pane>
  );
}

function ToolBody({ server, tool, tab }: { server: ServerState; tool: Tool; tab: Tab }): ReactNode {
  const text = useArguments((state) => argumentText(state, server.id, tool));
  const error = useArguments((state) => sendableArguments(state, server.id, tool).error);
  const { args } = useMemo(() => parseArguments(text), [text]);
  const warnings = useMemo(() => (args ? argumentWarnings(args, tool.inputSchema) : []), [args, tool]);

  if (tab === 'definition') {
    const { inputSchema, outputSchema, annotations, _meta } = tool;
    const definition = JSON.stringify({ inputSchema, outputSchema, annotations, _meta }, null, 2);
    return (
      <CodeEditor
        key="definition"
        label="Schemas, annotations and metadata"
        text={definition}
        language="json"
      />
    );
  }
  return (
    <>
      {tab === 'json' ? (
        <CodeEditor
          label="Arguments as JSON"
          text={text}
          language="json"
          onChange={(changed) => setArgumentText(server.id, tool.name, changed)}
        />
      ) : (
        <div className="pane-body tool-form">
          <ToolSummary server={server} tool={tool} />
          {args ? (
            <ArgumentsForm
              schema={tool.inputSchema}
              args={args}
              onChange={(changed) => setArguments(server.id, tool.name, changed)}
            />
          ) : (
            <p className="muted">Mend the JSON to use the form.</p>
          )}
        </div>
      )}
      {error !== undefined && (
        <p className="argument-verdict is-error" role="alert">
          {error}
        </p>
      )}
      {error === undefined && warnings.length > 0 && (
        <p className="argument-verdict is-warning" role="status" title="The arguments are sent as they are">
          {warnings.join(' ')}
        </p>
      )}
    </>
  );
}

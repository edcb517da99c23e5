import { useState, type ReactNode } from 'react';
import { declaredDialects } from '../../../shared/dialects';
import { asObject } from '../../../shared/json';
import type { ServerState, Tool } from '../../../shared/servers';
import { CodeEditor } from '../../kit/code-editor';
import { Empty, Pane } from '../../kit/pane';
import { Tabs } from '../../kit/tabs';
import { draftOf, setDraft, useArguments, type Draft } from '../../stores/arguments';
import { backend } from '../../stores/backend';
import { useConditions } from '../../stores/conditions';
import { selectedServer, selectedTool, useServers } from '../../stores/servers';
import { ArgumentsForm, ArgumentsVerdict } from './arguments-form';
import { FixtureButtons, SaveFixtureButton } from './fixtures';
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
      {server && tool && <SaveFixtureButton server={server} tool={tool} />}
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
  const draft = useArguments((state) => draftOf(state, server.id, tool));
  const change = (changed: Draft): void => setDraft(server.id, tool.name, changed);
  const { inputSchema, outputSchema, annotations, _meta } = tool;
  return (
    <>
      <FixtureButtons server={server} tool={tool} />
      {tab === 'definition' && (
        <CodeEditor
          label="Schemas, annotations and metadata"
          text={JSON.stringify({ inputSchema, outputSchema, annotations, _meta }, null, 2)}
          language="json"
        />
      )}
      {tab === 'json' && (
        <CodeEditor
          label="Arguments as JSON"
          text={draft.text}
          language="json"
          onChange={(text) => change({ text, brokenFields: {} })}
        />
      )}
      {tab === 'form' && (
        <div className="pane-body tool-form">
          <ToolSummary server={server} tool={tool} />
          <ArgumentsForm schema={inputSchema} draft={draft} onChange={change} />
        </div>
      )}
      <ArgumentsVerdict schema={inputSchema} draft={draft} />
      <div className="tool-switches">
        <RerunSwitch server={server} tool={tool} />
        {declaredDialects(tool).includes('mcp-apps') && <StreamSwitch />}
      </div>
    </>
  );
}

function RerunSwitch({ server, tool }: { server: ServerState; tool: Tool }): ReactNode {
  const isReadOnly = asObject(tool.annotations).readOnlyHint === true;
  return (
    <label
      className="check"
      title={
        isReadOnly
          ? 'A read-only tool is always called again when its server changes'
          : 'When the server changes, call the shown tool again although it is not read-only'
      }
    >
      <input
        type="checkbox"
        disabled={isReadOnly}
        checked={isReadOnly || server.form.rerunOnChange}
        onChange={({ target }) => void backend.setRerunOnChange(server.id, target.checked)}
      />
      Rerun on change
    </label>
  );
}

function StreamSwitch(): ReactNode {
  const isOn = useConditions((state) => state.streamsArguments);
  return (
    <label className="check" title="Send the widget its arguments piece by piece, as a model writes them">
      <input
        type="checkbox"
        checked={isOn}
        onChange={({ target }) => useConditions.setState({ streamsArguments: target.checked })}
      />
      Stream the arguments
    </label>
  );
}

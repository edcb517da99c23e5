import { RefreshCw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { declaredDialects, type Dialect } from '../../../shared/dialects';
import { asString } from '../../../shared/json';
import type { Resource, ServerState, Tool } from '../../../shared/servers';
import { isHiddenFromModel } from '../../../shared/widgets/visibility';
import { IconButton } from '../../kit/button';
import { List } from '../../kit/list';
import { Empty, Pane } from '../../kit/pane';
import { Tabs } from '../../kit/tabs';
import { backend } from '../../stores/backend';
import { profileOf, usePreferences } from '../../stores/preferences';
import { useRuns } from '../../stores/runs';
import { selectedServer, selectedTool, selectTool, useServers } from '../../stores/servers';
import { DialectTags } from '../dialect-tags';
import { ResourceDialog } from './resource-dialog';

const ROW_HEIGHT = 26;

export function CataloguePane(): ReactNode {
  const server = useServers(selectedServer);
  const [tab, setTab] = useState<'tools' | 'resources'>('tools');
  const [filter, setFilter] = useState('');
  if (!server) return null;

  const { tools, resources } = server.catalogue;
  const matches = (entry: Tool | Resource): boolean =>
    [entry.name, entry.uri, entry.title, entry.description].some((text) =>
      asString(text)?.toLowerCase().includes(filter.trim().toLowerCase()),
    );
  const shown = { tools: tools.filter(matches), resources: resources.filter(matches) };
  const tabs = [
    { id: 'tools' as const, title: 'Tools', count: tools.length },
    { id: 'resources' as const, title: 'Resources', count: resources.length },
  ];
  const controls = (
    <>
      <input
        className="field"
        type="search"
        aria-label={`Filter ${tab}`}
        placeholder="Filter"
        value={filter}
        onChange={({ target }) => setFilter(target.value)}
      />
      <IconButton
        icon={RefreshCw}
        label="Refresh lists"
        disabled={server.status !== 'connected'}
        onClick={() => void backend.refreshCatalogue(server.id)}
      />
    </>
  );

  function body(of: ServerState): ReactNode {
    if (shown[tab].length > 0) {
      return tab === 'tools' ? (
        <ToolList server={of} tools={shown.tools} />
      ) : (
        <ResourceList server={of} resources={shown.resources} />
      );
    }
    if (of.catalogue[tab].length > 0) return <Empty>The filter hides all {tab}.</Empty>;
    if (of.status === 'connected') return <Empty>This server lists no {tab}.</Empty>;
    return <Empty>{of.status === 'connecting' ? 'Connecting…' : 'Not connected.'}</Empty>;
  }

  return (
    <Pane
      name="Tools"
      heading={<Tabs label="Lists" tabs={tabs} selected={tab} onSelect={setTab} />}
      tools={controls}
    >
      {body(server)}
    </Pane>
  );
}

function ToolList({ server, tools }: { server: ServerState; tools: Tool[] }): ReactNode {
  const selected = useServers(selectedTool);
  const profile = usePreferences(profileOf);
  const runs = useRuns((state) => state.runs);
  const embedding = new Set(
    runs.filter((run) => run.serverId === server.id && run.embedsWidget).map((run) => run.tool.name),
  );
  const dialectsOf = (tool: Tool): Dialect[] => {
    const declared = declaredDialects(tool);
    return declared.length === 0 && embedding.has(tool.name) ? ['mcp-ui'] : declared;
  };
  return (
    <List
      label="Tools"
      items={tools}
      rowHeight={ROW_HEIGHT}
      selectedKey={selected?.name}
      keyOf={(tool) => tool.name}
      onSelect={(tool) => selectTool(server.id, tool.name)}
      render={(tool) => (
        <div className="row" title={tool.name}>
          <span className="mono clip grow">{tool.name}</span>
          {isHiddenFromModel(tool, profile) && (
            <span className="tag" title="Hidden from the model">
              app only
            </span>
          )}
          <DialectTags dialects={dialectsOf(tool)} />
        </div>
      )}
    />
  );
}

function ResourceList({ server, resources }: { server: ServerState; resources: Resource[] }): ReactNode {
  const [selectedUri, setSelectedUri] = useState<string>();
  const [openUri, setOpenUri] = useState<string>();
  return (
    <>
      <List
        label="Resources"
        items={resources}
        rowHeight={ROW_HEIGHT}
        selectedKey={selectedUri}
        keyOf={({ uri }) => uri}
        onSelect={({ uri }) => setSelectedUri(uri)}
        onOpen={({ uri }) => setOpenUri(uri)}
        render={({ uri, description }) => (
          <div className="row" title={asString(description) ?? uri}>
            <span className="mono clip">{uri}</span>
          </div>
        )}
      />
      {openUri !== undefined && (
        <ResourceDialog serverId={server.id} uri={openUri} onClose={() => setOpenUri(undefined)} />
      )}
    </>
  );
}

import type { ReactNode } from 'react';
import { Split } from '../../kit/split';
import { selectedServer, useServers } from '../../stores/servers';
import { ToolPane } from '../arguments/tool-pane';
import { StepsPane } from '../recordings/steps-pane';
import { CataloguePane } from './catalogue-pane';
import { RunsPane } from './runs-pane';
import { ServersPane } from './servers-pane';
import './sidebar.css';

export function Sidebar(): ReactNode {
  const server = useServers(selectedServer);
  const middle = server?.recording ? (
    <StepsPane serverId={server.id} recording={server.recording} />
  ) : (
    <ToolPane />
  );
  return (
    <div className="sidebar">
      <ServersPane />
      <Split
        orientation="vertical"
        parts={[
          { id: 'catalogue', content: <CataloguePane />, size: '28%', minSize: 90 },
          { id: 'tool', content: middle, minSize: 120 },
          { id: 'runs', content: <RunsPane />, size: '20%', minSize: 58 },
        ]}
      />
    </div>
  );
}

import type { ReactNode } from 'react';
import { Split } from '../../kit/split';
import { ToolPane } from '../arguments/tool-pane';
import { CataloguePane } from './catalogue-pane';
import { RunsPane } from './runs-pane';
import { ServersPane } from './servers-pane';
import './sidebar.css';

export function Sidebar(): ReactNode {
  return (
    <div className="sidebar">
      <ServersPane />
      <Split
        orientation="vertical"
        parts={[
          { id: 'catalogue', content: <CataloguePane />, size: '28%', minSize: 90 },
          { id: 'tool', content: <ToolPane />, minSize: 120 },
          { id: 'runs', content: <RunsPane />, size: '20%', minSize: 58 },
        ]}
      />
    </div>
  );
}

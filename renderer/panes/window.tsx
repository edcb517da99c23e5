import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Banner } from '../kit/banner';
import { IconButton } from '../kit/button';
import { EditorTheme } from '../kit/code-editor';
import { Empty } from '../kit/pane';
import { Split } from '../kit/split';
import { backend, useLink } from '../stores/backend';
import { themeOf, usePreferences } from '../stores/preferences';
import { useServers } from '../stores/servers';
import { LogPane } from './log/log-pane';
import { ServerDialog } from './server-dialog';
import { ServerStatus } from './server-status';
import { Sidebar } from './sidebar/sidebar';
import { TextFallback } from './text-fallback';
import { Toolbar } from './toolbar';
import { Welcome } from './welcome';
import { WidgetPane } from './widget/widget-pane';
import './window.css';

export function Window(): ReactNode {
  const status = useLink((link) => link.status);
  const theme = usePreferences(themeOf);
  const hasServers = useServers(({ servers }) => servers.length > 0);
  const editing = useServers((state) => state.editing);

  if (status === 'connecting') return null;
  if (status === 'refused') {
    return (
      <main className="window">
        <Empty>
          <strong>Widgetscope did not accept this page</strong>
          <p>Open the full address that it printed when it started, including the part after #.</p>
        </Empty>
      </main>
    );
  }
  return (
    <EditorTheme value={theme}>
      <main className="window">
        {status === 'lost' && (
          <Banner tone="error">
            <strong>Widgetscope has stopped.</strong> Start it again and open the address that it prints.
          </Banner>
        )}
        <Notices />
        {hasServers ? <Inspector /> : <Welcome />}
      </main>
      {editing && <ServerDialog serverId={editing.serverId} />}
    </EditorTheme>
  );
}

function Notices(): ReactNode {
  const notices = usePreferences((state) => state.notices);
  return notices.map((notice) => (
    <Banner
      key={notice}
      tone="warning"
      actions={<IconButton icon={X} label="Dismiss" onClick={() => void backend.dismissNotice(notice)} />}
    >
      {notice}
    </Banner>
  ));
}

function Inspector(): ReactNode {
  const result = (
    <Split
      orientation="horizontal"
      parts={[
        { id: 'widget', content: <WidgetPane />, minSize: 280 },
        { id: 'fallback', content: <TextFallback />, size: '35%', minSize: 180 },
      ]}
    />
  );
  const workbench = (
    <div className="workbench">
      <Toolbar />
      <ServerStatus />
      <Split
        orientation="vertical"
        parts={[
          { id: 'result', content: result, minSize: 160 },
          { id: 'log', content: <LogPane />, size: '39%', minSize: 100 },
        ]}
      />
    </div>
  );
  return (
    <Split
      orientation="horizontal"
      parts={[
        { id: 'sidebar', content: <Sidebar />, size: 310, minSize: 250 },
        { id: 'workbench', content: workbench, minSize: 520 },
      ]}
    />
  );
}

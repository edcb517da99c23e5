import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Banner } from '../kit/banner';
import { IconButton } from '../kit/button';
import { EditorTheme } from '../kit/code-editor';
import { Empty } from '../kit/pane';
import { Split } from '../kit/split';
import { backend, useLink } from '../stores/backend';
import { fixedWidth, useConditions } from '../stores/conditions';
import { profileOf, themeOf, usePreferences } from '../stores/preferences';
import { useServers } from '../stores/servers';
import { DetailsPane } from './beside/details-pane';
import { TextFallback } from './beside/text-fallback';
import { LogPane } from './log/log-pane';
import { ServerDialog } from './server-dialog';
import { ServerStatus } from './server-status';
import { Sidebar } from './sidebar/sidebar';
import { Toolbar } from './toolbar/toolbar';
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

/** The padding, width handle and scrollbar around a widget. */
const WIDGET_MARGINS = 30;

function Inspector(): ReactNode {
  const profile = usePreferences(profileOf);
  const widgetWidth = useConditions(({ width }) =>
    typeof width === 'number' ? undefined : fixedWidth(width, profile),
  );
  const beside = (
    <Split
      orientation="vertical"
      parts={[
        { id: 'fallback', content: <TextFallback />, minSize: 80 },
        { id: 'details', content: <DetailsPane />, size: '52%', minSize: 31 },
      ]}
    />
  );
  const result = (
    <Split
      orientation="horizontal"
      parts={[
        {
          id: 'widget',
          content: <WidgetPane />,
          minSize: 280,
          wantedSize: widgetWidth && widgetWidth + WIDGET_MARGINS,
        },
        { id: 'beside', content: beside, size: '35%', minSize: 228 },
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
          { id: 'log', content: <LogPane />, size: '34%', minSize: 100 },
        ]}
      />
    </div>
  );
  return (
    <Split
      orientation="horizontal"
      parts={[
        { id: 'sidebar', content: <Sidebar />, size: 298, minSize: 250 },
        { id: 'workbench', content: workbench, minSize: 520 },
      ]}
    />
  );
}

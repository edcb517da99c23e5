import type { ReactNode } from 'react';
import { Tabs } from '../kit/tabs';
import { usePanes } from '../stores/panes';
import { selectedServer, useServers } from '../stores/servers';
import { LogPane } from './log/log-pane';
import { MocksPane } from './mocks/mocks-pane';
import { ProblemsPane } from './problems/problems-pane';
import { WhatIfPane } from './problems/what-if-pane';
import { useDiagnosis } from './host-context';

const PANES = { Log: LogPane, Problems: ProblemsPane, 'What if': WhatIfPane, Mocks: MocksPane };

export function BottomPane(): ReactNode {
  const selected = usePanes((state) => state.bottom);
  const troubles = useDiagnosis((state) => state.findings).filter(({ severity }) => severity !== 'info');
  const mockCount = useServers((state) => Object.keys(selectedServer(state)?.mocks ?? {}).length);
  const tone = troubles.some(({ severity }) => severity === 'error') ? 'is-error' : 'is-warning';
  const tabs = [
    { id: 'Log' as const, title: 'Log' },
    {
      id: 'Problems' as const,
      title: 'Problems',
      count: troubles.length || undefined,
      countClass: `tag ${tone}`,
    },
    { id: 'What if' as const, title: 'What if' },
    { id: 'Mocks' as const, title: 'Mocks', count: mockCount || undefined, countClass: 'tag is-warning' },
  ];
  const Shown = PANES[selected];
  return (
    <Shown
      heading={
        <Tabs
          label="Panels"
          tabs={tabs}
          selected={selected}
          onSelect={(bottom) => usePanes.setState({ bottom })}
        />
      }
    />
  );
}

import type { ReactNode } from 'react';
import { Tabs } from '../kit/tabs';
import { useDiagnosis } from '../stores/diagnosis';
import { usePanes } from '../stores/panes';
import { LogPane } from './log/log-pane';
import { ProblemsPane } from './problems/problems-pane';
import { WhatIfPane } from './problems/what-if-pane';

const PANES = { Log: LogPane, Problems: ProblemsPane, 'What if': WhatIfPane };

export function BottomPane(): ReactNode {
  const selected = usePanes((state) => state.bottom);
  const troubles = useDiagnosis((state) => state.findings).filter(({ severity }) => severity !== 'info');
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

import type { ReactNode } from 'react';
import { FaultBoundary } from './fault-boundary';
import './pane.css';

interface PaneProps {
  /** The region's accessible name. */
  name: string;
  /** Shown in place of the name. */
  heading?: ReactNode;
  tools?: ReactNode;
  children: ReactNode;
}

export function Pane({ name, heading, tools, children }: PaneProps): ReactNode {
  return (
    <section className="pane" aria-label={name}>
      <div className="pane-bar">
        {heading ?? <h2>{name}</h2>}
        {tools}
      </div>
      <FaultBoundary>{children}</FaultBoundary>
    </section>
  );
}

export function Empty({ children }: { children: ReactNode }): ReactNode {
  return <div className="empty">{children}</div>;
}

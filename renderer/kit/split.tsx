import type { ReactNode } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import './split.css';

export interface SplitPart {
  id: string;
  content: ReactNode;
  /** Pixels, or a share such as "30%". Without it, the part takes what is left. */
  size?: number | string;
  minSize: number;
}

export function Split({
  orientation,
  parts,
}: {
  orientation: 'horizontal' | 'vertical';
  parts: SplitPart[];
}): ReactNode {
  return (
    <Group orientation={orientation}>
      {parts.flatMap(({ id, content, size, minSize }, index) => [
        index > 0 && (
          <Separator key={`before-${id}`} className={`splitter is-${orientation}`} aria-label="Resize" />
        ),
        <Panel
          key={id}
          id={id}
          defaultSize={size}
          minSize={minSize}
          groupResizeBehavior={typeof size === 'number' ? 'preserve-pixel-size' : undefined}
        >
          {content}
        </Panel>,
      ])}
    </Group>
  );
}

import { lazy, Suspense, useRef, type CSSProperties, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { isPlaceholderTool } from '../../../shared/fixture-api';
import type { Run } from '../../../shared/runs';
import { Empty } from '../../kit/pane';
import { formatKeys } from '../../stores/commands';
import { useComparison } from '../../stores/comparison';
import { selectedServer, useServers } from '../../stores/servers';
import { columnName } from '../comparison/column-name';
import { useHostState, useHostStore } from '../host-context';
import { useWidth, wantedWidth, WIDGET_MARGINS } from './column-width';
import { StageStrip } from './stage-strip';
import { WidgetBanners } from './widget-banners';
import { WidgetSlot } from './widget-slot';

const RealRun = lazy(async () => ({ default: (await import('../proxy/real-run')).RealRun }));

interface WidgetColumnProps {
  isCompared: boolean;
  heading?: ReactNode;
  footer?: ReactNode;
}

/** One host's strip, banners and widgets. A comparison only restyles it, so that its frames stay where they are. */
export function WidgetColumn({ isCompared, heading, footer }: WidgetColumnProps): ReactNode {
  // The strip is drawn together with a new frame, which it would otherwise push down later.
  useStore(useHostStore().mountIds);
  const run = useHostState((state) => state.run);
  const name = useHostState(columnName);
  const colorScheme = useHostState(({ conditions }) => conditions.theme);
  const wanted = useHostState(wantedWidth);
  const isActualSize = useComparison((state) => state.isActualSize);
  const stage = useRef<HTMLDivElement>(null);
  const mode = useHostState(({ slots }) => slots.find(({ view }) => view)?.view?.mode);
  const width = useWidth(stage, isCompared);
  const isFitted = mode !== undefined && !isActualSize;
  const scale = width && isFitted ? Math.min(width / wanted, 1) : 1;
  return (
    <div
      className="widget-column"
      {...(isCompared && {
        role: 'group',
        'aria-label': name,
        style: {
          '--wanted': wanted,
          '--scale': scale,
          '--least-width': `${isFitted ? wanted : 0}px`,
        } as CSSProperties,
      })}
    >
      {heading}
      {run && <StageStrip run={run} />}
      <div className="widget-banners">{run && <WidgetBanners run={run} />}</div>
      <div ref={stage} className="widget-stage" style={isCompared ? { colorScheme } : undefined}>
        <div className="widget-viewport">
          <WidgetArea />
        </div>
        {scale < 0.995 && (
          <span className="tag widget-scale">
            {mode === 'inline' && `${wanted - WIDGET_MARGINS} px at `}
            {Math.round(scale * 100)}%
          </span>
        )}
      </div>
      {footer}
    </div>
  );
}

function WidgetArea(): ReactNode {
  const run = useHostState((state) => state.run);
  const slots = useHostState((view) => view.slots);
  const isWatched = useHostState((view) => view.isWatched);
  const isOneOfMany = slots.filter(({ modal }) => !modal).length > 1;
  if (run && isWatched)
    return (
      <Suspense>
        <RealRun run={run} />
      </Suspense>
    );
  return (
    <div className="widget-area">
      {slots.map((slot) => (
        <WidgetSlot key={slot.key} slot={slot} isOneOfMany={isOneOfMany} />
      ))}
      {slots.length === 0 && <Placeholder run={run} />}
    </div>
  );
}

function Placeholder({ run }: { run: Run | undefined }): ReactNode {
  const { hasNoWidget, problems, readProblem } = useHostState();
  const proxied = useServers((state) => selectedServer(state)?.proxied);
  if (!run && proxied)
    return (
      <Empty>
        {proxied.isLive ? 'Use a tool in the host. Its call will appear here.' : 'The host called no tool.'}
      </Empty>
    );
  if (!run) {
    return (
      <Empty>
        <p>
          Run a tool to see its widget. <kbd>{formatKeys('run')}</kbd>
        </p>
      </Empty>
    );
  }
  if (run.status === 'running') return <Empty>Calling {run.tool.name}…</Empty>;
  if (run.status !== 'succeeded' || problems.length > 0 || readProblem)
    return <Empty>{readProblem ?? 'There is no widget to show.'}</Empty>;
  if (!hasNoWidget) return <Empty>Reading the widget…</Empty>;
  if (isPlaceholderTool(run.tool))
    return <Empty>The widget of {run.tool.name} cannot be shown without the server.</Empty>;
  return (
    <Empty>
      <strong>{run.tool.name} has no widget</strong>
      <p>
        Its result is under Text fallback. A tool gets a widget by naming a template in{' '}
        <code>_meta.ui.resourceUri</code>, or by returning a <code>ui://</code> resource.
      </p>
    </Empty>
  );
}

import { RotateCw } from 'lucide-react';
import { useLayoutEffect, useRef, type ReactNode } from 'react';
import type { Run } from '../../../shared/runs';
import { IconButton } from '../../kit/button';
import { Empty, Pane } from '../../kit/pane';
import { shownRun, useRuns } from '../../stores/runs';
import { stage, useStage } from '../../stores/stage';
import { DialectTags } from '../dialect-tags';
import { RUN_KEYS } from '../toolbar';
import { ConsentBar } from './consent-bar';
import { WidgetBanners } from './widget-banners';
import './widget-pane.css';

export function WidgetPane(): ReactNode {
  const run = useRuns(shownRun);
  const widget = useStage((view) => view.widget);
  const tools = widget && (
    <>
      <DialectTags dialects={widget.spoken.length > 0 ? widget.spoken : [widget.source.dialect]} />
      <span className="mono muted clip grow">{widget.source.uri}</span>
      <IconButton icon={RotateCw} label="Remount" onClick={() => stage.remount(widget.isReportOnly)} />
    </>
  );
  return (
    <Pane name="Widget" tools={tools}>
      <div className="widget-banners">{run && <WidgetBanners run={run} />}</div>
      <div className="widget-area">
        <FrameSlot height={widget?.height ?? 0} />
        {!widget && <Placeholder run={run} />}
      </div>
      <ConsentBar />
    </Pane>
  );
}

/** React owns the slot and the stage owns what is in it, so a render never reloads a frame. */
function FrameSlot({ height }: { height: number }): ReactNode {
  const slot = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = slot.current;
    if (!element) return;
    const measure = (): void => stage.setConditions({ width: element.clientWidth });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    stage.attach(element);
    return () => observer.disconnect();
  }, []);
  return <div ref={slot} data-frame-slot style={{ height }} />;
}

function Placeholder({ run }: { run: Run | undefined }): ReactNode {
  const { hasNoWidget, problem } = useStage();
  if (!run) {
    return (
      <Empty>
        <p>
          Run a tool to see its widget. <kbd>{RUN_KEYS}</kbd>
        </p>
      </Empty>
    );
  }
  if (run.status === 'running') return <Empty>Calling {run.tool.name}…</Empty>;
  if (run.status !== 'succeeded' || problem) return <Empty>There is no widget to show.</Empty>;
  if (!hasNoWidget) return <Empty>Reading the widget…</Empty>;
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

import type { ReactNode } from 'react';
import { textOfContent } from '../../../shared/json-rpc';
import type { Run } from '../../../shared/runs';
import { countOf, excerpt } from '../../../shared/text';
import type { MountView } from '../../host/widget-mount';
import { Banner } from '../../kit/banner';
import { Button } from '../../kit/button';
import { stage, useStage } from '../../stores/stage';

/** All that is wrong with the run, above the widget where it cannot be missed. */
export function WidgetBanners({ run }: { run: Run }): ReactNode {
  const { result, problem, widget } = useStage();
  return (
    <>
      {run.status === 'failed' && (
        <Banner tone="error" detail={run.failure?.detail}>
          <strong>{run.tool.name} failed.</strong>{' '}
          {run.failure?.message ?? excerpt(textOfContent(result?.content), 300)}
        </Banner>
      )}
      {run.status === 'cancelled' && <Banner tone="info">The call to {run.tool.name} was cancelled.</Banner>}
      {problem && (
        <Banner tone={widget ? 'warning' : 'error'}>
          {problem} {widget && 'This is the widget embedded in the result.'}
        </Banner>
      )}
      {widget && <CspBanner widget={widget} />}
      {widget?.blockedNavigation !== undefined && (
        <Banner
          tone="error"
          actions={<Button onClick={() => stage.remount(widget.isReportOnly)}>Show it again</Button>}
        >
          <strong>The widget tried to navigate</strong> to {widget.blockedNavigation}. A widget must ask the
          host to open a link.
        </Banner>
      )}
      {widget?.scriptError && (
        <Banner tone="error">
          <strong>Script error.</strong> {widget.scriptError}
        </Banner>
      )}
    </>
  );
}

function CspBanner({ widget: { violations, isReportOnly } }: { widget: MountView }): ReactNode {
  const detail = violations.map(({ directive, blocked }) => `${directive} ${blocked}`).join('\n');
  if (isReportOnly) {
    return (
      <Banner
        tone="warning"
        detail={detail}
        actions={<Button onClick={() => stage.remount(false)}>Enforce the CSP</Button>}
      >
        <strong>CSP is report-only.</strong> Nothing is blocked here; a real host would block{' '}
        {violations.length > 0 ? 'these:' : 'what is undeclared.'}
      </Banner>
    );
  }
  return (
    violations.length > 0 && (
      <Banner
        tone="error"
        detail={detail}
        actions={<Button onClick={() => stage.remount(true)}>Rerun report-only</Button>}
      >
        <strong>The CSP blocked {countOf(violations.length, 'request')}.</strong> Origins are declared in the
        resource’s <code>_meta.ui.csp</code>.
      </Banner>
    )
  );
}

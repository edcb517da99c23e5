import { ExternalLink, ShieldQuestionMark } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { revealControls } from '../../../shared/text';
import type { PendingQuestion } from '../../host/approvals';
import { Button } from '../../kit/button';
import { LongText } from '../../kit/long-text';
import { useServers } from '../../stores/servers';
import { useApprovals } from '../../stores/stage';
import { AnnotationTags } from '../arguments/tool-summary';

/** A widget chooses when the bar appears, so a click already on its way must not land on Allow. */
const ARMING_MS = 400;

/** Part of the page and outside the frame, so the widget can neither cover nor press it. */
export function ConsentBar(): ReactNode {
  const pending = useApprovals((state) => state.pending);
  const [first] = pending;
  return first && <Question key={first.id} pending={first} othersWaiting={pending.length - 1} />;
}

function Question({
  pending: { question, answer },
  othersWaiting,
}: {
  pending: PendingQuestion;
  othersWaiting: number;
}): ReactNode {
  const serverName = useServers(
    ({ servers }) => servers.find(({ id }) => question.kind === 'tool' && id === question.serverId)?.name,
  );
  const [isArmed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMING_MS);
    return () => clearTimeout(timer);
  }, []);

  const isTool = question.kind === 'tool';
  return (
    <div
      className="consent-bar"
      role="alertdialog"
      aria-label={isTool ? 'Tool call from the widget' : 'Link from the widget'}
    >
      <div className="consent-subject">
        {isTool ? <ShieldQuestionMark /> : <ExternalLink />}
        {isTool ? (
          <p>
            The widget wants to call <strong className="mono">{revealControls(question.toolName)}</strong> on{' '}
            {serverName}{' '}
            {question.tool ? (
              <AnnotationTags tool={question.tool} />
            ) : (
              <span className="tag is-warning">not listed</span>
            )}
          </p>
        ) : (
          <p>The widget wants to open a link in your browser</p>
        )}
      </div>
      <div className="consent-evidence" tabIndex={0}>
        <LongText text={isTool ? revealControls(JSON.stringify(question.args)) : question.url} />
      </div>
      <div className="consent-answers">
        <span className="muted grow">{othersWaiting > 0 && `${othersWaiting} more waiting`}</span>
        <Button onClick={() => answer('deny')}>{isTool ? 'Deny' : 'Don’t open'}</Button>
        {isTool && (
          <Button
            disabled={!isArmed}
            title="For this tool on this server, until you quit"
            onClick={() => answer('always')}
          >
            Always allow
          </Button>
        )}
        <Button isPrimary disabled={!isArmed} onClick={() => answer('once')}>
          {isTool ? 'Allow once' : 'Open link'}
        </Button>
      </div>
    </div>
  );
}

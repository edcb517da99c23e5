import { useMemo, type ReactNode } from 'react';
import type { JsonObject } from '../../../shared/json';
import type { Run } from '../../../shared/runs';
import { describeFailure } from '../../../shared/servers';
import { Button } from '../../kit/button';
import { backend } from '../../stores/backend';
import { whyNotCallable } from '../../stores/callable';
import { useServers } from '../../stores/servers';
import { usePayload } from '../use-payload';
import { exactResult } from './exact-result';
import { ResultBlocks } from './result-blocks';

/** A server may answer a host without widgets differently, and only calling it as one can show that. */
export function TextOnlyCall({
  run: { id, serverId, textOnly },
  result,
}: {
  run: Run;
  result: JsonObject;
}): ReactNode {
  const server = useServers(({ servers }) => servers.find((candidate) => candidate.id === serverId));
  const isRunning = textOnly !== undefined && !textOnly.resultEventId && !textOnly.failure;
  return (
    <div className="text-only" role="group" aria-label="Text-only host">
      <Button
        disabledReason={isRunning ? 'The call is under way.' : whyNotCallable(server)}
        onClick={() => void backend.runAsTextOnly(id)}
      >
        Run as text-only host
      </Button>
      <p className="text-only-note">
        Calls the tool again, without announcing widgets
        {server?.transport === 'stdio' && ', in a second server process'}.
        {server?.isSessionless &&
          ' This server has no sessions, so it cannot see that at call time: it will answer as it does any host, which proves nothing.'}
      </p>
      {isRunning && <p className="muted">Calling…</p>}
      {textOnly?.failure && <pre className="prose is-error">{describeFailure(textOnly.failure)}</pre>}
      {textOnly?.resultEventId && (
        <Answer eventId={textOnly.resultEventId} withWidgets={result} canTell={!server?.isSessionless} />
      )}
    </div>
  );
}

function Answer({
  eventId,
  withWidgets,
  canTell,
}: {
  eventId: string;
  withWidgets: JsonObject;
  canTell: boolean;
}): ReactNode {
  const payload = usePayload(eventId, 'readCapture');
  const result = useMemo(() => (payload === undefined ? undefined : exactResult(payload)), [payload]);
  if (!result) return null;
  const comparable = ({ content, structuredContent, isError }: JsonObject): string =>
    JSON.stringify([content, structuredContent, isError]);
  const verdict =
    comparable(result) === comparable(withWidgets)
      ? 'A text-only host got the same answer'
      : 'A text-only host got a different answer';
  return (
    <>
      <h3 ref={reveal}>{canTell ? verdict : 'The answer, from a server that could not tell'}</h3>
      {result.isError === true && <p className="is-error">The tool returned an error.</p>}
      <ResultBlocks result={result} showsData />
    </>
  );
}

function reveal(heading: HTMLElement | null): void {
  const scroller = heading?.closest('.pane-body');
  if (heading && scroller)
    scroller.scrollTop += heading.getBoundingClientRect().top - scroller.getBoundingClientRect().top - 10;
}

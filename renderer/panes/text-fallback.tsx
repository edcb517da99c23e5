import { memo, type ReactNode } from 'react';
import { asArray, asObject, type JsonObject } from '../../shared/json';
import { textOfContent } from '../../shared/json-rpc';
import { Banner } from '../kit/banner';
import { Empty, Pane } from '../kit/pane';
import { shownRun, useRuns } from '../stores/runs';
import { useStage } from '../stores/stage';
import { ContentBlock, JsonBlock } from './content-blocks';
import { Utterances } from './utterances';
import './text-fallback.css';

export function TextFallback(): ReactNode {
  const run = useRuns(shownRun);
  const result = useStage((view) => view.result);
  return (
    <div className="beside-widget">
      <Pane name="Text fallback">
        {run?.status === 'failed' && (
          <Banner tone="error">
            <strong>{run.failure ? 'The call failed.' : 'The tool returned an error.'}</strong>{' '}
            {run.failure?.message}
          </Banner>
        )}
        {result && <Result result={result} />}
        {!run && <Empty>What a host without widgets would show.</Empty>}
        {run?.status === 'running' && <Empty>Waiting for the result…</Empty>}
        {run?.status === 'cancelled' && <Empty>The call was cancelled.</Empty>}
      </Pane>
      {run && <Utterances runId={run.id} />}
    </div>
  );
}

const Result = memo(function Result({ result }: { result: JsonObject }): ReactNode {
  const blocks = asArray(result.content).map(asObject);
  return (
    <div className="pane-body result-blocks" tabIndex={0}>
      {textOfContent(blocks).trim() === '' && <p className="muted">The result has no text.</p>}
      {blocks.map((block, index) => (
        <ContentBlock key={index} block={block} />
      ))}
      {result.structuredContent !== undefined && (
        <>
          <h3>structuredContent</h3>
          <JsonBlock value={result.structuredContent} />
        </>
      )}
    </div>
  );
});

import { memo, type ReactNode } from 'react';
import { asArray, asObject, type JsonObject } from '../../../shared/json';
import { textOfContent } from '../../../shared/json-rpc';
import { ContentBlock, JsonBlock } from '../content-blocks';

/** A result as a person would see it in a host without widgets. */
export const ResultBlocks = memo(function ResultBlocks({
  result,
  showsData,
}: {
  result: JsonObject;
  showsData: boolean;
}): ReactNode {
  const { content, structuredContent } = result;
  const isMalformed = content !== undefined && !Array.isArray(content);
  return (
    <>
      {isMalformed && (
        <>
          <p className="is-warning">
            The result’s content is not an array of blocks, so a host would reject it.
          </p>
          <JsonBlock value={content} />
        </>
      )}
      {!isMalformed && textOfContent(content).trim() === '' && (
        <p className="muted">The result has no text.</p>
      )}
      {asArray(content).map((block, index) => (
        <ContentBlock key={index} block={asObject(block)} />
      ))}
      {showsData && structuredContent !== undefined && (
        <>
          <h3 className="mono">structuredContent</h3>
          <JsonBlock value={structuredContent} />
        </>
      )}
    </>
  );
});

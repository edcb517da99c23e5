import { useEffect, useState, type ReactNode } from 'react';
import { mimeEssence } from '../../../shared/dialects';
import { asArray, asObject, asString, type JsonObject } from '../../../shared/json';
import type { Outcome } from '../../../shared/runs';
import { decodeBase64Text } from '../../../shared/text';
import { Banner } from '../../kit/banner';
import { CopyButton } from '../../kit/button';
import { CodeEditor, type Language } from '../../kit/code-editor';
import { Dialog } from '../../kit/dialog';
import { CutNotice, PREVIEW_LENGTH } from '../../kit/long-text';
import { Empty } from '../../kit/pane';
import { Tabs } from '../../kit/tabs';
import { backend } from '../../stores/backend';
import { Binary } from '../content-blocks';

export function ResourceDialog({
  serverId,
  uri,
  onClose,
}: {
  serverId: string;
  uri: string;
  onClose(): void;
}): ReactNode {
  const [outcome, setOutcome] = useState<Outcome>();
  useEffect(() => void backend.readResource(serverId, uri).then(setOutcome), [serverId, uri]);
  return (
    <Dialog title={uri} isWide onClose={onClose}>
      {!outcome && <Empty>Reading…</Empty>}
      {outcome?.ok === false && (
        <Banner tone="error" detail={outcome.failure.detail}>
          {outcome.failure.message}
        </Banner>
      )}
      {outcome?.ok && <ResourceContents result={outcome.result} />}
    </Dialog>
  );
}

export function ResourceContents({ result }: { result: JsonObject }): ReactNode {
  const items = asArray(result.contents).map(asObject);
  const [index, setIndex] = useState('0');
  const item = items[Number(index)];
  if (!item) return <Empty>The resource has no contents.</Empty>;
  const type = mimeEssence(item.mimeType) ?? '';
  const text = textOf(item, type);
  const tabs = items.map((_, position) => ({ id: String(position), title: `Item ${position + 1}` }));
  return (
    <>
      <div className="pane-bar">
        {items.length > 1 && <Tabs label="Contents" tabs={tabs} selected={index} onSelect={setIndex} />}
        <span className="mono muted clip grow">{asString(item.mimeType) ?? 'No type'}</span>
        {text !== undefined && <CopyButton text={text} label="Copy contents" />}
      </div>
      {text === undefined ? (
        <Empty>
          <Binary mimeType={item.mimeType} base64={asString(item.blob) ?? ''} />
        </Empty>
      ) : (
        <>
          <CutNotice text={text} fileName="resource.txt" />
          <CodeEditor
            label="Resource contents"
            text={text.slice(0, PREVIEW_LENGTH)}
            language={languageOf(type)}
          />
        </>
      )}
    </>
  );
}

function textOf({ text, blob }: JsonObject, type: string): string | undefined {
  if (typeof text === 'string') return text;
  if (typeof blob !== 'string' || !/^text\/|json$/.test(type)) return undefined;
  try {
    return decodeBase64Text(blob);
  } catch {
    return `The blob is not base64:\n${blob}`;
  }
}

function languageOf(type: string): Language {
  if (type.startsWith('text/html')) return 'html';
  return type.endsWith('json') ? 'json' : 'plaintext';
}

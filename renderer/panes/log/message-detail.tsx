import { X, Terminal } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { formatBytes } from '../../../shared/text';
import { Banner } from '../../kit/banner';
import { CopyButton, IconButton, Toggle } from '../../kit/button';
import { CodeEditor } from '../../kit/code-editor';
import { indentJson } from '../../kit/format-json';
import { CutNotice, PREVIEW_LENGTH } from '../../kit/long-text';
import { Tabs } from '../../kit/tabs';
import { backend } from '../../stores/backend';
import { selectEvent } from '../../stores/log';
import type { LogEntry } from '../../stores/log-model';
import { usePayload } from '../use-payload';
import { directionOf } from './log-row';

export function MessageDetail({ entry }: { entry: LogEntry }): ReactNode {
  const { header, pair } = entry;
  const payload = usePayload(header.id) ?? '';
  const [isRaw, setRaw] = useState(false);
  const isJson = header.kind !== 'malformed' && /^\s*\{\s*"/.test(payload);
  const text = useMemo(() => {
    const start = payload.slice(0, PREVIEW_LENGTH);
    return isJson && !isRaw ? indentJson(start) : start;
  }, [payload, isJson, isRaw]);

  const [request, response] = header.kind === 'response' ? [pair, entry] : [entry, pair];
  const tabs = request &&
    response && [
      { id: request.header.id, title: 'Request' },
      { id: response.header.id, title: 'Response' },
    ];
  return (
    <div className="pane" role="group" aria-label="Selected message">
      <div className="pane-bar message-bar">
        {tabs ? (
          <Tabs label="Half" tabs={tabs} selected={header.id} onSelect={selectEvent} />
        ) : (
          <h2>{directionOf(header)}</h2>
        )}
        <span className="muted clip grow">{formatBytes(header.bytes)}</span>
        {isJson && (
          <Toggle isOn={isRaw} title="Without added white space" onClick={() => setRaw(!isRaw)}>
            Raw
          </Toggle>
        )}
        {request?.header.isPosted && (
          <CopyButton
            text={() => backend.copyAsCurl(request.header.id)}
            label="Copy as curl"
            icon={Terminal}
          />
        )}
        <CopyButton text={payload} label="Copy message" />
        <IconButton icon={X} label="Close message" onClick={() => selectEvent(undefined)} />
      </div>
      {header.isCut && <Banner tone="warning">Only the start of this message was kept.</Banner>}
      <CutNotice text={payload} fileName="message.json" />
      <CodeEditor label="Message" text={text} language={isJson ? 'json' : 'plaintext'} />
    </div>
  );
}

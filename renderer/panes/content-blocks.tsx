import { AppWindow, FileText, Link } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { isWidgetBlock, mimeEssence } from '../../shared/dialects';
import { stringifyExactJson } from '../../shared/exact-json';
import { asObject, asString, type JsonObject } from '../../shared/json';
import { preview } from '../../shared/json-rpc';
import { startOf } from '../../shared/shorten';
import { formatBytes } from '../../shared/text';
import { LongText, PREVIEW_LENGTH } from '../kit/long-text';
import './content-blocks.css';

/** One block of a result, as a host without widgets would show it. All text stays text. */
export function ContentBlock({ block }: { block: JsonObject }): ReactNode {
  const resource = asObject(block.resource);
  if (block.type === 'text' && typeof block.text === 'string')
    return <LongText className="prose" text={block.text} />;
  if ((block.type === 'image' || block.type === 'audio') && typeof block.data === 'string') {
    return <Binary mimeType={block.mimeType} base64={block.data} />;
  }
  if (block.type === 'resource_link') {
    return (
      <Caption icon={<Link />}>
        {[preview(block.title ?? block.name), preview(block.uri)].join(' · ')}
      </Caption>
    );
  }
  if (isWidgetBlock(block))
    return <Caption icon={<AppWindow />}>Widget {preview(resource.uri)}, not shown without UI</Caption>;
  if (block.type !== 'resource') return <JsonBlock value={block} />;
  return (
    <>
      <Caption icon={<FileText />}>{preview(resource.uri)}</Caption>
      {typeof resource.text === 'string' && <LongText className="data-block" text={resource.text} />}
      {typeof resource.blob === 'string' && <Binary mimeType={resource.mimeType} base64={resource.blob} />}
    </>
  );
}

export function JsonBlock({ value }: { value: unknown }): ReactNode {
  const text = useMemo(() => stringifyExactJson(startOf(value, PREVIEW_LENGTH), 2), [value]);
  return <LongText className="data-block" text={text} whole={() => stringifyExactJson(value, 2)} />;
}

export function Binary({ mimeType, base64 }: { mimeType: unknown; base64: string }): ReactNode {
  const type = mimeEssence(mimeType) ?? '';
  const description = `${asString(mimeType) ?? 'No type'}, ${formatBytes(Math.floor(base64.length * 0.75))}`;
  const source = `data:${type};base64,${base64}`;
  return (
    <figure className="binary">
      {/^image\/[\w.+-]+$/.test(type) && <img src={source} alt="Image from the server" />}
      {/^audio\/[\w.+-]+$/.test(type) && <audio src={source} controls />}
      <figcaption className="muted">{description}</figcaption>
    </figure>
  );
}

function Caption({ icon, children }: { icon: ReactNode; children: ReactNode }): ReactNode {
  return (
    <p className="block-caption">
      {icon}
      <span>{children}</span>
    </p>
  );
}

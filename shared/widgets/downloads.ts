import { asObject, asString, type JsonObject } from '../json';

/** One file that a widget offers: its bytes, or a link for the host to fetch. */
export interface Download {
  name: string;
  uri: string;
  resource?: JsonObject;
}

export function downloadOf(block: JsonObject): Download {
  const resource = block.type === 'resource' ? asObject(block.resource) : undefined;
  const uri = asString((resource ?? block).uri) ?? '';
  return { name: safeFileName(uri), uri, resource };
}

/** A URI's last segment, with nothing that could name another folder or disguise the file's type. */
export function safeFileName(uri: string): string {
  const segment =
    uri
      .replace(/[?#].*/s, '')
      .split('/')
      .at(-1) ?? '';
  const decoded =
    new URLSearchParams(`name=${segment.replace(/[+&]/g, encodeURIComponent)}`).get('name') ?? '';
  const name = decoded.replace(/[\p{C}<>:"/\\|?*]/gu, '_').slice(-120);
  return name.replace(/^[.\s]+|[.\s]+$/g, '') || 'download';
}

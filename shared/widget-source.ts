import { readDeclaredCsp, type DeclaredCsp } from './csp';
import { declaredDialects, mimeEssence, SKYBRIDGE_MIME_TYPE, type Dialect } from './dialects';
import { asArray, asObject, asString, type JsonObject } from './json';
import type { RunTemplate } from './runs';
import type { Tool } from './servers';
import { decodeBase64Text } from './text';

/** A widget's document and what its metadata asks of the host. */
export interface WidgetSource {
  uri: string;
  html: string;
  /** What the metadata suggests. Each message is still judged by its own shape. */
  dialect: Dialect;
  isSkybridge: boolean;
  needsOpenAi: boolean;
  csp: DeclaredCsp;
  meta: JsonObject;
}

/** Throws, with a sentence for the user, when the template cannot be shown. */
export function sourceFromTemplate(tool: Tool, template: RunTemplate, readResult: JsonObject): WidgetSource {
  const items = asArray(readResult.contents).map(asObject);
  const item = items.find(({ uri }) => uri === template.uri) ?? items[0];
  if (!item) throw new Error(`Reading ${template.uri} gave no contents.`);
  const declared = declaredDialects(tool);
  const source = sourceFromResource({ ...item, uri: template.uri }, asObject(template.listing?._meta));
  return {
    ...source,
    dialect: source.isSkybridge ? 'apps-sdk' : (declared[0] ?? 'mcp-apps'),
    needsOpenAi: source.isSkybridge || declared.includes('apps-sdk'),
  };
}

/** Throws, with a sentence for the user, when the resource cannot be shown. */
export function sourceFromResource(resource: JsonObject, listingMeta: JsonObject = {}): WidgetSource {
  const uri = asString(resource.uri) ?? '';
  const type = mimeEssence(resource.mimeType) ?? 'text/html';
  const html = bodyOf(resource, uri);
  if (type === 'text/uri-list' || /^https?:\/\/\S+$/.test(html.trim())) {
    throw new Error(`${uri} is an MCP-UI external URL, which Widgetscope does not load.`);
  }
  if (type.startsWith('application/vnd.mcp-ui.remote-dom')) {
    throw new Error(`${uri} is MCP-UI Remote DOM, which Widgetscope does not render.`);
  }
  const isSkybridge = type === SKYBRIDGE_MIME_TYPE;
  if (!type.startsWith('text/html'))
    throw new Error(`${uri} has the type ${type}, and a widget must be HTML.`);
  if (html.trim() === '') throw new Error(`${uri} is empty.`);
  const meta = asObject(resource._meta);
  return {
    uri,
    html,
    dialect: isSkybridge ? 'apps-sdk' : 'mcp-ui',
    isSkybridge,
    needsOpenAi: isSkybridge,
    csp: readDeclaredCsp(meta, listingMeta),
    meta,
  };
}

function bodyOf(resource: JsonObject, uri: string): string {
  if (typeof resource.text === 'string') return resource.text;
  if (typeof resource.blob !== 'string') throw new Error(`${uri} has neither text nor a blob.`);
  try {
    return decodeBase64Text(resource.blob);
  } catch {
    throw new Error(`The blob of ${uri} is not base64.`);
  }
}

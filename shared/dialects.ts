import { asArray, asObject, asString, type JsonObject } from './json';

export const DIALECTS = ['mcp-apps', 'mcp-ui', 'apps-sdk'] as const;
export type Dialect = (typeof DIALECTS)[number];

export const DIALECT_NAMES: Record<Dialect, string> = {
  'mcp-apps': 'MCP Apps',
  'mcp-ui': 'MCP-UI',
  'apps-sdk': 'Apps SDK',
};

export const UI_EXTENSION = 'io.modelcontextprotocol/ui';
export const MCP_APP_MIME_TYPE = 'text/html;profile=mcp-app';
export const SKYBRIDGE_MIME_TYPE = 'text/html+skybridge';

function standardTemplateUri(tool: JsonObject): string | undefined {
  const meta = asObject(tool._meta);
  return asString(asObject(meta.ui).resourceUri) ?? asString(meta['ui/resourceUri']);
}

function appsSdkTemplateUri(tool: JsonObject): string | undefined {
  return asString(asObject(tool._meta)['openai/outputTemplate']);
}

export function templateUri(tool: JsonObject): string | undefined {
  return standardTemplateUri(tool) ?? appsSdkTemplateUri(tool);
}

/** The dialects that a tool's metadata declares. MCP-UI declares nothing: it shows only in a result. */
export function declaredDialects(tool: JsonObject): Dialect[] {
  const dialects: Dialect[] = [];
  if (standardTemplateUri(tool) !== undefined) dialects.push('mcp-apps');
  if (appsSdkTemplateUri(tool) !== undefined) dialects.push('apps-sdk');
  return dialects;
}

export function isWidgetBlock(block: JsonObject): boolean {
  return block.type === 'resource' && asString(asObject(block.resource).uri)?.startsWith('ui://') === true;
}

export function embeddedWidgetResources(result: JsonObject): JsonObject[] {
  return asArray(result.content)
    .map(asObject)
    .filter(isWidgetBlock)
    .map((block) => asObject(block.resource));
}

/** A media type without its parameters, spacing or capitals. */
export function mimeEssence(mimeType: unknown): string | undefined {
  return asString(mimeType)?.split(';')[0]?.trim().toLowerCase();
}

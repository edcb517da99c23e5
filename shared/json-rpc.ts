import type { Level } from './events';
import { stringifyExactJson } from './exact-json';
import { asArray, asObject, asString, isObject, type JsonObject } from './json';
import { startOf } from './shorten';
import { countOf, excerpt } from './text';

export type RequestId = string | number;

export type RpcShape =
  | { kind: 'request'; id: RequestId; method: string; params: JsonObject }
  | { kind: 'notification'; method: string; params: JsonObject }
  | { kind: 'response'; id: RequestId | undefined; message: JsonObject }
  | { kind: 'malformed' };

export interface Summary {
  summary: string;
  level?: Level;
}

export function asRequestId(value: unknown): RequestId | undefined {
  return typeof value === 'string' || typeof value === 'number' ? value : undefined;
}

/** Classifies a message leniently, so that an invalid one is still logged under the right kind. */
export function classifyRpc(message: unknown): RpcShape {
  if (!isObject(message)) return { kind: 'malformed' };
  const id = asRequestId(message.id);
  if (typeof message.method === 'string') {
    const call = { method: message.method, params: asObject(message.params) };
    return id === undefined ? { kind: 'notification', ...call } : { kind: 'request', id, ...call };
  }
  const isResponse = 'result' in message || 'error' in message;
  return isResponse && (id !== undefined || 'jsonrpc' in message)
    ? { kind: 'response', id, message }
    : { kind: 'malformed' };
}

/** A value's start as text, with nothing for an empty object. */
export function preview(value: unknown): string {
  const text = typeof value === 'string' ? value : stringifyExactJson(startOf(value, 1000));
  return text === '{}' ? '' : excerpt(text);
}

export function textOfContent(content: unknown): string {
  return asArray(content)
    .map(asObject)
    .flatMap((block) => (block.type === 'text' && typeof block.text === 'string' ? [block.text] : []))
    .join('\n');
}

const LOG_LEVELS = new Map<unknown, Level>([
  ['warning', 'warning'],
  ['error', 'error'],
  ['critical', 'error'],
  ['alert', 'error'],
  ['emergency', 'error'],
]);

export function summarizeCall(method: string, params: JsonObject): Summary {
  switch (method) {
    case 'tools/call':
      return { summary: `${preview(params.name)} ${preview(params.arguments)}`.trim() };
    case 'tasks/get':
    case 'tasks/result':
    case 'tasks/cancel':
      return { summary: preview(params.taskId) };
    case 'resources/read':
      return { summary: preview(params.uri) };
    case 'initialize':
    case 'ui/initialize':
      return { summary: nameAndVersion(params.appInfo ?? params.clientInfo, params.protocolVersion) };
    case 'notifications/message':
      return { summary: preview(params.data), level: LOG_LEVELS.get(params.level) };
    case 'notifications/progress': {
      const total = params.total === undefined ? '' : ` of ${preview(params.total)}`;
      return { summary: `${preview(params.progress)}${total} ${preview(params.message)}`.trim() };
    }
    case 'ui/message':
      return { summary: preview(textOfContent(params.content) || params.content) };
    case 'ui/notifications/host-context-changed':
      return { summary: preview({ ...params, styles: params.styles && '…' }) };
    case 'ui/notifications/tool-result':
      return summarizeResult(params);
    default:
      return { summary: preview({ ...params, _meta: undefined }) };
  }
}

export function summarizeResponse(message: JsonObject): Summary {
  if (!('error' in message)) return summarizeResult(asObject(message.result));
  const error = asObject(message.error);
  return {
    summary: `${preview(error.code)} ${preview(error.message ?? message.error)}`.trim(),
    level: 'error',
  };
}

export function summarizeResult(result: JsonObject): Summary {
  if (Array.isArray(result.tools)) return { summary: countOf(result.tools.length, 'tool') };
  if (Array.isArray(result.resources)) return { summary: countOf(result.resources.length, 'resource') };
  if (Array.isArray(result.resourceTemplates))
    return { summary: countOf(result.resourceTemplates.length, 'template') };
  if (Array.isArray(result.prompts)) return { summary: countOf(result.prompts.length, 'prompt') };
  if (Array.isArray(result.contents)) {
    const items = result.contents.map(asObject);
    return { summary: excerpt(items.map((item) => preview(item.mimeType ?? item.uri)).join(', ')) };
  }
  if (result.protocolVersion) {
    return { summary: nameAndVersion(result.serverInfo ?? result.hostInfo, result.protocolVersion) };
  }
  const types = asArray(result.content).map((block) => asString(asObject(block).type));
  const content = textOfContent(result.content) || result.structuredContent || types.join(', ');
  return {
    summary: preview(content || { ...result, _meta: undefined, resultType: undefined }) || 'ok',
    level: result.isError === true ? 'error' : undefined,
  };
}

function nameAndVersion(info: unknown, protocolVersion: unknown): string {
  return [preview(asObject(info).name), preview(protocolVersion)].filter(Boolean).join(', ');
}

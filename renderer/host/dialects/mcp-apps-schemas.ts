import { CallToolResultSchema } from '@modelcontextprotocol/core';
import {
  McpUiDownloadFileResultSchema,
  McpUiHostContextChangedNotificationSchema,
  McpUiInitializeResultSchema,
  McpUiMessageResultSchema,
  McpUiOpenLinkResultSchema,
  McpUiRequestDisplayModeResultSchema,
  McpUiResourceTeardownRequestSchema,
  McpUiSetViewStateResultSchema,
  McpUiSizeChangedNotificationSchema,
  McpUiToolCancelledNotificationSchema,
  McpUiToolInputNotificationSchema,
  McpUiToolInputPartialNotificationSchema,
  McpUiToolResultNotificationSchema,
} from '@modelcontextprotocol/ext-apps/app-bridge';
import type { ZodType } from 'zod';
import type { JsonObject } from '../../../shared/json';
import { describeIssues } from '../../../shared/text';

const CALLS: Record<string, ZodType> = {
  'ui/notifications/host-context-changed': McpUiHostContextChangedNotificationSchema,
  'ui/notifications/tool-input-partial': McpUiToolInputPartialNotificationSchema,
  'ui/notifications/tool-input': McpUiToolInputNotificationSchema,
  'ui/notifications/tool-result': McpUiToolResultNotificationSchema,
  'ui/notifications/tool-cancelled': McpUiToolCancelledNotificationSchema,
  'ui/resource-teardown': McpUiResourceTeardownRequestSchema,
};

const RESULTS: Record<string, ZodType> = {
  'ui/initialize': McpUiInitializeResultSchema,
  'ui/message': McpUiMessageResultSchema,
  'ui/open-link': McpUiOpenLinkResultSchema,
  'ui/download-file': McpUiDownloadFileResultSchema,
  'ui/request-display-mode': McpUiRequestDisplayModeResultSchema,
  'ui/set-view-state': McpUiSetViewStateResultSchema,
  'tools/call': CallToolResultSchema,
};

/** How a message to a view misses the package's schema, if it does. A view built on the SDK would drop it whole. */
export function schemaFault(method: string, message: JsonObject): string | undefined {
  if ('error' in message) return undefined;
  const parsed =
    'result' in message ? RESULTS[method]?.safeParse(message.result) : CALLS[method]?.safeParse(message);
  return parsed?.error && describeIssues(parsed.error.issues);
}

const NOTIFICATIONS = new Set([
  'ui/notifications/initialized',
  'ui/notifications/size-changed',
  'ui/notifications/request-teardown',
  'notifications/message',
  'notifications/cancelled',
  'notifications/progress',
  'notifications/tools/list_changed',
]);

/** Why a host would drop this notification from a view without a word, if it would. */
export function notificationFault(message: JsonObject): string | undefined {
  const method = String(message.method);
  if ('id' in message) return undefined;
  if (!NOTIFICATIONS.has(method))
    return `${method} was sent without an id, and hosts know no such notification.`;
  const issues =
    method === 'ui/notifications/size-changed' &&
    McpUiSizeChangedNotificationSchema.safeParse(message).error?.issues;
  return issues ? `${method} is invalid. ${describeIssues(issues)}` : undefined;
}

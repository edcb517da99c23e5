import { asObject, asString, isObject, type JsonObject } from '../../../shared/json';
import { gistOfResult, preview, type Gist } from '../../../shared/json-rpc';
import { errorMessage } from '../../../shared/text';
import { ActionError } from '../host-actions';
import type { Ticket } from '../widget-wire';
import { resultOf, type DialectHost, type MountContext } from './dialect-host';

/** These get neither an acknowledgement nor a response. */
const SIGNALS = new Set(['ui-size-change', 'ui-lifecycle-iframe-ready', 'ui-request-render-data']);

/** MCP-UI: `{ type, messageId, payload }` objects, with no handshake. */
export class McpUiHost implements DialectHost {
  readonly dialect = 'mcp-ui';

  constructor(private readonly mount: MountContext) {}

  accepts(message: JsonObject): boolean {
    return typeof message.type === 'string';
  }

  receive(message: JsonObject, text: string): void {
    const type = String(message.type);
    const payload = asObject(message.payload);
    const kind = SIGNALS.has(type) ? 'notification' : 'request';
    const ticket = this.mount.wire.received(text, { kind, method: type, summary: summarise(type, payload) });
    const messageId = message.messageId ?? payload.messageId;
    if (type === 'ui-size-change') this.resize(payload.height);
    else if (SIGNALS.has(type)) this.sendRenderData(messageId, ticket);
    else void this.answer(type, payload, messageId, ticket);
  }

  private async answer(type: string, payload: JsonObject, messageId: unknown, ticket: Ticket): Promise<void> {
    const { wire } = this.mount;
    // The reference client puts the id at the top and the adapters put it in the payload; widgets read either.
    const envelope = (replyType: string, body: JsonObject): JsonObject => ({
      type: replyType,
      messageId,
      payload: { messageId, ...body },
    });
    const acknowledgement = {
      kind: 'notification',
      method: 'ui-message-received',
      summary: type,
      cause: ticket.eventId,
    } as const;
    wire.send(envelope('ui-message-received', {}), acknowledgement, false);
    const respond = (body: JsonObject, gist: Gist): void =>
      wire.reply(envelope('ui-message-response', body), { ...ticket, method: 'ui-message-response' }, gist);
    try {
      const response = (await this.perform(type, payload, ticket)) ?? {};
      respond({ response }, gistOfResult(response));
    } catch (error) {
      const message = errorMessage(error);
      respond({ error: { message } }, { summary: preview(message), level: 'error' });
    }
  }

  private async perform(type: string, payload: JsonObject, ticket: Ticket): Promise<JsonObject | undefined> {
    const { actions } = this.mount;
    const required = (key: string): string => {
      const value = asString(payload[key]);
      if (value === undefined) throw new ActionError(`A "${type}" message needs a string in payload.${key}.`);
      return value;
    };
    switch (type) {
      case 'tool':
        return actions.callTool(required('toolName'), payload.params, ticket);
      case 'link':
        await actions.openLink(required('url'), ticket);
        break;
      case 'prompt':
        actions.say('prompt', required('prompt'), ticket);
        break;
      case 'intent':
        actions.say('intent', `${required('intent')} ${JSON.stringify(payload.params) ?? ''}`.trim(), ticket);
        break;
      case 'notify': {
        // Tutorials teach a notify with a height as the way to resize.
        const height = payload.height ?? asObject(payload.data ?? payload.params).height;
        if (typeof height === 'number') this.resize(height);
        else actions.say('notice', asString(payload.message) ?? JSON.stringify(payload), ticket);
        break;
      }
      default:
        throw new ActionError(`This host does not handle "${type}" messages.`);
    }
    return undefined;
  }

  private resize(height: unknown): void {
    if (typeof height === 'number' && height > 0) this.mount.actions.resize(height);
  }

  private sendRenderData(messageId: unknown, ticket: Ticket): void {
    const { source, run, conditions, wire } = this.mount;
    const initial = source.meta['mcpui.dev/ui-initial-render-data'];
    const renderData = {
      toolInput: run.args,
      toolOutput: resultOf(this.mount),
      theme: conditions.theme,
      ...(isObject(initial) && initial),
    };
    const type = 'ui-lifecycle-iframe-render-data';
    const summary = Object.keys(renderData).join(', ');
    wire.send(
      { type, messageId, payload: { renderData } },
      { kind: 'notification', method: type, summary, cause: ticket.eventId },
    );
  }
}

function summarise(type: string, payload: JsonObject): string {
  const subject = payload.toolName ?? payload.intent;
  if (subject !== undefined) return `${preview(subject)} ${preview(payload.params)}`.trim();
  return preview((type === 'link' ? payload.url : (payload.prompt ?? payload.message)) ?? payload);
}

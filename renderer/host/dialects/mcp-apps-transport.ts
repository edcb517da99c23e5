import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import { JSONRPCMessageSchema } from '@modelcontextprotocol/core';
import type { JsonObject } from '../../../shared/json';
import { classifyRpc, gistOfCall, gistOfResponse, preview, type RequestId } from '../../../shared/json-rpc';
import type { Ticket, WidgetWire } from '../widget-wire';

const INVALID_REQUEST = -32600;

/** Carries JSON-RPC between `AppBridge` and the widget, journaling what the bridge would drop unseen. */
export class McpAppsTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  /** The event that the host's next requests and notifications follow from. */
  cause?: string;
  private readonly fromWidget = new Map<RequestId | undefined, Ticket>();
  private readonly toWidget = new Map<
    RequestId | undefined,
    { eventId: string; method: string; sentAt: number }
  >();

  constructor(private readonly wire: WidgetWire) {}

  async start(): Promise<void> {}

  async close(): Promise<void> {
    this.onclose?.();
  }

  ticketOf(id: RequestId): Ticket | undefined {
    return this.fromWidget.get(id);
  }

  /** Journals a message from the widget. A request or a notification gets a ticket. */
  record(message: JsonObject, text: string): Ticket | undefined {
    const shape = classifyRpc(message);
    if (shape.kind === 'response') {
      this.recordResponse(this.toWidget.get(shape.id), message, text);
      this.toWidget.delete(shape.id);
      return undefined;
    }
    if (shape.kind === 'malformed') {
      this.wire.received(text, {
        kind: 'malformed',
        method: 'not JSON-RPC',
        summary: preview(text),
        level: 'warning',
      });
      return undefined;
    }
    const { kind, method, params } = shape;
    const ticket = this.wire.received(text, { kind, method, ...gistOfCall(method, params) });
    if (shape.kind === 'request') this.fromWidget.set(shape.id, ticket);
    return ticket;
  }

  /** Hands a journaled message to the bridge, or says why it cannot have it. */
  pass(message: JsonObject, ticket: Ticket | undefined): void {
    const parsed = JSONRPCMessageSchema.safeParse(message);
    if (parsed.success) return this.onmessage?.(parsed.data);
    if (!ticket) return;
    const reason =
      'Not valid JSON-RPC: only jsonrpc, id, method and params may be present, and params must be an object.';
    const shape = classifyRpc(message);
    if (shape.kind !== 'request') this.wire.note('protocol', reason, ticket.eventId, 'warning');
    else void this.send({ jsonrpc: '2.0', id: shape.id, error: { code: INVALID_REQUEST, message: reason } });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const shape = classifyRpc(message);
    if (shape.kind === 'malformed') return;
    if (shape.kind === 'response') {
      const request = this.fromWidget.get(shape.id);
      const gist = gistOfResponse(shape.message);
      this.fromWidget.delete(shape.id);
      if (request) this.wire.reply(message, request, gist);
      else this.wire.send(message, { kind: 'response', method: 'response', ...gist });
      return;
    }
    const { kind, method, params } = shape;
    const eventId = this.wire.send(message, {
      kind,
      method,
      ...gistOfCall(method, params),
      cause: this.cause,
    });
    if (shape.kind === 'request') this.toWidget.set(shape.id, { eventId, method, sentAt: performance.now() });
  }

  private recordResponse(
    request: { eventId: string; method: string; sentAt: number } | undefined,
    message: JsonObject,
    payload: string,
  ): void {
    const gist = gistOfResponse(message);
    this.wire.record({
      source: 'widget',
      direction: 'in',
      kind: 'response',
      method: request?.method ?? 'response',
      summary: gist.summary,
      // A view with no teardown handler answers "method not found", which is as good as done.
      level: request?.method === 'ui/resource-teardown' ? undefined : gist.level,
      payload,
      cause: request?.eventId,
      durationMs: request && performance.now() - request.sentAt,
    });
  }
}

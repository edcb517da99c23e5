import type {
  BaseContext,
  CallToolResult,
  ListResourcesResult,
  ReadResourceResult,
} from '@modelcontextprotocol/client';
import { AppBridge } from '@modelcontextprotocol/ext-apps/app-bridge';
import { asObject, isObject, type JsonObject } from '../../../shared/json';
import { textOfContent } from '../../../shared/json-rpc';
import { PRODUCT } from '../../../shared/product';
import type { Ticket } from '../widget-wire';
import type { DialectHost, MountContext } from './dialect-host';
import { hostCapabilities, hostContext } from './mcp-apps-context';
import { McpAppsTransport } from './mcp-apps-transport';

const TEARDOWN_MS = 500;

/** MCP Apps: JSON-RPC, through the official bridge. The order of things is ours to keep; the bridge does not. */
export class McpAppsHost implements DialectHost {
  readonly dialect = 'mcp-apps';
  private readonly transport: McpAppsTransport;
  private readonly bridge: AppBridge;
  private phase: 'silent' | 'greeted' | 'initialized' = 'silent';

  constructor(private readonly mount: MountContext) {
    this.transport = new McpAppsTransport(mount.wire);
    this.bridge = new AppBridge(null, PRODUCT, hostCapabilities(mount), { hostContext: hostContext(mount) });
    this.handleRequests();
    void this.bridge.connect(this.transport);
  }

  accepts(message: JsonObject): boolean {
    return message.jsonrpc === '2.0';
  }

  receive(message: JsonObject, text: string): void {
    const ticket = this.transport.record(message, text);
    this.transport.pass(ticket ? this.tolerate(message, ticket) : message, ticket);
    // A reload or React's strict mode shakes hands again, and gets the data again.
    if (message.method === 'ui/initialize') this.phase = 'greeted';
    if (message.method === 'ui/notifications/initialized' && this.phase !== 'initialized') this.open(ticket);
  }

  callEnded(): void {
    const { ending, mountId } = this.mount;
    if (this.phase !== 'initialized' || !ending) return;
    this.transport.cause = mountId;
    if ('result' in ending) void this.bridge.sendToolResult(ending.result as CallToolResult);
    else void this.bridge.sendToolCancelled({ reason: ending.cancelled });
  }

  conditionsChanged(cause?: string): void {
    this.transport.cause = cause;
    if (this.phase === 'initialized') this.bridge.setHostContext(hostContext(this.mount));
  }

  async close(): Promise<void> {
    if (this.phase === 'initialized') {
      this.transport.cause = this.mount.wire.note('unmount', this.mount.source.uri, undefined);
      await this.bridge.teardownResource({}, { timeout: TEARDOWN_MS }).catch(() => undefined);
    }
    await this.bridge.close();
  }

  private open(ticket: Ticket | undefined): void {
    this.phase = 'initialized';
    this.conditionsChanged(ticket?.eventId ?? this.mount.mountId);
    void this.bridge.sendToolInput({ arguments: this.mount.run.args });
    this.callEnded();
  }

  /** Lets through what some real host would, and says what a stricter one would make of it. */
  private tolerate(message: JsonObject, ticket: Ticket): JsonObject {
    const warn = (text: string): void =>
      void this.mount.wire.note('protocol', text, ticket.eventId, 'warning');
    const params = asObject(message.params);
    if (message.method === 'tools/call' && this.phase !== 'initialized') {
      warn(
        'tools/call came before the handshake was complete. It is served, but a strict host would not serve it.',
      );
    }
    if (message.method === 'ui/message' && isObject(params.content)) {
      warn('The content of ui/message is one block. Hosts built on the SDK accept only an array.');
      return { ...message, params: { ...params, content: [params.content] } };
    }
    return message;
  }

  // Results are passed on as the server sent them, so the casts below assert nothing about their shape.
  private handleRequests(): void {
    const { bridge } = this;
    const { actions } = this.mount;
    const ticketOf = ({ mcpReq }: BaseContext): Ticket => {
      const ticket = this.transport.ticketOf(mcpReq.id);
      if (!ticket) throw new Error(`The id ${mcpReq.id} was used for two requests at once.`);
      return ticket;
    };
    const proxy = (
      method: string,
      params: JsonObject | undefined,
      context: BaseContext,
    ): Promise<JsonObject> =>
      actions.askServer(method, params ?? {}, ticketOf(context).eventId, context.mcpReq.signal);

    bridge.oncalltool = ({ name, arguments: args }, context) =>
      actions.callTool(name, args, ticketOf(context), context.mcpReq.signal) as Promise<CallToolResult>;
    bridge.onreadresource = ({ uri }, context) =>
      proxy('resources/read', { uri }, context) as Promise<ReadResourceResult>;
    bridge.onlistresources = (params, context) =>
      proxy('resources/list', { cursor: params?.cursor }, context) as Promise<ListResourcesResult>;
    bridge.onmessage = async ({ content }, context) => {
      actions.say('prompt', textOfContent(content) || JSON.stringify(content), ticketOf(context));
      return {};
    };
    bridge.onupdatemodelcontext = async ({ content, structuredContent }, context) => {
      const parts = [textOfContent(content), JSON.stringify(structuredContent)];
      actions.say('model context', parts.filter(Boolean).join('\n'), ticketOf(context));
      return {};
    };
    bridge.onopenlink = async ({ url }, context) => {
      await actions.openLink(url, ticketOf(context));
      return {};
    };
    bridge.addEventListener('sizechange', ({ height }) => {
      if (height !== undefined) actions.resize(height);
    });
  }
}

import type { Transport } from '@modelcontextprotocol/client';
import { JSONRPCMessageSchema, ToolSchema } from '@modelcontextprotocol/core';
import { AppBridge, LATEST_PROTOCOL_VERSION } from '@modelcontextprotocol/ext-apps/app-bridge';
import { PRODUCT } from '../../../shared/product';
import { styleVariables } from '../style-variables';
import { schemaFault } from './mcp-apps-schemas';

/** Shakes hands with nobody, so that the first widget does not wait for the SDK's schemas to be built. */
export async function rehearseHandshake(): Promise<void> {
  const transport: Transport = {
    start: async () => undefined,
    close: async () => undefined,
    send: async (answer) => void schemaFault('ui/initialize', answer),
  };
  const tool = ToolSchema.parse({ name: 'rehearsal', inputSchema: { type: 'object' } });
  const hostContext = { toolInfo: { tool }, styles: { variables: styleVariables('light') } };
  await new AppBridge(null, PRODUCT, {}, { hostContext }).connect(transport);
  const params = { protocolVersion: LATEST_PROTOCOL_VERSION, appInfo: PRODUCT, appCapabilities: {} };
  transport.onmessage?.(
    JSONRPCMessageSchema.parse({ jsonrpc: '2.0', id: 1, method: 'ui/initialize', params }),
  );
  schemaFault('ui/notifications/tool-result', {
    method: 'ui/notifications/tool-result',
    params: { content: [{ type: 'text', text: '' }] },
  });
}

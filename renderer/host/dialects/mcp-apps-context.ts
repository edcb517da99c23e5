import { ToolSchema } from '@modelcontextprotocol/core';
import type { McpUiHostCapabilities, McpUiHostContext } from '@modelcontextprotocol/ext-apps/app-bridge';
import { PRODUCT } from '../../../shared/product';
import { MAX_HEIGHT } from '../frame-height';
import { STYLE_VARIABLES } from '../style-variables';
import type { MountContext } from './dialect-host';

/** Only what the host really handles. */
export function hostCapabilities({ source }: MountContext): McpUiHostCapabilities {
  return {
    openLinks: {},
    logging: {},
    serverTools: {},
    serverResources: {},
    message: { text: {} },
    updateModelContext: { text: {}, structuredContent: {} },
    sandbox: { csp: source.csp.domains },
  };
}

export function hostContext({ run, conditions }: MountContext): McpUiHostContext {
  // A view refuses the whole handshake over one invalid field, so a faulty tool is left out.
  const tool = ToolSchema.safeParse(run.tool);
  const { locale, timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  return {
    ...(tool.success && { toolInfo: { tool: tool.data } }),
    theme: conditions.theme,
    styles: { variables: STYLE_VARIABLES },
    displayMode: 'inline',
    availableDisplayModes: ['inline'],
    containerDimensions: { width: conditions.width, maxHeight: MAX_HEIGHT },
    locale,
    timeZone,
    userAgent: `${PRODUCT.name}/${PRODUCT.version}`,
    platform: 'desktop',
    deviceCapabilities: { touch: false, hover: true },
    safeAreaInsets: { top: 0, right: 0, bottom: 0, left: 0 },
  };
}

import { ToolSchema } from '@modelcontextprotocol/core';
import type { McpUiHostCapabilities, McpUiHostContext } from '@modelcontextprotocol/ext-apps/app-bridge';
import { supports, type Feature } from '../../../shared/hosts/profile';
import { isObject } from '../../../shared/json';
import { PRODUCT } from '../../../shared/product';
import { stateOf } from '../../../shared/runs';
import { styleVariables } from '../style-variables';
import type { MountContext } from './dialect-host';

const MAX_VIEW_STATE_BYTES = 256_000;

const CONTENT_KINDS = { text: {}, image: {}, audio: {}, resource: {}, resourceLink: {} };

/** Only what this host really handles. */
export function hostCapabilities({ profile, sandbox }: MountContext): McpUiHostCapabilities {
  const given = (feature: Feature, capabilities: McpUiHostCapabilities): McpUiHostCapabilities =>
    supports(profile, feature) ? capabilities : {};
  const handled: McpUiHostCapabilities = {
    openLinks: {},
    serverTools: { listChanged: true },
    sandbox: {
      ...(sandbox.domains && { csp: sandbox.domains }),
      permissions: Object.fromEntries(sandbox.permissions.map((permission) => [permission, {}])),
    },
    ...given('resourceReads', { serverResources: { listChanged: true } }),
    ...given('logging', { logging: {} }),
    ...given('message', { message: CONTENT_KINDS }),
    ...given('modelContext', { updateModelContext: { ...CONTENT_KINDS, structuredContent: {} } }),
    ...given('download', { downloadFile: {} }),
    ...given('sampling', { sampling: {} }),
    ...given('viewState', { viewState: { maxBytes: MAX_VIEW_STATE_BYTES } }),
  };
  return Object.fromEntries(
    Object.entries(handled).filter(([name]) => profile.announcesOnly?.includes(name) ?? true),
  );
}

export function hostContext({ run, conditions, display, profile }: MountContext): McpUiHostContext {
  // A view refuses the whole handshake over one invalid field, so a faulty tool is left out.
  const tool = ToolSchema.safeParse(run.tool);
  const { viewState } = stateOf(run, profile.id);
  const { theme, locale, timeZone, touch, device, safeArea } = conditions;
  return {
    ...(tool.success &&
      supports(profile, 'toolInfo') && { toolInfo: { id: run.requestId, tool: tool.data } }),
    ...(supports(profile, 'viewState') && { viewState: isObject(viewState) ? viewState : null }),
    theme,
    ...(!profile.omitsStyles && { styles: { variables: styleVariables(theme) } }),
    displayMode: display.mode,
    availableDisplayModes: profile.modes,
    containerDimensions: display.container,
    locale,
    timeZone,
    userAgent: `${PRODUCT.name}/${PRODUCT.version}`,
    platform: device === 'desktop' ? 'desktop' : 'mobile',
    deviceCapabilities: { touch, hover: !touch },
    safeAreaInsets: safeArea,
  };
}

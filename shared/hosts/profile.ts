import type { Dialect } from '../dialects';

/** The id of a profile in the `HostRegistry`. */
export type HostId = string;

export const DISPLAY_MODES = ['inline', 'fullscreen', 'pip'] as const;
export type DisplayMode = (typeof DISPLAY_MODES)[number];

/** Each permission that a widget can ask for, with its name in an iframe's `allow`. */
export const PERMISSION_FEATURES = {
  camera: 'camera',
  microphone: 'microphone',
  geolocation: 'geolocation',
  clipboardWrite: 'clipboard-write',
} as const;
export type Permission = keyof typeof PERMISSION_FEATURES;

/** The optional parts of MCP Apps, by what the window calls them. */
export const FEATURE_NAMES = {
  message: 'messages',
  modelContext: 'model context',
  download: 'downloads',
  viewState: 'view state',
  sampling: 'sampling',
  viewTools: 'view tools',
  resourceReads: 'resource reads',
  logging: 'logging',
  partialInput: 'partial input',
  cancellation: 'cancellation',
  contextChanges: 'context changes',
  teardown: 'teardown',
  teardownRequests: 'teardown requests',
  toolInfo: 'toolInfo',
  border: 'border',
} as const;
export type Feature = keyof typeof FEATURE_NAMES;

export const DOMAIN_LISTS = ['connectDomains', 'resourceDomains', 'frameDomains', 'baseUriDomains'] as const;
export type DomainList = (typeof DOMAIN_LISTS)[number];

/** How one host treats widgets. Differences between hosts live here as data, never as branches on an id. */
export interface HostProfile {
  id: HostId;
  name: string;
  /** What it calls itself in the handshake. */
  hostInfoName?: string;
  summary: string;
  /** It imitates a real product, and can only approximate it. */
  isApproximation: boolean;
  /** When its facts were recorded. */
  date: string;
  sources: string[];

  dialects: Dialect[];
  /** Accepts what the protocols forbid but some host lets pass: any HTML type, a call of an unlisted tool. */
  isLenient: boolean;
  /** An MCP Apps widget stays hidden, and its calls wait, until the handshake is complete. */
  needsHandshake: boolean;
  lacks: Feature[];
  /** If set, the only capabilities that it announces, whatever else it handles. */
  announcesOnly?: string[];
  /** How a refused link or download reaches an MCP Apps widget. */
  refusesWith: 'error' | 'isError';
  /** Present if it has `window.openai`. */
  openAi?: {
    isAlwaysInjected: boolean;
    lacks: string[];
    checksWidgetAccessible: boolean;
    showsStatusLines: boolean;
    /** Sends `openai/locale` and the like with each tool call. */
    sendsRequestMeta: boolean;
  };

  size: { width?: number; maxWidth?: number; height?: number; maxHeight?: number };
  modes: DisplayMode[];
  /** Sources that it adds to the policy, by directive. */
  cspAdditions: Record<string, string[]>;
  ignoredDomains: DomainList[];
  permissions: Permission[];
  /** The widget's frame lacks `allow-same-origin`. */
  isOpaque?: boolean;
  omitsStyles?: boolean;
  /** Flags beyond `allow-scripts allow-same-origin`. */
  sandbox: string[];
  model: { structuredContent: boolean; widgetState: boolean; appOnlyTools: boolean };
}

export function supports(profile: HostProfile, feature: Feature): boolean {
  return !profile.lacks.includes(feature);
}

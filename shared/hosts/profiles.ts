import type { HostProfile } from './profile';

const SPECIFICATION = 'MCP Apps specification of 2026-01-26, with ext-apps 2.2.0';
const CATALOGUE = 'MCPJam’s host catalogue (MCPJam/inspector at 6d550c0)';
const OPENAI_REFERENCE = 'OpenAI’s plugin reference and MCP extensions specification';

const spec: HostProfile = {
  id: 'spec',
  name: 'Spec',
  summary: 'Strict MCP Apps: a widget is hidden until the handshake is complete.',
  isApproximation: false,
  date: '2026-01-26',
  sources: [SPECIFICATION],
  dialects: ['mcp-apps'],
  isLenient: false,
  needsHandshake: true,
  lacks: [],
  refusesWith: 'error',
  size: {},
  modes: ['inline', 'fullscreen', 'pip'],
  cspAdditions: {},
  ignoredDomains: [],
  permissions: ['camera', 'microphone', 'geolocation', 'clipboardWrite'],
  sandbox: [],
  model: { structuredContent: false, widgetState: false, appOnlyTools: false },
};

/** Defaults for what is not known of a product: the specification, without its newest parts. */
const product = {
  ...spec,
  isApproximation: true,
  date: '2026-07-23 to 2026-08-19',
  sources: [CATALOGUE],
  needsHandshake: false,
  refusesWith: 'isError',
  permissions: ['clipboardWrite'],
} satisfies HostProfile;
const UNRECORDED = ['viewState', 'sampling', 'viewTools'] as const;

/** The directives that a host's own CDNs are added to. */
function everyResource(...origins: string[]): Record<string, string[]> {
  return Object.fromEntries(
    ['script-src', 'style-src', 'img-src', 'media-src', 'font-src'].map((name) => [name, origins]),
  );
}

const CLAUDE_CDNS = ['https://esm.sh', 'https://assets.claude.ai'];

/** The built-in profiles. To look one up by an id from a user or a file, use a `HostRegistry`. */
export const HOST_PROFILES = {
  auto: {
    ...spec,
    id: 'auto',
    name: 'Auto',
    summary: 'Shows whatever some real host would, under the specification’s CSP.',
    date: '2026-12-25',
    sources: [SPECIFICATION, '@mcp-ui/client 5.17.3', OPENAI_REFERENCE],
    dialects: ['mcp-apps', 'mcp-ui', 'apps-sdk'],
    isLenient: true,
    needsHandshake: false,
    openAi: {
      isAlwaysInjected: false,
      lacks: [],
      checksWidgetAccessible: true,
      showsStatusLines: true,
      sendsRequestMeta: false,
    },
    sandbox: ['allow-forms'],
    model: { structuredContent: true, widgetState: true, appOnlyTools: false },
  },
  spec,
  chatgpt: {
    ...product,
    id: 'chatgpt',
    name: 'ChatGPT',
    hostInfoName: 'chatgpt',
    summary: 'Every widget gets window.openai, and the model reads structuredContent and widget state.',
    sources: [CATALOGUE, OPENAI_REFERENCE],
    dialects: ['mcp-apps', 'apps-sdk'],
    lacks: ['download', 'teardownRequests', ...UNRECORDED],
    openAi: {
      isAlwaysInjected: true,
      lacks: [],
      checksWidgetAccessible: true,
      showsStatusLines: true,
      sendsRequestMeta: true,
    },
    size: { maxWidth: 768, height: 400 },
    cspAdditions: {
      ...everyResource('https://cdn.jsdelivr.net', 'https://unpkg.com'),
      'frame-src': ["'self'", 'data:', 'blob:'],
    },
    permissions: ['microphone', 'clipboardWrite'],
    sandbox: ['allow-forms', 'allow-popups', 'allow-popups-to-escape-sandbox'],
    model: { structuredContent: true, widgetState: true, appOnlyTools: false },
  },
  claude: {
    ...product,
    id: 'claude',
    name: 'Claude',
    hostInfoName: 'Claude',
    summary: 'Hides a widget until the handshake is complete, allows eval, and ignores frame domains.',
    sources: [CATALOGUE, 'Claude’s troubleshooting page for MCP Apps'],
    needsHandshake: true,
    lacks: ['teardownRequests', ...UNRECORDED],
    size: { width: 720, maxHeight: 5000 },
    modes: ['inline', 'fullscreen'],
    cspAdditions: {
      ...everyResource(...CLAUDE_CDNS),
      'script-src': ["'unsafe-eval'", ...CLAUDE_CDNS],
      'worker-src': ['blob:'],
    },
    ignoredDomains: ['frameDomains', 'baseUriDomains'],
    sandbox: ['allow-forms'],
  },
  vscode: {
    ...product,
    id: 'vscode',
    name: 'VS Code',
    hostInfoName: 'Visual Studio Code',
    summary: 'Version 1.130: narrow, inline only, and without ui/message.',
    lacks: ['message', 'toolInfo', ...UNRECORDED],
    size: { width: 494, maxHeight: 720 },
    modes: ['inline'],
    sandbox: ['allow-forms', 'allow-downloads', 'allow-pointer-lock'],
  },
  cursor: {
    ...product,
    id: 'cursor',
    name: 'Cursor',
    hostInfoName: 'Cursor',
    summary: 'Version 3.14: no messages or model context, and the model sees app-only tools.',
    lacks: ['message', 'modelContext', 'teardownRequests', ...UNRECORDED],
    size: { width: 649, maxHeight: 800 },
    modes: ['inline'],
    model: { ...spec.model, appOnlyTools: true },
  },
  goose: {
    ...product,
    id: 'goose',
    name: 'Goose',
    hostInfoName: 'MCP-UI Host',
    summary: 'Version 1.38: also speaks MCP-UI, announces only links, and applies no declared domain.',
    sources: [CATALOGUE, 'Goose’s guide “Using MCP Apps and MCP-UI”'],
    dialects: ['mcp-apps', 'mcp-ui'],
    lacks: [
      'download',
      'modelContext',
      'partialInput',
      'cancellation',
      'contextChanges',
      'teardown',
      'teardownRequests',
      ...UNRECORDED,
    ],
    announcesOnly: ['openLinks'],
    // The recorded 1274 px was one window's width: Goose fills its window.
    size: { maxWidth: 1274 },
    ignoredDomains: ['connectDomains', 'resourceDomains', 'frameDomains', 'baseUriDomains'],
    permissions: [],
    sandbox: ['allow-forms'],
  },
  copilot: {
    ...product,
    id: 'copilot',
    name: 'Copilot',
    hostInfoName: 'Copilot',
    summary:
      'Microsoft 365 Copilot: at most 400 px tall, with part of window.openai and few lifecycle messages.',
    sources: [`${CATALOGUE}, citing Microsoft’s documentation`],
    dialects: ['mcp-apps', 'apps-sdk'],
    lacks: [
      'download',
      'resourceReads',
      'logging',
      'partialInput',
      'cancellation',
      'contextChanges',
      'teardown',
      'teardownRequests',
      'toolInfo',
      'border',
      ...UNRECORDED,
    ],
    openAi: {
      isAlwaysInjected: true,
      lacks: ['requestModal'],
      checksWidgetAccessible: false,
      showsStatusLines: false,
      sendsRequestMeta: false,
    },
    size: { maxWidth: 768, maxHeight: 400 },
    modes: ['inline', 'fullscreen'],
    ignoredDomains: ['frameDomains', 'baseUriDomains'],
    permissions: [],
  },
} satisfies Record<string, HostProfile>;

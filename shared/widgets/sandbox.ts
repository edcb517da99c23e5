import { PERMISSION_FEATURES, type HostProfile, type Permission } from '../hosts/profile';
import { buildDirectives, grantedDomains, readDomains, type CspDomains, type Directive } from './csp';
import type { WidgetSource } from './source';

/** What an iframe must be given before it loads. */
export interface FrameAttributes {
  sandbox: string;
  allow: string;
}

/** The CSP, permissions and iframe attributes of one widget under one host. */
export interface Sandbox {
  directives: Directive[];
  domains?: CspDomains;
  permissions: Permission[];
  frame: FrameAttributes;
  /** Those of the widget's own frame, inside the proxy. */
  innerFrame: FrameAttributes;
  /** The host allows popups. They are imitated by the link confirmation, since a real one would leave the sandbox unasked. */
  opensPopups: boolean;
}

export function frameAttributes(profile: HostProfile, permissions: Permission[]): FrameAttributes {
  const flags = profile.sandbox.filter((flag) => !flag.startsWith('allow-popups'));
  return {
    sandbox: ['allow-scripts', 'allow-same-origin', ...flags].join(' '),
    allow: permissions.map((permission) => PERMISSION_FEATURES[permission]).join('; '),
  };
}

/** Offline, no origin is granted. An external page still is, since it loads only once the user has agreed. */
export function sandboxOf(
  { kind, body, meta }: WidgetSource,
  profile: HostProfile,
  isOffline = false,
): Sandbox {
  const declared =
    meta.csp && grantedDomains(isOffline ? readDomains({}).domains : meta.csp.value.domains, profile);
  const isGranted = (source: string): boolean => !isOffline || /^(?:'.*'|data:|blob:)$/.test(source);
  const additions = Object.fromEntries(
    Object.entries(profile.cspAdditions).map(([name, sources]) => [name, sources.filter(isGranted)]),
  );
  const domains =
    kind === 'external-url' ? readDomains({ frameDomains: [new URL(body).origin] }).domains : declared;
  const permissions =
    meta.permissions?.value.filter((permission) => profile.permissions.includes(permission)) ?? [];
  const frame = frameAttributes(profile, permissions);
  return {
    directives: buildDirectives(domains, withHotReload(additions, domains)),
    domains,
    permissions,
    frame,
    innerFrame: profile.isOpaque
      ? { ...frame, sandbox: frame.sandbox.replace(' allow-same-origin', '') }
      : frame,
    opensPopups: profile.sandbox.includes('allow-popups'),
  };
}

const LOCAL_ORIGIN = /^(?:http(s?):\/\/)?((?:localhost|127\.0\.0\.1):(?:\d+|\*))\/?$/i;

/** A local dev server reloads over a WebSocket, which its http origin does not cover. */
function withHotReload(
  additions: Record<string, string[]>,
  domains: CspDomains | undefined,
): Record<string, string[]> {
  const sockets = (domains?.resourceDomains ?? [])
    .filter((origin) => LOCAL_ORIGIN.test(origin))
    .map((origin) => origin.replace(LOCAL_ORIGIN, 'ws$1://$2'))
    .filter((socket) => !domains?.connectDomains.includes(socket));
  return { ...additions, 'connect-src': [...(additions['connect-src'] ?? []), ...sockets] };
}

export function allowsRemoteScripts({ directives }: Sandbox): boolean {
  const { declared = [], host = [] } = directives.find(({ name }) => name === 'script-src') ?? {};
  return [...declared, ...host].some((source) => !/^(?:'|data:|blob:)/.test(source));
}

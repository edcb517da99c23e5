import { siteOfHost } from '../../shared/sandbox-site';

function originOf(url: string): string | undefined {
  return URL.canParse(url) ? new URL(url).origin : undefined;
}

/** Deny by default. Only the page's Copy buttons need a permission, and widgets get none. */
export function isPermitted(
  permission: string,
  requestingUrl: string,
  isMainFrame: boolean,
  pageOrigin: string,
): boolean {
  return permission === 'clipboard-sanitized-write' && isMainFrame && originOf(requestingUrl) === pageOrigin;
}

/**
 * The window stays on the page and the page frames only sandbox sites.
 * Deeper frames answer to their parent's CSP, which knows what the widget declared.
 */
export function mayNavigate(url: string, depth: number, pageOrigin: string): boolean {
  if (!URL.canParse(url)) return false;
  const { origin, protocol, host } = new URL(url);
  if (depth === 0) return origin === pageOrigin && protocol === 'http:';
  if (depth === 1) return protocol === 'http:' && siteOfHost(host, new URL(pageOrigin).port) !== undefined;
  return ['http:', 'https:', 'about:', 'data:', 'blob:'].includes(protocol);
}

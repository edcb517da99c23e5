import { siteOfHost } from '../../shared/sandbox-site';

/**
 * The window stays on the page and the page frames only sandbox sites.
 * Deeper frames are limited by their parent's CSP, which has the widget's declared domains.
 */
export function mayNavigate(url: string, depth: number, pageOrigin: string): boolean {
  if (!URL.canParse(url)) return false;
  const { origin, protocol, host } = new URL(url);
  if (depth === 0) return origin === pageOrigin && protocol === 'http:';
  if (depth === 1) return protocol === 'http:' && siteOfHost(host, new URL(pageOrigin).port) !== undefined;
  return ['http:', 'https:', 'about:', 'data:', 'blob:'].includes(protocol);
}

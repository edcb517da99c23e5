import { asObject, isObject, type JsonObject } from './json';

export interface CspDomains {
  connectDomains: string[];
  resourceDomains: string[];
  frameDomains: string[];
  baseUriDomains: string[];
}

export interface DeclaredCsp {
  /** Absent when the resource declares no policy. */
  domains?: CspDomains;
  /** The key that the domains came from. */
  origin?: string;
  /** Entries left out because they are not origins, as JSON. */
  rejected: string[];
}

// A host source or a bare scheme. Keywords, and anything that could start another directive, do not match.
const CSP_SOURCE =
  /^(?:[a-z][a-z\d+.-]*:|(?:[a-z][a-z\d+.-]*:\/\/)?(?:\*|(?:\*\.)?[a-z\d-]+(?:\.[a-z\d-]+)*)(?::(?:\d+|\*))?(?:\/[\w\-.~%/@+]*)?)$/i;

/** The content item's `_meta.ui` wins whole over the listing's; the Apps SDK's key comes after both. */
export function readDeclaredCsp(contentMeta: JsonObject, listingMeta: JsonObject): DeclaredCsp {
  const usesContentUi = isObject(contentMeta.ui);
  const standard = asObject(usesContentUi ? contentMeta.ui : listingMeta.ui).csp;
  if (isObject(standard)) {
    return validate(standard, `_meta.ui.csp of the ${usesContentUi ? 'content item' : 'listing'}`);
  }
  for (const [place, meta] of [
    ['content item', contentMeta],
    ['listing', listingMeta],
  ] as const) {
    const legacy = meta['openai/widgetCSP'];
    if (!isObject(legacy)) continue;
    const renamed = {
      connectDomains: legacy.connect_domains,
      resourceDomains: legacy.resource_domains,
      frameDomains: legacy.frame_domains,
    };
    return validate(renamed, `_meta["openai/widgetCSP"] of the ${place}`);
  }
  return { rejected: [] };
}

function validate(declared: JsonObject, origin: string): DeclaredCsp {
  const rejected: string[] = [];
  const sources = (list: unknown): string[] => {
    if (list === undefined || list === null) return [];
    if (!Array.isArray(list)) {
      rejected.push(`${JSON.stringify(list)} (not in an array)`);
      return [];
    }
    return list.filter((entry): entry is string => {
      const isValid = typeof entry === 'string' && CSP_SOURCE.test(entry);
      if (!isValid) rejected.push(JSON.stringify(entry));
      return isValid;
    });
  };
  const domains = {
    connectDomains: sources(declared.connectDomains),
    resourceDomains: sources(declared.resourceDomains),
    frameDomains: sources(declared.frameDomains),
    baseUriDomains: sources(declared.baseUriDomains),
  };
  return { domains, origin, rejected };
}

/** The policy of the MCP Apps specification, closed to form posts as well. */
export function buildPolicy(domains: CspDomains | undefined): string {
  const resources = domains?.resourceDomains ?? [];
  const directives: Record<string, string[]> = {
    'default-src': [],
    // The sample tells a library's harmless test for eval from code that needs it.
    'script-src': ["'self'", "'unsafe-inline'", "'report-sample'", ...resources],
    'style-src': ["'self'", "'unsafe-inline'", ...resources],
    'img-src': ["'self'", 'data:', ...resources],
    'media-src': ["'self'", 'data:', ...resources],
    'font-src': domains ? ["'self'", ...resources] : [],
    'connect-src': domains ? ["'self'", ...domains.connectDomains] : [],
    'frame-src': domains?.frameDomains ?? [],
    'object-src': [],
    'base-uri': domains?.baseUriDomains.length ? domains.baseUriDomains : ["'self'"],
    'form-action': [],
  };
  return Object.entries(directives)
    .map(([name, sources]) => `${name} ${sources.join(' ') || "'none'"}`)
    .join('; ');
}

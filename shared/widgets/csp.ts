import type { DomainList, HostProfile } from '../hosts/profile';
import type { JsonObject } from '../json';

export type CspDomains = Record<DomainList, string[]>;

export interface DeclaredCsp {
  domains: CspDomains;
  /** Entries left out because they are not origins, as JSON. */
  rejected: string[];
}

/** One directive's sources, by who put them there. */
export interface Directive {
  name: string;
  base: string[];
  declared: string[];
  host: string[];
}

// A host source or a bare scheme. Keywords, and anything that could start another directive, do not match.
const CSP_SOURCE =
  /^(?:[a-z][a-z\d+.-]*:|(?:[a-z][a-z\d+.-]*:\/\/)?(?:\*|(?:\*\.)?[a-z\d-]+(?:\.[a-z\d-]+)*)(?::(?:\d+|\*))?(?:\/[\w\-.~%/@+]*)?)$/i;

function mapLists(read: (list: DomainList) => string[]): CspDomains {
  return {
    connectDomains: read('connectDomains'),
    resourceDomains: read('resourceDomains'),
    frameDomains: read('frameDomains'),
    baseUriDomains: read('baseUriDomains'),
  };
}

export function readDomains(declared: JsonObject): DeclaredCsp {
  const rejected: string[] = [];
  const domains = mapLists((name) => {
    const list = declared[name] ?? [];
    if (!Array.isArray(list)) {
      rejected.push(`${JSON.stringify(list)} (not in an array)`);
      return [];
    }
    return list.filter((entry): entry is string => {
      const isValid = typeof entry === 'string' && CSP_SOURCE.test(entry);
      if (!isValid) rejected.push(JSON.stringify(entry));
      return isValid;
    });
  });
  return { domains, rejected };
}

/** The declared domains that this host applies. */
export function grantedDomains(declared: CspDomains, profile: HostProfile): CspDomains {
  return mapLists((name) => (profile.ignoredDomains.includes(name) ? [] : declared[name]));
}

/** The policy of the MCP Apps specification, closed to form posts, with a host's additions. */
export function buildDirectives(
  domains: CspDomains | undefined,
  additions: Record<string, string[]>,
): Directive[] {
  const resources = domains?.resourceDomains ?? [];
  const selfIfDeclared = domains ? ["'self'"] : [];
  const rules: Record<string, [base: string[], declared?: string[]]> = {
    'default-src': [[]],
    // The sample tells a library's harmless test for eval from code that needs it.
    'script-src': [["'self'", "'unsafe-inline'", "'report-sample'"], resources],
    'style-src': [["'self'", "'unsafe-inline'"], resources],
    'img-src': [["'self'", 'data:'], resources],
    'media-src': [["'self'", 'data:'], resources],
    'font-src': [selfIfDeclared, resources],
    'connect-src': [selfIfDeclared, domains?.connectDomains],
    'frame-src': [[], domains?.frameDomains],
    'object-src': [[]],
    'base-uri': [domains?.baseUriDomains.length ? [] : ["'self'"], domains?.baseUriDomains],
    'form-action': [[]],
  };
  return Object.keys({ ...rules, ...additions }).map((name) => ({
    name,
    base: rules[name]?.[0] ?? [],
    declared: rules[name]?.[1] ?? [],
    host: additions[name] ?? [],
  }));
}

export function formatPolicy(directives: Directive[]): string {
  return directives
    .map(
      ({ name, base, declared, host }) => `${name} ${[...base, ...declared, ...host].join(' ') || "'none'"}`,
    )
    .join('; ');
}

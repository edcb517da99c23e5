import { readHostEvents } from '../../../shared/host-events';
import { blocksOf } from './csp';
import { webUrlOf } from './csp-match';
import { hasThrown, SYMPTOMS, type Family, type WidgetCase } from './rule';
import type { Reference } from './template-scan';

const INLINE =
  'Inline it into the HTML (with Vite, vite-plugin-singlefile), or give it an absolute URL on an origin declared in resourceDomains.';

/** What the render failed to load, with its line if the HTML names it. */
function failedLoads({
  render,
  scan,
}: WidgetCase): (Partial<Reference> & { url: string; eventId: string })[] {
  return readHostEvents(render.events, 'script-error')
    .filter(({ origin }) => origin === 'failed load')
    .map(({ eventId, message }) => {
      const [, tag, url = ''] = /^<([\w-]+)> (.*)$/s.exec(message) ?? [];
      return {
        directive: tag === 'script' ? 'script-src' : undefined,
        ...scan.references.find((named) => named.url === url),
        url,
        eventId,
      };
    })
    .filter(({ url }) => url !== '');
}

function blockedOrigins(subject: WidgetCase): string[] {
  return blocksOf(subject).flatMap((block) => webUrlOf(block.blocked, undefined)?.origin ?? []);
}

/** Requests that the policy allowed, and that failed all the same. */
export function failedRequests(subject: WidgetCase): { url: URL; eventId: string }[] {
  const blocked = blockedOrigins(subject);
  return readHostEvents(subject.render.events, 'failed-request').flatMap(({ eventId, url: requested }) => {
    const url = webUrlOf(requested, subject.scan.base);
    return url && !blocked.includes(url.origin) && !url.hostname.endsWith('.localhost')
      ? { url, eventId }
      : [];
  });
}

export const assets: Family = {
  title: 'Assets and caching',
  server: [
    {
      id: 'cache/uri-gone',
      severity: 'warning',
      summary: 'A template that an earlier run used is no longer listed.',
      check: ({ runs, catalogue }) =>
        runs.map(
          ({ template }) =>
            template?.listing &&
            !catalogue.resources.some(({ uri }) => uri === template.uri) && {
              severity: 'warning',
              message: `${template.uri} is no longer listed. ChatGPT is reported to go on asking for a URI that it has seen (Doist/todoist-mcp#494).`,
              fix: 'Keep serving the URIs that you have released.',
            },
        ),
    },
  ],
  widget: [
    {
      id: 'asset/relative-url',
      severity: 'error',
      summary: 'A relative URL points into the host’s sandbox, where nothing is served.',
      check: (subject) => {
        const { scan } = subject;
        const fetched = blocksOf(subject)
          .filter(
            ({ directive, blocked }) =>
              directive !== 'form-action' && webUrlOf(blocked, undefined)?.hostname.endsWith('.localhost'),
          )
          .map(({ blocked, line, eventId }) => ({
            directive: 'script-src',
            url: new URL(blocked).pathname,
            line,
            eventId,
          }));
        const failed = failedLoads(subject);
        const predicted = scan.references.filter(({ url }) => !failed.some((load) => load.url === url));
        return [
          ...failed,
          ...fetched,
          ...predicted.map((reference) => ({ ...reference, eventId: undefined })),
        ]
          .filter(({ url }) => !URL.canParse(url) && !url.startsWith('#') && !webUrlOf(url, scan.base))
          .map(({ directive, url, line, eventId }) => ({
            severity: 'error',
            message: `${url} is a relative URL. It resolves against the host’s sandbox, not your server, so it cannot load.`,
            fix: INLINE,
            line,
            eventId,
            explains: directive === 'script-src' ? SYMPTOMS : [],
          }));
      },
    },
    {
      id: 'asset/failed-load',
      severity: 'error',
      summary: 'A file that the policy allows did not load.',
      check: (subject) => {
        const blocked = blockedOrigins(subject);
        return failedLoads(subject).map(({ directive, url: reference, line, eventId }) => {
          const url = webUrlOf(reference, subject.scan.base);
          return (
            url &&
            !blocked.includes(url.origin) && {
              severity: 'error',
              message: `${url.href} is allowed, but did not load.`,
              fix: 'Check that it is served, with the right type. A module script also needs this response header:',
              snippet: 'Access-Control-Allow-Origin: *',
              line,
              eventId,
              explains: directive === 'script-src' ? SYMPTOMS : [],
            }
          );
        });
      },
    },
    {
      id: 'asset/failed-request',
      severity: 'error, warning',
      summary:
        'A `fetch` or an XHR that the policy allows fails, as under CORS. It is a warning if the widget catches that.',
      check: (subject) => {
        const isFatal = hasThrown(subject.render, /Failed to fetch/);
        return failedRequests(subject).map(({ url, eventId }) => ({
          severity: isFatal ? 'error' : 'warning',
          key: url.origin,
          message: `The request to ${url.href} is allowed by the CSP, but failed. Either ${url.origin} is not answering, or CORS forbids the widget to read it.`,
          fix: 'A widget has its host’s origin, not your server’s. Get the data through a tool call, or send this header, on OPTIONS too:',
          snippet: 'Access-Control-Allow-Origin: *',
          eventId,
          explains: isFatal ? SYMPTOMS : ['data/not-shown'],
        }));
      },
    },
    {
      id: 'asset/bare-import',
      severity: 'error',
      summary: 'An inline module imports a package by name.',
      check: ({ scan }) =>
        scan.bareImports.map(({ text, line }) => ({
          severity: 'error',
          message: `A browser cannot resolve the import of "${text}", so the script never starts.`,
          fix: 'Bundle the widget, so that its packages are in the HTML.',
          line,
          explains: SYMPTOMS,
        })),
    },
    {
      id: 'asset/loopback',
      severity: 'warning',
      summary: 'The HTML loads from the developer’s own machine.',
      check: ({ scan }) =>
        scan.references.map(({ url: reference, line }) => {
          const url = webUrlOf(reference, scan.base);
          return (
            url &&
            /^(localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/.test(url.hostname) && {
              severity: 'warning',
              message: `The widget loads from ${url.origin}. In ChatGPT and Claude on the web, the browser is reported to deny that (alpic-ai/skybridge#173).`,
              fix: 'That is fine while you develop. Before you ship, inline the files or serve them from a public origin.',
              line,
            }
          );
        }),
    },
    {
      id: 'cache/unversioned-asset',
      severity: 'info',
      summary: 'A remote script or style sheet has no version or hash in its URL.',
      check: ({ scan }) =>
        scan.references.map(({ directive, url: reference, line }) => {
          const url = webUrlOf(reference, scan.base);
          return (
            url?.protocol === 'https:' &&
            /^(script|style)/.test(directive) &&
            !/\d|[-.][\w-]{8,}\.\w+$|\?/.test(url.pathname + url.search) && {
              severity: 'info',
              message: `${url.href} has no version in its URL. Claude Desktop is reported to keep such a file after a rebuild (PostHog/posthog#65390).`,
              fix: 'Put a hash or a version in the URL.',
              line,
            }
          );
        }),
    },
    {
      id: 'cache/uri-reused',
      severity: 'info',
      summary: 'The HTML has changed since an earlier run, and its URI has not.',
      check: ({ hasChanged, source }) =>
        hasChanged && {
          severity: 'info',
          message: `${source.uri} has changed since an earlier run. ChatGPT is reported to cache a template by its URI (alpic-ai/skybridge#530).`,
          fix: 'Give each release of the widget a new URI, and keep serving the old ones.',
        },
    },
  ],
};

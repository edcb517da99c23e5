import type { Reporter } from '../probe-report';

/** Reports requests that got no usable answer. The browser tells the widget nothing of why, and it often hides even that. */
export function watchRequests(report: Reporter): void {
  const reportFailure = (target: unknown): void =>
    report({
      type: 'failed-request',
      url: (target instanceof Request ? target.url : String(target)).slice(0, 2000),
    });

  window.fetch = new Proxy(fetch, {
    apply: (original, receiver, args: Parameters<typeof fetch>) =>
      Reflect.apply(original, receiver, args).then(undefined, (error: unknown) => {
        if (error instanceof TypeError && error.message === 'Failed to fetch') reportFailure(args[0]);
        throw error;
      }),
  });
  XMLHttpRequest.prototype.open = new Proxy(XMLHttpRequest.prototype.open, {
    apply: (original, request: XMLHttpRequest, args: unknown[]): unknown => {
      request.addEventListener('error', () => reportFailure(args[1]), { once: true });
      return Reflect.apply(original, request, args);
    },
  });
}

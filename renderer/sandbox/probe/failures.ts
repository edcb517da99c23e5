import type { Reporter } from '../probe-report';
import { describeValue } from './describe';

export function watchFailures(report: Reporter): void {
  // A failed load does not bubble, so it is caught on the way down.
  addEventListener(
    'error',
    (event: Event) => {
      const { target } = event;
      if (event instanceof ErrorEvent) {
        const line = event.filename === location.href ? event.lineno : undefined;
        report({ type: 'error', origin: 'error', message: event.message, line, stack: stackOf(event.error) });
      } else if (target instanceof Element) {
        const address = (target.getAttribute('src') ?? target.getAttribute('href') ?? '').slice(0, 500);
        report({ type: 'error', origin: 'failed load', message: `<${target.localName}> ${address}` });
      }
    },
    true,
  );
  addEventListener('unhandledrejection', ({ reason }) => {
    const message = reason instanceof Error ? String(reason) : describeValue(reason);
    const stack = stackOf(reason);
    const line = Number(stack?.split(`${location.href}:`)[1]?.split(':')[0]) || undefined;
    report({ type: 'error', origin: 'unhandled rejection', message, line, stack });
  });
  addEventListener(
    'securitypolicyviolation',
    ({ effectiveDirective, blockedURI, sample, lineNumber }) =>
      report({
        type: 'violation',
        directive: effectiveDirective,
        blocked: blockedURI,
        sample,
        line: lineNumber,
      }),
    true,
  );
}

function stackOf(error: unknown): string | undefined {
  return error instanceof Error ? describeValue(error) : undefined;
}

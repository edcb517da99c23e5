import type { Reporter } from '../probe-report';

/** Reports what the sandbox stops silently, which would otherwise look like a dead button. */
export function watchSandboxLimits(report: Reporter): void {
  for (const name of ['alert', 'confirm', 'prompt', 'open'] as const) {
    const watched = new Proxy(window[name], {
      apply: (original, _receiver, args: unknown[]): unknown => {
        const url = URL.parse(String(args[0]), document.baseURI)?.href ?? '';
        report(
          name === 'open'
            ? { type: 'thwarted', what: 'popup', detail: url }
            : { type: 'thwarted', what: 'dialog', detail: name },
        );
        return Reflect.apply(original, window, args);
      },
    });
    Object.assign(window, { [name]: watched });
  }

  const later = setTimeout.bind(window);
  addEventListener(
    'click',
    (event) => {
      const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
      const isDownload = link?.hasAttribute('download');
      if (!link?.href || (!isDownload && /^(_self)?$/.test(link.target))) return;
      // By then the widget's own handlers have had their chance to take the click over.
      later(() => {
        if (event.defaultPrevented) return;
        report({
          type: 'thwarted',
          what: isDownload ? 'download' : 'popup',
          detail: isDownload ? link.download : link.href,
        });
      });
    },
    true,
  );
}

// Playwright looks again when an element goes, but gives up when a frame's process does. Each widget has a process of its own.
import { expect as base } from '@playwright/test';

/** A look that was cut off says nothing of the widget, and is taken again. Any other failure stands. */
export async function acrossRemounts(page, look) {
  for (;;) {
    try {
      return await look();
    } catch (error) {
      if (page.isClosed() || !error.message.includes('context or browser has been closed')) throw error;
    }
  }
}

const outlasting = (page, matchers) =>
  new Proxy(matchers, {
    get: (_, name) =>
      name === 'not'
        ? outlasting(page, matchers.not)
        : (...args) => acrossRemounts(page, () => matchers[name](...args)),
  });

const isLocator = (subject) => typeof subject?.contentFrame === 'function';

export const expect = new Proxy(base, {
  apply: (_, __, [subject, ...rest]) =>
    isLocator(subject) ? outlasting(subject.page(), base(subject, ...rest)) : base(subject, ...rest),
});

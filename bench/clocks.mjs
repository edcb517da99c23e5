/** Runs in every frame before its own scripts. It reports clicks, stalls, and the paint of each awaited text. */
export function installClocks(awaited) {
  const { document, window, MutationObserver, requestAnimationFrame } = globalThis;
  // Taken before the probe wraps it, so that the reports stay out of the log.
  const print = console.debug.bind(console);
  const now = () => performance.timeOrigin + performance.now();
  const report = (name, value = now()) => print(`clock ${name} ${value}`);
  window.addEventListener('click', () => report('click'), true);

  if (window === window.top) {
    let last = now();
    window.longestStall = 0;
    setInterval(() => {
      window.longestStall = Math.max(window.longestStall, now() - last);
      last = now();
    }, 20);
  }

  const shown = new Map();
  new MutationObserver(() => {
    for (const [name, [selector, pattern]] of Object.entries(awaited)) {
      const texts = Array.from(document.querySelectorAll(selector), ({ textContent }) =>
        textContent.slice(0, 100),
      );
      const text = texts.find((candidate) => new RegExp(pattern).test(candidate));
      // A task queued from an animation frame runs once that frame has been rendered.
      if (text !== undefined && text !== shown.get(name))
        requestAnimationFrame(() => setTimeout(() => report(name)));
      shown.set(name, text);
    }
  }).observe(document, { subtree: true, childList: true, characterData: true });
}

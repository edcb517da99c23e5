import type { Reporter } from '../probe-report';

/** Reports how tall the content is, for widgets that never say so themselves. */
export function watchContentHeight(report: Reporter): void {
  const nextFrame = requestAnimationFrame.bind(window);
  let last = { width: 0, viewport: 0, height: 0 };
  let isScheduled = false;

  function check(): void {
    isScheduled = false;
    const now = { width: innerWidth, viewport: innerHeight, height: measureContent() };
    const followsViewport = now.width === last.width && now.viewport !== last.viewport;
    if (now.height > 0 && now.height !== last.height)
      report({ type: 'content-height', height: now.height, followsViewport });
    last = now;
  }

  function schedule(): void {
    if (!isScheduled) nextFrame(check);
    isScheduled = true;
  }

  new ResizeObserver(schedule).observe(document.documentElement);
  new MutationObserver(schedule).observe(document, {
    subtree: true,
    childList: true,
    attributes: true,
    characterData: true,
  });
  document.addEventListener('load', schedule, true);
  addEventListener('resize', schedule);
}

/** Measures without touching styles, which the widget's own observers would see. */
function measureContent(): number {
  const { body, documentElement: root, compatMode, scrollingElement } = document;
  if (!body) return 0;
  if (scrollingElement && scrollingElement.scrollHeight > innerHeight) return scrollingElement.scrollHeight;
  const contents = document.createRange();
  contents.selectNodeContents(body);
  const { bottom, height } = contents.getBoundingClientRect();
  if (height === 0) return 0;
  // In quirks mode the root fills the viewport whatever it holds.
  const rootHeight = compatMode === 'BackCompat' ? 0 : root.getBoundingClientRect().height;
  if (rootHeight >= bottom) return Math.ceil(rootHeight);
  const { marginBottom, paddingBottom } = getComputedStyle(body);
  return Math.ceil(bottom + scrollY + parseFloat(marginBottom) + parseFloat(paddingBottom));
}

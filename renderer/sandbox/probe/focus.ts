import { isVisible, nodesUnder } from './dom';

/** Returns the way to take the focus: to where it last was, or else to the first control. */
export function watchFocus(): () => void {
  let last: EventTarget | undefined;
  addEventListener('focusin', (event) => ([last] = event.composedPath()), true);
  return () => {
    focus();
    (isFocusable(last) ? last : firstControl())?.focus();
  };
}

function isFocusable(node: unknown): node is HTMLElement {
  return node instanceof HTMLElement && !node.matches(':disabled') && isVisible(node);
}

function firstControl(): HTMLElement | undefined {
  for (const node of nodesUnder(document.documentElement))
    if (node instanceof HTMLElement && node.tabIndex >= 0 && isFocusable(node)) return node;
  return undefined;
}

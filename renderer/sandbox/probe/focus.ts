import { asObject } from '../../../shared/json';
import { FOCUS_KEY } from '../frame-protocol';
import { isVisible, nodesUnder } from './dom';

/** Takes the focus when the host says so: where it last was, or else on the first control. */
export function keepFocus(): void {
  const proxy = parent;
  let last: EventTarget | undefined;
  addEventListener('focusin', (event) => ([last] = event.composedPath()), true);
  addEventListener(
    'message',
    (event: MessageEvent<unknown>) => {
      if (event.source !== proxy || !(FOCUS_KEY in asObject(event.data))) return;
      event.stopImmediatePropagation();
      focus();
      (isFocusable(last) ? last : firstControl())?.focus();
    },
    true,
  );
}

function isFocusable(node: unknown): node is HTMLElement {
  return node instanceof HTMLElement && !node.matches(':disabled') && isVisible(node);
}

function firstControl(): HTMLElement | undefined {
  for (const node of nodesUnder(document.documentElement))
    if (node instanceof HTMLElement && node.tabIndex >= 0 && isFocusable(node)) return node;
  return undefined;
}

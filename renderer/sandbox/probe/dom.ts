/** As far as a survey of a document goes. */
export const MAX_NODES = 3000;

export function parentOf(node: Node): Element | undefined {
  return node.parentElement ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : undefined);
}

/** Elements and text, through open shadow roots. */
export function nodesUnder(root: Node, limit = Infinity): Node[] {
  const nodes: Node[] = [];
  function visit(node: Node): void {
    if (nodes.length >= limit) return;
    nodes.push(node);
    const { shadowRoot } = node as Partial<Element>;
    if (shadowRoot) visit(shadowRoot);
    for (let child = node.firstChild; child && nodes.length < limit; child = child.nextSibling) {
      const { nodeType } = child;
      if (nodeType === Node.TEXT_NODE || nodeType === Node.ELEMENT_NODE) visit(child);
    }
  }
  visit(root);
  return nodes;
}

export function isField(
  element: Element,
): element is HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement {
  return element.matches('input,textarea,select');
}

export function isEditable(element: Element): boolean {
  return element instanceof HTMLElement && element.isContentEditable;
}

export function isVisible(element: Element | undefined): boolean {
  if (!element) return false;
  if (element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return true;
  // Such an element has no box of its own, but its text shows.
  return getComputedStyle(element).display === 'contents' && isVisible(parentOf(element));
}

/** The visible text, with neighbouring text nodes as one piece, since frameworks split them at will. */
export function textPieces(root: Node | null, limit = MAX_NODES): string[] {
  const pieces: string[] = [];
  let previous: Node | undefined;
  for (const node of root ? nodesUnder(root, limit) : []) {
    const text = node.nodeValue ?? '';
    if (previous?.parentNode === node.parentNode && node instanceof Text) pieces[pieces.length - 1] += text;
    else if (text.trim() !== '' && isVisible(parentOf(node))) {
      pieces.push(text);
      previous = node;
    } else previous = undefined;
  }
  return pieces.map((piece) => piece.replace(/\s+/g, ' ').trim());
}

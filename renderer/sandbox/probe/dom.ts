/** As far as a survey of a document goes. */
export const MAX_NODES = 3000;

export function parentOf(node: Node): Element | undefined {
  return (node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentElement) ?? undefined;
}

/** Elements and text, through open shadow roots. */
export function* nodesUnder(root: Node): Generator<Node> {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  for (let node: Node | null = root; node; node = walker.nextNode()) {
    yield node;
    if (node instanceof Element && node.shadowRoot) yield* nodesUnder(node.shadowRoot);
  }
}

export function isVisible(element: Element | undefined): boolean {
  if (!element) return false;
  if (element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return true;
  // Such an element has no box of its own, but its text shows.
  return getComputedStyle(element).display === 'contents' && isVisible(parentOf(element));
}

/** The visible text, with neighbouring text nodes as one piece, since frameworks split them at will. */
export function textPieces(root: Node | null): string[] {
  const pieces: string[] = [];
  let previous: Node | undefined;
  let count = 0;
  for (const node of root ? nodesUnder(root) : []) {
    if (++count > MAX_NODES) break;
    const text = node.nodeValue ?? '';
    if (previous?.parentNode === node.parentNode && node instanceof Text) pieces[pieces.length - 1] += text;
    else if (text.trim() !== '' && isVisible(parentOf(node))) {
      pieces.push(text);
      previous = node;
    } else previous = undefined;
  }
  return pieces.map((piece) => piece.replace(/\s+/g, ' ').trim());
}

const LABELABLE = [
  HTMLButtonElement,
  HTMLInputElement,
  HTMLMeterElement,
  HTMLOutputElement,
  HTMLProgressElement,
  HTMLSelectElement,
  HTMLTextAreaElement,
].map(({ prototype }) => prototype);

/**
 * The browser walks the whole document for each element's `labels`, and computing a name reads them.
 * While `read` runs they come from an index, which takes one walk. The widget cannot run meanwhile.
 */
export function withIndexedLabels<Result>(read: () => Result): Result {
  const indexes = new Map<Node, Map<Element | null, HTMLLabelElement[]>>();
  function get(this: Element): HTMLLabelElement[] {
    const root = this.getRootNode();
    const index = indexes.get(root) ?? indexLabels(root as Document | ShadowRoot);
    indexes.set(root, index);
    return index.get(this) ?? [];
  }
  const originals = LABELABLE.map((prototype) => Object.getOwnPropertyDescriptor(prototype, 'labels'));
  for (const prototype of LABELABLE) Reflect.defineProperty(prototype, 'labels', { get });
  try {
    return read();
  } finally {
    LABELABLE.forEach((prototype, index) =>
      Reflect.defineProperty(prototype, 'labels', originals[index] ?? {}),
    );
  }
}

function indexLabels(root: ParentNode): Map<Element | null, HTMLLabelElement[]> {
  const index = new Map<Element | null, HTMLLabelElement[]>();
  for (const label of root.querySelectorAll('label')) {
    const { control } = label;
    if (!index.get(control)?.push(label)) index.set(control, [label]);
  }
  return index;
}

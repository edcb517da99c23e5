// A new process is slow at whatever it does for the first time. A spare frame has the time to do it before a widget does.

// 40 MB in all. V8 makes room for new objects only when some of them outlive a collection.
const HEAP_ARRAYS = 5000;
const KEPT_ARRAYS = 1000;
const ARRAY_LENGTH = 2048;

const COMMON_FONTS = [
  'system-ui, sans-serif',
  'ui-monospace, Menlo, Consolas, monospace',
  'ui-sans-serif, sans-serif',
];

const SAMPLE_PAGE = `<!doctype html><style>
  :root { --gap: 1rem; color-scheme: light dark }
  main { display: flex; gap: var(--gap) }
  p { display: grid; border-radius: 4px; color: color-mix(in srgb, red, blue) }
</style><main><h1>A</h1><p><code>b</code><button>c</button><input value="d"><textarea>e</textarea></main>`;

/** Does a little of what an SDK does as it starts. It runs as text in the sample page, so it may use no import. */
function sampleScript(): void {
  class Schema {
    readonly #keys = new Set<string>();
    add = (key: string): Set<string> => this.#keys.add(key);
  }
  const made = Array.from({ length: 300 }, (_, index) => {
    const schema = Object.defineProperty({ ...new Schema() }, `key${index % 9}`, { get: () => index });
    schema.add(String(new RegExp(`^a${index % 3}[b-z]+$`).test('a1b')));
    return Object.entries(new Proxy(schema, {}));
  });
  JSON.parse(JSON.stringify(made));
  new ResizeObserver(() => undefined).observe(document.body);
  new MutationObserver(() => undefined).observe(document, { childList: true });
  // The probe wraps these, and each is built at its first use.
  void [
    XMLHttpRequest,
    WebSocket,
    EventSource,
    Worker,
    HTMLFormElement,
    HTMLImageElement,
    ShadowRoot,
    PerformanceObserver,
  ].map(({ prototype }) => prototype);
  matchMedia('(prefers-color-scheme: dark)');
  document.body.getBoundingClientRect();
}

function loadFonts(): void {
  const pen = new OffscreenCanvas(1, 1).getContext('2d');
  for (const family of COMMON_FONTS)
    for (const style of ['', 'bold', 'italic'])
      if (pen) Object.assign(pen, { font: `${style} 16px ${family}` }).measureText('Aa ✓ ℹ️');
}

/** An SDK allocates many megabytes as it starts, and a new process pays for each page of memory at its first use. */
export function growHeap(): void {
  const kept: number[][] = [];
  for (let index = 0; index < HEAP_ARRAYS; index++)
    kept[index % KEPT_ARRAYS] = new Array<number>(ARRAY_LENGTH).fill(0);
}

export function warmUp(): void {
  loadFonts();
  const frame = document.body.appendChild(document.createElement('iframe'));
  const sample = frame.contentDocument;
  sample?.write(SAMPLE_PAGE);
  sample?.body.append(Object.assign(sample.createElement('script'), { text: `(${String(sampleScript)})()` }));
  sample?.close();
  frame.remove();
}

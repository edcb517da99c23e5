/** The sandbox flags of both frames. Without popups or top navigation, a link has to go through the host. */
export const SANDBOX_FLAGS = 'allow-scripts allow-same-origin allow-forms';

export type ToProxy = { kind: 'load' } | { kind: 'deliver'; data: unknown };

export type FromProxy =
  | { kind: 'ready' }
  | { kind: 'loaded' }
  | { kind: 'message'; data: unknown }
  | { kind: 'escape'; directive: string; blocked: string };

/** Marks a message from the probe, which shares the widget's channel so that their order is kept. */
export const PROBE_KEY = 'widgetscopeProbe';

/** Marks a message between `window.openai` and the host. ChatGPT's own format is private. */
export const OPENAI_KEY = 'openai';

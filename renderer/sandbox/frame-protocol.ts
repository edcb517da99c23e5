import type { FrameAttributes } from '../../shared/widgets/sandbox';
import type { Gesture } from '../../shared/recording/gesture';

export type RefusalRule = 'message/flood' | 'message/malformed';

/** Each is answered behind all that the widget has posted so far. */
export type ProbeQuestion =
  | { type: 'look' | 'snapshot' | 'controls' | 'seenText' }
  | { type: 'imitate'; gesture: Gesture; patienceMs?: number };

export type ProbeCommand =
  | { type: 'focus' }
  | { type: 'lang'; lang: string }
  | (ProbeQuestion & { id: number });

export interface ListedControl {
  /** Stays the same when its name changes. */
  elementId: number;
  /** Those that operate it. */
  gestures: Gesture[];
}

export type ToProxy =
  | { kind: 'load'; documentId: string; attributes: FrameAttributes; hasRenderData: boolean }
  | { kind: 'warm-up' }
  | { kind: 'ping' }
  | { kind: 'draw' }
  | { kind: 'deliver-json'; json: string }
  | { kind: 'deliver'; data: unknown };

export type FromProxy =
  | { kind: 'ready' }
  | { kind: 'loaded' }
  | { kind: 'pong' }
  | { kind: 'drawn' }
  | { kind: 'refusal'; rule: RefusalRule; text: string }
  | { kind: 'message'; data: unknown }
  | { kind: 'escape'; directive: string; blocked: string };

/** Where a widget is in its own history. */
export interface WidgetHistory {
  route: string;
  canGoBack: boolean;
  canGoForward: boolean;
}

/** The height of a frame whose content takes whatever it is given. */
export const DEFAULT_HEIGHT = 320;

/** Marks a message from the probe, which shares the widget's channel so that their order is kept. */
export const PROBE_KEY = 'widgetscopeProbe';

/** Names the symbol under which a traced render keeps what the widget has read. */
export const READS_KEY = 'widgetscope.reads';

/** Marks the message that says where on its own site a widget has navigated to. */
export const LEFT_KEY = 'widgetscopeLeft';

/** Added to the query of a widget that has reloaded itself. */
export const RELOAD_PARAMETER = 'reloaded';

/** Marks a message between `window.openai` and the host. ChatGPT's own format is private. */
export const OPENAI_KEY = 'openai';

/** A frame on the loopback address reaches it in any case. Without the permission, sunpeak's widgets say that they cannot. */
export function allowOf({ allow }: FrameAttributes): string {
  return [allow, 'local-network-access', 'loopback-network'].filter(Boolean).join('; ');
}

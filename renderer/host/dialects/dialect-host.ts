import type { Dialect } from '../../../shared/dialects';
import type { JsonObject } from '../../../shared/json';
import type { Run } from '../../../shared/runs';
import type { WidgetSource } from '../../../shared/widget-source';
import type { HostActions } from '../host-actions';
import type { Conditions } from '../host-services';
import type { WidgetWire } from '../widget-wire';

/** How the run's tool call ended. */
export type CallEnding = { result: JsonObject } | { cancelled: string };

/** One mounted widget, as a dialect sees it. `conditions` and `ending` are kept current. */
export interface MountContext {
  readonly run: Run;
  readonly source: WidgetSource;
  readonly wire: WidgetWire;
  readonly actions: HostActions;
  /** The event that began this mount. */
  readonly mountId: string;
  conditions: Conditions;
  ending?: CallEnding;
}

/** Translates one dialect's messages to host actions and back. */
export interface DialectHost {
  readonly dialect: Dialect;
  accepts(message: JsonObject): boolean;
  /** `text` is the message as JSON, for the journal. */
  receive(message: JsonObject, text: string): void;
  callEnded?(): void;
  conditionsChanged?(): void;
  close?(): Promise<void>;
}

export function resultOf({ ending }: MountContext): JsonObject | undefined {
  return ending && 'result' in ending ? ending.result : undefined;
}

import { asObject, asString } from '../../shared/json';
import { MAX_WIDGET_MESSAGE_BYTES, weigh } from '../../shared/message-limits';
import { countOf } from '../../shared/text';
import { OPENAI_KEY, PROBE_KEY, type RefusalRule } from './frame-protocol';

export const MESSAGES_PER_SECOND = 1000;
/** Past the limit, and for as long as a flood lasts, each kind of message still has this many a second. */
const SPARE_PER_KIND = 50;
/** Of all kinds in a lane together, since a widget can make up kinds. */
const SPARE_PER_LANE = 200;
/** A larger message counts as several. */
const BYTES_PER_MESSAGE = 64_000;
const SIZE_REPORT =
  /^(?:ui\/notifications\/size-changed|ui-size-change|notifyIntrinsicHeight|content-height)$/;
const MCP_UI_REQUEST = /^(?:tool|link|prompt|intent|ui-request-data)$/;

interface GateListener {
  refused(rule: RefusalRule, text: string): void;
  /** Given the last report of a size, if that was dropped. */
  passLate?(data: unknown): void;
}

/** A flood in one lane, or of one kind, crowds out no other: not the widget's requests, and not what the probe sees. */
function classify(data: unknown): { lane: string; kind: string } {
  const message = asObject(data);
  const report = asString(asObject(message[PROBE_KEY]).type);
  if (report !== undefined) return { lane: report === 'console' ? 'other' : 'probe', kind: report };
  const kind = asString(message.method ?? message.type ?? message[OPENAI_KEY]) ?? '';
  if (SIZE_REPORT.test(kind)) return { lane: 'size', kind };
  if (!('id' in message) && !MCP_UI_REQUEST.test(kind)) return { lane: 'other', kind };
  const tool = asString(asObject(message.params).name ?? asObject(message.payload).toolName) ?? '';
  return { lane: 'request', kind: `${kind} ${tool}` };
}

/** Lets a widget's messages through while they keep to the limits, and says what it has dropped. */
export class MessageGate {
  private spent = 0;
  private readonly spareSpent = new Map<string, number>();
  private readonly lateSizes = new Map<string, unknown>();
  private dropped = 0;
  private isFlooded = false;
  // oxlint-disable-next-line no-unused-private-class-members -- `??=` reads it
  private timer?: ReturnType<typeof setTimeout>;

  /** `scale` widens every limit. */
  constructor(
    private readonly scale: number,
    private readonly listener: GateListener,
  ) {}

  admits(data: unknown): boolean {
    this.timer ??= setTimeout(() => this.endSecond(), 1000);
    const { lane, kind } = classify(data);
    const spareOf = (key: string): number => (this.spareSpent.get(key) ?? 0) / this.scale;
    const isOver = this.spent >= MESSAGES_PER_SECOND * this.scale;
    if (isOver && (spareOf(lane) >= SPARE_PER_LANE || spareOf(`${lane} ${kind}`) >= SPARE_PER_KIND)) {
      if (SIZE_REPORT.test(kind)) this.lateSizes.set(kind, data);
      this.dropped++;
      this.isFlooded = true;
      return false;
    }
    this.lateSizes.delete(kind);
    const weight = weigh(data, MAX_WIDGET_MESSAGE_BYTES);
    const isRefused = typeof weight === 'string';
    const cost = isRefused ? MESSAGES_PER_SECOND / 10 : Math.ceil(weight / BYTES_PER_MESSAGE);
    this.spent += cost;
    if (isOver)
      for (const key of [lane, `${lane} ${kind}`])
        this.spareSpent.set(key, (this.spareSpent.get(key) ?? 0) + cost);
    if (isRefused)
      this.listener.refused('message/malformed', `A message from the widget ${weight}, so it was dropped.`);
    return !isRefused;
  }

  /** Passes on the last size, and says how many messages have been dropped since it last did. */
  flush(): void {
    for (const size of this.lateSizes.values())
      if (typeof weigh(size, BYTES_PER_MESSAGE) === 'number') this.listener.passLate?.(size);
    this.lateSizes.clear();
    if (this.dropped > 0)
      this.listener.refused(
        'message/flood',
        `Dropped ${countOf(this.dropped, 'message')}: the limit is ${MESSAGES_PER_SECOND} a second.`,
      );
    this.dropped = 0;
  }

  private endSecond(): void {
    this.flush();
    this.spent = this.isFlooded ? Infinity : 0;
    this.timer = this.isFlooded ? setTimeout(() => this.endSecond(), 1000) : undefined;
    this.spareSpent.clear();
    this.isFlooded = false;
  }
}

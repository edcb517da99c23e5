import { asObject } from '../../shared/json';
import { MAX_WIDGET_MESSAGE_BYTES, weigh } from '../../shared/message-limits';
import { countOf } from '../../shared/text';
import { PROBE_KEY } from './frame-protocol';

export const MESSAGES_PER_SECOND = 1000;
const VITAL_PER_SECOND = 100;
/** A larger message counts as several. */
const BYTES_PER_MESSAGE = 64_000;

export type RefusalRule = 'message/flood' | 'message/malformed';

/** Lets a widget's messages through while they keep to the limits, and says what it has dropped. */
export class MessageGate {
  private spent = { ordinary: 0, vital: 0 };
  private dropped = 0;
  private isCounting = false;

  constructor(
    private readonly perSecond: number,
    private readonly onRefusal: (rule: RefusalRule, text: string) => void,
  ) {}

  admits(data: unknown): boolean {
    if (!this.isCounting) setTimeout(() => this.endSecond(), 1000);
    this.isCounting = true;
    // A flood must not crowd out what the widget paints, or it would be called blank, nor a password, or it would be recorded.
    const { type } = asObject(asObject(data)[PROBE_KEY]);
    const [kind, limit] =
      type === 'paint' || type === 'password'
        ? (['vital', VITAL_PER_SECOND] as const)
        : (['ordinary', this.perSecond] as const);
    if (this.spent[kind] >= limit) {
      this.dropped++;
      return false;
    }

    const weight = weigh(data, MAX_WIDGET_MESSAGE_BYTES);
    const isRefused = typeof weight === 'string';
    this.spent[kind] += isRefused ? limit / 10 : Math.ceil(weight / BYTES_PER_MESSAGE);
    if (isRefused)
      this.onRefusal('message/malformed', `A message from the widget ${weight}, so it was dropped.`);
    return !isRefused;
  }

  reportDropped(): void {
    if (this.dropped > 0)
      this.onRefusal(
        'message/flood',
        `Dropped ${countOf(this.dropped, 'message')}: the limit is ${MESSAGES_PER_SECOND} a second.`,
      );
    this.dropped = 0;
  }

  private endSecond(): void {
    this.reportDropped();
    this.spent = { ordinary: 0, vital: 0 };
    this.isCounting = false;
  }
}

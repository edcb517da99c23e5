import { tryParseJson } from '../../../shared/json';
import { escapeRegExp, MASK } from '../../../shared/text';

/** Anything shorter is masked only as a whole word, and only while it may still be on its way. */
const DISTINCT_LENGTH = 6;
const IN_FLIGHT_MS = 2000;
const MAX_KEPT = 5000;
const BASE64 = /(?<![\w+/-])[\w+/-]{8,4000}={0,2}(?![\w+/-])/g;
/** These give a message its shape, and hold nothing that was typed. */
const STRUCTURE = new Set([
  'jsonrpc',
  'id',
  'messageId',
  'method',
  'type',
  'kind',
  'action',
  'role',
  'openai',
  'answerId',
]);

interface Typed {
  field: string;
  value: string;
  pattern: RegExp;
  from: number;
  until: number;
}

/** All that password fields have held, a keystroke at a time, since a widget may send each. */
export class TypedPasswords {
  private typed: Typed[] = [];

  add(field: string, value: string): void {
    const now = Date.now();
    const previous = this.typed.findLast((entry) => entry.field === field);
    // One that was cleared, and not typed on from or corrected, was the whole password.
    if (previous && previous.value.length < DISTINCT_LENGTH && value !== '')
      previous.until = now + IN_FLIGHT_MS;
    if (value !== '')
      this.typed = [
        ...this.typed.slice(-MAX_KEPT),
        { field, value, pattern: patternOf(value), from: now, until: Infinity },
      ];
  }

  /** Masks what had been typed by then. JSON stays valid. */
  mask(text: string, time: number): string {
    const typed = this.typed.filter(({ from, until }) => from <= time && time <= until);
    const known = typed
      .filter(({ pattern }) => text.search(pattern) !== -1)
      .sort((a, b) => b.value.length - a.value.length);
    // Behind a user name, as in Basic authentication, its base64 is another.
    const isEncoded = (word: string): boolean => {
      const bytes = Buffer.from(word, 'base64');
      return typed.some(({ value }) => value.length >= DISTINCT_LENGTH && bytes.includes(value));
    };
    if (typed.length === 0 || (known.length === 0 && !text.match(BASE64)?.some(isEncoded))) return text;
    const maskText = (plain: string): string =>
      known.reduce(
        (masked, { pattern }) => masked.replace(pattern, MASK),
        plain.replace(BASE64, (word) => (isEncoded(word) ? MASK : word)),
      );

    const json = /^\s*[[{]/.test(text) ? tryParseJson(text) : undefined;
    if (json === undefined) return maskText(text);
    return JSON.stringify(json, (key, item: unknown) => {
      if (STRUCTURE.has(key) && typeof item !== 'object') return item;
      // A PIN may be sent as a number.
      if (typeof item === 'number')
        return known.some(({ value }) => value.length > 3 && value === String(item)) ? MASK : item;
      return typeof item === 'string' ? maskText(item) : item;
    });
  }
}

function patternOf(value: string): RegExp {
  const escape = (text: string): string => JSON.stringify(text).slice(1, -1);
  const encoded = [
    encodeURIComponent(Buffer.from(value).toString()),
    new URLSearchParams({ value }).toString().slice('value='.length),
    Buffer.from(value).toString('base64'),
  ];
  const spellings = new Set([escape(escape(value)), escape(value), value, ...encoded]);
  const any = Array.from(spellings, escapeRegExp).join('|');
  return new RegExp(value.length < DISTINCT_LENGTH ? `(?<![a-zA-Z\\d])(?:${any})(?![a-zA-Z\\d])` : any, 'g');
}

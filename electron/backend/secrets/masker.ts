import { parseExactJson, stringifyExactJson } from '../../../shared/exact-json';
import { tryParseJson, type JsonObject } from '../../../shared/json';
import { MASK } from '../../../shared/text';
import { BASE64, changeBase64, hasLongBase64 } from './base64-text';
import { JSON_FIELD } from './embedded-secrets';
import { unescapedForms } from './escapes';
import { replaceLiterals } from './json-literals';
import type { Review } from './review';
import { isTokenField, PATTERN_HINTS, patternMatches } from './secret-patterns';
import { DISTINCT_LENGTH, type Secret, type SecretName, type SecretSet } from './secret-set';

/** Structural fields of a message or a report. A password such as "error" must not mask their values. */
const STRUCTURE = new Set(
  'jsonrpc id messageId method type kind action role openai answerId mimeType status transport severity'.split(
    ' ',
  ),
);
const MAX_URL_LENGTH = 4000;
const MIN_NUMBER_LENGTH = 4;
/** Base64 that is this long, in one of these fields or after one of these, is a file that something will decode. */
const FILE = { length: 200, fields: ['blob', 'data'], prefix: /(?:base64,|atob\(\\*["'`])$/ };

interface Place {
  /** The JSON field that the text is the value of. */
  field: string;
  /** Only unmistakable secrets are masked here. */
  isStrict?: boolean;
}

interface Span {
  start: number;
  end: number;
  name: SecretName;
}

/** Masks secrets under any JSON, HTML, URL or base64 encoding. JSON and base64 files stay valid. */
export class Masker {
  constructor(
    private readonly sets: SecretSet[],
    private readonly review?: Review,
  ) {}

  mask(text: string): string {
    return this.maskAt(text, { field: '' });
  }

  /** For a key or a method name: secrets that are common words are not masked. */
  maskName(name: string): string {
    return this.maskAt(name, { field: '', isStrict: true });
  }

  /** Masks the strings in a JSON value. Its numbers stay, so that it keeps its type. */
  maskValue<Value>(value: Value): Value {
    return throughJson(value, (json) => (this.mayHoldSecret(json) ? this.maskJson(json, false) : json));
  }

  /** As `maskValue`, but a number may be masked too. */
  maskData(value: JsonObject): JsonObject {
    return throughJson(value, (json) => this.mask(json));
  }

  private hasHint(text: string): boolean {
    return PATTERN_HINTS.occurIn(text) || this.sets.some(({ hints }) => hints.occurIn(text));
  }

  private mayHoldSecret(text: string): boolean {
    return hasLongBase64(text) || this.hasHint(text);
  }

  private maskAt(text: string, place: Place): string {
    const name = this.secretOfField(place.field, text);
    if (name) return this.masks(name, place, '', '') ? MASK : text;
    if (!this.mayHoldSecret(text)) return text;
    const isJson = /^\s*[[{]/.test(text) && tryParseJson(text) !== undefined;
    return isJson && this.withValue(text).length === 0
      ? this.maskJson(text, true)
      : this.maskText(text, place);
  }

  private maskJson(json: string, masksNumbers: boolean): string {
    return replaceLiterals(json, ({ kind, text, field }) => {
      const isStrict = kind === 'key' || STRUCTURE.has(field);
      if (kind !== 'number') return this.maskAt(text, { field, isStrict });
      // A PIN may be sent as a number.
      const name = masksNumbers && !isStrict && this.secretOfNumber(field, text);
      return name && this.masks(name, { field }, '', '') ? MASK : text;
    });
  }

  private maskText(text: string, place: Place): string {
    const spans = this.spansIn(text, place);
    let [masked, position] = ['', 0];
    for (const [index, { start, end, name }] of spans.entries()) {
      const [before, after] = [text.slice(position, start), text.slice(end, spans[index + 1]?.start)];
      masked += this.maskBase64(before, place);
      masked += this.masks(name, place, before, after) ? MASK : text.slice(start, end);
      position = end;
    }
    return masked + this.maskBase64(text.slice(position), place);
  }

  private maskBase64(text: string, { field, isStrict }: Place): string {
    return text.replace(BASE64, (base64, index: number) => {
      const cut = text[index + base64.length] === '…' ? '…' : '';
      const isHinted = base64.length < MAX_URL_LENGTH && this.hasHint(base64);
      if (!isHinted && !hasLongBase64(base64)) return base64;
      const change = (piece: string): string =>
        changeBase64(piece, (decoded, isBinary) =>
          this.maskAt(decoded + cut, { field, isStrict: isStrict || isBinary }).slice(
            0,
            cut ? -1 : undefined,
          ),
        );
      const isFile =
        base64.length >= FILE.length ||
        FILE.fields.includes(field) ||
        FILE.prefix.test(text.slice(Math.max(index - 10, 0), index));
      // What comes before it, such as a URL's path, may look like base64 too.
      for (const skip of isHinted ? [0, 1, 2, 3] : [0]) {
        const changed = base64.slice(0, skip) + change(base64.slice(skip));
        // Outside files, mask the whole base64: a replay lets a mask match anything, such as a header with another password.
        if (changed !== base64) return isFile ? changed : MASK;
      }
      return base64;
    });
  }

  /** In order. Those that overlap are joined, so that nothing is left of either. */
  private spansIn(original: string, { isStrict }: Place): Span[] {
    if (!this.hasHint(original)) return [];
    const secrets = this.sets
      .flatMap((set) => set.candidatesFor(original))
      .filter(({ isCommon }) => !(isStrict && isCommon));
    const found: Span[] = [];
    for (const { text, sourceIndex } of unescapedForms(original)) {
      const add = (name: SecretName, start: number, end: number): void =>
        void found.push({ name, start: sourceIndex(start), end: sourceIndex(end) });
      for (const secret of secrets) for (const range of secret.rangesIn(text)) add(secret.name, ...range);
      for (const { index, ...name } of patternMatches(text)) add(name, index, index + name.value.length);
      for (const { 1: field = '', 2: value = '', indices } of text.matchAll(JSON_FIELD)) {
        const name = this.secretOfField(field, value);
        if (name && indices?.[2]) add(name, ...indices[2]);
      }
    }
    const joined: Span[] = [];
    for (const span of found.sort((a, b) => a.start - b.start || b.end - a.end)) {
      const last = joined.at(-1);
      if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
      else joined.push(span);
    }
    return joined;
  }

  private withValue(value: string): Secret[] {
    return this.sets.flatMap((set) => set.withValue(value));
  }

  private secretOfField(field: string, value: string): SecretName | undefined {
    if (field === '' || value === '' || value === MASK) return undefined;
    if (isTokenField(field)) return { label: field, value };
    return value.length < DISTINCT_LENGTH
      ? this.withValue(value).find((secret) => secret.field === field)?.name
      : undefined;
  }

  private secretOfNumber(field: string, digits: string): SecretName | undefined {
    return this.withValue(digits).find((secret) =>
      secret.field ? secret.field === field : digits.length >= MIN_NUMBER_LENGTH,
    )?.name;
  }

  private masks(name: SecretName, { field }: Place, before: string, after: string): boolean {
    return this.review?.masks(name, { field, before, after }) ?? true;
  }
}

/** Gives the value itself if nothing is changed. */
function throughJson<Value>(value: Value, change: (json: string) => string): Value {
  const json = stringifyExactJson(value);
  const changed = change(json);
  return changed === json ? value : (parseExactJson(changed) as Value);
}

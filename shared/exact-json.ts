import { createScanner, type SyntaxKind } from 'jsonc-parser';
import { isObject } from './json';

const KEY = '\0number';
const DIGITS = /(-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)/.source;
const WRAPPED = new RegExp(
  String.raw`\{\s*"\\u0000number":\s*"${DIGITS}"\s*\}|"\\u0000number ${DIGITS}"`,
  'g',
);
const NUMBER_TOKEN: SyntaxKind.NumericLiteral = 11;
const END_TOKEN: SyntaxKind.EOF = 17;

/**
 * A number that JavaScript would write differently, such as 9007199254740993, 1e999 or 1.0.
 * Node 20 lacks `JSON.rawJSON`. As plain JSON, this also survives the page's RPC and the MCP SDK.
 */
export interface ExactNumber {
  [KEY]: string;
}

/** `text` must be a JSON number. */
export function exactNumber(text: string): number | ExactNumber {
  return JSON.stringify(Number(text)) === text ? Number(text) : { [KEY]: text };
}

/** How a number or an exact number is written in JSON; nothing for any other value. */
export function numberText(value: unknown): string | undefined {
  if (typeof value === 'number') return String(value);
  return isObject(value) && typeof value[KEY] === 'string' ? value[KEY] : undefined;
}

/** As `JSON.parse`, but every number keeps its digits. */
export function parseExactJson(text: string): unknown {
  const rounded: unknown = JSON.parse(text);
  const scanner = createScanner(text, true);
  let [wrapped, position] = ['', 0];
  for (let token = scanner.scan(); token !== END_TOKEN; token = scanner.scan()) {
    const number = token === NUMBER_TOKEN && exactNumber(scanner.getTokenValue());
    if (typeof number !== 'object') continue;
    wrapped += text.slice(position, scanner.getTokenOffset()) + JSON.stringify(number);
    position = scanner.getPosition();
  }
  return position === 0 ? rounded : JSON.parse(wrapped + text.slice(position));
}

/** An exact number as a string, for a schema that takes no object. Any other value stays as it is. */
export function wrapAsString(value: unknown): unknown {
  return isObject(value) && KEY in value ? `${KEY} ${numberText(value)}` : value;
}

/** Turns the exact numbers in the output of `JSON.stringify` back into digits. */
export function unwrapNumbers(json: string): string {
  return json.replace(WRAPPED, '$1$2');
}

export function stringifyExactJson(value: unknown, indent?: number): string {
  return unwrapNumbers(JSON.stringify(value, null, indent) ?? '');
}

/** The value as JavaScript would read it from the wire. */
export function withRoundedNumbers<Value>(value: Value): Value {
  return JSON.parse(stringifyExactJson(value)) as Value;
}

import { createScanner, type SyntaxKind } from 'jsonc-parser';

const OPEN_BRACE: SyntaxKind.OpenBraceToken = 1;
const CLOSE_BRACE: SyntaxKind.CloseBraceToken = 2;
const STRING: SyntaxKind.StringLiteral = 10;
const NUMBER: SyntaxKind.NumericLiteral = 11;
const END: SyntaxKind.EOF = 17;
const COLON_AHEAD = /\s*:/y;

export interface Literal {
  kind: 'key' | 'string' | 'number';
  /** A string's value, or a number's digits. */
  text: string;
  /** The key that a value is under, through any arrays. */
  field: string;
}

/** Rewrites the literals of valid JSON that `change` changes, as strings. Every other character stays. */
export function replaceLiterals(json: string, change: (literal: Literal) => string): string {
  const scanner = createScanner(json, true);
  const outerFields: string[] = [];
  let [replaced, position, field] = ['', 0, ''];
  for (let token = scanner.scan(); token !== END; token = scanner.scan()) {
    if (token === OPEN_BRACE) outerFields.push(field);
    if (token === CLOSE_BRACE) field = outerFields.pop() ?? '';
    if (token !== STRING && token !== NUMBER) continue;
    const text = scanner.getTokenValue();
    COLON_AHEAD.lastIndex = scanner.getPosition();
    const kind = token === NUMBER ? 'number' : COLON_AHEAD.test(json) ? 'key' : 'string';
    const changed = change({ kind, text, field: kind === 'key' ? '' : field });
    if (kind === 'key') field = text;
    if (changed === text) continue;
    replaced += json.slice(position, scanner.getTokenOffset()) + JSON.stringify(changed);
    position = scanner.getPosition();
  }
  return replaced + json.slice(position);
}

import { isUtf8 } from 'node:buffer';
import { MASK } from '../../../shared/text';

/** In either alphabet, and on one line or several. */
export const BASE64 = /(?<![\w+/-])(?:[\w+/-]{60,76}\r?\n)*(?:[\w+/-]{6}[\w+/-]*|(?<=\n)[\w+/-]+)={0,2}/g;
const LONG_LENGTH = 60;
const IS_BASE64 = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w+/-]/.test(String.fromCharCode(code))),
);

/** Scans each window backwards, which skips most of an ordinary text. */
export function hasLongBase64(text: string): boolean {
  for (let start = 0; start + LONG_LENGTH <= text.length;) {
    let index = start + LONG_LENGTH - 1;
    while (index >= start && IS_BASE64[text.charCodeAt(index)]) index--;
    if (index < start) return true;
    start = index + 1;
  }
  return false;
}

/** Applies `change` to what a piece of base64 holds, and encodes the result as the original was. */
export function changeBase64(base64: string, change: (text: string, isBinary: boolean) => string): string {
  const bytes = Buffer.from(base64, 'base64');
  const isBinary = !isUtf8(bytes);
  const text = bytes.toString(isBinary ? 'latin1' : 'utf8');
  const changed = change(text, isBinary);
  if (changed === text) return base64;
  const changedBytes = isBinary
    ? Buffer.from(changed.replaceAll(MASK, '*'.repeat(MASK.length)), 'latin1')
    : Buffer.from(changed);
  return changedBytes.toString(/[-_]/.test(base64) ? 'base64url' : 'base64');
}

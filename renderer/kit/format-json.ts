import { format } from 'jsonc-parser';

/** Indents JSON by changing white space only. Parsing would round large numbers and drop repeated keys. */
export function indentJson(text: string): string {
  const parts: string[] = [];
  let position = 0;
  for (const { offset, length, content } of format(text, undefined, {
    tabSize: 2,
    insertSpaces: true,
    eol: '\n',
  })) {
    parts.push(text.slice(position, offset), content);
    position = offset + length;
  }
  return parts.join('') + text.slice(position);
}

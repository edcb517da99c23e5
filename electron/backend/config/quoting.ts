/** The source of a pattern for the shell's `$'…'`, in which `\n` is a line break. */
export const ESCAPED = String.raw`\$'(?:\\[^]|[^'\\])*'`;

const CONTROLS: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

export function quoteEscaped(text: string): string {
  return `$'${text.replace(/['\\]/g, '\\$&').replaceAll('\n', '\\n').replaceAll('\r', '\\r')}'`;
}

/** Takes off the quotes around a whole text. Only `$'…'` has escapes, so a pasted Windows path keeps its backslashes. */
export function unquote(text: string): string {
  if (!new RegExp(`^${ESCAPED}$`).test(text)) return text.replace(/^(["'])(.*)\1$/s, '$2');
  return text.slice(2, -1).replace(/\\([nrt'\\])/g, (_, sign: string) => CONTROLS[sign] ?? sign);
}

/** Writes a text on one line, so that trimming and `unquote` give it back. */
export function quoteIfNeeded(text: string): string {
  if (!/[\r\n]|^[\s"'#]|^\$'|\s$/.test(text)) return text;
  return /[\r\n']/.test(text) ? quoteEscaped(text) : `'${text}'`;
}

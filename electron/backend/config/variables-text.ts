import { ESCAPED, quoteEscaped, quoteIfNeeded, unquote } from './quoting';

const BARE_NAME = String.raw`[^\s=:#$'"]+`;
/** A quote that is not closed on its own line runs on, as a key does in a .env file. */
const MULTI_LINE = String.raw`"[^"\n]*\n[^"]*"|'[^'\n]*\n[^']*'`;
const ENTRY = new RegExp(
  String.raw`(?:export +)?(${ESCAPED}|${BARE_NAME})[ \t]*=[ \t]*((?:${MULTI_LINE})(?=[ \t\r]*(?:\n|$))|[^\n]*)|\S[^\n]*`,
  'g',
);

/** Reads `NAME=value` lines, which are often pasted from a .env file or a shell script. */
export function parseVariableLines(text: string): Record<string, string> {
  const variables = [...text.matchAll(ENTRY)]
    .filter(([line]) => !line.startsWith('#'))
    .map(([line, name, value = '']) => {
      // The rest of the line may be a secret.
      if (name === undefined)
        throw new Error(`A variable is written NAME=value; "${line.split(/[\s:=]/)[0]}…" is not.`);
      return [unquote(name), unquote(value.trim())] as const;
    });
  return Object.fromEntries(variables);
}

/** The inverse of `parseVariableLines`, with one line for each variable. */
export function formatVariableLines(variables: Record<string, string>): string {
  const isBare = new RegExp(`^${BARE_NAME}$`);
  return Object.entries(variables)
    .map(([name, value]) => `${isBare.test(name) ? name : quoteEscaped(name)}=${quoteIfNeeded(value)}`)
    .join('\n');
}

import { isAbsolute } from 'node:path';
import type { JsonObject } from '../../../shared/json';
import { MASK } from '../../../shared/text';
import { isSecretArgument, isSecretName } from './secret-names';

/** Masking anything shorter would mangle ordinary text. */
const MIN_LENGTH = 6;
const BEARER = /\b(Bearer )(?=[\w.~+/-]*\d|[\w.~+/-]{20})[\w.~+/=-]{8,}/g;
/** The quotes may be escaped, since results often hold JSON as text. */
const TOKEN_FIELD =
  /("(?:(?:access|refresh|id|registration_access)_token|client_secret|code_verifier)\\*"\s*:\s*\\*")[^"\\]+/g;

/** Every secret that Widgetscope knows of, so that none is shown in the log, copied or exported. */
export class Credentials {
  /** Longest first, so that one inside another leaves nothing of the longer. */
  private spellings: string[] = [];

  /** Servers inherit the environment, and may print it. */
  constructor(env: NodeJS.ProcessEnv = process.env) {
    for (const [name, value = ''] of Object.entries(env))
      if (isSecretName(name) && !isAbsolute(value)) this.add(value);
  }

  add(secret: string | undefined): void {
    if (!secret) return;
    const inner = [/^\w+ (\S+)$/, /:\/\/[^/:@]*:([^/@]+)@/].flatMap(
      (pattern) => pattern.exec(secret)?.[1] ?? [],
    );
    const escape = (text: string): string => JSON.stringify(text).slice(1, -1);
    const spellings = [secret, ...inner]
      .filter(({ length }) => length >= MIN_LENGTH)
      .flatMap((value) => [
        value,
        escape(value),
        escape(escape(value)),
        new URLSearchParams({ value }).toString().slice('value='.length),
      ]);
    this.spellings = [...new Set([...this.spellings, ...spellings])].sort((a, b) => b.length - a.length);
  }

  addArguments(args: JsonObject): void {
    for (const [name, value] of Object.entries(args))
      if (isSecretArgument(name) && typeof value === 'string') this.add(value);
  }

  mask(text: string): string {
    return this.spellings
      .reduce((masked, spelling) => masked.replaceAll(spelling, MASK), text)
      .replace(BEARER, `$1${MASK}`)
      .replace(TOKEN_FIELD, `$1${MASK}`);
  }

  /** Also masks a secret that an excerpt has cut in two. */
  maskExcerpt(text: string): string {
    return this.spellings.reduce((masked, spelling) => {
      const start = masked.lastIndexOf(spelling.slice(0, MIN_LENGTH));
      const end = start === -1 ? -1 : masked.indexOf('…', start);
      return end !== -1 && spelling.startsWith(masked.slice(start, end))
        ? masked.slice(0, start) + MASK + masked.slice(end)
        : masked;
    }, this.mask(text));
  }

  /** Masks each string in a JSON value, which keeps it valid whatever the secrets look like. */
  maskValue<Value>(value: Value): Value {
    return JSON.parse(JSON.stringify(value), (key, item: unknown) => {
      if (typeof item !== 'string') return item;
      return `"${key}":"x`.search(TOKEN_FIELD) === 0 ? MASK : this.mask(item);
    }) as Value;
  }
}

const LAST_WORDS = new Set([
  'token',
  'key',
  'apikey',
  'auth',
  'authorization',
  'credential',
  'credentials',
  'cookie',
  'pat',
  'pass',
  'dsn',
  'bearer',
  'jwt',
  'sig',
  'signature',
]);
const ANY_WORD = /secret|passw(?:or)?d|passphrase/i;
const KNOWN_SHAPES =
  /^(?:sk-[\w-]{16}|[sr]k_(?:live|test)_|gh[opsur]_\w{20}|github_pat_|xox[a-z]-|AKIA[A-Z\d]{16}|AIza[\w-]{30}|eyJ[\w-]+\.eyJ|Bearer \S)|:\/\/[^\s/:@]*:[^\s/@]+@/;

/** Of a header, a variable, a flag or a query parameter. Its last word decides, so AUTH_MODE and TOKEN_URL are not. */
export function isSecretName(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z]+/g);
  return ANY_WORD.test(name) || LAST_WORDS.has(words?.at(-1) ?? '');
}

/** Narrower, since a tool's `key` or `pass` is seldom a secret. */
export function isSecretArgument(name: string): boolean {
  return (
    ANY_WORD.test(name) ||
    /^(?:token|authorization)$|(?:api|access|auth|private)[-_]?(?:key|token)$/i.test(name)
  );
}

/** A well-known kind of key, or an address with a password in it. */
export function looksSecret(value: string): boolean {
  return KNOWN_SHAPES.test(value);
}

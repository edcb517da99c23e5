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
  /^(?:sk-[\w-]{16}|[sr]k_(?:live|test)_|gh[opsur]_\w{20}|github_pat_|xox[a-z]-|AKIA[A-Z\d]{16}|AIza[\w-]{30}|eyJ[\w-]+\.eyJ|Bearer \S+$)|:\/\/[^\s/:@]*:[^\s/@]+@/;
const SECRET_ARGUMENT =
  /^(?:authorization|cookie)$|(?:^| )(?:secrets?|passw(?:or)?ds?|passphrase)(?: |$)|(?:api|access|auth|private) ?(?:key|token)s?$|(?:bearer|bot|refresh|session|id) token$/;
/** As in `secretName` and `password_policy`. */
const DESCRIBES_A_SECRET = / (?:name|ids?|arn|ref|path|file|url|type|policy|hint|length|label|version)$/;
const WORD = /^(?:[A-Z]?[a-z]{0,15}|[A-Z]{1,8}|OAuth\d?|RFC\d+|\d)$/;

function wordsOf(name: string): string[] {
  return (
    name
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z]+/g) ?? []
  );
}

/** Of a header, a variable, a flag or a query parameter. Its last word decides, so AUTH_MODE and TOKEN_URL are not. */
export function isSecretName(name: string): boolean {
  return ANY_WORD.test(name) || LAST_WORDS.has(wordsOf(name).at(-1) ?? '');
}

/** Of a tool's argument or a JSON field. Narrower, since a `key` is seldom a secret there, and a `token` may be "ETH". */
export function isSecretField(name: string, value: string): boolean {
  const words = wordsOf(name).join(' ');
  if (words === 'token') return looksLikeToken(value);
  return SECRET_ARGUMENT.test(words) && !DESCRIBES_A_SECRET.test(words);
}

/** A well-known kind of key, or an address with a password in it. */
export function looksSecret(value: string): boolean {
  return KNOWN_SHAPES.test(value);
}

/** Unlike "authentication/authorization", it is not made of words. */
export function looksLikeToken(value: string): boolean {
  return /^\S{8,}$/.test(value) && !value.split(/[-_./]/).every((piece) => WORD.test(piece));
}

/** A value such as "postgres", "test-key" or "123456", which also occurs where it is no secret. */
export function isCommonText(value: string): boolean {
  return value.length < 16 && /^(?:[A-Z]?[a-z]+(?:[-_ ][a-z]+)*|[A-Z]+|\d+)$/.test(value);
}

import { isSecretField, isSecretName, looksLikeToken, looksSecret } from './secret-names';

/** A JSON field with a string value, as it is written. */
export const JSON_FIELD = /"([\w .-]{1,100})"\s*:\s*"([^"\\]*(?:\\.[^"\\]*){0,1000})/dg;
const QUERY_PARAMETER = /(?<=[?&])([^=&#\s"]+)=([^&#\s"]*)/g;
/** Of a cookie header or a connection string. */
const PAIR = /(?<=^|[;,] ?)([\w.-]+)=([^;,"]+|"[^"]*")/g;
const HEADER = /(?<=^|[;,] ?)([\w-]+): ((?:\w+ )?[^\s;,"]+)(?=$|[;,])/gm;
const URL_PASSWORD = /(?<=:\/\/)([^\s/:@]*):([^\s/@]+)(?=@)/g;
/** A full stop after the token ends the sentence. */
export const BEARER = /\b(Bearer) ([\w.~+/-]*[\w~+/-]=*)/g;

const RULES: [RegExp, (name: string, value: string) => boolean][] = [
  [JSON_FIELD, (name, value) => isSecretField(name, value) || looksSecret(value)],
  [QUERY_PARAMETER, (name, value) => isSecretName(name) || looksSecret(value)],
  [PAIR, (name, value) => isSecretField(name, value) || looksSecret(value)],
  [HEADER, (name, value) => isSecretField(name, value) && value.split(' ').some(looksLikeToken)],
  [URL_PASSWORD, () => true],
  [BEARER, (_name, value) => looksLikeToken(value)],
];

/** Replaces the secrets inside a longer value, such as JSON or a URL, and leaves the rest as it is written. */
export function replaceEmbeddedSecrets(
  text: string,
  replace: (name: string, value: string) => string,
): string {
  return RULES.reduce(
    (replaced, [pattern, isSecret]) =>
      replaced.replace(pattern, (match, name: string, value: string) =>
        isSecret(name, value) ? match.slice(0, match.length - value.length) + replace(name, value) : match,
      ),
    text,
  );
}

export function embeddedSecrets(text: string): string[] {
  const found: string[] = [];
  replaceEmbeddedSecrets(text, (_name, value) => {
    found.push(value);
    return value;
  });
  return found;
}

/** The pieces of a secret that a server may print alone: a header's token, a URL's password, one cookie, one line. */
export function partsOfSecret(secret: string): string[] {
  const valuesOf = (pattern: RegExp): string[] =>
    Array.from(secret.matchAll(pattern), ([, , value = '']) => value.replace(/^"|"$/g, ''));
  const [, scheme = '', token = ''] = /^(\w+) (\S+)$/.exec(secret) ?? [];
  const login = /^basic$/i.test(scheme) ? Buffer.from(token, 'base64').toString() : '';
  const cookies = Array.from(secret.matchAll(/(?<=^|; ?)\S*(?:sess|sid|auth|token)[^=\s]*=([^;"\s]+)/gi));
  return [
    /^(?:bearer|basic|token|bot|apikey)$/i.test(scheme) ? token : undefined,
    /:(.+)/.exec(login)?.[1],
    ...cookies.map(([, value]) => value),
    ...embeddedSecrets(secret),
    ...[token, ...valuesOf(PAIR), ...valuesOf(JSON_FIELD), ...secret.split(/\r?\n/)].filter(
      (part) => looksLikeToken(part) && !/^https?:/.test(part),
    ),
  ].flatMap((part) => part || []);
}

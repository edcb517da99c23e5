import { MASK, revealControls } from '../../../shared/text';
import { isSecretName } from '../secrets/secret-names';
import type { Credentials } from '../secrets/credentials';

/** How a message was posted. */
export interface Envelope {
  url: string;
  headers: [name: string, value: string][];
}

/** Inside single quotes a POSIX shell interprets nothing. Escaping control characters does not change the JSON's meaning. */
const quoted = (text: string): string => `'${revealControls(text).replaceAll("'", `'\\''`)}'`;

export function curlCommand({ url, headers }: Envelope, body: string, credentials: Credentials): string {
  const masked = (name: string, value: string): string =>
    name !== 'mcp-session-id' && isSecretName(name) ? (/^\w+ /.exec(value)?.[0] ?? '') + MASK : value;
  const options = [
    ['--url', url],
    ...headers.map(([name, value]) => ['--header', `${name}: ${masked(name, value)}`]),
    ['--data-raw', body],
  ];
  return [
    'curl --no-buffer --globoff',
    ...options.map(([flag, value = '']) => `${flag} ${quoted(credentials.mask(value))}`),
  ].join(' \\\n  ');
}

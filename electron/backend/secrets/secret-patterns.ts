import { BEARER } from './embedded-secrets';
import { Hints } from './hints';
import { looksLikeToken } from './secret-names';

const KEY =
  /(?<![\w-])(?:sk-(?=[\w-]{0,100}[a-zA-Z\d]{16})[\w-]{24,}|[sr]k_live_\w{16,}|gh[opsu]_\w{30,}|github_pat_\w{30,}|xox[abp]-[\w-]{20,}|AKIA[A-Z\d]{16}\b)/g;
const TOKEN_FIELD = /^(?:(?:access|refresh|id|registration_access)_token|client_secret|code_verifier)$/;

/** Text without these holds none of the patterns. */
export const PATTERN_HINTS = new Hints(
  'Bearer _token client_secret code_verifier sk- k_live_ gho_ ghp_ ghs_ ghu_ github_pat_ xox AKIA'.split(' '),
);

/** A field of OAuth, whose value is a secret whatever it is. */
export function isTokenField(name: string): boolean {
  return TOKEN_FIELD.test(name);
}

/** The secrets that are recognised by their look, though Widgetscope was never given them. */
export function* patternMatches(text: string): Generator<{ label: string; value: string; index: number }> {
  for (const { 2: value = '', index } of text.matchAll(BEARER))
    if (looksLikeToken(value)) yield { label: 'Bearer token', value, index: index + 'Bearer '.length };
  for (const { 0: value, index } of text.matchAll(KEY))
    if (looksLikeToken(value)) yield { label: 'API key', value, index };
}

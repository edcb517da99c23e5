import type { EventHeader } from '../../../shared/events';
import { escapeRegExp } from '../../../shared/text';

export interface SearchedEvent {
  header: EventHeader;
  payload: string;
}

/** `pair` is the response to a request, or the request of a response. */
export type EventTest = (event: SearchedEvent, pair?: SearchedEvent) => boolean;

const KEYS = ['source', 'direction', 'kind', 'method', 'level', 'server'] as const;
/** These differ between a request and its response, so each is tested on its own. */
const KEYS_OF_ONE_HALF: (string | undefined)[] = ['direction', 'kind'];
const TERM = new RegExp(`(-(?=\\S))?(?:(${KEYS.join('|')}):)?(?:"([^"]*)"(?!\\S)|(\\S*))`, 'gi');

/**
 * Every term must hold. A term is a word, a "phrase" or `key:value`, and a leading minus negates it.
 * A term that matches a request also matches its response, and the reverse.
 */
export function parseFilter(
  text: string,
  serverName: (serverId: string | undefined) => string | undefined,
): EventTest {
  const tests = [...text.matchAll(TERM)].flatMap(([, minus, keyText, phrase, word]): EventTest[] => {
    const value = phrase ?? word;
    if (!value) return [];
    const key = KEYS.find((known) => known === keyText?.toLowerCase());
    const pattern = new RegExp(
      key ? value.split(',').filter(Boolean).map(escapeRegExp).join('|') : withJsonEscapes(value),
      'i',
    );
    const has = ({ header, payload }: SearchedEvent): boolean =>
      key
        ? pattern.test((key === 'server' ? serverName(header.serverId) : header[key]) ?? '')
        : pattern.test(`${header.method} ${header.summary}`) || pattern.test(payload);
    const holds: EventTest = KEYS_OF_ONE_HALF.includes(key)
      ? has
      : (event, pair) => has(event) || (pair !== undefined && has(pair));
    return [minus ? (event, pair) => !holds(event, pair) : holds];
  });
  return (event, pair) => tests.every((test) => test(event, pair));
}

/**
 * A pattern for the text however JSON writes it, in a string or in JSON within a string.
 * Payloads are searched as they are, since decoding each one would copy the whole log.
 */
function withJsonEscapes(text: string): string {
  return text.replace(/\\+|[^a-zA-Z\d ]/gu, (found) => {
    if (found.startsWith('\\')) return `\\\\{${found.length},${found.length * 4}}`;
    const literal = '"/'.includes(found) ? `\\\\{0,3}${found}` : escapeRegExp(found);
    const cases = new Set([found, found.toLowerCase(), found.toUpperCase()]);
    return `(?:${[literal, ...Array.from(cases, asUnicodeEscapes)].join('|')})`;
  });
}

function asUnicodeEscapes(character: string): string {
  return character.replace(/[^]/g, (unit) => `\\\\{1,2}u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

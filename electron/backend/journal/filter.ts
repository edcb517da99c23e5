import type { EventHeader } from '../../../shared/events';
import { escapeRegExp } from '../../../shared/text';

export type EventTest = (header: EventHeader, payload: string) => boolean;

const KEYS = ['source', 'direction', 'kind', 'method', 'level', 'server'] as const;
const TERM = new RegExp(`(-(?=\\S))?(?:(${KEYS.join('|')}):)?(?:"([^"]*)"(?!\\S)|(\\S*))`, 'gi');

/** Every term must hold. A term is a word, a "phrase" or `key:value`, and a leading minus negates it. */
export function parseFilter(
  text: string,
  serverName: (serverId: string | undefined) => string | undefined,
): EventTest {
  const tests = [...text.matchAll(TERM)].flatMap(([, minus, keyText, phrase, word]): EventTest[] => {
    const value = phrase ?? word;
    if (!value) return [];
    const key = KEYS.find((known) => known === keyText?.toLowerCase());
    const pattern = new RegExp(
      key ? value.split(',').filter(Boolean).map(escapeRegExp).join('|') : escapeRegExp(value),
      'i',
    );
    const holds: EventTest = key
      ? (header) => pattern.test((key === 'server' ? serverName(header.serverId) : header[key]) ?? '')
      : ({ method, summary }, payload) => pattern.test(`${method} ${summary}`) || pattern.test(payload);
    return [minus ? (header, payload) => !holds(header, payload) : holds];
  });
  return (header, payload) => tests.every((test) => test(header, payload));
}

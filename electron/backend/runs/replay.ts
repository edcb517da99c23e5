import { isDeepStrictEqual } from 'node:util';
import type { ServerRequest } from '../../../shared/backend-api';
import { asObject, tryParseJson, type JsonObject } from '../../../shared/json';
import type { Outcome, Run } from '../../../shared/runs';
import type { Journal } from '../journal/journal';

/** A journaled response's result. */
export function resultIn(journal: Journal, eventId: string | undefined): JsonObject | undefined {
  const payload = journal.payloadOf(eventId ?? '');
  const { result } = asObject(tryParseJson(payload ?? ''));
  return result === undefined ? undefined : asObject(result);
}

/** Answers a request with what the server said to the same request during this run. */
export function replay(journal: Journal, run: Run | undefined, { method, params }: ServerRequest): Outcome {
  const gist = ({ name, arguments: args, uri, cursor }: JsonObject): unknown[] => [
    name,
    args ?? {},
    uri,
    cursor,
  ];
  const isSame = (asked: JsonObject): boolean => isDeepStrictEqual(gist(asked), gist(params));
  const traffic = journal.select(
    (header) => header.runId === run?.id && header.source === 'server' && header.method === method,
  );
  const asked = new Set(
    traffic
      .filter(
        ({ kind, payload }) => kind === 'request' && isSame(asObject(asObject(tryParseJson(payload)).params)),
      )
      .map(({ id }) => id),
  );
  const own =
    method === 'tools/call' && isSame({ name: run?.tool.name, arguments: run?.args })
      ? run?.resultEventId
      : undefined;
  const eventId =
    own ?? traffic.findLast(({ kind, cause }) => kind === 'response' && asked.has(cause ?? ''))?.id;
  const result = resultIn(journal, eventId);
  if (result && eventId) return { ok: true, result, eventId };
  return {
    ok: false,
    failure: {
      message:
        'The request was denied: the captured run has no answer to it, and a what-if never reaches the server.',
    },
  };
}

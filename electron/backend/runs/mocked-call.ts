import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import type { ServerRequest } from '../../../shared/backend-api';
import type { Level } from '../../../shared/events';
import { parseJsonObject, type JsonObject } from '../../../shared/json';
import { summarizeResult } from '../../../shared/json-rpc';
import type { Mock } from '../../../shared/mocks';
import type { Outcome } from '../../../shared/runs';
import { excerpt, formatDuration } from '../../../shared/text';
import type { Journal } from '../journal/journal';
import { CANCELLED } from '../sessions/failure';
import { answeredRequests } from './answered-requests';
import { resultIn } from './captured-answers';

const INTERNAL_ERROR = -32603;
const MAX_DELAY_MS = 600_000;

/** Throws, with a message for the user, if the mock is invalid. */
export function checkMock(mock: Mock): void {
  if (mock.kind === 'result') parseJsonObject(mock.text, 'The result');
  if (mock.kind === 'slow' && !(mock.delayMs >= 0 && mock.delayMs <= MAX_DELAY_MS))
    throw new Error(`The delay must be between 0 and ${MAX_DELAY_MS} ms.`);
}

/** Answers a widget's call as the mock says. Only a slow call reaches the server, through `send`. */
export async function answerByMock(
  mock: Mock,
  journal: Journal,
  { serverId, runId, cause }: ServerRequest,
  signal: AbortSignal,
  send: () => Promise<Outcome>,
): Promise<Outcome> {
  const note = (summary: string, payload = summary, level?: Level): string =>
    journal.append({
      source: 'host',
      kind: 'note',
      method: 'mock',
      summary: excerpt(summary),
      payload,
      level,
      isMocked: true,
      serverId,
      runId,
      cause,
    });
  const cancelled: Outcome = { ok: false, failure: CANCELLED };

  switch (mock.kind) {
    case 'slow':
      note(`Held back for ${formatDuration(mock.delayMs)}.`);
      return delay(mock.delayMs, undefined, { signal, ref: false }).then(send, () => cancelled);
    case 'hang':
      note('It will never be answered.');
      await once(signal, 'abort');
      return cancelled;
    case 'rpc-error':
      return {
        ok: false,
        failure: { message: mock.message },
        code: INTERNAL_ERROR,
        eventId: note(mock.message, mock.message, 'error'),
      };
    default: {
      const result =
        mock.kind === 'result'
          ? parseJsonObject(mock.text, 'The result')
          : { content: [{ type: 'text', text: mock.message }], isError: true };
      const { summary, level } = summarizeResult(result);
      return { ok: true, result, eventId: note(summary, JSON.stringify({ result }), level) };
    }
  }
}

const MAX_EDITABLE_BYTES = 200_000;

/** The tool's last result, as a starting point for a mock. */
export function lastResult(journal: Journal, serverId: string, toolName: string): JsonObject | undefined {
  const traffic = journal.select((header) => header.serverId === serverId && header.source === 'server');
  const answered = answeredRequests(traffic).findLast(
    ({ method, params, response: { level, bytes } }) =>
      method === 'tools/call' && params.name === toolName && !level && bytes <= MAX_EDITABLE_BYTES,
  );
  return resultIn(journal, answered?.response.id);
}

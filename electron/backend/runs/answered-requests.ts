import type { EventDraft } from '../../../shared/events';
import { asObject, tryParseJson, type JsonObject } from '../../../shared/json';

export interface AnsweredRequest<Event> {
  method: string;
  params: JsonObject;
  response: Event;
}

/** Pairs the requests to a server with their final responses, in the order of the responses. */
export function answeredRequests<Event extends EventDraft & { id: string }>(
  events: Event[],
): AnsweredRequest<Event>[] {
  const byId = new Map<string | undefined, Event>(events.map((event) => [event.id, event]));
  return events.flatMap((response) => {
    const { source, kind, direction, payload, cause } = response;
    // Under 2026-07-28 a call that needs the user's input is made again, and that answer is the one.
    if (
      source !== 'server' ||
      kind !== 'response' ||
      direction !== 'in' ||
      /"resultType":\s*"input_required"/.test(payload)
    )
      return [];
    const own = byId.get(cause);
    // A task's result is fetched because of the response that created the task.
    const fetchesTask = own?.method === 'tasks/result';
    const request = fetchesTask ? byId.get(byId.get(own.cause)?.cause) : own;
    if (!request) return [];
    const params = asObject(asObject(tryParseJson(request.payload)).params);
    const createsTask = !fetchesTask && params.task !== undefined && payload.includes('"taskId"');
    return createsTask ? [] : [{ method: request.method, params, response }];
  });
}

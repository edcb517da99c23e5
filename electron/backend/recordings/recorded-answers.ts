import { asObject, asString, isObject, tryParseJson, type JsonObject } from '../../../shared/json';
import { summarizeCall, preview } from '../../../shared/json-rpc';
import { mismatches } from '../../../shared/recording/compare';
import type { Outcome } from '../../../shared/runs';
import { answeredRequests } from '../runs/answered-requests';
import { Trace, type TracedEvent } from './trace';

interface Answered {
  method: string;
  /** What tells the request from others of its method. */
  subject: unknown[];
  index: number;
  outcome(): Outcome;
}

const subjectOf = ({ name, arguments: args, uri, cursor }: JsonObject): unknown[] => [
  name,
  args ?? {},
  uri,
  cursor,
];

/** Answers requests as a recorded server did. The same request gets its answers in turn, and then the last again. */
export class RecordedAnswers {
  private readonly answers: Answered[] = [];
  private readonly used = new Set<Answered>();
  private start = 0;

  /** `prefix` has been put before the events' ids, but not before those in their payloads. */
  constructor(
    private readonly events: TracedEvent[],
    prefix: string,
  ) {
    const byId = new Map<string | undefined, TracedEvent>(events.map((event) => [event.id, event]));
    const indexes = new Map(events.map((event, index) => [event, index]));
    for (const { method, params, response } of answeredRequests(events))
      this.answers.push({
        method,
        subject: subjectOf(params),
        index: indexes.get(response) ?? 0,
        outcome: () => outcomeOf(response),
      });
    for (const { request, mock, outcome, index } of new Trace(events).actions) {
      const answer = mock && mock.kind !== 'slow' ? byId.get(prefix + outcome?.answerId) : undefined;
      if (answer)
        this.answers.push({
          method: 'tools/call',
          subject: subjectOf({ name: request.tool, arguments: request.arguments }),
          index,
          outcome: () => ({ ...outcomeOf(answer), isMocked: true }),
        });
    }
    this.answers.sort((a, b) => a.index - b.index);
  }

  /** Starts again from this event. */
  rewind(eventId: string | undefined): void {
    this.used.clear();
    this.start = this.events.findIndex(({ id }) => id === eventId);
  }

  answer(method: string, params: JsonObject): Outcome {
    const subject = subjectOf(params);
    const alike = this.answers.filter(
      (answer) => answer.method === method && mismatches(answer.subject, subject).length === 0,
    );
    const answer =
      alike.find((candidate) => candidate.index >= this.start && !this.used.has(candidate)) ?? alike.at(-1);
    if (!answer)
      return {
        ok: false,
        failure: {
          message: `This call was never recorded, and there is no server to ask: ${method} ${summarizeCall(method, params).summary}`,
        },
      };
    this.used.add(answer);
    return answer.outcome();
  }
}

function outcomeOf({ id: eventId, payload, summary }: TracedEvent): Outcome {
  const { result, error } = asObject(tryParseJson(payload));
  if (isObject(result)) return { ok: true, result, eventId };
  const { code, message, data } = asObject(error);
  if (typeof code !== 'number') return { ok: false, failure: { message: summary }, eventId };
  return {
    ok: false,
    failure: { message: `The server answered with error ${code}: ${preview(message)}` },
    code,
    error: { code, message: asString(message) ?? '', data },
    eventId,
  };
}

import { createBirpc, type BirpcReturn } from 'birpc';
import type { Carrier } from './backend-api';
import { piecewise } from './piecewise';

export type Remote<Api extends object> = BirpcReturn<Api, object>;

/** birpc puts a thrown value in `e`, and a result in `r`. */
interface Message {
  e?: unknown;
  r?: unknown;
}

/** A text result follows on a line of its own, since quoting and unquoting megabytes would stall the page. */
function serialize(message: Message): string {
  if (typeof message.r === 'string') return `${JSON.stringify({ ...message, r: undefined })}\n${message.r}`;
  // JSON would reduce an Error to `{}`.
  return JSON.stringify(message.e instanceof Error ? { ...message, e: message.e.message } : message);
}

function deserialize(text: string): Message {
  const lineEnd = text.indexOf('\n');
  if (lineEnd !== -1) return { ...deserialize(text.slice(0, lineEnd)), r: text.slice(lineEnd + 1) };
  const message = JSON.parse(text) as Message;
  return typeof message.e === 'string' ? { ...message, e: new Error(message.e) } : message;
}

/** Joins one side of the backend interface to a carrier. */
export function joinCarrier<RemoteApi extends object>(carrier: Carrier, local: object): Remote<RemoteApi> {
  const { send, subscribe } = piecewise(carrier);
  return createBirpc<RemoteApi, object>(local, {
    post: send,
    on: subscribe,
    serialize,
    deserialize,
    // A tool call may take as long as it reports progress.
    timeout: -1,
    // The most frequent call, and nobody waits for its answer.
    eventNames: ['record' as keyof RemoteApi],
  });
}

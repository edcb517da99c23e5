import { createBirpc, type BirpcReturn } from 'birpc';
import type { BackendApi, Channel } from './backend-api';
import { asObject } from './json';
import { piecewise } from './piecewise';

export type Remote<Api extends object> = BirpcReturn<Api, object>;

/** The most frequent call, and nobody waits for its answer. */
const RECORD = 'record' satisfies keyof BackendApi;

/** birpc puts a call's method in `m` and its arguments in `a`, a thrown value in `e`, and a result in `r`. */
interface Message {
  m?: string;
  a?: unknown[];
  e?: unknown;
  r?: unknown;
}

/** A text result or an event's payload follows on a line of its own, since quoting megabytes would stall the page. */
function serialize(message: Message): string {
  if (message.m === RECORD) {
    const { payload, ...event } = asObject(message.a?.[0]);
    return `${JSON.stringify({ ...message, a: [event] })}\n${String(payload)}`;
  }
  if (typeof message.r === 'string') return `${JSON.stringify({ ...message, r: undefined })}\n${message.r}`;
  // JSON would reduce an Error to `{}`.
  return JSON.stringify(message.e instanceof Error ? { ...message, e: message.e.message } : message);
}

function deserialize(text: string): Message {
  const lineEnd = text.indexOf('\n');
  if (lineEnd !== -1) return withText(deserialize(text.slice(0, lineEnd)), text.slice(lineEnd + 1));
  const message = JSON.parse(text) as Message;
  return typeof message.e === 'string' ? { ...message, e: new Error(message.e) } : message;
}

function withText(message: Message, text: string): Message {
  return message.m === RECORD
    ? { ...message, a: [{ ...asObject(message.a?.[0]), payload: text }] }
    : { ...message, r: text };
}

/** Joins one side of the backend interface to a channel. */
export function connectRpc<RemoteApi extends object>(
  channel: Channel,
  local: object,
  beforeCall?: (method: string) => void,
): Remote<RemoteApi> {
  const { send, subscribe } = piecewise(channel);
  return createBirpc<RemoteApi, object>(local, {
    post: send,
    on: subscribe,
    serialize,
    deserialize,
    resolver: (method, resolved) => {
      beforeCall?.(method);
      return resolved;
    },
    // A tool call may take as long as it reports progress.
    timeout: -1,
    eventNames: [RECORD as keyof RemoteApi],
  });
}

import { createBirpc, type BirpcReturn } from 'birpc';
import type { Carrier } from './backend-api';
import { piecewise } from './piecewise';

export type Remote<Api extends object> = BirpcReturn<Api, object>;

/** Joins one side of the backend interface to a carrier. */
export function joinCarrier<RemoteApi extends object>(carrier: Carrier, local: object): Remote<RemoteApi> {
  const { send, subscribe } = piecewise(carrier);
  return createBirpc<RemoteApi, object>(local, {
    post: send,
    on: subscribe,
    // birpc puts a thrown value in `e`, and JSON would reduce an Error to `{}`.
    serialize: (message: { e?: unknown }) =>
      JSON.stringify(message.e instanceof Error ? { ...message, e: message.e.message } : message),
    deserialize: (text: string) => {
      const message = JSON.parse(text) as { e?: unknown };
      return typeof message.e === 'string' ? { ...message, e: new Error(message.e) } : message;
    },
    // A tool call may take as long as it reports progress.
    timeout: -1,
    // The most frequent call, and nobody waits for its answer.
    eventNames: ['record' as keyof RemoteApi],
  });
}

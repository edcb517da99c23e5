import { subscribe } from 'node:diagnostics_channel';
import type { Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { createParser } from 'eventsource-parser';
import { mimeEssence } from '../../../shared/dialects';
import type { Failure, HttpTarget } from '../../../shared/servers';
import { describeForeignBody, describeNetworkError, describeRefusal, statusLine } from './http-failures';
import type { Link } from './link';
import { PROBE_METHOD, type SentRequest, type WireTap } from './wire-tap';

const GOODBYE_MS = 500;

/** The address that last answered for each host, since `localhost` can be either family. */
const peers = new Map<string, string | undefined>();
subscribe('undici:client:connected', (event) => {
  const { connectParams, socket } = event as { connectParams: { host: string }; socket: Socket };
  peers.set(connectParams.host, socket.remoteAddress);
});

/** The SDK's streamable HTTP transport, over a `fetch` that journals every body first. */
export class HttpLink implements Link {
  readonly transport: StreamableHTTPClientTransport;
  failure: Failure | undefined;
  isUnreachable = false;
  onLost?: Link['onLost'];
  private readonly url: URL;

  constructor(
    target: HttpTarget,
    private readonly tap: WireTap,
  ) {
    this.url = new URL(target.url);
    this.transport = new StreamableHTTPClientTransport(this.url, {
      requestInit: { headers: target.headers },
      fetch: (url, init = {}) => (init.method === 'POST' ? this.post(url, init) : this.fetchAside(url, init)),
    });
  }

  get peer(): string | undefined {
    return peers.get(this.url.host);
  }

  async end(): Promise<void> {
    const goodbye = this.transport.terminateSession().catch(() => undefined);
    await Promise.race([goodbye, delay(GOODBYE_MS, undefined, { ref: false })]);
    await this.transport.close();
  }

  private async post(url: string | URL, init: RequestInit): Promise<Response> {
    const request = this.tap.outgoing(String(init.body));
    this.failure = undefined;
    try {
      const response = await fetch(url, init);
      const type = mimeEssence(response.headers.get('content-type'));
      if (response.ok && type === 'text/event-stream') return this.tapStream(response, init, request);
      const body = await response.clone().text();
      if (!response.ok) this.refuse(response, body, request);
      else if (request) this.takeBody(response, type, body, request);
      return response;
    } catch (error) {
      if (!init.signal?.aborted) {
        this.isUnreachable = true;
        const failure = describeNetworkError(error, this.url);
        this.fail(failure, request);
        this.onLost?.(failure, false);
      }
      throw error;
    }
  }

  /** The notification stream and the goodbye, neither of which a server has to offer. */
  private async fetchAside(url: string | URL, init: RequestInit): Promise<Response> {
    const response = await fetch(url, init);
    if (init.method !== 'GET' || response.headers.has('location')) return response;
    if (response.ok) return this.tapStream(response, init);
    const isNormal = response.status === 404 || response.status === 405;
    const note = `No notification stream (${statusLine(response)})${isNormal ? ', which a server need not offer' : ''}.`;
    this.tap.note('GET', note, isNormal ? undefined : 'warning');
    return response;
  }

  private takeBody(response: Response, type: string | undefined, body: string, request: SentRequest): void {
    // An accepted request is answered on the notification stream.
    if (response.status === 202) return;
    if (body !== '') this.tap.incoming(body, request);
    if (type !== 'application/json') this.fail(describeForeignBody(type, body, this.url), request);
    else if (!request.isAnswered) {
      this.fail(
        { message: `The response holds no answer to ${request.method}.`, detail: body.slice(0, 2000) },
        request,
      );
    }
  }

  private refuse(response: Response, body: string, request: SentRequest | undefined): void {
    this.tap.refusal(request, statusLine(response), body);
    this.failure = describeRefusal(response, body, this.url);
    const isExpired = response.status === 404 || (response.status === 400 && /session/i.test(body));
    if (isExpired && this.transport.sessionId !== undefined) {
      const message = `The server no longer knows this session (${statusLine(response)}). The request was not repeated.`;
      this.failure = { ...this.failure, message };
      this.onLost?.(this.failure, true);
    }
  }

  private fail(failure: Failure, request: SentRequest | undefined): void {
    this.failure = failure;
    if (request && request.method !== PROBE_METHOD) this.tap.abandon(request, failure);
  }

  private tapStream(response: Response, init: RequestInit, request?: SentRequest): Response {
    if (!response.body) return response;
    let isResumable = false;
    const parser = createParser({
      onEvent: ({ id, data }) => {
        isResumable ||= id !== undefined;
        if (data !== '') this.tap.incoming(data, request);
      },
    });
    const decoder = new TextDecoder();
    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, controller) => {
        parser.feed(decoder.decode(chunk, { stream: true }));
        controller.enqueue(chunk);
      },
    });
    const onEnd = (): void => {
      if (!request || request.isAnswered || isResumable || init.signal?.aborted) return;
      this.fail({ message: `The server closed the stream before answering ${request.method}.` }, request);
    };
    response.body.pipeTo(writable).then(onEnd, onEnd);
    return new Response(readable, response);
  }
}

import { SSEClientTransport } from '@modelcontextprotocol/client';
import { mimeEssence } from '../../../shared/dialects';
import type { HttpTarget } from '../../../shared/servers';
import type { Authorizer } from '../oauth/authorizer';
import { describeForeignBody } from '../http/http-failures';
import { WebLink } from './web-link';
import type { WireTap } from './wire-tap';

/** A streamable HTTP server may hold the same GET open and never name an endpoint. */
const ENDPOINT_MS = 2000;

/** The older HTTP+SSE transport: one stream for all that the server says, and an endpoint to post to. */
export class SseLink extends WebLink {
  readonly transport: SSEClientTransport;
  private readonly closing = new AbortController();

  constructor(
    target: HttpTarget,
    tap: WireTap,
    authorizer: Authorizer | undefined,
    private readonly timeoutMs: number,
  ) {
    super(target, tap, authorizer);
    this.transport = new SSEClientTransport(this.url, {
      requestInit: { headers: target.headers },
      fetch: (url, init = {}) => (init.method === 'POST' ? this.post(url, init) : this.openStream(url, init)),
    });
  }

  async end(): Promise<void> {
    this.closing.abort();
    await this.transport.close();
  }

  private async post(url: string | URL, given: RequestInit): Promise<Response> {
    const { init, request } = this.preparePost(url, given);
    this.failure = undefined;
    try {
      const response = await this.fetch(url, init);
      if (!response.ok) this.refuse(response, await this.readBody(response), request, true);
      return response;
    } catch (error) {
      this.noteNetworkError(error, init, request);
      throw error;
    }
  }

  private async openStream(url: string | URL, given: RequestInit): Promise<Response> {
    const init = { ...given, signal: this.closing.signal };
    const giveUp = (): void => {
      this.failure = {
        message: `${this.url.pathname} named no endpoint to post to, as an HTTP+SSE server would.`,
      };
      this.closing.abort(new Error(this.failure.message));
    };
    let timeout = setTimeout(giveUp, this.timeoutMs);
    try {
      const response = await this.fetch(url, init);
      const type = mimeEssence(response.headers.get('content-type'));
      if (!response.ok) this.refuse(response, await this.readBody(response), undefined, false);
      else if (type !== 'text/event-stream')
        this.failure = describeForeignBody(type, await this.readBody(response), this.url);
      clearTimeout(timeout);
      if (!response.ok || type !== 'text/event-stream') return response;

      timeout = setTimeout(giveUp, ENDPOINT_MS).unref();
      return this.tapStream(response, {
        onEvent: ({ event = 'message', data }) => {
          if (event === 'message') this.tap.incoming(data);
          if (event !== 'endpoint') return;
          clearTimeout(timeout);
          this.tap.note('endpoint', `HTTP+SSE, posting to ${data}`);
        },
        onEnd: () => {
          if (!init.signal.aborted) this.lose({ message: 'The server closed the stream.', kind: 'down' });
        },
      });
    } catch (error) {
      clearTimeout(timeout);
      this.noteNetworkError(error, init);
      throw error;
    }
  }
}

import {
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  type RequestOptions,
  type Tool as SdkTool,
} from '@modelcontextprotocol/client';
import { z } from 'zod';
import { MCP_APP_MIME_TYPE, SKYBRIDGE_MIME_TYPE, UI_EXTENSION } from '../../../shared/dialects';
import { asObject, isObject, type JsonObject } from '../../../shared/json';
import { PRODUCT } from '../../../shared/product';
import type { Outcome, Progress } from '../../../shared/runs';
import type { Failure, ServerConfig, Tool } from '../../../shared/servers';
import type { Journal } from '../journal/journal';
import { FailureError, failureOf } from './failure';
import { HttpLink } from './http-link';
import type { Link } from './link';
import { StdioLink } from './stdio-link';
import { PROBE_METHOD, WireTap, type Exchange } from './wire-tap';

/** How to begin: probe for 2026-07-28 briefly, wait for the probe's answer, or go straight to the 2025 handshake. */
export type Opening = 'quick-probe' | 'patient-probe' | 'handshake';

const QUICK_PROBE_MS = 2000;
const AnyResult = z.looseObject({});

export interface CallContext {
  cause?: string;
  runId?: string;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** One MCP client on one transport, from its opening to its end. */
export class Connection {
  readonly tap: WireTap;
  readonly link: Link;
  readonly client: Client;
  /** The probe was accepted only after we had fallen back to the handshake. */
  wasProbeLate = false;
  private readonly timeout: number;

  constructor(
    { target, announceUi, timeoutSeconds }: ServerConfig,
    opening: Opening,
    journal: Journal,
    serverId: string,
  ) {
    this.timeout = timeoutSeconds * 1000;
    this.tap = new WireTap(journal, serverId);
    this.link =
      target.transport === 'http' ? new HttpLink(target, this.tap) : new StdioLink(target, this.tap);
    const ui = { [UI_EXTENSION]: { mimeTypes: [MCP_APP_MIME_TYPE, SKYBRIDGE_MIME_TYPE] } };
    const probe = {
      timeoutMs: opening === 'quick-probe' ? Math.min(QUICK_PROBE_MS, this.timeout) : this.timeout,
    };
    this.client = new Client(PRODUCT, {
      capabilities: announceUi ? { extensions: ui } : {},
      versionNegotiation: opening === 'handshake' ? { mode: 'legacy' } : { mode: 'auto', probe },
    });
  }

  async open(cause: string): Promise<void> {
    const broken = new AbortController();
    const onBroken = (failure: Failure): void => broken.abort(new FailureError(failure));
    this.tap.onResponse = ({ method }) => {
      // The client holds its transport only once it has stopped waiting for the probe.
      if (method !== PROBE_METHOD || this.tap.probe !== 'accepted' || !this.client.transport) return;
      this.wasProbeLate = true;
      onBroken({ message: 'The server answered the probe late.' });
    };
    try {
      await this.tap.within({ cause, onBroken }, () =>
        this.client.connect(this.link.transport, { timeout: this.timeout, signal: broken.signal }),
      );
    } catch (error) {
      throw broken.signal.reason ?? new FailureError(this.explain(error));
    }
  }

  /** Under 2026-07-28 a server sends list changes only to a client that subscribes. */
  subscribeToListChanges(cause: string): void {
    const capabilities = this.client.getServerCapabilities();
    const filter = {
      ...(capabilities?.tools?.listChanged && { toolsListChanged: true }),
      ...(capabilities?.resources?.listChanged && { resourcesListChanged: true }),
    };
    if (this.client.getProtocolEra() !== 'modern' || Object.keys(filter).length === 0) return;
    // A refusal is in the log already, and the lists can still be refreshed by hand.
    this.tap.within({ cause }, () => this.client.listen(filter)).catch(() => undefined);
  }

  request(method: string, params: JsonObject, context: CallContext): Promise<Outcome> {
    return this.exchange(context, (options) => this.client.request({ method, params }, AnyResult, options));
  }

  callTool(tool: Tool, params: JsonObject, context: CallContext): Promise<Outcome> {
    // Given the definition, the SDK mirrors arguments into headers where 2026-07-28 asks for it.
    const toolDefinition = { name: tool.name, inputSchema: asObject(tool.inputSchema) } as SdkTool;
    const onprogress = context.onProgress ?? ((): void => undefined);
    return this.exchange(context, (options) =>
      this.client.callTool({ ...params, name: tool.name }, { ...options, toolDefinition, onprogress }),
    );
  }

  async close(): Promise<void> {
    this.link.onLost = undefined;
    await this.link.end();
    this.tap.close();
  }

  /** The outcome is what the wire said, so a result that the SDK would reject still reaches the user. */
  private async exchange(
    { cause, runId, signal }: CallContext,
    send: (options: RequestOptions) => Promise<unknown>,
  ): Promise<Outcome> {
    const stop = new AbortController();
    const cancel = (): void => stop.abort(new FailureError({ message: 'The call was cancelled.' }));
    signal?.addEventListener('abort', cancel);
    const exchange: Exchange = { cause, runId, onBroken: (failure) => stop.abort(new FailureError(failure)) };
    const options = { signal: stop.signal, timeout: this.timeout, resetTimeoutOnProgress: true };
    const error: unknown = await this.tap
      .within(exchange, () => send(options))
      .then(
        () => undefined,
        (reason: unknown) => reason,
      );
    signal?.removeEventListener('abort', cancel);

    const { eventId, message } = exchange.response ?? {};
    if (
      eventId !== undefined &&
      isObject(message?.result) &&
      message.result.resultType !== 'input_required'
    ) {
      return { ok: true, result: message.result, eventId };
    }
    const failure = stop.signal.aborted ? failureOf(stop.signal.reason) : this.explain(error);
    return { ok: false, failure, eventId, code: error instanceof ProtocolError ? error.code : undefined };
  }

  private explain(error: unknown): Failure {
    if (error instanceof ProtocolError) {
      const detail = error.data === undefined ? undefined : JSON.stringify(error.data, null, 2);
      return { message: `The server answered with error ${error.code}: ${error.message}`, detail };
    }
    if (
      error instanceof SdkError &&
      !(error instanceof SdkHttpError) &&
      error.code === SdkErrorCode.RequestTimeout
    ) {
      return { message: `No answer or progress from the server for ${this.timeout / 1000} s.` };
    }
    return this.link.failure ?? failureOf(error);
  }
}

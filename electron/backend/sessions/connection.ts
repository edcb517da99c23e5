import {
  Client,
  LOG_LEVEL_META_KEY,
  ProtocolError,
  ProtocolErrorCode,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  type CreateMessageResult,
  type ElicitResult,
  type RequestOptions,
  type Tool as SdkTool,
} from '@modelcontextprotocol/client';
import { InitializeResultSchema } from '@modelcontextprotocol/core';
import { z } from 'zod';
import { stringifyExactJson, withRoundedNumbers } from '../../../shared/exact-json';
import { asArray, asObject, isObject, type JsonObject } from '../../../shared/json';
import type { RequestId } from '../../../shared/json-rpc';
import { PRODUCT } from '../../../shared/product';
import type { Outcome, Progress } from '../../../shared/runs';
import type { Failure, HttpTarget, ServerConfig, ServerQuestion, Tool } from '../../../shared/servers';
import { describeIssues } from '../../../shared/text';
import type { Authorizer } from '../oauth/authorizer';
import { challengeOfResult, type Challenge } from '../oauth/challenge';
import { CANCELLED, FailureError, failureOf } from './failure';
import { HttpLink } from './http-link';
import { capabilitiesOf, withUserAgent, type Introduction } from './introduction';
import type { Link } from './link';
import { QuestionRelay, type QuestionServices } from './question-relay';
import { ServerProcess } from './server-process';
import type { CallContext } from './session';
import { SseLink } from './sse-link';
import { StdioLink } from './stdio-link';
import { callAsTask, needsTask } from './task-call';
import { PROBE_METHOD } from './methods';
import { WireTap, type Exchange } from './wire-tap';

/** How to connect: probe for 2026-07-28 with a short or a long timeout, go straight to the 2025 handshake, or do that over HTTP+SSE. */
export type Opening = 'quick-probe' | 'patient-probe' | 'handshake' | 'sse';

const QUICK_PROBE_MS = 2000;
const USER_REJECTED = -1;
/** The SDK's timeout cannot be paused, so it is set to the maximum and ours is used. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const AnyResult = z.looseObject({});

export type ConnectionServices = QuestionServices;

/** One MCP client on one transport, from its opening to its end. */
export class Connection {
  readonly tap: WireTap;
  readonly link: Link;
  readonly client: Client;
  /** The probe was accepted only after we had fallen back to the handshake. */
  wasProbeLate = false;
  private readonly timeout: number;
  private readonly timeouts = new Set<NodeJS.Timeout>();
  private readonly closing = new AbortController();
  private readonly questions: QuestionRelay;
  private closeReason?: Failure;

  constructor(
    target: HttpTarget | ServerProcess,
    { announceUi, timeoutSeconds }: ServerConfig,
    readonly introduction: Introduction,
    opening: Opening,
    services: ConnectionServices,
    authorizer?: Authorizer,
  ) {
    this.timeout = timeoutSeconds * 1000;
    this.tap = new WireTap(services.journal, services.serverId);
    this.questions = new QuestionRelay(services, this.tap, this.closing.signal);
    if (target instanceof ServerProcess) this.link = new StdioLink(target, this.tap);
    else if (opening === 'sse')
      this.link = new SseLink(withUserAgent(target, introduction), this.tap, authorizer, this.timeout);
    else this.link = new HttpLink(withUserAgent(target, introduction), this.tap, authorizer);

    const capabilities = capabilitiesOf(introduction, announceUi);
    const probe = {
      timeoutMs: opening === 'quick-probe' ? Math.min(QUICK_PROBE_MS, this.timeout) : this.timeout,
    };
    this.client = new Client(introduction.info ?? PRODUCT, {
      capabilities,
      versionNegotiation:
        opening === 'handshake' || opening === 'sse' ? { mode: 'legacy' } : { mode: 'auto', probe },
    });
    if (capabilities.roots) this.client.setRequestHandler('roots/list', async () => ({ roots: [] }));
    if (capabilities.elicitation)
      this.client.setRequestHandler('elicitation/create', async ({ method, params }, { mcpReq }) => {
        return ((await this.askUser(method, params, mcpReq)) ?? { action: 'decline' }) as ElicitResult;
      });
    if (capabilities.sampling)
      this.client.setRequestHandler('sampling/createMessage', async ({ method, params }, { mcpReq }) => {
        const answer = await this.askUser(method, params, mcpReq);
        if (!answer) throw new ProtocolError(USER_REJECTED, 'The user declined the sampling request.');
        return answer as CreateMessageResult;
      });
  }

  get isBusy(): boolean {
    return this.timeouts.size > 0;
  }

  /** No request or stream is open, so a server that stopped would go unnoticed. */
  get isQuiet(): boolean {
    return !this.isBusy && !this.link.isHeldOpen;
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
    const exchange: Exchange = { cause, onBroken };
    try {
      await this.tap.within(exchange, () =>
        this.client.connect(this.link.transport, { timeout: this.timeout, signal: broken.signal }),
      );
    } catch (error) {
      const isInvalid = error instanceof SdkError && error.code === SdkErrorCode.InvalidResult;
      throw (
        broken.signal.reason ??
        new FailureError(isInvalid ? describeBadHandshake(exchange) : this.explain(error))
      );
    }
  }

  request(method: string, params: JsonObject, context: CallContext): Promise<Outcome> {
    return this.exchange(context, (options) =>
      this.client.request({ method, params: this.withLogLevel(params) }, AnyResult, {
        ...options,
        onprogress: undefined,
      }),
    );
  }

  /** The rules read its answer from the journal. Protocol 2026-07-28 has no ping. */
  async ping(cause: string): Promise<void> {
    if (this.client.getProtocolEra() === 'legacy')
      await this.request('ping', {}, { cause, signal: AbortSignal.timeout(QUICK_PROBE_MS) });
  }

  /** The sign-in that a tool's result asks for. */
  challengeOf(result: JsonObject): Challenge | undefined {
    return challengeOfResult(result);
  }

  callTool(tool: Tool, params: JsonObject, context: CallContext): Promise<Outcome> {
    if (needsTask(tool) && this.client.getProtocolEra() === 'legacy') {
      return callAsTask(params, {
        ...context,
        tap: this.tap,
        timeoutMs: this.timeout,
        request: (method, asked, cause, signal) =>
          this.request(
            method,
            asked,
            cause === undefined ? context : { cause, runId: context.runId, signal },
          ),
      });
    }
    // Given the definition, the SDK mirrors arguments into headers where 2026-07-28 asks for it.
    const toolDefinition = { name: tool.name, inputSchema: asObject(tool.inputSchema) } as SdkTool;
    const call = { ...this.withLogLevel(params), name: tool.name, arguments: mirrorable(params.arguments) };
    return this.exchange(context, (options) => this.client.callTool(call, { ...options, toolDefinition }));
  }

  /** Calls that are still waiting fail with the reason. */
  async close(reason?: Failure): Promise<void> {
    this.closeReason ??= reason;
    this.link.onLost = undefined;
    this.closing.abort();
    await this.link.end();
    this.tap.close();
  }

  /** The outcome is read from the raw response, so a result that the SDK would reject still reaches the user. */
  private async exchange(
    { cause, runId, signal, onSent, onProgress }: CallContext,
    send: (options: RequestOptions) => Promise<unknown>,
  ): Promise<Outcome> {
    const stop = new AbortController();
    const cancel = (): void => stop.abort(new FailureError(CANCELLED));
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    const exchange: Exchange = {
      cause,
      runId,
      onSent,
      onBroken: (failure) => stop.abort(new FailureError(failure)),
    };
    // No timeout while the server is waiting for the user.
    const silence = setTimeout(
      () => this.questions.isWaiting || stop.abort(new FailureError(this.timeoutFailure())),
      this.timeout,
    );
    this.timeouts.add(silence);
    const onprogress = ({ progress, total, message }: Progress): void => {
      silence.refresh();
      onProgress?.({ progress, total, message });
    };
    const options = { signal: stop.signal, timeout: LONGEST_TIMER_MS, onprogress };
    const error: unknown = await this.tap
      .within(exchange, () => send(options))
      .then(
        () => undefined,
        (reason: unknown) => reason,
      );
    signal?.removeEventListener('abort', cancel);
    clearTimeout(silence);
    this.timeouts.delete(silence);
    if (stop.signal.aborted) exchange.abandonedAt = performance.now();
    this.questions.noteEnd(exchange);
    for (const link of requiredLinks(error)) void this.questions.offerLink(link);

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

  /** Under 2026-07-28 a server logs only during a request that names a level. */
  private withLogLevel(params: JsonObject): JsonObject {
    if (this.client.getProtocolEra() !== 'modern') return params;
    return { ...params, _meta: { [LOG_LEVEL_META_KEY]: 'debug', ...asObject(params._meta) } };
  }

  private async askUser(
    method: ServerQuestion['method'],
    params: JsonObject,
    { id, signal }: { id: RequestId; signal: AbortSignal },
  ): Promise<JsonObject | undefined> {
    const answer = await this.questions.ask(method, params, signal, this.tap.callersOf(id));
    this.timeouts.forEach((timer) => timer.refresh());
    return answer;
  }

  private timeoutFailure(): Failure {
    const { unfinished } = this.link;
    const silence = `No answer or progress from the server for ${this.timeout / 1000} s.`;
    return unfinished
      ? { message: `${silence} Its last message has no line break at its end.`, detail: unfinished }
      : { message: silence };
  }

  private explain(error: unknown): Failure {
    const links = requiredLinks(error);
    if (links.length > 0) {
      return {
        message: 'The server needs you to open a link first (error -32042). Do that, then call it again.',
        detail: links.map(({ message, url }) => [message, url].filter(Boolean).join('\n')).join('\n'),
      };
    }
    if (error instanceof ProtocolError) {
      const detail = error.data === undefined ? undefined : JSON.stringify(error.data, null, 2);
      return { message: `The server answered with error ${error.code}: ${error.message}`, detail };
    }
    if (
      error instanceof SdkError &&
      !(error instanceof SdkHttpError) &&
      error.code === SdkErrorCode.RequestTimeout
    ) {
      return this.timeoutFailure();
    }
    return this.closeReason ?? this.link.failure ?? failureOf(error);
  }
}

function describeBadHandshake({ response }: Exchange): Failure {
  const issues = InitializeResultSchema.safeParse(response?.message.result).error?.issues ?? [];
  return { message: `The server's answer to initialize is not valid MCP. ${describeIssues(issues)}` };
}

/** The pages that error -32042 asks the user to visit. */
function requiredLinks(error: unknown): JsonObject[] {
  if (!(error instanceof ProtocolError) || error.code !== ProtocolErrorCode.UrlElicitationRequired) return [];
  return asArray(asObject(error.data).elicitations)
    .map(asObject)
    .filter(({ url }) => typeof url === 'string');
}

/** The SDK mirrors only plain numbers into headers, while the body must keep their digits. */
function mirrorable(args: unknown): JsonObject | undefined {
  if (stringifyExactJson(args) === (JSON.stringify(args) ?? '')) return args as JsonObject | undefined;
  return Object.defineProperty(withRoundedNumbers(asObject(args)), 'toJSON', { value: () => args });
}

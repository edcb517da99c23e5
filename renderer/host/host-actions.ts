import { Emitter } from '../../shared/emitter';
import type { ChatMessageKind } from '../../shared/hosts/model-view';
import type { HostProfile } from '../../shared/hosts/profile';
import { asArray, asObject, asString, isObject, type JsonObject } from '../../shared/json';
import { preview, textOfContent } from '../../shared/json-rpc';
import { mockOf, type Mock } from '../../shared/mocks';
import type { OutcomeNote, WidgetRequest } from '../../shared/recording/steps';
import type { Outcome, Progress, Run, StateKind } from '../../shared/runs';
import type { Tool } from '../../shared/servers';
import { decodeBase64, errorMessage, excerpt } from '../../shared/text';
import { asWebUrl } from '../../shared/web-url';
import { downloadOf, type Download } from '../../shared/widgets/downloads';
import type { WidgetSource } from '../../shared/widgets/source';
import { isReadOnly, widgetCallRefusal } from '../../shared/widgets/visibility';
import { ActionError, INVALID_PARAMS } from './action-error';
import type { Question } from './approvals';
import { Consent, type ToolQuestion } from './consent';
import type { HostServices } from './host-services';
import type { LoadCalls } from './load-calls';
import { resultFor, type ServerRequests } from './server-requests';
import type { PendingRequest, WidgetWire } from './widget-wire';

export interface ToolCall {
  name: unknown;
  args: unknown;
  meta?: JsonObject;
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

/** A widget's tool call that has gone to the server. */
export interface CallInFlight {
  /** What the backend cancels it by. */
  handle: string;
  toolName: string;
  progress?: Progress;
}

/** What a widget can have the host do. Every dialect ends here, so consent and visibility are written once. */
export class HostActions {
  readonly onCallsChange = new Emitter<CallInFlight[]>();
  finishedCount = 0;
  private readonly calls = new Map<string, CallInFlight>();
  private readonly closing = new AbortController();
  private readonly consent: Consent;
  private openCount = 0;

  constructor(
    private readonly services: HostServices,
    private readonly wire: WidgetWire,
    private readonly run: Run,
    private readonly source: WidgetSource,
    private readonly profile: HostProfile,
    private readonly loadCalls: LoadCalls,
    private readonly server: ServerRequests,
  ) {
    this.consent = new Consent(services, wire, this.closing.signal);
  }

  /** A request of the widget's has not been answered yet. */
  get isBusy(): boolean {
    return this.openCount > 0;
  }

  /** Why the widget may not call this tool, or nothing if it may. */
  refusalOf(tool: Tool): string | undefined {
    return widgetCallRefusal(tool, this.source.isSkybridge, this.profile);
  }

  callTool(call: ToolCall, pending: PendingRequest): Promise<JsonObject> {
    const tool = preview(call.name);
    const mock = mockOf(this.services.server(this.run.serverId)?.mocks, tool);
    return this.recordAction(
      { kind: 'tool', tool, arguments: call.args ?? {} },
      pending,
      () => this.passCall(call, pending),
      mock,
    );
  }

  readResource<Result>(uri: string, pending: PendingRequest, read: () => Promise<Result>): Promise<Result> {
    return this.recordAction({ kind: 'resource', url: uri }, pending, read);
  }

  /** Puts to the user a question that only they can answer, and returns what they wrote. */
  askForValue(
    question: Extract<Question, { kind: 'data' | 'sampling' }>,
    subject: string,
    pending: PendingRequest,
    signal?: AbortSignal,
  ): Promise<unknown> {
    const request = {
      kind: question.kind,
      message: question.kind === 'data' ? question.requestType : undefined,
      arguments: question.params,
    };
    return this.recordAction(
      request,
      pending,
      async () =>
        (pending.outcome.value = (await this.consent.ask(question, subject, pending, signal)).value),
    );
  }

  async askServer(
    method: string,
    params: JsonObject,
    request: PendingRequest,
    signal?: AbortSignal,
  ): Promise<JsonObject> {
    const ask = async (): Promise<Outcome> =>
      (await this.server.sharedAnswer(method, params)) ??
      this.server.send(method, params, request.eventId, signal);
    return resultFor(request, await this.whileOpen(ask));
  }

  openLink(address: unknown, request: PendingRequest): Promise<void> {
    return this.recordAction({ kind: 'link', url: asString(address) }, request, async () => {
      const url = asWebUrl(address);
      if (!url)
        this.consent.refuse(
          'link',
          `Only http and https links are opened, not ${preview(address) || 'nothing'}.`,
          request,
        );
      const { isPretend } = await this.consent.ask({ kind: 'link', url }, `Opening ${url}`, request);
      this.wire.note('link', `${isPretend ? 'Would open' : 'Opened'} ${url}`, request.eventId);
      if (!isPretend) this.services.openExternal(url);
    });
  }

  download(blocks: JsonObject[], request: PendingRequest): Promise<void> {
    const files = blocks.map(downloadOf);
    return this.recordAction(
      { kind: 'download', url: files.map(({ uri }) => uri).join(' ') },
      request,
      async () => {
        const { isPretend } = await this.consent.ask({ kind: 'download', files }, 'The download', request);
        for (const file of isPretend ? [] : files) {
          const contents = await this.contentsOf(file, request).catch((error: unknown) =>
            this.consent.refuse(
              'download',
              `${file.name} could not be read: ${errorMessage(error)}`,
              request,
            ),
          );
          this.services.saveFile(file.name, contents);
          this.wire.note('download', `Saved ${file.name}`, request.eventId);
        }
      },
    );
  }

  /** There is no model here, so what the widget says to the conversation is shown instead. */
  say(kind: ChatMessageKind, text: string, request: PendingRequest): void {
    this.wire.journal(
      { type: 'chat-message', kind, text },
      { cause: request.eventId, widgetUri: this.source.uri },
    );
    void this.recordAction({ kind, message: text }, request, async () => undefined);
  }

  async saveState(kind: StateKind, state: unknown): Promise<void> {
    await this.whileOpen(() =>
      this.services.backend.saveState(this.run.id, this.profile.id, kind, state ?? null),
    );
  }

  /** The widget has left the screen. Its calls go on during its teardown, in which it may save its work. */
  withdrawQuestions(): void {
    this.closing.abort();
  }

  cancelCalls(): void {
    this.server.close();
  }

  /** Journals a request and its outcome in terms that no dialect shows in, which is what a replay compares. */
  private async recordAction<Result>(
    request: WidgetRequest,
    pending: PendingRequest,
    perform: () => Promise<Result>,
    mock?: Mock,
  ): Promise<Result> {
    const note = { request, isImmediate: pending.isImmediate || undefined, mock };
    const actionId = this.wire.journal({ type: 'action', ...note }, { cause: pending.eventId });
    const conclude = (error: string | undefined): void => {
      const outcome: OutcomeNote = { ok: error === undefined, error, ...pending.outcome };
      this.wire.journal({ type: 'outcome', ...outcome }, { cause: actionId });
      this.finishedCount++;
    };
    try {
      const result = await this.whileOpen(perform);
      const { isError, content } = asObject(result);
      conclude(request.kind === 'tool' && isError === true ? excerpt(textOfContent(content)) : undefined);
      return result;
    } catch (error) {
      conclude(errorMessage(error));
      // The widget in the recording got no answer, and so did nothing about it.
      if (pending.outcome.isUnanswered && this.services.approvals.recordedUser)
        await new Promise(() => undefined);
      throw error;
    }
  }

  private async passCall(
    { name, args, meta, signal, onProgress }: ToolCall,
    request: PendingRequest,
  ): Promise<JsonObject> {
    if (typeof name !== 'string' || name === '')
      this.consent.refuse('tool call', 'The call names no tool.', request, INVALID_PARAMS);
    const toolArgs = args ?? {};
    if (!isObject(toolArgs))
      this.consent.refuse(
        'tool call',
        `The arguments for ${name} are not an object.`,
        request,
        INVALID_PARAMS,
      );

    const tool = this.services
      .server(this.run.serverId)
      ?.catalogue.tools.find((listed) => listed.name === name);
    const refusal = tool && this.refusalOf(tool);
    if (refusal) {
      this.wire.flag('visibility/refused', refusal, request.eventId);
      throw new ActionError(refusal);
    }
    if (!tool) {
      const warning = `${name} is not in the server's tool list.`;
      this.wire.flag('visibility/unlisted-tool', warning, request.eventId);
      if (!this.profile.isLenient) throw new ActionError(warning, INVALID_PARAMS);
    }
    const params = { name, arguments: toolArgs, _meta: meta };
    const question: ToolQuestion = {
      kind: 'tool',
      serverId: this.run.serverId,
      toolName: name,
      args: toolArgs,
      tool,
    };
    const mock = mockOf(this.services.server(this.run.serverId)?.mocks, name);
    const repeat = this.loadCalls.classify(name, toolArgs, tool);
    const reuses = (): boolean =>
      repeat !== undefined && (mock?.kind ?? 'slow') === 'slow' && this.consent.reusesAnswers(question);
    const earlier =
      (await this.server.sharedAnswer('tools/call', params, !this.loadCalls.isUsed)) ??
      (reuses() ? await this.server.earlierAnswer('tools/call', params) : undefined);
    if (earlier) {
      request.outcome.isReused = true;
      this.wire.note(
        'repeat',
        `${name} was not called again: the widget got the earlier answer.`,
        request.eventId,
      );
      return resultFor(request, earlier);
    }
    const handle = await this.consent.forToolCall(
      { ...question, isRepeat: repeat === 'certain' && reuses() && !isReadOnly(tool) },
      request,
      signal,
    );
    this.track(handle, { handle, toolName: name });
    const unsubscribe = this.services.onProgress.subscribe(({ cause, progress }) => {
      if (cause !== handle) return;
      this.track(handle, { handle, toolName: name, progress });
      onProgress?.(progress);
    });
    try {
      return resultFor(request, await this.server.send('tools/call', params, handle, signal));
    } finally {
      unsubscribe();
      this.track(handle, undefined);
    }
  }

  private async contentsOf({ uri, resource }: Download, request: PendingRequest): Promise<BlobPart> {
    if (!resource && asWebUrl(uri)) return decodeBase64(await this.services.backend.fetchDownload(uri));
    const read = resource ?? asArray((await this.askServer('resources/read', { uri }, request)).contents)[0];
    const { text, blob } = asObject(read);
    return asString(text) ?? decodeBase64(asString(blob) ?? '');
  }

  private async whileOpen<Result>(perform: () => Promise<Result>): Promise<Result> {
    this.openCount++;
    try {
      return await perform();
    } finally {
      this.openCount--;
    }
  }

  private track(handle: string, call: CallInFlight | undefined): void {
    if (call) this.calls.set(handle, call);
    else this.calls.delete(handle);
    this.onCallsChange.emit([...this.calls.values()]);
  }
}

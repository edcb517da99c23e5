import { isObject, type JsonObject } from '../../shared/json';
import type { Run } from '../../shared/runs';
import type { Tool } from '../../shared/servers';
import { excerpt } from '../../shared/text';
import { widgetCallRefusal } from '../../shared/visibility';
import { asWebUrl } from '../../shared/web-url';
import { MAX_PENDING, type Answer } from './approvals';
import type { HostServices } from './host-services';
import type { Ticket, WidgetWire } from './widget-wire';

export const REFUSED = -32000;
export const INVALID_PARAMS = -32602;
const INTERNAL_ERROR = -32603;

/** An action that was not carried out. Each dialect passes it to the widget in its own way. */
export class ActionError extends Error {
  constructor(
    message: string,
    readonly code = REFUSED,
  ) {
    super(message);
  }
}

export type UtteranceKind = 'prompt' | 'intent' | 'notice' | 'model context';

const REFUSALS: Partial<Record<Answer, string>> = {
  deny: 'denied by the user',
  withdrawn: 'withdrawn before it was answered',
  'too-many': `refused, because ${MAX_PENDING} requests are already waiting for an answer`,
};

/** What a widget can have the host do. Every dialect ends here, so consent and visibility are written once. */
export class HostActions {
  private readonly closing = new AbortController();

  constructor(
    private readonly services: HostServices,
    private readonly wire: WidgetWire,
    private readonly run: Run,
    private readonly isSkybridge: boolean,
    readonly resize: (height: number) => void,
  ) {}

  async callTool(name: unknown, args: unknown, request: Ticket, signal?: AbortSignal): Promise<JsonObject> {
    if (typeof name !== 'string' || name === '')
      this.refuse('tool call', 'The call names no tool.', request, INVALID_PARAMS);
    const toolArgs = args ?? {};
    if (!isObject(toolArgs))
      this.refuse('tool call', `The arguments for ${name} are not an object.`, request, INVALID_PARAMS);

    const tool = this.services
      .server(this.run.serverId)
      ?.catalogue.tools.find((listed) => listed.name === name);
    const refusal = tool && widgetCallRefusal(tool, this.isSkybridge);
    if (refusal) this.refuse('visibility', refusal, request);
    if (!tool) {
      this.wire.note(
        'visibility',
        `${name} is not in the server's tool list. Most hosts refuse such a call.`,
        request.eventId,
        'warning',
      );
    }
    const consentId = await this.obtainConsent(name, toolArgs, tool, request, signal);
    return this.askServer('tools/call', { name, arguments: toolArgs }, consentId, signal);
  }

  async askServer(
    method: string,
    params: JsonObject,
    cause: string,
    signal?: AbortSignal,
  ): Promise<JsonObject> {
    const { backend } = this.services;
    const asked = backend.request({ serverId: this.run.serverId, runId: this.run.id, method, params, cause });
    signal?.addEventListener('abort', () => {
      // Closing a widget does not undo a call that the user allowed.
      if (!this.closing.signal.aborted) void backend.cancel(cause);
    });
    const outcome = await asked;
    if (!outcome.ok) throw new ActionError(outcome.failure.message, outcome.code ?? INTERNAL_ERROR);
    return outcome.result;
  }

  async openLink(address: unknown, request: Ticket): Promise<void> {
    const url = asWebUrl(address);
    if (!url)
      this.refuse(
        'link',
        `Only http and https links are opened, not ${excerpt(JSON.stringify(address) ?? 'nothing')}.`,
        request,
      );
    const refusal = REFUSALS[await this.services.approvals.ask({ kind: 'link', url }, this.closing.signal)];
    if (refusal) this.refuse('link', `Opening ${url} was ${refusal}.`, request);
    this.wire.note('link', `Opened ${url}`, request.eventId);
    this.services.openExternal(url);
  }

  /** There is no model here, so what the widget says to the conversation is shown instead. */
  say(kind: UtteranceKind, text: string, request: Ticket): void {
    const about = { method: kind, summary: excerpt(text), payload: text, cause: request.eventId };
    this.wire.record({ source: 'host', kind: 'utterance', ...about });
  }

  async saveState(state: unknown): Promise<void> {
    await this.services.backend.saveWidgetState(this.run.id, state ?? null);
  }

  close(): void {
    this.closing.abort();
  }

  /** Returns the id of the event that records the consent. */
  private async obtainConsent(
    toolName: string,
    args: JsonObject,
    tool: Tool | undefined,
    request: Ticket,
    signal?: AbortSignal,
  ): Promise<string> {
    const { serverId } = this.run;
    const allow = (how: string): string => this.wire.note('consent', `${toolName} ${how}`, request.eventId);
    const mode = this.services.consentMode();
    if (mode === 'deny')
      this.refuse('consent', `The call to ${toolName} was denied: widget calls are set to Deny.`, request);
    if (mode === 'allow') return allow('allowed: widget calls are set to Allow');
    if (this.services.server(serverId)?.alwaysAllowed.includes(toolName)) return allow('is always allowed');

    const withdrawal = AbortSignal.any(signal ? [this.closing.signal, signal] : [this.closing.signal]);
    const answer = await this.services.approvals.ask(
      { kind: 'tool', serverId, toolName, args, tool },
      withdrawal,
    );
    const refusal = REFUSALS[answer];
    if (refusal) this.refuse('consent', `The call to ${toolName} was ${refusal}.`, request);
    if (answer === 'once') return allow('allowed once');
    await this.services.backend.setAlwaysAllowed(serverId, toolName, true);
    return allow('allowed from now on');
  }

  private refuse(subject: string, reason: string, request: Ticket, code = REFUSED): never {
    this.wire.note(subject, reason, request.eventId, 'warning');
    throw new ActionError(reason, code);
  }
}

import { asObject, asString, isObject, type JsonObject } from '../../../shared/json';
import { summarizeCall, summarizeResult, preview, textOfContent } from '../../../shared/json-rpc';
import { stateOf } from '../../../shared/runs';
import { asWebUrl } from '../../../shared/web-url';
import { asDisplayMode } from '../../../shared/widgets/meta';
import { OPENAI_KEY } from '../../sandbox/frame-protocol';
import { ActionError, errorFields } from '../action-error';
import type { PendingRequest } from '../widget-wire';
import { resultOf, type DialectHost, type MountContext } from './dialect-host';

/** The host's end of `window.openai`. */
export class AppsSdkHost implements DialectHost {
  readonly dialect = 'apps-sdk';
  /** What `window.openai` holds, and would hold after a reload. */
  readonly told: JsonObject;
  private isLoaded = false;
  /** Saves on their way to the backend, whose echoes must not undo later ones. */
  private savesInFlight = 0;
  private responseMetadata?: JsonObject;

  constructor(
    private readonly mount: MountContext,
    private readonly republish: (globals: JsonObject) => void,
  ) {
    this.told = this.globals();
  }

  accepts(message: JsonObject): boolean {
    return typeof message[OPENAI_KEY] === 'string';
  }

  receive(message: JsonObject, text: string): void {
    const method = String(message[OPENAI_KEY]);
    const params = asObject(message.params);
    const summary =
      method === 'callTool'
        ? summarizeCall('tools/call', params).summary
        : preview(params.prompt ?? params.href ?? params.state ?? params);
    const kind = message.id === undefined ? 'notification' : 'request';
    const pending = this.mount.wire.received(text, { kind, method: `openai.${method}`, summary });
    if (kind === 'request') void this.answer(method, params, message.id, pending);
    else this.obey(method, params);
  }

  loaded(): void {
    this.isLoaded = true;
  }

  sync(): void {
    const { told } = this;
    if (!this.isLoaded) return;
    const isNews = ([key, value]: [string, unknown]): boolean =>
      value !== told[key] &&
      JSON.stringify(value) !== JSON.stringify(told[key]) &&
      (key !== 'widgetState' || this.savesInFlight === 0);
    const globals = Object.entries(this.globals());
    const params = Object.fromEntries(globals.filter(isNews));
    if (Object.keys(params).length === 0) return;
    this.remember(params);
    const entry = {
      kind: 'notification',
      method: 'openai:set_globals',
      summary: Object.keys(params).join(', '),
    } as const;
    this.mount.wire.send({ [OPENAI_KEY]: 'set_globals', params }, entry);
  }

  private remember(globals: JsonObject): void {
    Object.assign(this.told, globals);
    this.republish(globals);
  }

  private globals(): JsonObject {
    const { run, args, profile, conditions, display, modal } = this.mount;
    const { maxHeight, mode } = display;
    const result = resultOf(this.mount);
    // Widgets look for hidden data both at the top and inside the envelopes that came later.
    this.responseMetadata ??= result && {
      ...asObject(result._meta),
      'openai/widgetSessionId': crypto.randomUUID(),
      call_tool_result: result,
      mcp_tool_result: result,
    };
    return {
      toolInput: args,
      toolOutput: result?.structuredContent ?? null,
      toolResponseMetadata: this.responseMetadata ?? null,
      widgetState: stateOf(run, profile.id).widgetState ?? null,
      theme: conditions.theme,
      displayMode: mode,
      view: modal ? { mode: 'modal', params: modal.params } : { mode, params: {} },
      maxHeight,
      locale: conditions.locale,
      safeArea: { insets: conditions.safeArea },
      userAgent: {
        device: { type: conditions.device },
        capabilities: { hover: !conditions.touch, touch: conditions.touch },
      },
    };
  }

  private obey(method: string, params: JsonObject): void {
    const { surface } = this.mount;
    if (method === 'notifyIntrinsicHeight' && typeof params.height === 'number')
      surface.resize(params.height);
    if (method === 'setOpenInAppUrl') surface.show({ appUrl: asWebUrl(params.href) });
    if (method === 'requestClose') surface.close();
  }

  private async answer(
    method: string,
    params: JsonObject,
    id: unknown,
    pending: PendingRequest,
  ): Promise<void> {
    const { wire, surface } = this.mount;
    try {
      const result = await this.perform(method, params, pending);
      wire.reply({ [OPENAI_KEY]: 'response', id, result }, pending, summarizeResult(result ?? {}));
      if (closesWidget(result)) surface.close();
    } catch (thrown) {
      const error = errorFields(thrown, pending.serverError);
      wire.reply({ [OPENAI_KEY]: 'response', id, error }, pending, {
        summary: preview(error.message),
        level: 'error',
      });
    }
  }

  private async perform(
    method: string,
    params: JsonObject,
    pending: PendingRequest,
  ): Promise<JsonObject | undefined> {
    const { actions, surface, display } = this.mount;
    switch (method) {
      case 'callTool': {
        if (isObject(params.name)) throw new ActionError('callTool takes (name, args), not one object.');
        const result = await actions.callTool({ name: params.name, args: params.arguments }, pending);
        // Early widgets read the text from `result`.
        return { ...result, result: textOfContent(result.content) };
      }
      case 'sendFollowUpMessage': {
        const prompt = asString(params.prompt);
        if (prompt === undefined) throw new ActionError('sendFollowUpMessage takes { prompt: string }.');
        actions.say('prompt', prompt, pending);
        return undefined;
      }
      case 'setWidgetState':
        await this.saveState(params.state ?? null);
        return undefined;
      case 'openExternal':
        await actions.openLink(params.href, pending);
        return undefined;
      case 'requestDisplayMode':
        return { mode: surface.requestMode(asDisplayMode(params.mode) ?? display.mode) };
      case 'requestModal':
        await surface.openModal(
          {
            title: asString(params.title),
            template: asString(params.template),
            params: asObject(params.params),
          },
          pending,
        );
        return undefined;
      default:
        throw new ActionError(`window.openai has no method ${method}.`);
    }
  }

  private async saveState(state: unknown): Promise<void> {
    this.remember({ widgetState: state });
    this.savesInFlight++;
    await this.mount.actions.saveState('widgetState', state).finally(() => this.savesInFlight--);
  }
}

export function closesWidget(result: JsonObject | undefined): boolean {
  return asObject(result?._meta)['openai/closeWidget'] === true;
}

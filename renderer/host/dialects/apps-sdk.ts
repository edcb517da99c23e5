import { asObject, asString, type JsonObject } from '../../../shared/json';
import { gistOfCall, gistOfResult, preview, textOfContent } from '../../../shared/json-rpc';
import { errorMessage } from '../../../shared/text';
import { OPENAI_KEY } from '../../sandbox/frame-protocol';
import { MAX_HEIGHT } from '../frame-height';
import { ActionError } from '../host-actions';
import type { Ticket } from '../widget-wire';
import { resultOf, type DialectHost, type MountContext } from './dialect-host';

/** The host's end of `window.openai`. */
export class AppsSdkHost implements DialectHost {
  readonly dialect = 'apps-sdk';
  private theme: string;

  constructor(private readonly mount: MountContext) {
    this.theme = mount.conditions.theme;
  }

  /** What `window.openai` holds when the widget's first script runs. */
  globals(): JsonObject {
    const { run, conditions } = this.mount;
    const result = resultOf(this.mount);
    return {
      toolInput: run.args,
      toolOutput: result?.structuredContent ?? null,
      // Widgets look for hidden data both at the top and inside the envelopes that came later.
      toolResponseMetadata: result
        ? { ...asObject(result._meta), call_tool_result: result, mcp_tool_result: result }
        : null,
      widgetState: run.widgetState ?? null,
      theme: conditions.theme,
      displayMode: 'inline',
      view: { mode: 'inline', params: {} },
      maxHeight: MAX_HEIGHT,
      locale: new Intl.DateTimeFormat().resolvedOptions().locale,
      safeArea: { insets: { top: 0, right: 0, bottom: 0, left: 0 } },
      userAgent: { device: { type: 'desktop' }, capabilities: { hover: true, touch: false } },
    };
  }

  accepts(message: JsonObject): boolean {
    return typeof message[OPENAI_KEY] === 'string';
  }

  receive(message: JsonObject, text: string): void {
    const method = String(message[OPENAI_KEY]);
    const params = asObject(message.params);
    const summary =
      method === 'callTool'
        ? gistOfCall('tools/call', params).summary
        : preview(params.prompt ?? params.href ?? params.state ?? params);
    const kind = message.id === undefined ? 'notification' : 'request';
    const ticket = this.mount.wire.received(text, { kind, method: `openai.${method}`, summary });
    if (kind === 'request') void this.answer(method, params, message.id, ticket);
    else if (typeof params.height === 'number') this.mount.actions.resize(params.height);
  }

  conditionsChanged(): void {
    const { theme } = this.mount.conditions;
    if (theme === this.theme) return;
    this.theme = theme;
    const entry = {
      kind: 'notification',
      method: 'openai:set_globals',
      summary: preview({ theme }),
    } as const;
    this.mount.wire.send({ [OPENAI_KEY]: 'set_globals', params: { theme } }, entry);
  }

  private async answer(method: string, params: JsonObject, id: unknown, ticket: Ticket): Promise<void> {
    const { wire } = this.mount;
    try {
      const result = await this.perform(method, params, ticket);
      wire.reply({ [OPENAI_KEY]: 'response', id, result }, ticket, gistOfResult(result ?? {}));
    } catch (error) {
      const message = errorMessage(error);
      wire.reply({ [OPENAI_KEY]: 'response', id, error: { message } }, ticket, {
        summary: preview(message),
        level: 'error',
      });
    }
  }

  private async perform(method: string, params: JsonObject, ticket: Ticket): Promise<JsonObject | undefined> {
    const { actions } = this.mount;
    switch (method) {
      case 'callTool': {
        const result = await actions.callTool(params.name, params.arguments, ticket);
        // Early widgets read the text from `result`.
        return { ...result, result: textOfContent(result.content) };
      }
      case 'sendFollowUpMessage': {
        const prompt = asString(params.prompt);
        if (prompt === undefined) throw new ActionError('sendFollowUpMessage takes { prompt: string }.');
        actions.say('prompt', prompt, ticket);
        return undefined;
      }
      case 'setWidgetState':
        await actions.saveState(params.state);
        return undefined;
      case 'openExternal':
        await actions.openLink(params.href, ticket);
        return undefined;
      case 'requestDisplayMode':
        return { mode: 'inline' };
      default:
        throw new ActionError(`window.openai has no method ${method}.`);
    }
  }
}

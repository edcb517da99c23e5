import type { BaseContext, CreateMessageResult } from '@modelcontextprotocol/client';
import type { AppBridge } from '@modelcontextprotocol/ext-apps/app-bridge';
import { describeContent } from '../../../shared/hosts/model-view';
import { asArray, asObject, type JsonObject } from '../../../shared/json';
import type { Tool } from '../../../shared/servers';
import { ActionError } from '../action-error';
import type { PendingRequest } from '../widget-wire';
import type { MountContext } from './dialect-host';
import type { McpAppsTransport } from './mcp-apps-transport';

/** Answers a view's requests with host actions. */
export function handleRequests(bridge: AppBridge, transport: McpAppsTransport, mount: MountContext): void {
  const { actions, surface, profile } = mount;

  function pendingOf({ mcpReq }: BaseContext): PendingRequest {
    const pending = transport.pendingOf(mcpReq.id);
    if (!pending) throw new Error(`The id ${mcpReq.id} was used for two requests at once.`);
    return pending;
  }

  // A result goes on as the server sent it; the transport reports where it misses its schema.
  function proxy<Result>(params: JsonObject | undefined, context: BaseContext): Promise<Result> {
    const { method, signal } = context.mcpReq;
    return actions.askServer(
      method,
      { ...params, _meta: undefined },
      pendingOf(context),
      signal,
    ) as Promise<Result>;
  }

  async function refusable(action: Promise<void>): Promise<{ isError?: boolean }> {
    try {
      await action;
      return {};
    } catch (error) {
      if (error instanceof ActionError && profile.refusesWith === 'isError') return { isError: true };
      throw error;
    }
  }

  bridge.oncalltool = async ({ name, arguments: args, _meta }, context) => {
    const { progressToken, ...meta } = _meta ?? {};
    const pending = pendingOf(context);
    const result = await actions.callTool(
      {
        name,
        args,
        meta,
        signal: context.mcpReq.signal,
        onProgress: (progress) => {
          if (progressToken === undefined) return;
          transport.because(pending.eventId);
          void bridge.notification({
            method: 'notifications/progress',
            params: { ...progress, progressToken },
          });
        },
      },
      pending,
    );
    return result as Awaited<ReturnType<NonNullable<AppBridge['oncalltool']>>>;
  };
  bridge.setRequestHandler('tools/list', async ({ params }, context) => {
    const page = await proxy<JsonObject>(params, context);
    const tools = asArray(page.tools).filter(
      (tool) => actions.refusalOf(asObject(tool) as Tool) === undefined,
    );
    return { ...page, tools } as Awaited<ReturnType<AppBridge['listTools']>>;
  });
  bridge.onreadresource = (params, context) =>
    actions.readResource(params.uri, pendingOf(context), () => proxy(params, context));
  bridge.onlistresources = proxy;
  bridge.onlistresourcetemplates = proxy;
  bridge.onlistprompts = proxy;

  bridge.onmessage = async ({ content }, context) => {
    actions.say('prompt', describeContent(content), pendingOf(context));
    return {};
  };
  bridge.onupdatemodelcontext = async ({ content, structuredContent }, context) => {
    const parts = [describeContent(content), JSON.stringify(structuredContent)];
    actions.say('model context', parts.filter(Boolean).join('\n'), pendingOf(context));
    return {};
  };
  bridge.onopenlink = ({ url }, context) => refusable(actions.openLink(url, pendingOf(context)));
  bridge.ondownloadfile = ({ contents }, context) =>
    refusable(actions.download(contents, pendingOf(context)));
  bridge.onrequestdisplaymode = async ({ mode }) => ({ mode: surface.requestMode(mode) });
  bridge.onsetviewstate = async ({ state }) => {
    await actions.saveState('viewState', state);
    return {};
  };
  bridge.oncreatesamplingmessage = async (params, context) => {
    if (params.tools) throw new ActionError('This host does not offer sampling with tools.');
    const question = { kind: 'sampling', params } as const;
    const value = await actions.askForValue(
      question,
      'The sampling request',
      pendingOf(context),
      context.mcpReq.signal,
    );
    return value as CreateMessageResult;
  };
  bridge.addEventListener('sizechange', ({ height }) => {
    if (height !== undefined) surface.resize(height);
  });
}

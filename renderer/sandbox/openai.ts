import { asObject, type JsonObject } from '../../shared/json';
import { OPENAI_KEY } from './frame-protocol';

const post = parent.postMessage.bind(parent);
const pending = new Map<unknown, { resolve: (value: unknown) => void; reject: (error: Error) => void }>();
let lastId = 0;

function ask(method: string, params: unknown): Promise<unknown> {
  return new Promise((resolve, reject) => {
    // What reaches a server is JSON, and a framework's reactive proxy could not be posted as it is.
    const message: unknown = JSON.parse(JSON.stringify({ [OPENAI_KEY]: method, id: ++lastId, params }));
    pending.set(lastId, { resolve, reject });
    post(message, '*');
  });
}

// Widgets test whether a method exists, so what the host does not do stays undefined.
const openai: JsonObject = {
  ...asObject(JSON.parse(decodeURIComponent(document.currentScript?.dataset.globals ?? '{}'))),
  callTool: (name: unknown, args: unknown) => ask('callTool', { name, arguments: args }),
  sendFollowUpMessage: (message: unknown) => ask('sendFollowUpMessage', message),
  // Nobody awaits this one, so a refusal must not surface as the widget's own unhandled rejection.
  openExternal: (link: unknown) => void ask('openExternal', link).catch(() => undefined),
  notifyIntrinsicHeight: (height: unknown) =>
    post({ [OPENAI_KEY]: 'notifyIntrinsicHeight', params: { height } }, '*'),
  requestDisplayMode: (request: unknown) => ask('requestDisplayMode', request),
  setWidgetState: (state: unknown) => {
    const saved = ask('setWidgetState', { state });
    openai.widgetState = state;
    // Deferred, because widgets call this while React is rendering.
    queueMicrotask(() => announce({ widgetState: state }));
    return saved;
  },
};

function announce(globals: JsonObject): void {
  dispatchEvent(new CustomEvent('openai:set_globals', { detail: { globals } }));
}

addEventListener('message', (event: MessageEvent<unknown>) => {
  const message = asObject(event.data);
  if (event.source !== parent || !(OPENAI_KEY in message)) return;
  // This traffic is ours, and would only confuse a bridge that the widget runs beside it.
  event.stopImmediatePropagation();
  if (message[OPENAI_KEY] === 'set_globals') {
    Object.assign(openai, message.params);
    announce(asObject(message.params));
    return;
  }
  const waiting = pending.get(message.id);
  pending.delete(message.id);
  if (message.error) waiting?.reject(new Error(String(asObject(message.error).message)));
  else waiting?.resolve(message.result);
});

Object.assign(window, { openai });
document.currentScript?.remove();

import { asObject, asString } from '../../shared/json';
import { WIDGET_ADDRESS } from '../../shared/sandbox-site';
import { Backlog } from './backlog';
import { allowOf, LEFT_KEY, type FromProxy, type ToProxy } from './frame-protocol';
import { MessageGate } from './message-gate';
import { growHeap, warmUp } from './warm-up';

/** The backlog counts each as a millisecond of work. */
const BURST_MESSAGES = 16;
/** A spare frame that is taken sooner than this would lose more time by growing its heap than it gains. */
const UNUSED_MS = 200;

// The widget can script this frame, so nothing here is a guard: the page validates all that it receives.
const pageOrigin = `http://127.0.0.1:${location.port}`;
// A burst is passed on in parts, since the page would take it whole before it drew again.
const outbox = new Backlog(BURST_MESSAGES);
const tellPage = (message: FromProxy): void => outbox.add(() => parent.postMessage(message, pageOrigin));
// The page has a gate too. This one spares it the cost of receiving what it would drop.
const gate = new MessageGate(1, {
  refused: (rule, text) => tellPage({ kind: 'refusal', rule, text }),
  passLate: (data) => tellPage({ kind: 'message', data }),
});
let isOpaque = false;
let widget: HTMLIFrameElement | undefined;

function obey(command: ToProxy): void {
  if (command.kind === 'warm-up') {
    setTimeout(() => widget ?? growHeap(), UNUSED_MS);
    return warmUp();
  }
  if (command.kind === 'ping') return tellPage({ kind: 'pong' });
  if (command.kind === 'draw') {
    // The widget is about to be judged, which cannot wait for the end of the gate's second.
    gate.flush();
    requestAnimationFrame(() => tellPage({ kind: 'drawn' }));
    return;
  }
  if (command.kind === 'deliver-json') return obey({ kind: 'deliver', data: JSON.parse(command.json) });
  if (command.kind === 'deliver') {
    widget?.contentWindow?.postMessage(command.data, isOpaque ? '*' : location.origin);
    return;
  }
  widget = document.createElement('iframe');
  widget.title = 'Widget document';
  widget.setAttribute('sandbox', command.attributes.sandbox);
  isOpaque = !command.attributes.sandbox.includes('allow-same-origin');
  widget.allow = allowOf(command.attributes);
  widget.addEventListener('load', () => {
    // Any other document here is an error page, whose origin is opaque.
    tellPage(
      isOpaque || widget?.contentDocument
        ? { kind: 'loaded' }
        : { kind: 'escape', directive: 'frame-src', blocked: '' },
    );
  });
  // The second parameter is how MCP-UI tells a widget that render data will come.
  const address = `${WIDGET_ADDRESS}${command.documentId}${command.hasRenderData ? '&waitForRenderData=true' : ''}`;
  // A frame's name outlasts its documents, so a reload can find its way back.
  widget.name = widget.src = address;
  document.body.append(widget);
}

addEventListener('message', ({ source, origin, data }: MessageEvent<unknown>) => {
  if (source === parent && origin === pageOrigin) obey(data as ToProxy);
  else if (source === widget?.contentWindow && gate.admits(data)) {
    const blocked = asString(asObject(data)[LEFT_KEY]);
    tellPage(blocked ? { kind: 'escape', directive: 'frame-src', blocked } : { kind: 'message', data });
  }
});

// A widget's blocked attempt to navigate itself is reported here and nowhere else.
addEventListener('securitypolicyviolation', ({ effectiveDirective, blockedURI }) =>
  tellPage({ kind: 'escape', directive: effectiveDirective, blocked: blockedURI }),
);

tellPage({ kind: 'ready' });

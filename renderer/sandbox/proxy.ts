import { WIDGET_PATH } from '../../shared/sandbox-site';
import { SANDBOX_FLAGS, type FromProxy, type ToProxy } from './frame-protocol';

// The widget can script this frame, so nothing here is a guard: the page validates all that it receives.
const pageOrigin = `http://127.0.0.1:${location.port}`;
const tellPage = (message: FromProxy): void => parent.postMessage(message, pageOrigin);
let widget: HTMLIFrameElement | undefined;

function obey(command: ToProxy): void {
  if (command.kind === 'deliver') {
    widget?.contentWindow?.postMessage(command.data, location.origin);
    return;
  }
  widget = document.createElement('iframe');
  widget.title = 'Widget document';
  widget.setAttribute('sandbox', SANDBOX_FLAGS);
  widget.addEventListener('load', () => tellPage({ kind: 'loaded' }));
  widget.src = WIDGET_PATH;
  document.body.append(widget);
}

addEventListener('message', ({ source, origin, data }: MessageEvent<unknown>) => {
  if (source === parent && origin === pageOrigin) obey(data as ToProxy);
  else if (source === widget?.contentWindow) tellPage({ kind: 'message', data });
});

// A widget's blocked attempt to navigate itself is reported here and nowhere else.
addEventListener('securitypolicyviolation', ({ effectiveDirective, blockedURI }) =>
  tellPage({ kind: 'escape', directive: effectiveDirective, blocked: blockedURI }),
);

tellPage({ kind: 'ready' });

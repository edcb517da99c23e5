import { asObject, type JsonObject } from '../../shared/json';
import { newSite, PROXY_PATH, siteOrigin } from '../../shared/sandbox-site';
import { SANDBOX_FLAGS, type ToProxy } from '../sandbox/frame-protocol';

/** One widget instance's outer frame, on a site of its own. It is never reused. */
export class SandboxFrame {
  readonly site = newSite();
  readonly element = document.createElement('div');
  readonly ready: Promise<void>;
  onMessage?: (message: JsonObject) => void;
  /** The widget posted to `window.top`, past its proxy. */
  onStray?: (data: unknown) => void;
  private readonly iframe = document.createElement('iframe');
  private readonly origin = siteOrigin(this.site, location.port);
  private readonly listening = new AbortController();

  constructor(parent: HTMLElement) {
    this.ready = new Promise((resolve) => {
      const receive = ({ source, origin, data }: MessageEvent<unknown>): void => {
        if (origin !== this.origin) return;
        if (source !== this.iframe.contentWindow) this.onStray?.(data);
        else if (asObject(data).kind === 'ready') resolve();
        else this.onMessage?.(asObject(data));
      };
      addEventListener('message', receive, { signal: this.listening.signal });
    });
    this.watchForEscape();
    this.iframe.title = 'Widget sandbox';
    this.iframe.setAttribute('sandbox', SANDBOX_FLAGS);
    this.iframe.style.cssText = 'display: block; width: 100%; height: 100%; border: 0';
    this.iframe.src = this.origin + PROXY_PATH;
    this.element.style.height = '100%';
    // A frame in a shadow tree is left out of `top.frames`, through which one widget could post to another.
    this.element.attachShadow({ mode: 'open' }).append(this.iframe);
    parent.append(this.element);
  }

  /** A blocked navigation of the proxy is reported to the page, with no word of which frame; its second load tells. */
  private watchForEscape(): void {
    const options = { signal: this.listening.signal };
    let blocked = 'another page';
    let loads = 0;
    addEventListener('securitypolicyviolation', (event) => (blocked = event.blockedURI), options);
    this.iframe.addEventListener('load', () => {
      if (++loads > 1) this.onMessage?.({ kind: 'escape', directive: 'frame-src', blocked });
    });
  }

  send(command: ToProxy): void {
    this.iframe.contentWindow?.postMessage(command, this.origin);
  }

  destroy(): void {
    this.listening.abort();
    this.element.remove();
  }
}

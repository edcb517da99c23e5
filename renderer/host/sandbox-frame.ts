import type { Overrides } from '../../shared/emulation';
import { asObject, type JsonObject } from '../../shared/json';
import { PROXY_PATH, siteOrigin } from '../../shared/sandbox-site';
import type { FrameAttributes } from '../../shared/widgets/sandbox';
import { allowOf, PROBE_KEY, type ProbeCommand, type ToProxy } from '../sandbox/frame-protocol';
import { Backlog } from '../sandbox/backlog';

const PING_MS = 1000;
const PINGS_UNTIL_HUNG = 3;
/** A slow machine gets longer before a widget is judged as it stands. */
const PINGS_UNTIL_GIVEN_UP = 8;
/** Chromium never draws a frame that is out of sight. */
const DRAW_MS = 1000;
/** How long a widget's messages may keep the window busy at a stretch. */
const SLICE_MS = 5;

/** One widget instance's outer frame. It is never reused. */
export class SandboxFrame {
  readonly element = document.createElement('div');
  readonly ready: Promise<void>;
  /** Tells it from the other frames of its site. */
  readonly url: string;
  overrides: Overrides = {};
  onMessage?: (message: JsonObject) => void;
  /** The widget posted to `window.top`, past its proxy. */
  onStray?: () => void;
  private onHang?: (isHung: boolean) => void;
  private unansweredPings = 0;
  private hasLeft = false;
  private readonly awaitingPong: ((hasAnswered: boolean) => void)[] = [];
  private onDrawn?: () => void;
  private readonly iframe = document.createElement('iframe');
  private readonly origin: string;
  private readonly listening = new AbortController();

  constructor(
    parent: HTMLElement,
    readonly site: string,
    readonly attributes: FrameAttributes,
  ) {
    this.origin = siteOrigin(site, location.port);
    this.url = `${this.origin}${PROXY_PATH}?${crypto.randomUUID()}`;
    this.ready = new Promise((resolve) => {
      const inbox = new Backlog(SLICE_MS);
      const read = (message: JsonObject): void => {
        if (this.listening.signal.aborted) return;
        if (message.kind === 'ready') resolve();
        else if (message.kind === 'pong') this.takePong();
        else if (message.kind === 'drawn') this.onDrawn?.();
        else this.onMessage?.(message);
      };
      const receive = ({ source, origin, data }: MessageEvent<unknown>): void => {
        const proxy = this.iframe.contentWindow;
        if (origin !== this.origin || !source) return;
        if (source === proxy) inbox.add(() => read(asObject(data)));
        else if ('parent' in source && source.parent === proxy) this.onStray?.();
      };
      addEventListener('message', receive, { signal: this.listening.signal });
    });
    this.watchForEscape();
    this.iframe.title = 'Widget sandbox';
    this.iframe.setAttribute('sandbox', attributes.sandbox);
    this.iframe.allow = allowOf(attributes);
    this.iframe.style.cssText = 'display: block; width: 100%; height: 100%; border: 0';
    this.iframe.src = this.url;
    this.element.style.height = '100%';
    // A frame in a shadow tree is left out of `top.frames`, through which one widget could post to another.
    this.element.attachShadow({ mode: 'open' }).append(this.iframe);
    // To the page this element is what has the focus, and so what a dialog gives it back to.
    this.element.focus = () => this.focus();
    parent.append(this.element);
  }

  send(command: ToProxy): void {
    this.iframe.contentWindow?.postMessage(command, this.origin);
  }

  /** The proxy shares the widget's process, so it stops answering when the widget hangs. */
  watchForHang(onHang: (isHung: boolean) => void): void {
    this.onHang = onHang;
    const timer = setInterval(() => {
      // The error page that has replaced the proxy answers no ping, and is not hung.
      if (this.hasLeft) return this.takePong();
      if (this.unansweredPings++ === PINGS_UNTIL_HUNG) onHang(true);
      if (this.unansweredPings > PINGS_UNTIL_GIVEN_UP) this.release(false);
      this.send({ kind: 'ping' });
    }, PING_MS);
    this.listening.signal.addEventListener('abort', () => clearInterval(timer));
  }

  /** Resolves to true once the widget's script yields, or to false if it has not after the time limit. */
  responds(): Promise<boolean> {
    if (!this.onHang) return Promise.resolve(true);
    if (this.unansweredPings > PINGS_UNTIL_GIVEN_UP) return Promise.resolve(false);
    this.send({ kind: 'ping' });
    return new Promise((resolve) => this.awaitingPong.push(resolve));
  }

  /** Whether its process is free enough to answer in time. */
  answersWithin(milliseconds: number): Promise<boolean> {
    this.send({ kind: 'ping' });
    return new Promise((resolve) => {
      this.awaitingPong.push(resolve);
      setTimeout(resolve, milliseconds, false);
    });
  }

  /** Resolves at the next animation frame, which is when a widget learns of a new size. */
  draws(): Promise<void> {
    this.send({ kind: 'draw' });
    return new Promise((resolve) => {
      this.onDrawn = resolve;
      setTimeout(resolve, DRAW_MS);
    });
  }

  /** Resolves once some of it is in view, to whether it had been out of view. */
  comesIntoView(): Promise<boolean> {
    let wasOut = false;
    return new Promise((resolve) => {
      const observer = new IntersectionObserver((entries) => {
        if (!entries.at(-1)?.isIntersecting) return void (wasOut = true);
        observer.disconnect();
        resolve(wasOut);
      });
      observer.observe(this.iframe);
    });
  }

  /** Puts the focus where it last was in the widget, or else on its first control. */
  focus(): void {
    this.iframe.focus();
    this.tellProbe({ type: 'focus' });
  }

  tellProbe(command: ProbeCommand): void {
    this.send({ kind: 'deliver', data: { [PROBE_KEY]: command } });
  }

  get hasFocus(): boolean {
    return document.activeElement === this.element;
  }

  destroy(): void {
    this.listening.abort();
    this.element.remove();
  }

  private takePong(): void {
    if (this.unansweredPings > PINGS_UNTIL_HUNG) this.onHang?.(false);
    this.unansweredPings = 0;
    this.release(true);
  }

  private release(hasAnswered: boolean): void {
    for (const resolve of this.awaitingPong.splice(0)) resolve(hasAnswered);
  }

  /** A blocked navigation of the proxy is reported to the page, without naming the frame, so the frame is known by its second load. */
  private watchForEscape(): void {
    let blocked = '';
    let loads = 0;
    const report = (): void => this.onMessage?.({ kind: 'escape', directive: 'frame-src', blocked });
    const noteViolation = ({ blockedURI }: SecurityPolicyViolationEvent): void => {
      // The load can come first.
      const isLate = this.hasLeft && blocked === '';
      blocked = blockedURI;
      if (isLate) report();
    };
    addEventListener('securitypolicyviolation', noteViolation, { signal: this.listening.signal });
    this.iframe.addEventListener('load', () => {
      this.hasLeft = ++loads > 1;
      if (this.hasLeft) report();
    });
  }
}

import type { WidgetDocument } from '../../../shared/backend-api';

/** The scripts that run inside frames, each minified to one line. */
export interface SandboxScripts {
  proxy: string;
  probe: string;
  openai: string;
}

/** What may come before the first element, the doctype included. */
const PROLOGUE = /^(?:\s|<!--[\s\S]*?-->|<\?[^>]*>)*(<!doctype[^>]*>)?/i;

/** Puts our scripts ahead of the widget's own, adding no line and keeping the rendering mode. */
export function instrument({ html, openAiGlobals }: WidgetDocument, scripts: SandboxScripts): string {
  const [prologue = '', ownDoctype] = PROLOGUE.exec(html) ?? [];
  const rest = html.slice(prologue.length);
  // Hosts that use srcdoc render a fragment in standards mode.
  const doctype = ownDoctype || /^<html[\s>]/i.test(rest) ? '' : '<!doctype html>';
  const openAi = openAiGlobals
    ? `<script data-globals="${encodeURIComponent(JSON.stringify(openAiGlobals))}">${scripts.openai}</script>`
    : '';
  return `${prologue}${doctype}<script>${scripts.probe}</script>${openAi}${rest}`;
}

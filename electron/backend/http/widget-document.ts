import type { WidgetDocument } from '../../../shared/backend-api';

/** The scripts that run inside frames, each minified to one line. */
export interface SandboxScripts {
  proxy: string;
  probe: string;
  openai: string;
}

/** What may come before the first element, then the doctype or the root tag if either is next. */
const PROLOGUE = /^((?:\s|<!--[\s\S]*?-->|<\?[^>]*>)*)(<!doctype[^>]*>|(?=<html[\s>])())?/i;

/** Puts our scripts ahead of the widget's own, adding no line and keeping the rendering mode. */
export function instrument({ html, openAiGlobals }: WidgetDocument, scripts: SandboxScripts): string {
  const [prologue = '', , opening] = PROLOGUE.exec(html) ?? [];
  // Hosts that use srcdoc render a fragment in standards mode.
  const doctype = opening === undefined ? '<!doctype html>' : '';
  const openAi = openAiGlobals
    ? `<script data-globals="${encodeURIComponent(JSON.stringify(openAiGlobals))}">${scripts.openai}</script>`
    : '';
  return `${prologue}${doctype}<script>${scripts.probe}</script>${openAi}${html.slice(prologue.length)}`;
}

import { takeScriptInput } from './script-input';

// Frames an MCP-UI external URL and relays its messages. Being another origin, it is beyond the probe.
const url = new URL(String(takeScriptInput()));
if (new URLSearchParams(location.search).has('waitForRenderData'))
  url.searchParams.set('waitForRenderData', 'true');

const page = document.createElement('iframe');
page.title = 'External page';
page.style.cssText = 'position: fixed; inset: 0; width: 100%; height: 100%; border: 0';
page.src = url.href;
document.body.append(page);

addEventListener('message', ({ source, data }: MessageEvent<unknown>) => {
  if (source === parent) page.contentWindow?.postMessage(data, url.origin);
  else if (source === page.contentWindow) parent.postMessage(data, '*');
});

import type { Event, WebContents, WebContentsWillFrameNavigateEventParams } from 'electron';
import { mayNavigate } from './frame-rules';

/** Blocks unwanted navigation and popups. It must run before anything loads. */
export function guard(contents: WebContents, pageOrigin: string): void {
  const checkNavigation = (event: Event<WebContentsWillFrameNavigateEventParams>): void => {
    const depth = event.isMainFrame ? 0 : event.frame?.parent?.parent ? 2 : 1;
    if (!mayNavigate(event.url, depth, pageOrigin)) event.preventDefault();
  };
  contents.on('will-frame-navigate', checkNavigation);
  contents.on('will-redirect', checkNavigation);

  // The handler is not told which frame asked, so links go through the page's confirmation instead.
  contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  // A widget's beforeunload handler must not keep the window open.
  contents.on('will-prevent-unload', (event) => event.preventDefault());
}

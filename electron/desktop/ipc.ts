import { shell, type IpcMainEvent, type WebContents } from 'electron';
import { asWebUrl } from '../../shared/web-url';
import type { Backend } from '../backend';
import { CHANNELS } from './channels';

/** The desktop app's channel: the backend interface over IPC, for the page's own frame only. */
export function connectOverIpc(contents: WebContents, backend: Backend): void {
  const isFromPage = ({ senderFrame }: IpcMainEvent): boolean =>
    senderFrame === contents.mainFrame && senderFrame.origin === backend.server.origin;
  let page: { receive?: (message: string) => void; disconnect?: () => void } | undefined;

  const connect = (): NonNullable<typeof page> => {
    const connected: NonNullable<typeof page> = {};
    connected.disconnect = backend.connectPage({
      send: (message) => {
        // A response for a page that has since reloaded must not reach the new page.
        if (page === connected && !contents.isDestroyed()) contents.send(CHANNELS.rpc, message);
      },
      subscribe: (listener) => (connected.receive = listener),
    });
    return connected;
  };
  const disconnect = (): void => {
    page?.disconnect?.();
    page = undefined;
  };

  contents.ipc.on(CHANNELS.rpc, (event, message: unknown) => {
    if (!isFromPage(event) || typeof message !== 'string') return;
    page ??= connect();
    page.receive?.(message);
  });
  contents.ipc.on(CHANNELS.openExternal, (event, address: unknown) => {
    const url = asWebUrl(address);
    if (isFromPage(event) && url) void shell.openExternal(url);
  });
  contents.on('did-navigate', disconnect);
  contents.on('render-process-gone', disconnect);
  contents.on('destroyed', disconnect);
}

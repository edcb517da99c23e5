import { contextBridge, ipcRenderer } from 'electron';
import type { DesktopBridge } from '../shared/backend-api';
import type { CommandId } from '../shared/commands';
import { CHANNELS } from './desktop/channels';

// Listeners get the message alone: Electron's event object would hand the page `ipcRenderer`.
const bridge: DesktopBridge = {
  send: (message) => ipcRenderer.send(CHANNELS.rpc, message),
  subscribe: (listener) => void ipcRenderer.on(CHANNELS.rpc, (_event, message: string) => listener(message)),
  openExternal: (url) => ipcRenderer.send(CHANNELS.openExternal, url),
  onMenuCommand: (listener) =>
    void ipcRenderer.on(CHANNELS.menu, (_event, command: CommandId) => listener(command)),
};

contextBridge.exposeInMainWorld('desktop', bridge);

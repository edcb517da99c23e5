import { app, dialog, type BrowserWindow } from 'electron';
import type { Workspace } from '../backend';

/** A second crash this soon would probably be followed by a third. */
const REPEAT_MS = 60_000;

/** Loads the page again when its process has ended. Servers, runs and the log are the backend's, and live on. */
export function recoverFromCrashes(window: BrowserWindow, workspace: Workspace): void {
  let loadedAgainAt = -Infinity;

  async function asksToReload(reason: string): Promise<boolean> {
    const { response } = await dialog.showMessageBox(window, {
      type: 'error',
      message: `The window has stopped again (${reason})`,
      detail: 'Your servers are still running.',
      buttons: ['Reload', 'Quit'],
      defaultId: 0,
      cancelId: 0,
    });
    return response === 0;
  }

  async function recover(reason: string): Promise<void> {
    if (Date.now() - loadedAgainAt < REPEAT_MS && !(await asksToReload(reason))) return app.quit();
    if (window.isDestroyed()) return;
    loadedAgainAt = Date.now();
    workspace.notices.add(`The window stopped (${reason}) and was loaded again.`);
    window.webContents.reload();
  }

  window.webContents.on('render-process-gone', (_event, { reason }) => void recover(reason));
}

import { setTimeout as delay } from 'node:timers/promises';
import { app, dialog } from 'electron';
import { PRODUCT } from '../../shared/product';
import type { Backend } from '../backend';

const SERVERS_DEADLINE_MS = 3000;

/** Electron does not await anything on quit, so the first quit is cancelled while servers end and files are saved. */
export function closeBeforeQuit(backend: Backend): void {
  const { storage } = backend.workspace;
  let closing: Promise<void> | undefined;
  let isClosed = false;
  let isSignalled = false;

  async function close(): Promise<void> {
    const closed = Promise.race([backend.close(), delay(SERVERS_DEADLINE_MS, undefined, { ref: false })]);
    // Save even if a server does not end in time.
    let problems = (await closed.catch(console.error)) ?? (await storage.flush());
    // After a signal, as at logout, nobody may be there to answer.
    while (problems.length > 0 && !isSignalled && (await asksToRetry(problems)))
      problems = await storage.flush();
    for (const problem of problems) console.error(`widgetscope: Changes were lost. ${problem}`);
  }

  app.on('before-quit', (event) => {
    if (isClosed) return;
    event.preventDefault();
    closing ??= close()
      .catch(console.error)
      .finally(() => {
        isClosed = true;
        app.quit();
      });
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(signal, () => {
      isSignalled = true;
      app.quit();
    });
}

/** It has no parent, since closing the window is the usual way to quit. */
async function asksToRetry(problems: string[]): Promise<boolean> {
  const { response } = await dialog.showMessageBox({
    type: 'warning',
    message: `${PRODUCT.name} could not save your changes`,
    detail: problems.join('\n\n'),
    buttons: ['Try again', 'Quit without saving'],
    defaultId: 0,
    cancelId: 0,
  });
  return response === 0;
}

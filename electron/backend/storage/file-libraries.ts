import type { writeFile } from 'atomically';
import type { lock, lockSync } from 'proper-lockfile';

interface FileLibraries {
  lock: typeof lock;
  lockSync: typeof lockSync;
  writeFile: typeof writeFile;
}

let loading: Promise<FileLibraries> | undefined;

/** They handle the process's signals from the moment that they load, so a program that stores nothing never loads them. */
export function loadFileLibraries(): Promise<FileLibraries> {
  return (loading ??= load());
}

async function load(): Promise<FileLibraries> {
  // Node ignores a limit on file size, and the write fails. With only their handlers, the process would end.
  process.on('SIGXFSZ', () => undefined);
  const [locking, writing] = await Promise.all([import('proper-lockfile'), import('atomically')]);
  return { lock: locking.lock, lockSync: locking.lockSync, writeFile: writing.writeFile };
}

import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { loadFileLibraries } from './file-libraries';

/** Long enough for a virus scanner to let go of the file, which is what retrying is for. */
const RETRY_MS = 500;
const TEMPORARY_SUFFIX = /\.tmp-\d{10}[a-f\d]{6}$/;

/** Replaces a file whole, or leaves it as it was. */
export async function replaceFile(path: string, text: string, mode?: number): Promise<void> {
  const { writeFile } = await loadFileLibraries();
  // Given a string, `atomically` takes a partial write to a nearly full disk for success.
  return writeFile(path, Readable.from(text), { mode, timeout: RETRY_MS });
}

/** What `replaceFile` is writing beside this file, or left there when its process was killed. */
export function temporaryFilesOf(path: string): string[] {
  return readdirSync(dirname(path))
    .filter((name) => TEMPORARY_SUFFIX.test(name) && name.replace(TEMPORARY_SUFFIX, '') === basename(path))
    .map((name) => join(dirname(path), name));
}

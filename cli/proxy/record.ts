import { join, parse } from 'node:path';
import { checkRecordPath, loadFileLibraries, ProxiedServer, Workspace } from '../../electron/backend';
import { asObject } from '../../shared/json';
import { errorMessage } from '../../shared/text';
import { tell } from '../terminal';
import type { CaptureFile } from './capture-file';

const { lockSync } = await loadFileLibraries();

/** A host may start several proxies from one entry, and they must not write to one file. */
function claim(path: string): string {
  checkRecordPath(path);
  try {
    lockSync(path, { onCompromised: () => undefined });
    return path;
  } catch (error) {
    if (asObject(error).code !== 'ELOCKED') return path;
    const { dir, name, ext } = parse(path);
    const own = join(dir, `${name}.${process.pid}${ext}`);
    tell(`Another proxy records to ${path}, so this one records to ${own}.`);
    return own;
  }
}

/** Writes the capture as an ordinary recording. Returns a function that finishes it, once the capture has ended. */
export function recordCapture(capture: CaptureFile, path: string, distDir: string): () => Promise<unknown> {
  const workspace = new Workspace({ distDir, cwd: process.cwd(), isUnattended: true });
  const told = new Set<string>();
  workspace.notices.onChange.subscribe((notices) => {
    for (const notice of notices) if (!told.has(notice) && told.add(notice)) tell(notice);
  });
  const { assets, lookups, journal, runs, hosts, servers } = workspace;
  const session = new ProxiedServer({ journal, runs, hosts, assets, lookups, serverId: servers.newId() });
  workspace.record(claim(path));
  capture.onLine.subscribe((line) => {
    try {
      session.take(line);
      if (line.type === 'start') servers.list(session);
    } catch (error) {
      workspace.notices.add(`The recording lacks something that passed: ${errorMessage(error)}`);
    }
  });
  return () => workspace.close();
}

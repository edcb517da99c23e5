import { once } from 'node:events';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { watch } from 'chokidar';
import picomatch from 'picomatch';
import { errorMessage } from '../../../shared/text';
import { expandHome } from '../config/target-text';

/** A save or a build touches several files, and they are one change. */
const QUIET_MS = 60;
/** Changes of one file in a row, each this soon after the last, that suggest the server writes it. */
const LOOP = { changes: 8, gapMs: 4000 };
const NEVER_SOURCE = new Set(['node_modules', '.git']);

export interface WatchListener {
  /** Given the path from the folder where the globs start. */
  changed(path: string): void;
  failed(message: string): void;
}

interface Pattern {
  /** The part before the first wildcard. */
  base: string;
  maxDepth: number;
  matches(path: string): boolean;
}

const isInside = (path: string, folder: string): boolean => {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
};

/** A pattern without a wildcard is a file, or a folder with all that is in it. */
function patternOf(text: string, cwd: string): Pattern {
  const { base: start, glob } = picomatch.scan(expandHome(text).split(sep).join('/'), { unescape: true });
  const base = resolve(cwd, start);
  const isMatch = glob === '' ? () => true : picomatch(glob, { windows: sep !== '/' });
  return {
    base,
    maxDepth: glob === '' || glob.includes('**') ? Infinity : glob.split('/').length,
    matches: (path) => isInside(path, base) && isMatch(relative(base, path)),
  };
}

/** Resolves, once it is watching, to a function that stops it. A glob that starts with `!` excludes files. */
export async function watchFiles(
  globs: string[],
  cwd: string,
  listener: WatchListener,
): Promise<() => Promise<void>> {
  const wanted = globs
    .filter((glob) => !glob.startsWith('!'))
    .map((glob) => ({ glob, ...patternOf(glob, cwd) }));
  const unwanted = globs.filter((glob) => glob.startsWith('!')).map((glob) => patternOf(glob.slice(1), cwd));
  const leadsToMatch = (path: string): boolean =>
    wanted.some(({ base, maxDepth }) => {
      const steps = relative(base, path).split(sep);
      return (
        isInside(base, path) ||
        (isInside(path, base) && steps.length <= maxDepth && !steps.some((step) => NEVER_SOURCE.has(step)))
      );
    });
  // From above each base, because a build may delete that folder and make it again.
  const roots = wanted.map(({ base }) => (isInside(base, cwd) ? cwd : dirname(base)));
  const watcher = watch([...new Set(roots)], {
    ignored: (path) => !leadsToMatch(path),
    ignorePermissionErrors: true,
  });

  let last = { path: '', at: 0, changes: 0 };
  function report(path: string): void {
    const isRepeat = path === last.path && Date.now() - last.at < LOOP.gapMs;
    last = { path, at: Date.now(), changes: isRepeat ? last.changes + 1 : 1 };
    if (last.changes === LOOP.changes)
      listener.failed(`${path} keeps changing. If the server writes it, add !${path} to the watched files.`);
    listener.changed(path);
  }

  const unmatched = new Set(wanted);
  let isReady = false;
  let timer: NodeJS.Timeout | undefined;
  watcher.on('error', (error) => listener.failed(`Files cannot be watched: ${errorMessage(error)}`));
  watcher.on('all', (event, path) => {
    const matching = wanted.filter(({ matches }) => matches(path));
    if (event.endsWith('Dir') || matching.length === 0 || unwanted.some(({ matches }) => matches(path)))
      return;
    matching.forEach((pattern) => unmatched.delete(pattern));
    if (!isReady) return;
    clearTimeout(timer);
    timer = setTimeout(() => report(relative(cwd, path)), QUIET_MS);
  });
  if (wanted.length > 0) await once(watcher, 'ready').catch(() => undefined);
  isReady = true;
  for (const { glob } of unmatched) listener.failed(`No file matches the watched ${glob} yet, in ${cwd}.`);
  return () => {
    clearTimeout(timer);
    return watcher.close();
  };
}

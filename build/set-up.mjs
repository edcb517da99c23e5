// Runs before any dependency is installed, so it imports only Node's own modules.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, runOrExit, say } from './run.mjs';

const SOURCE_FOLDERS = ['api', 'cli', 'driver', 'electron', 'examples', 'renderer', 'shared'];

/** Runs a step unless its inputs are what they were when it last succeeded. */
function whenChanged(stampPath, inputs, step) {
  const hash = createHash('sha256');
  for (const path of inputs) hash.update(path).update(readFileSync(join(root, path)));
  const digest = hash.digest('hex');
  const stamp = join(root, stampPath);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  step();
  writeFileSync(stamp, digest);
}

function sourceFiles() {
  return SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name)),
  )
    .filter((path) => !path.endsWith('.test.ts') && statSync(join(root, path)).isFile())
    .sort();
}

export function installAndBuild() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    say(`Building Widgetscope needs Node 20.19 or later; this is ${process.version}.`);
    process.exit(2);
  }
  whenChanged('node_modules/.set-up', ['package-lock.json'], () => {
    say('Installing dependencies…');
    // On Windows npm is a batch file, which only a shell can start.
    runOrExit(
      'npm',
      ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'],
      {
        shell: process.platform === 'win32',
      },
    );
  });
  whenChanged(
    'dist/.set-up',
    ['package.json', 'package-lock.json', 'build/build.mjs', 'build/notices.mjs', ...sourceFiles()],
    () => {
      say('Building…');
      runOrExit(process.execPath, ['build/build.mjs']);
    },
  );
}

import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** Set-up speaks on stderr, because browser mode's address is read from stdout. */
export function say(message) {
  process.stderr.write(`${message}\n`);
}

/** Runs a command in the project's folder with its output on stderr, and returns whether it succeeded. */
export function run(command, args, options = {}) {
  return spawnSync(command, args, { cwd: root, stdio: ['ignore', 2, 2], ...options }).status === 0;
}

export function runOrExit(command, args, options) {
  if (run(command, args, options)) return;
  say(`Set-up failed at: ${[command, ...args].join(' ')}`);
  process.exit(2);
}

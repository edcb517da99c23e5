import { setTimeout as delay } from 'node:timers/promises';
import { shellEnv } from 'shell-env';

const LIMIT_MS = 3000;

/** An app opened from the Dock or a menu lacks the shell's PATH, and so would not find npx or uvx. */
export async function adoptLoginPath(askShell: () => Promise<NodeJS.ProcessEnv> = shellEnv): Promise<void> {
  if (process.platform === 'win32') return;
  const env = await Promise.race([askShell(), delay(LIMIT_MS, undefined, { ref: false })]);
  process.env.PATH = joinPaths(env?.PATH, process.env.PATH);
}

export function joinPaths(...paths: (string | undefined)[]): string {
  return [...new Set(paths.flatMap((path) => path?.split(':') ?? []))].join(':');
}

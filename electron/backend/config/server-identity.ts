import { basename } from 'node:path';
import type { ServerConfig, Target } from '../../../shared/servers';
import { formatCommandLine } from './target-text';

/** What makes two configurations the same server. */
export function keyOf({ target }: ServerConfig): string {
  return target.transport === 'http'
    ? target.url
    : `${formatCommandLine([target.command, ...target.args])} in ${target.cwd}`;
}

/** What to call a server until it has said its name. */
export function nameOfTarget(target: Target): string {
  if (target.transport === 'http') return URL.canParse(target.url) ? new URL(target.url).host : target.url;
  const script = target.args.find((word) => !word.startsWith('-'));
  return [target.command, ...(script ? [script] : [])].map((word) => basename(word)).join(' ');
}

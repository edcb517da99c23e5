import { styleText } from 'node:util';
import { revealControls, excerpt } from '../shared/text';

export const COULD_NOT_RUN = 2;
export const QUIT_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Speaks on stderr, which leaves stdout to what programs read. */
export function tell(message: string): void {
  // Later lines are marked, since they may be a server's, and a CI runner obeys some lines.
  process.stderr.write(`widgetscope: ${revealControls(message).replaceAll('\n', '\n  | ')}\n`);
}

export function paint(style: Parameters<typeof styleText>[0], text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

/** Whatever came from a server or a widget stays on its line, and cannot drive the terminal. */
export function plain(text: string): string {
  return revealControls(excerpt(text, 600));
}

/** A reader such as `head` may leave early. The command must still end its servers and give its own exit code. */
export function outliveReaders(): void {
  for (const stream of [process.stdout, process.stderr])
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE') throw error;
    });
}

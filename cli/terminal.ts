import { revealControls } from '../shared/text';

export const QUIT_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Speaks on stderr, which leaves stdout to what programs read. */
export function tell(message: string): void {
  process.stderr.write(`widgetscope: ${revealControls(message)}\n`);
}

import type { Notices } from './notices';

const EVENTS = ['unhandledRejection', 'uncaughtException'] as const;

/**
 * Shows uncaught errors as notices, since ending the process would lose the user's servers, runs and log.
 * The handlers are process-wide, so only a program that owns its process calls this. Returns a function that removes them.
 */
export function reportUncaughtErrors({ notices }: { notices: Notices }): () => void {
  const report = (error: unknown): void => notices.reportFault(error);
  for (const event of EVENTS) process.on(event, report);
  return () => EVENTS.forEach((event) => process.off(event, report));
}

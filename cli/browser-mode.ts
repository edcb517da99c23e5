import {
  launch,
  mountControlSocket,
  reportUncaughtErrors,
  startBackend,
  type Backend,
  type Invocation,
  type LaunchRequest,
} from '../electron/backend';
import { errorMessage } from '../shared/text';
import { QUIT_SIGNALS, tell } from './terminal';

export async function runInBrowser(
  request: LaunchRequest,
  distDir: string,
  { port, shouldOpen }: NonNullable<Invocation['browser']>,
): Promise<void> {
  const backend = await startBackend({ distDir, dataDir: request.dataDir, cwd: request.cwd }, port);
  reportUncaughtErrors(backend.workspace);
  let closing: Promise<void> | undefined;
  // Servers run in process groups of their own, which Ctrl+C does not reach.
  for (const signal of QUIT_SIGNALS) process.on(signal, () => void (closing ??= quit(backend)));

  const address = mountControlSocket(backend);
  [...backend.workspace.notices.all(), ...request.problems].forEach(tell);
  const launched = launch(backend.workspace, request);
  process.stdout.write(`${address}\n`);
  if (shouldOpen) void openBrowser(address);
  const problem = await launched;
  if (problem) tell(problem);
}

async function quit(backend: Backend): Promise<void> {
  try {
    for (const problem of await backend.close()) tell(`Changes were lost. ${problem}`);
  } catch (error) {
    tell(errorMessage(error));
  }
  process.exit(0);
}

async function openBrowser(address: string): Promise<void> {
  const giveUp = (error: unknown): void =>
    tell(`No browser could be opened (${errorMessage(error)}). Open the address above.`);
  const { default: open } = await import('open');
  await open(address).then((opener) => opener.on('error', giveUp), giveUp);
}

import { constants } from 'node:os';
import { endWholeTree, ServerProcess } from '../../electron/backend';
import { describeFailure, type StdioTarget } from '../../shared/servers';
import { errorMessage } from '../../shared/text';
import { COULD_NOT_RUN } from '../terminal';
import type { CaptureFile } from './capture-file';
import { readLines, TOO_LARGE } from './lines';
import type { Message } from './message';
import type { ServerEnd, Upstream, UpstreamListener } from './upstream';

const MAX_UNREAD_STDERR_BYTES = 1e6;

/** Passes a server's output on to the host's log. A host that never reads it must not stall the server. */
export function passOutput(output: Buffer | string): void {
  if (process.stderr.writableLength < MAX_UNREAD_STDERR_BYTES) process.stderr.write(output);
}

/** A server on stdio. */
export class ProcessUpstream implements Upstream {
  private server?: ServerProcess;
  private isOver = false;
  private endLastLine?: () => void;

  constructor(
    target: () => StdioTarget,
    capture: CaptureFile,
    private readonly listener: UpstreamListener,
  ) {
    const failToStart = (error: unknown): void =>
      this.end({ text: errorMessage(error), exitCode: COULD_NOT_RUN });
    try {
      this.server = new ServerProcess(target());
      this.server.listen({
        streams: ['stderr'],
        line: (text, stream) => capture.add({ type: 'output', stream, text }),
        ended: (failure) => {
          this.endLastLine?.();
          const text = failure.kind === 'down' ? failure.message : describeFailure(failure);
          this.end({ text, exitCode: this.exitCode });
        },
      });
      this.server.started.catch(failToStart);
      this.read(this.server);
    } catch (error) {
      queueMicrotask(() => failToStart(error));
    }
  }

  send({ bytes }: Message): Promise<undefined> {
    const stdin = this.server?.child.stdin;
    return new Promise((resolve) =>
      stdin ? stdin.write(bytes, () => resolve(undefined)) : resolve(undefined),
    );
  }

  endInput(): void {
    this.server?.child.stdin?.end();
  }

  async close(): Promise<void> {
    this.isOver = true;
    this.endInput();
    if (this.server) await endWholeTree(this.server.child);
  }

  /** As a shell gives it. */
  private get exitCode(): number {
    const { exitCode, signalCode } = this.server?.child ?? {};
    return signalCode ? 128 + constants.signals[signalCode] : (exitCode ?? COULD_NOT_RUN);
  }

  private read({ child }: ServerProcess): void {
    const { stdout, stderr } = child;
    stderr?.on('data', passOutput);
    if (!stdout) return;
    const take = (message: Message): void => {
      const room = this.isOver ? undefined : this.listener.message(message);
      // What is left in the pipe after an exit is read at once, so that it comes before the end.
      if (!room || stdout.isPaused() || (child.exitCode ?? child.signalCode) !== null) return;
      stdout.pause();
      void room.then(() => stdout.resume());
    };
    this.endLastLine = readLines(stdout, take, () =>
      this.end({ text: `The server wrote ${TOO_LARGE}.`, exitCode: 1 }),
    );
  }

  private end(end: ServerEnd): void {
    if (this.isOver) return;
    this.isOver = true;
    this.listener.ended(end);
  }
}

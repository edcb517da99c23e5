import { setTimeout as delay } from 'node:timers/promises';
import { commandOf, describeFailure, type Failure, type HttpTarget } from '../../../shared/servers';
import { FailureError, failureOf } from './failure';
import { listeningPorts, treeOf } from './process-table';
import { endWholeTree } from './process-tree';
import { isListening } from './reconnector';
import { ServerProcess } from './server-process';
import type { SessionLog } from './session-log';

const POLL_MS = 50;
const RETRY_MS = 300;
/** A dev server may open its port before it has its routes, and answer anything meanwhile. */
const WARM_UP_MS = 10_000;

export interface StartAttempt {
  target: HttpTarget;
  timeoutSeconds: number;
  /** Throws once the attempt is no longer wanted. */
  assertCurrent(): void;
}

/** The process behind a URL that is given with a command. It lasts through reconnects. */
export class StartedServer {
  /** The URL's port was open already, so the command has not been run. */
  isBorrowed = false;
  private running?: ServerProcess;
  private exit?: Failure;
  private isServing = false;
  private ending: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly log: Pick<SessionLog, 'output'>,
    private readonly onExit: (failure: Failure) => void,
  ) {}

  /** Its process is gone, so waiting for the port would be in vain. */
  get hasExited(): boolean {
    return this.exit !== undefined;
  }

  async processIds(): Promise<number[]> {
    const leader = this.running?.child.pid;
    return leader === undefined ? [] : (await treeOf(leader)).map(({ pid }) => pid);
  }

  /** Runs the command unless it is running, and calls `connect` until that works or the time is up. */
  async connect<Connected>(attempt: StartAttempt, connect: () => Promise<Connected>): Promise<Connected> {
    const { target, timeoutSeconds, assertCurrent } = attempt;
    if (this.exit) void this.stop();
    await this.ending;
    if (!this.running) await this.start(attempt);
    if (this.isBorrowed || this.isServing) return connect();

    let deadline = Date.now() + timeoutSeconds * 1000;
    for (let failure: Failure | undefined; ; await delay(failure ? RETRY_MS : POLL_MS)) {
      const isOpen = await isListening(target);
      assertCurrent();
      if (this.exit) throw new FailureError(this.exit);
      if (Date.now() > deadline) throw new FailureError(await this.describeTimeout(attempt, failure));
      if (isOpen === false) continue;
      try {
        const connected = await connect();
        this.isServing = true;
        return connected;
      } catch (error) {
        failure = failureOf(error);
        if (failure.kind === 'sign-in') throw error;
        if (isOpen) deadline = Math.min(deadline, Date.now() + WARM_UP_MS);
      }
    }
  }

  /** Resolves when all of its processes have ended. */
  stop(): Promise<unknown> {
    this.ending = Promise.all([this.ending, this.running && endWholeTree(this.running.child)]);
    this.running = this.exit = undefined;
    this.isServing = false;
    return this.ending;
  }

  private async start({ target, assertCurrent }: StartAttempt): Promise<void> {
    const command = commandOf(target);
    this.isBorrowed = (await isListening(target)) === true;
    assertCurrent();
    if (this.isBorrowed || !command) return;
    const server = new ServerProcess(command);
    server.listen({
      streams: ['stdout', 'stderr'],
      line: (line, stream) => this.log.output(line, stream),
      ended: (failure) => void this.noteEnd(server, failure, target),
    });
    this.running = server;
    await server.started.catch((error: unknown) => {
      this.running = undefined;
      throw error;
    });
  }

  private async noteEnd(server: ServerProcess, failure: Failure, target: HttpTarget): Promise<void> {
    // A command that succeeds may have left its server running in the background.
    if (server.child.exitCode === 0)
      await delay(this.isServing ? 0 : WARM_UP_MS / 2, undefined, { ref: false });
    const isLeftRunning = server.child.exitCode === 0 && (await isListening(target)) !== false;
    if (this.running !== server || isLeftRunning) return;
    this.exit = failure;
    if (this.isServing) this.onExit(failure);
  }

  private async describeTimeout(
    { target, timeoutSeconds }: StartAttempt,
    failure: Failure | undefined,
  ): Promise<Failure> {
    const { child, tail } = this.running ?? {};
    const ports = child?.pid ? [...new Set(await listeningPorts(child.pid))] : [];
    const elsewhere = ports.length > 0 ? ` It listens on port ${ports.join(' and ')}.` : '';
    return {
      message: failure
        ? `The command runs, but ${target.url} does not work. ${describeFailure(failure)}`
        : `The command has not opened ${target.url} in ${timeoutSeconds} s.${elsewhere}`,
      detail: tail,
      kind: 'down',
    };
  }
}

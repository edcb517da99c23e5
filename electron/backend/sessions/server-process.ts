import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { delimiter } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import type { Failure, StdioTarget } from '../../../shared/servers';
import { FailureError } from './failure';
import { LineSplitter } from './line-splitter';
import { spawnTree } from './process-tree';

const MAX_LINE_BYTES = 1e6;
const TAIL_LINES = 20;
/** How long the pipes get to drain after an exit. A surviving grandchild can hold them open for ever. */
const DRAIN_MS = 200;

const STREAMS = ['stdout', 'stderr'] as const;
export type OutputStream = (typeof STREAMS)[number];

/** At an exit, Node throws away the output of a stream that has no such listener. */
const keepUnread = (): void => undefined;

interface ProcessListener {
  /** The streams that hold text for people. */
  streams: OutputStream[];
  line(line: string, stream: OutputStream): void;
  ended(failure: Failure): void;
}

/** A server's process: its start, its output and the reason for its end. */
export class ServerProcess {
  readonly child: ChildProcess;
  /** Rejects with a `FailureError` if the command cannot be run. */
  readonly started: Promise<unknown>;
  private readonly lastLines: string[] = [];
  private readonly end: Promise<Failure>;
  private readonly drained: Promise<unknown>;

  /** Throws a `FailureError` if its folder is missing. Its output and its end wait for `listen`. */
  constructor(readonly target: StdioTarget) {
    const { command, args, cwd, env } = target;
    if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
      throw new FailureError({ message: `The working directory ${cwd} does not exist.`, kind: 'lasting' });
    try {
      this.child = spawnTree(command, args, cwd, env);
    } catch (error) {
      throw new FailureError(describeSpawnError(error, target));
    }
    const { child } = this;
    this.started = once(child, 'spawn').catch((error: unknown) =>
      Promise.reject(new FailureError(describeSpawnError(error, target))),
    );
    this.started.catch(() => undefined);
    this.end = new Promise((resolve) => {
      // On Windows a missing command is known only once its shell has exited.
      child.once('spawn', () => child.on('error', (error) => resolve(describeSpawnError(error, target))));
      child.once('exit', (code, signal) => resolve(describeExit(code, signal)));
    });
    this.drained = new Promise((resolve) => child.once('close', resolve));
    // A broken pipe means that the server has gone, and its exit says why.
    child.stdin?.on('error', () => undefined);
    for (const stream of STREAMS) child[stream]?.on('readable', keepUnread);
  }

  /** Whoever reads another of its streams must begin in the same turn. */
  listen(listener: ProcessListener): void {
    const splitters = listener.streams.map((stream) => {
      const keep = (raw: string): void => {
        const line = stripVTControlCharacters(raw);
        listener.line(line, stream);
        if (this.lastLines.push(line.slice(0, 500)) > TAIL_LINES) this.lastLines.shift();
      };
      const splitter = new LineSplitter(MAX_LINE_BYTES, keep, keep);
      this.child[stream]?.on('data', (chunk: Buffer) => splitter.push(chunk));
      return splitter;
    });
    for (const stream of STREAMS) this.child[stream]?.off('readable', keepUnread);
    void this.end.then(async (failure) => {
      if (failure.kind !== 'down') return listener.ended(failure);
      await Promise.race([this.drained, delay(DRAIN_MS, undefined, { ref: false })]);
      splitters.forEach((splitter) => splitter.endLine());
      listener.ended({ ...failure, detail: this.tail });
    });
  }

  /** The end of its output. */
  get tail(): string | undefined {
    return this.lastLines.join('\n') || undefined;
  }
}

function describeExit(code: number | null, signal: NodeJS.Signals | null): Failure {
  const message = signal ? `The server was ended by ${signal}.` : `The server exited with code ${code}.`;
  return { message, kind: 'down' };
}

function describeSpawnError(error: unknown, { command, cwd, env }: StdioTarget): Failure {
  const { code, message } = error as NodeJS.ErrnoException;
  const kind = 'lasting';
  if (code === 'EACCES') return { message: `Cannot run ${command}: it is not executable.`, kind };
  if (code !== 'ENOENT') return { message: `Cannot run ${command}: ${message}`, kind };
  if (/^\w+=/.test(command))
    return { message: `Command not found: ${command.split('=')[0]}=…. To set a variable, use --env.`, kind };
  const places = /[\\/]/.test(command) ? [cwd] : (env.PATH ?? env.Path ?? '').split(delimiter);
  return { message: `Command not found: ${command}`, detail: `Looked in:\n${places.join('\n')}`, kind };
}

import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import { JSONRPCMessageSchema } from '@modelcontextprotocol/core';
import { asObject } from '../../../shared/json';
import { MAX_SERVER_MESSAGE_BYTES } from '../../../shared/message-limits';
import type { Failure } from '../../../shared/servers';
import { formatBytes } from '../../../shared/text';
import { failureOf } from './failure';
import { findHttpServer } from './http-instead';
import { LineSplitter } from './line-splitter';
import type { Link } from './link';
import { endTree } from './process-tree';
import type { ServerProcess } from './server-process';
import type { WireTap } from './wire-tap';
import { stringifyExactJson } from '../../../shared/exact-json';

/** The SDK's stdio transport hides stray output and leaves a wrapper's children running; this one does neither. */
export class StdioLink implements Link, Transport {
  readonly transport = this;
  failure: Failure | undefined;
  isUnreachable = false;
  readonly isHeldOpen = true;
  onLost?: Link['onLost'];
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  /** With `pid`, this is how the SDK recognises a stdio transport. */
  readonly stderr = null;
  private stdout?: LineSplitter;
  private ending?: Promise<void>;
  /** The start of what it has printed on stdout that is no message. */
  private strayOutput = '';
  /** Aborted at the first message, or at the end. */
  private readonly silence = new AbortController();

  constructor(
    private readonly server: ServerProcess,
    private readonly tap: WireTap,
  ) {}

  get pid(): number | undefined {
    return this.server.child.pid;
  }

  get peer(): string {
    return `process ${this.pid}`;
  }

  get unfinished(): string | undefined {
    return this.stdout?.start;
  }

  async start(): Promise<void> {
    const { server } = this;
    await server.started.catch((error: unknown) => {
      this.isUnreachable = true;
      this.failure = failureOf(error);
      throw error;
    });
    server.listen({
      streams: ['stderr'],
      line: (line) => this.tap.stderr(line),
      ended: (failure) => {
        this.stdout?.endLine();
        this.lose(failure);
      },
    });
    this.read();
    const output = (): string => `${this.strayOutput} ${server.tail}`;
    void findHttpServer(this.pid ?? 0, output, server.target, this.silence.signal).then((failure) => {
      if (!failure) return;
      this.isUnreachable = true;
      this.lose(failure);
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (this.ending) throw new Error('The server is not running.');
    const text = stringifyExactJson(message);
    this.tap.outgoing(text);
    this.server.child.stdin?.write(`${text}\n`);
  }

  close(): Promise<void> {
    return this.end();
  }

  end(): Promise<void> {
    if (!this.ending) {
      this.silence.abort();
      this.server.child.stdin?.end();
      this.ending = endTree(this.server.child);
      this.onclose?.();
    }
    return this.ending;
  }

  private read(): void {
    const stdout = new LineSplitter(
      MAX_SERVER_MESSAGE_BYTES,
      (line, bytes) => {
        this.tap.checkEncoding(bytes);
        this.receive(line);
      },
      (start) => {
        const message = `The server wrote a line of more than ${formatBytes(MAX_SERVER_MESSAGE_BYTES)}, the limit for one message.`;
        this.lose({ message, detail: start, kind: 'lasting' });
      },
    );
    this.stdout = stdout;
    this.server.child.stdout?.on('data', (chunk: Buffer) => stdout.push(chunk));
  }

  private receive(line: string): void {
    const message = this.tap.incoming(line);
    // The SDK ignores log messages, and parsing them is slow, so they are not passed on.
    if (asObject(message).method === 'notifications/message') return;
    const parsed = JSONRPCMessageSchema.safeParse(message);
    if (!parsed.success) {
      this.strayOutput = `${this.strayOutput} ${line.slice(0, 500)}`.slice(0, 10_000);
      return;
    }
    this.silence.abort();
    this.onmessage?.(parsed.data);
  }

  private lose(failure: Failure): void {
    if (this.ending) return;
    this.failure = failure;
    this.onLost?.(failure);
    void this.end();
  }
}

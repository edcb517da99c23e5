import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import type { ZodType } from 'zod';
import { asObject } from '../../../shared/json';
import { describeIssues, errorMessage } from '../../../shared/text';
import { loadFileLibraries } from './file-libraries';
import { replaceFile, temporaryFilesOf } from './replace-file';

export const STORAGE_VERSION = 1;

/** The lock of an instance that was killed is taken over once it is this old. */
const STALE_LOCK_MS = 2000;
const RETRIES = { retries: 50, minTimeout: 10, maxTimeout: 100 };

type Change<Contents> = (contents: Contents) => Partial<Contents>;

export interface FileListener {
  changed(): void;
  failed(message: string): void;
}

export interface JsonCodec {
  parse(text: string): unknown;
  stringify(value: unknown, indent: number): string;
}

const PLAIN_JSON: JsonCodec = {
  parse: JSON.parse,
  stringify: (value, indent) => JSON.stringify(value, null, indent),
};

/** One versioned JSON file that instances share. If it cannot be understood, it is reported and left as it is. */
export class StoredFile<Contents extends object> {
  /** Why the file could not be used when it was last read. */
  problem?: string;
  private onDisk: Contents;
  private readonly unsaved: Change<Contents>[] = [];
  private saving = Promise.resolve();
  private isSaveQueued = false;
  /** Why the last save failed. */
  private failure?: string;

  /** Without a path, nothing is stored. */
  constructor(
    private readonly path: string | undefined,
    private readonly schema: ZodType<Contents>,
    private readonly listener: FileListener,
    private readonly json = PLAIN_JSON,
  ) {
    this.onDisk = schema.parse({ version: STORAGE_VERSION });
    this.reload();
    // The folder may be missing or read-only, which matters only once there is something to save.
    this.saving = this.clearLeftovers().catch(() => undefined);
  }

  get current(): Contents {
    return this.unsaved.reduce((contents, change) => ({ ...contents, ...change(contents) }), this.onDisk);
  }

  /** Takes effect at once. `change` is applied again to what the file holds by the time that it is saved. */
  update(change: Change<Contents>): void {
    this.unsaved.push(change);
    this.queueSave();
    this.listener.changed();
  }

  /** Loads other instances' changes, unless a save is pending, which loads them anyway. */
  refresh(): void {
    if (this.unsaved.length === 0) this.reload();
  }

  /** Tries once more to save what is unsaved. Resolves to why that failed, if it did. */
  async flush(): Promise<string | undefined> {
    this.queueSave();
    await this.saving;
    return this.failure;
  }

  /** One save writes every change made by then, so one in the queue is enough. */
  private queueSave(): void {
    if (this.isSaveQueued) return;
    this.isSaveQueued = true;
    this.saving = this.saving.then(() => {
      this.isSaveQueued = false;
      return this.save();
    });
  }

  private async save(): Promise<void> {
    const { path } = this;
    if (!path || this.unsaved.length === 0) return;
    try {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      await this.whileLocked(path, async () => {
        this.failure = this.reload() ? undefined : this.problem;
        if (this.failure !== undefined) return;
        const [contents, count] = [this.current, this.unsaved.length];
        await replaceFile(path, `${this.json.stringify(contents, 2)}\n`, 0o600);
        this.onDisk = contents;
        this.unsaved.splice(0, count);
      });
    } catch (error) {
      const failure = cannotSave(path, error);
      // Releasing the lock can fail after the changes have been written.
      if (this.unsaved.length > 0) this.failure = failure;
      this.listener.failed(failure);
    }
  }

  private async clearLeftovers(): Promise<void> {
    const { path } = this;
    if (path && temporaryFilesOf(path).length > 0) await this.whileLocked(path, () => Promise.resolve());
  }

  /** Every instance writes under this lock, so any temporary file found while holding it is a leftover. */
  private async whileLocked(path: string, write: () => Promise<void>): Promise<void> {
    const { lock } = await loadFileLibraries();
    const options = {
      realpath: false,
      stale: STALE_LOCK_MS,
      onCompromised: (error: Error) => this.listener.failed(cannotSave(path, error)),
    };
    const release = await lock(path, options).catch((error: unknown) => {
      // Waiting helps against another instance, and not against a full or read-only disk.
      if (asObject(error).code !== 'ELOCKED') throw error;
      return lock(path, { ...options, retries: RETRIES });
    });
    const removeTemporaryFiles = (): void =>
      temporaryFilesOf(path).forEach((file) => rmSync(file, { force: true }));
    try {
      // Before the write, since they may be what fills the disk.
      removeTemporaryFiles();
      await write().catch((error: unknown) => {
        removeTemporaryFiles();
        throw error;
      });
    } finally {
      await release();
    }
  }

  /** Returns whether the file may be written. */
  private reload(): boolean {
    if (!this.path) return false;
    this.problem = undefined;
    try {
      this.onDisk = this.parse(new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(this.path)));
      return true;
    } catch (error) {
      if (asObject(error).code === 'ENOENT') return true;
      // The parser quotes the text around a fault, which may be a secret.
      const reason = error instanceof SyntaxError ? 'it is not valid JSON' : errorMessage(error);
      this.problem = `${this.path} cannot be used: ${reason}. It is left as it is, and changes are not saved.`;
      this.listener.failed(this.problem);
      return false;
    }
  }

  private parse(text: string): Contents {
    const stored = this.json.parse(text);
    const { version } = asObject(stored);
    if (typeof version === 'number' && version > STORAGE_VERSION)
      throw new Error('it is from a newer Widgetscope');
    const parsed = this.schema.safeParse(stored);
    if (parsed.success) return parsed.data;
    throw new Error(describeIssues(parsed.error.issues));
  }
}

/** The path of a temporary file is left out, so that the same failure always reads the same. */
function cannotSave(path: string, error: unknown): string {
  return `${path} cannot be saved: ${errorMessage(error).replace(/, \w+ '.*$/s, '')}`;
}

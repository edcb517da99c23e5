import { mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeFile } from 'atomically';
import { lock } from 'proper-lockfile';
import type { ZodType } from 'zod';
import { asObject } from '../../../shared/json';
import { describeIssues, errorMessage } from '../../../shared/text';

export const STORAGE_VERSION = 1;

/** The lock of an instance that was killed is taken over once it is this old. */
const STALE_LOCK_MS = 2000;
const RETRIES = { retries: 100, minTimeout: 10, maxTimeout: 100 };

type Change<Contents> = (contents: Contents) => Partial<Contents>;

export interface FileListener {
  changed(): void;
  failed(message: string): void;
}

/** One versioned JSON file that instances share. If it cannot be understood, it is reported and left as it is. */
export class StoredFile<Contents extends object> {
  /** Why the file could not be used when it was last read. */
  problem?: string;
  private onDisk: Contents;
  private readonly unsaved: Change<Contents>[] = [];
  private saving = Promise.resolve();

  /** Without a path, nothing is stored. */
  constructor(
    private readonly path: string | undefined,
    private readonly schema: ZodType<Contents>,
    private readonly listener: FileListener,
  ) {
    this.onDisk = schema.parse({ version: STORAGE_VERSION });
    this.reload();
  }

  get current(): Contents {
    return this.unsaved.reduce((contents, change) => ({ ...contents, ...change(contents) }), this.onDisk);
  }

  /** Takes effect at once. `change` is applied again to what the file holds by the time that it is saved. */
  update(change: Change<Contents>): void {
    this.unsaved.push(change);
    this.saving = this.saving.then(() => this.save());
    this.listener.changed();
  }

  /** Takes in other instances' saves, unless one of ours is about to. */
  refresh(): void {
    if (this.unsaved.length === 0) this.reload();
  }

  flush(): Promise<void> {
    return this.saving;
  }

  private async save(): Promise<void> {
    const { path } = this;
    if (!path || this.unsaved.length === 0) return;
    const complain = (error: unknown): void =>
      this.listener.failed(`${path} cannot be saved: ${errorMessage(error)}`);
    try {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      const release = await lock(path, {
        realpath: false,
        stale: STALE_LOCK_MS,
        retries: RETRIES,
        onCompromised: complain,
      });
      try {
        if (!this.reload()) return;
        const [contents, count] = [this.current, this.unsaved.length];
        await writeFile(path, `${JSON.stringify(contents, null, 2)}\n`, { mode: 0o600 });
        this.onDisk = contents;
        this.unsaved.splice(0, count);
      } finally {
        await release();
      }
    } catch (error) {
      complain(error);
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
    const stored: unknown = JSON.parse(text);
    const { version } = asObject(stored);
    if (typeof version === 'number' && version > STORAGE_VERSION)
      throw new Error('it is from a newer Widgetscope');
    const parsed = this.schema.safeParse(stored);
    if (parsed.success) return parsed.data;
    throw new Error(describeIssues(parsed.error.issues));
  }
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileSync } from 'atomically';
import { z } from 'zod';
import { THEME_CHOICES } from '../../../shared/backend-api';
import { asObject } from '../../../shared/json';
import { describeIssues, errorMessage } from '../../../shared/text';

const VERSION = 1;

// Loose, so that keys this release does not know survive a save.
const Settings = z.looseObject({
  version: z.literal(VERSION),
  theme: z.enum(THEME_CHOICES).default('system'),
  recentServers: z.array(z.looseObject({ address: z.string(), cwd: z.string() })).default([]),
});
export type Settings = z.infer<typeof Settings>;

/** `settings.json` in the data directory. A file that cannot be understood is reported and left as it is. */
export class SettingsFile {
  current: Settings = Settings.parse({ version: VERSION });
  private readonly path: string | undefined;

  constructor(
    dataDir: string | undefined,
    private readonly onProblem: (message: string) => void,
  ) {
    this.path = dataDir && join(dataDir, 'settings.json');
    this.reload();
  }

  update(change: (settings: Settings) => Partial<Settings>): void {
    // Another instance may have saved since.
    const canSave = this.reload();
    this.current = { ...this.current, ...change(this.current) };
    if (!canSave || !this.path) return;
    try {
      // A server's address can hold a token.
      writeFileSync(this.path, `${JSON.stringify(this.current, null, 2)}\n`, { mode: 0o600 });
    } catch (error) {
      this.onProblem(`Settings cannot be saved to ${this.path}: ${errorMessage(error)}`);
    }
  }

  private reload(): boolean {
    if (!this.path) return false;
    try {
      this.current = parseSettings(new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(this.path)));
      return true;
    } catch (error) {
      if (asObject(error).code === 'ENOENT') return true;
      this.onProblem(
        `${this.path} cannot be used: ${errorMessage(error)}. It is left as it is, and changes are not saved.`,
      );
      return false;
    }
  }
}

function parseSettings(text: string): Settings {
  const stored: unknown = JSON.parse(text);
  const { version } = asObject(stored);
  if (typeof version === 'number' && version > VERSION) throw new Error('it is from a newer Widgetscope');
  const parsed = Settings.safeParse(stored);
  if (parsed.success) return parsed.data;
  throw new Error(describeIssues(parsed.error.issues));
}

import { join } from 'node:path';
import type { z, ZodType } from 'zod';
import { ArgumentsFormat, FixturesFormat, SecretsFormat, ServersFormat, SettingsFormat } from './formats';
import { SecretStore, type Cipher } from './secret-store';
import { StoredFile, type FileListener } from './stored-file';

type FileOf<Format extends ZodType<object>> = StoredFile<z.infer<Format>>;

/** The files of the data directory. */
export class Storage {
  readonly settings: FileOf<typeof SettingsFormat>;
  readonly servers: FileOf<typeof ServersFormat>;
  readonly fixtures: FileOf<typeof FixturesFormat>;
  readonly arguments: FileOf<typeof ArgumentsFormat>;
  readonly secrets: SecretStore;
  private readonly files: { refresh(): void; flush(): Promise<void> }[] = [];

  /** Without a directory, nothing is stored. */
  constructor(dataDir: string | undefined, listener: FileListener, cipher?: Cipher) {
    const open = <Contents extends object>(name: string, format: ZodType<Contents>): StoredFile<Contents> => {
      const file = new StoredFile(dataDir && join(dataDir, `${name}.json`), format, listener);
      this.files.push(file);
      return file;
    };
    this.settings = open('settings', SettingsFormat);
    this.servers = open('servers', ServersFormat);
    this.fixtures = open('fixtures', FixturesFormat);
    this.arguments = open('arguments', ArgumentsFormat);
    this.secrets = new SecretStore(open('secrets', SecretsFormat), cipher);
  }

  refresh(): void {
    for (const file of this.files) file.refresh();
  }

  async flush(): Promise<void> {
    await Promise.all(this.files.map((file) => file.flush()));
  }
}

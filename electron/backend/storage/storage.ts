import { join } from 'node:path';
import type { z, ZodType } from 'zod';
import { parseExactJson, stringifyExactJson } from '../../../shared/exact-json';
import { ArgumentsFormat, FixturesFormat, SecretsFormat, ServersFormat, SettingsFormat } from './formats';
import { SecretStore, type Cipher } from './secret-store';
import { StoredFile, type FileListener, type JsonCodec } from './stored-file';

type FileOf<Format extends ZodType<object>> = StoredFile<z.infer<Format>>;

/** Tool arguments keep their numbers' digits. */
const EXACT_JSON: JsonCodec = { parse: parseExactJson, stringify: stringifyExactJson };

/** The files of the data directory. */
export class Storage {
  readonly settings: FileOf<typeof SettingsFormat>;
  readonly servers: FileOf<typeof ServersFormat>;
  readonly fixtures: FileOf<typeof FixturesFormat>;
  readonly arguments: FileOf<typeof ArgumentsFormat>;
  readonly secrets: SecretStore;
  private readonly files: Pick<StoredFile<object>, 'refresh' | 'flush'>[] = [];

  /** Without a directory, nothing is stored. */
  constructor(dataDir: string | undefined, listener: FileListener, cipher?: Cipher) {
    const open = <Contents extends object>(
      name: string,
      format: ZodType<Contents>,
      json?: JsonCodec,
    ): StoredFile<Contents> => {
      const file = new StoredFile(dataDir && join(dataDir, `${name}.json`), format, listener, json);
      this.files.push(file);
      return file;
    };
    this.settings = open('settings', SettingsFormat);
    this.servers = open('servers', ServersFormat);
    this.fixtures = open('fixtures', FixturesFormat, EXACT_JSON);
    this.arguments = open('arguments', ArgumentsFormat, EXACT_JSON);
    this.secrets = new SecretStore(open('secrets', SecretsFormat), cipher);
  }

  refresh(): void {
    for (const file of this.files) file.refresh();
  }

  /** Saves what is unsaved, earlier failures included. Resolves to one problem for each file that still is. */
  async flush(): Promise<string[]> {
    const problems = await Promise.all(this.files.map((file) => file.flush()));
    return problems.filter((problem) => problem !== undefined);
  }
}

import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { asObject } from '../../../shared/json';
import type { FileSource } from '../../../shared/stored';
import { errorMessage, formatBytes } from '../../../shared/text';
import { expandHome } from '../config/target-text';

const REASONS = new Map<unknown, string>([
  ['ENOENT', 'There is no such file.'],
  ['EISDIR', 'It is a folder, not a file.'],
  ['ERR_ENCODING_INVALID_ENCODED_DATA', 'It is not UTF-8 text. Save it as UTF-8.'],
]);

/** Parses a file that the user has named or handed over. Whatever is wrong with it is thrown under its name. */
export function readGivenFile<Parsed>(
  source: FileSource,
  cwd: string,
  maxBytes: number,
  parse: (bytes: Buffer, path: string | undefined) => Parsed,
): Parsed {
  const path = 'path' in source ? resolve(cwd, expandHome(source.path.trim())) : undefined;
  try {
    if (path && statSync(path).size > maxBytes)
      throw new Error(`It is larger than ${formatBytes(maxBytes)}, the limit for such a file.`);
    return parse('base64' in source ? Buffer.from(source.base64, 'base64') : readFileSync(path ?? ''), path);
  } catch (error) {
    throw new Error(
      `${'name' in source ? source.name : path}: ${REASONS.get(asObject(error).code) ?? errorMessage(error)}`,
      { cause: error },
    );
  }
}

import type { JsonObject } from '../../../shared/json';
import type { FixtureSummary, LastArguments } from '../../../shared/fixture-api';
import { formatBytes } from '../../../shared/text';
import type { Credentials } from '../secrets/credentials';
import { isSecretArgument } from '../secrets/secret-names';
import type { Storage } from './storage';

const MAX_REMEMBERED_TOOLS = 500;
const MAX_REMEMBERED_BYTES = 50_000;
const MAX_FIXTURE_BYTES = 10e6;

export type ToolKey = Pick<LastArguments, 'serverKey' | 'tool'>;

const isOf = (key: ToolKey, entry: ToolKey): boolean =>
  entry.serverKey === key.serverKey && entry.tool === key.tool;

/** What is kept for each tool: named fixtures, and the arguments of its last run. Neither holds a secret. */
export class Fixtures {
  constructor(
    private readonly storage: Storage,
    private readonly credentials: Credentials,
  ) {}

  list(): FixtureSummary[] {
    return this.storage.fixtures.current.fixtures.map(
      ({ serverKey, tool, name, arguments: args, result }) => ({
        serverKey,
        tool,
        name,
        arguments: args,
        hasResult: result !== undefined,
      }),
    );
  }

  get(key: ToolKey, name: string): { arguments: JsonObject; result?: JsonObject } {
    const fixture = this.storage.fixtures.current.fixtures.find(
      (entry) => isOf(key, entry) && entry.name === name,
    );
    if (!fixture) throw new Error(`${key.tool} has no fixture called "${name}".`);
    return fixture;
  }

  save(key: ToolKey, name: string, args: JsonObject, result: JsonObject | undefined): void {
    if (name.trim() === '') throw new Error('A fixture needs a name.');
    if (JSON.stringify([args, result]).length > MAX_FIXTURE_BYTES)
      throw new Error(`A fixture holds at most ${formatBytes(MAX_FIXTURE_BYTES)}.`);
    const fixture = {
      ...key,
      name: name.trim(),
      arguments: this.withoutSecrets(args),
      result: result && this.credentials.maskValue(result),
    };
    this.storage.fixtures.update(({ fixtures }) => ({
      fixtures: [...fixtures.filter((old) => !isOf(key, old) || old.name !== fixture.name), fixture],
    }));
  }

  delete(key: ToolKey, name: string): void {
    this.storage.fixtures.update(({ fixtures }) => ({
      fixtures: fixtures.filter((old) => !isOf(key, old) || old.name !== name),
    }));
  }

  rememberArguments(key: ToolKey, args: JsonObject): void {
    const entry = { ...key, arguments: this.withoutSecrets(args) };
    const text = JSON.stringify(entry.arguments);
    const before =
      this.storage.arguments.current.lastArguments.find((old) => isOf(key, old))?.arguments ?? {};
    if (text.length > MAX_REMEMBERED_BYTES || text === JSON.stringify(before)) return;
    this.storage.arguments.update(({ lastArguments }) => ({
      lastArguments: [...lastArguments.filter((old) => !isOf(key, old)), entry].slice(-MAX_REMEMBERED_TOOLS),
    }));
  }

  /** They are left out, not masked, since a mask would be sent to the server as the value. */
  private withoutSecrets(args: JsonObject): JsonObject {
    const isSecret = (name: string, value: unknown): boolean =>
      typeof value === 'string' && (isSecretArgument(name) || this.credentials.mask(value) !== value);
    return JSON.parse(
      JSON.stringify(args, (name, value: unknown) => (isSecret(name, value) ? undefined : value)),
    ) as JsonObject;
  }
}

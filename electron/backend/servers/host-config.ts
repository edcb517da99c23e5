import { homedir } from 'node:os';
import { basename, resolve, sep } from 'node:path';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { z } from 'zod';
import { asArray, asObject, asString, isObject, type JsonObject } from '../../../shared/json';
import { defaultConfig, type Input, type ServerConfig, type Target } from '../../../shared/servers';
import { describeIssues, errorMessage } from '../../../shared/text';
import { expandHome, parseCommandLine, parseHeaders, parseServerUrl } from '../launch/target-text';
import { hasPlaceholder } from './placeholders';

export interface HostConfig {
  servers: (ServerConfig & { name: string })[];
  /** One for each entry that was left out. */
  problems: string[];
}

const Word = z.union([z.string(), z.number(), z.boolean()], 'expected text').transform(String);
const Words = z.record(z.string(), Word.nullable(), 'expected an object').nullish();
const Entry = z.object({
  url: z.string().nullish(),
  serverUrl: z.string().nullish(),
  headers: Words,
  oauth: z
    .object({
      clientId: z.string().optional(),
      clientSecret: z.string().optional(),
      callbackPort: z.number().optional(),
    })
    .optional()
    .catch(undefined),
  command: z.string().trim().nullish(),
  args: z.array(Word).nullish(),
  env: Words,
  envFile: z.string().nullish(),
  cwd: z.string().nullish(),
});

/** Reads the servers in a config file of Claude Desktop, Claude Code, Cursor, VS Code or Windsurf. */
export function parseHostConfig(text: string, project: string): HostConfig {
  const root = parseWithComments(text);
  const settings = isObject(root.settings) ? root.settings : root;
  const mcp = asObject(settings.mcp);
  const inputs = asArray(root.inputs ?? mcp.inputs ?? settings['mcp.inputs'])
    .map(asObject)
    .map(inputOf);
  const groups = [
    ...[root.mcpServers, root.servers, mcp.servers, settings['mcp.servers']].map((entries) => ({
      entries,
      folder: project,
    })),
    ...Object.entries(asObject(root.projects)).map(([folder, own]) => ({
      entries: asObject(own).mcpServers,
      folder,
    })),
  ].filter(({ entries }) => entries !== undefined);
  if (groups.length === 0) throw new Error('It has no "mcpServers", "servers" or "mcp.servers".');

  const servers = new Map<string, HostConfig['servers'][number]>();
  const problems: string[] = [];
  for (const { entries, folder } of groups) {
    if (!isObject(entries))
      problems.push('A list of servers was left out: it must be an object, with each server under its name.');
    for (const [ownName, entry] of Object.entries(asObject(entries))) {
      let name = ownName;
      for (let count = 2; servers.has(name); count++) name = `${ownName} (${count})`;
      try {
        const target = targetOf(entry, folder);
        const used = inputs.filter(({ id }) => JSON.stringify(target).includes(`\${${id}}`));
        servers.set(name, { name, ...defaultConfig(target), inputs: used.length > 0 ? used : undefined });
      } catch (error) {
        problems.push(`"${ownName}" was left out. ${errorMessage(error)}`);
      }
    }
  }
  return { servers: [...servers.values()], problems };
}

function parseWithComments(text: string): JsonObject {
  if (text.trim() === '') throw new Error('It is empty.');
  const errors: ParseError[] = [];
  const root: unknown = parse(text, errors, { allowTrailingComma: true });
  const [fault] = errors;
  if (!fault) return asObject(root);
  const lines = text.slice(0, fault.offset).split(/\r\n|\r|\n/);
  const kind = printParseErrorCode(fault.error).replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  throw new Error(`${kind} at line ${lines.length}, column ${(lines.at(-1) ?? '').length + 1}.`);
}

function inputOf({ id, description, password, default: preset, options }: JsonObject): Input {
  return {
    id: `input:${asString(id)}`,
    description: asString(description),
    isSecret: password === true,
    default: asString(preset),
    options: Array.isArray(options)
      ? options.flatMap((option) => asString(asObject(option).value ?? option) ?? [])
      : undefined,
  };
}

function targetOf(raw: unknown, folder: string): Target {
  const parsed = Entry.safeParse(raw);
  if (!parsed.success) throw new Error(`${describeIssues(parsed.error.issues)}.`);
  const { url, serverUrl, headers, oauth, command, args, env, envFile, cwd } = parsed.data;
  const expand = (text: string): string => expandVariables(text, folder);
  const expandEach = (values: z.infer<typeof Words>): [string, string][] =>
    Object.entries(values ?? {}).flatMap(([name, value]) => (value === null ? [] : [[name, expand(value)]]));
  const pathOf = (text: string): string =>
    hasPlaceholder(expand(text)) ? expand(text) : resolve(folder, expandHome(expand(text)));

  const address = expand(url || serverUrl || '');
  if (address !== '') {
    const spelled = hasPlaceholder(address) ? address : parseServerUrl(address);
    if (spelled === undefined) throw new Error('Its URL must start with http:// or https://.');
    return {
      transport: 'http',
      url: spelled,
      headers: parseHeaders(expandEach(headers).map((header) => header.join(': '))),
      cwd: folder,
      oauth: oauth && {
        clientId: oauth.clientId && expand(oauth.clientId),
        clientSecret: oauth.clientSecret && expand(oauth.clientSecret),
        redirectPort: oauth.callbackPort,
      },
    };
  }
  if (!command) throw new Error('It has neither a "command" nor a "url".');
  // Cursor takes a whole command line here. A first word with a slash is a path, which may hold spaces.
  const isLine = /^[\w.-]+ /.test(command) && !args?.length;
  const line = isLine
    ? parseCommandLine(command.replace(/\$\{[^}]*\}/g, (variable) => `'${variable}'`))
    : { command, args: args ?? [] };
  return {
    transport: 'stdio',
    command: expandHome(expand(line.command)),
    args: line.args.map(expand),
    env: Object.fromEntries(expandEach(env)),
    envFile: envFile ? pathOf(envFile) : undefined,
    cwd: pathOf(cwd ?? ''),
  };
}

/** Folders are filled in now. The environment and inputs are left to each connection, so that none is stored. */
function expandVariables(text: string, folder: string): string {
  const fixed = new Map([
    ['workspaceFolder', folder],
    ['workspaceRoot', folder],
    ['CLAUDE_PROJECT_DIR', folder],
    ['workspaceFolderBasename', basename(folder)],
    ['userHome', homedir()],
    ['pathSeparator', sep],
    ['/', sep],
  ]);
  return text.replace(/\$\{([^}]+)\}/g, (whole, name: string) => {
    if (/^(?:command|config|file):(?!-)/.test(name))
      throw new Error(`Only its own host can fill in ${whole}.`);
    return fixed.get(name) ?? (/^[A-Za-z_]\w*(?::-.*)?$/s.test(name) ? `\${env:${name}}` : whole);
  });
}

import { Command } from 'commander';
import {
  dataDirOf,
  formOfConfig,
  mapTexts,
  readHostConfig,
  SavedServers,
  setupOf,
  Storage,
} from '../electron/backend';
import type { ServerConfig } from '../shared/servers';
import { MASK, revealControls } from '../shared/text';
import { tell } from './terminal';

type NamedConfig = ServerConfig & { name: string };

/** `widgetscope servers`. It starts nothing, and throws when there is no list to be read. */
export function listServers(argv: string[], cwd: string): void {
  const flags = new Command('widgetscope servers')
    .description("List the saved servers, or those in a host's config file.")
    .option('--config <file>', 'a config file of Claude Desktop, Claude Code, Cursor, VS Code or Windsurf')
    .option('--server <name>', 'only this one')
    .option('--json', 'print them as JSON')
    .option('--data-dir <dir>', 'where servers, settings and fixtures are kept')
    .helpOption('-h, --help', 'print this help')
    .configureOutput({ outputError: () => undefined })
    .exitOverride()
    .parse(argv, { from: 'user' })
    .opts<{ config?: string; server?: string; json?: boolean; dataDir?: string }>();

  const all =
    flags.config === undefined ? readSaved(dataDirOf(flags.dataDir, cwd)) : readFile(flags.config, cwd);
  const servers = all.filter(({ name }) => name === (flags.server ?? name)).map(masked);
  if (flags.server !== undefined && servers.length === 0)
    throw new Error(`No server is called "${flags.server}".`);
  if (flags.json) process.stdout.write(`${JSON.stringify(servers.map(reported), null, 2)}\n`);
  else if (servers.length === 0)
    tell(flags.config === undefined ? 'No server is saved.' : 'The file has no servers.');
  else process.stdout.write(table(servers));
}

function readFile(path: string, cwd: string): NamedConfig[] {
  const { servers, problems } = readHostConfig({ path }, cwd);
  problems.forEach(tell);
  return servers;
}

function readSaved(dataDir: string): NamedConfig[] {
  const storage = new Storage(dataDir, { changed: () => undefined, failed: () => undefined });
  if (storage.servers.problem !== undefined) throw new Error(storage.servers.problem);
  return new SavedServers(storage).all();
}

function masked(server: NamedConfig): NamedConfig {
  return {
    ...server,
    target: mapTexts(setupOf(server).config.target, (text) => text.replace(/\$\{secret:[^}]*\}/g, MASK)),
  };
}

/** Programs read this, so fields may be added but never changed. */
function reported({ name, target }: NamedConfig): object {
  return target.transport === 'http'
    ? { name, url: target.url, headers: target.headers }
    : { name, command: target.command, args: target.args, env: target.env, cwd: target.cwd };
}

function table(servers: NamedConfig[]): string {
  const oneLine = (text: string): string => revealControls(text).replace(/\s/g, ' ');
  const width = Math.max(...servers.map(({ name }) => oneLine(name).length));
  return servers
    .map((server) => `${oneLine(server.name).padEnd(width)}  ${oneLine(formOfConfig(server).address)}\n`)
    .join('');
}

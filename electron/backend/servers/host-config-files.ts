import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { MAX_CONFIG_BYTES, type FileSource } from '../../../shared/stored';
import { readGivenFile } from '../storage/given-file';
import { parseHostConfig, type HostConfig } from '../config/host-config';

interface KnownFile {
  host: string;
  path: string;
}

function userFiles(): KnownFile[] {
  const home = homedir();
  const { platform, env } = process;
  const apps =
    platform === 'darwin'
      ? join(home, 'Library', 'Application Support')
      : (env.APPDATA ?? env.XDG_CONFIG_HOME ?? join(home, '.config'));
  return [
    { host: 'Claude Desktop', path: join(apps, 'Claude', 'claude_desktop_config.json') },
    { host: 'Claude Code', path: join(home, '.claude.json') },
    { host: 'Cursor', path: join(home, '.cursor', 'mcp.json') },
    { host: 'VS Code', path: join(apps, 'Code', 'User', 'mcp.json') },
    { host: 'VS Code', path: join(apps, 'Code', 'User', 'settings.json') },
    { host: 'Windsurf', path: join(home, '.codeium', 'windsurf', 'mcp_config.json') },
  ];
}

/** The hosts' config files that exist, for this project and for the user. */
export function findConfigFiles(cwd: string): KnownFile[] {
  const files = [
    { host: 'Claude Code', path: join(cwd, '.mcp.json') },
    { host: 'Cursor', path: join(cwd, '.cursor', 'mcp.json') },
    { host: 'VS Code', path: join(cwd, '.vscode', 'mcp.json') },
    ...userFiles(),
  ];
  return [...new Map(files.filter(({ path }) => existsSync(path)).map((file) => [file.path, file])).values()];
}

/** Throws, naming the file, when none of it can be used. */
export function readHostConfig(source: FileSource, cwd: string): HostConfig {
  return readGivenFile(source, cwd, MAX_CONFIG_BYTES, (bytes, path) =>
    parseHostConfig(
      new TextDecoder('utf-8', { fatal: true }).decode(bytes),
      path ? projectOf(path, cwd) : cwd,
    ),
  );
}

/** A user's own file belongs to no project, so there the working directory stands in. */
function projectOf(path: string, cwd: string): string {
  if (userFiles().some((file) => file.path === path)) return cwd;
  const folder = dirname(path);
  return ['.vscode', '.cursor'].includes(basename(folder)) ? dirname(folder) : folder;
}

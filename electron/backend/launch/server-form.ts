import { basename, resolve } from 'node:path';
import type { ServerConfig, ServerForm, Target } from '../../../shared/servers';
import {
  expandHome,
  formatCommandLine,
  parseCommandLine,
  parseHeaders,
  parseServerUrl,
  parseVariables,
} from './target-text';

const MAX_TIMEOUT_SECONDS = 86_400;

/** Throws, with a sentence for the user, when a field cannot be understood. */
export function configOfForm(form: ServerForm, defaultCwd: string): ServerConfig {
  const { timeoutSeconds, announceUi } = form;
  if (!(timeoutSeconds >= 1 && timeoutSeconds <= MAX_TIMEOUT_SECONDS)) {
    throw new Error(`The timeout must be between 1 and ${MAX_TIMEOUT_SECONDS} seconds.`);
  }
  return { target: targetOfForm(form, defaultCwd), timeoutSeconds, announceUi };
}

function targetOfForm(form: ServerForm, defaultCwd: string): Target {
  const url = parseServerUrl(form.address);
  if (url !== undefined) return { transport: 'http', url, headers: parseHeaders(linesOf(form.headers)) };
  const { command, args, env } = parseCommandLine(form.address);
  // Variables are often pasted from a .env file or a shell script.
  const assignments = linesOf(form.env).map((line) =>
    line.replace(/^export\s+/, '').replace(/^(\w+)\s*=\s*(["']?)(.*)\2$/, '$1=$3'),
  );
  const cwd = resolve(defaultCwd, expandHome(form.cwd.trim()));
  return { transport: 'stdio', command, args, env: { ...parseVariables(assignments), ...env }, cwd };
}

function linesOf(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('#'));
}

export function formOfConfig({ target, timeoutSeconds, announceUi }: ServerConfig): ServerForm {
  const lines = (values: Record<string, string>, separator: string): string =>
    Object.entries(values)
      .map((entry) => entry.join(separator))
      .join('\n');
  const fields =
    target.transport === 'http'
      ? { address: target.url, headers: lines(target.headers, ': '), env: '', cwd: '' }
      : {
          address: formatCommandLine([target.command, ...target.args]),
          headers: '',
          env: lines(target.env, '='),
          cwd: target.cwd,
        };
  return { ...fields, timeoutSeconds, announceUi };
}

/** What to call a server until it has said its name. */
export function nameOfTarget(target: Target): string {
  if (target.transport === 'http') return new URL(target.url).host;
  const script = target.args.find((word) => !word.startsWith('-'));
  return [target.command, ...(script ? [script] : [])].map((word) => basename(word)).join(' ');
}

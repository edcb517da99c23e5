import { basename, resolve } from 'node:path';
import {
  BLANK_FORM,
  type OAuthClient,
  type ServerConfig,
  type ServerForm,
  type Target,
} from '../../../shared/servers';
import { hasPlaceholder } from '../servers/placeholders';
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
  const watch = linesOf(form.watch);
  return {
    name: form.name.trim() || undefined,
    target: targetOfForm(form, defaultCwd),
    timeoutSeconds,
    announceUi,
    watch: watch.length > 0 ? watch : undefined,
    rerunOnChange: form.rerunOnChange || undefined,
    host: form.host || undefined,
    inputs: form.inputs,
  };
}

function targetOfForm(form: ServerForm, defaultCwd: string): Target {
  const url = parseServerUrl(form.address);
  const cwd = pathOf(form.cwd, defaultCwd);
  if (url !== undefined)
    return {
      transport: 'http',
      url,
      headers: parseHeaders(linesOf(form.headers)),
      cwd,
      oauth: clientOf(form),
    };
  const { command, args, env } = parseCommandLine(form.address);
  // Variables are often pasted from a .env file or a shell script.
  const assignments = linesOf(form.env).map((line) =>
    line.replace(/^export\s+/, '').replace(/^(\w+)\s*=\s*(["']?)(.*)\2$/, '$1=$3'),
  );
  const envFile = form.envFile.trim() === '' ? undefined : pathOf(form.envFile, cwd);
  return { transport: 'stdio', command, args, env: { ...parseVariables(assignments), ...env }, envFile, cwd };
}

function pathOf(text: string, base: string): string {
  return hasPlaceholder(text) ? text.trim() : resolve(base, expandHome(text.trim()));
}

function clientOf(form: ServerForm): OAuthClient | undefined {
  const [clientId, clientSecret, port] = [form.clientId, form.clientSecret, form.redirectPort].map(
    (text) => text.trim() || undefined,
  );
  if (port && !(/^\d+$/.test(port) && Number(port) <= 65535))
    throw new Error('A port is a number up to 65535.');
  if (clientSecret && !clientId) throw new Error('A client secret needs its client ID.');
  return (clientId ?? port) ? { clientId, clientSecret, redirectPort: Number(port) || undefined } : undefined;
}

function linesOf(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('#'));
}

export function formOfConfig(config: ServerConfig): ServerForm {
  const {
    name = '',
    target,
    timeoutSeconds,
    announceUi,
    watch = [],
    rerunOnChange = false,
    host = '',
    inputs,
  } = config;
  const lines = (values: Record<string, string>, separator: string): string =>
    Object.entries(values)
      .map((entry) => entry.join(separator))
      .join('\n');
  const fields =
    target.transport === 'http'
      ? {
          address: target.url,
          headers: lines(target.headers, ': '),
          clientId: target.oauth?.clientId ?? '',
          clientSecret: target.oauth?.clientSecret ?? '',
          redirectPort: String(target.oauth?.redirectPort ?? ''),
        }
      : {
          address: formatCommandLine([target.command, ...target.args]),
          env: lines(target.env, '='),
          envFile: target.envFile ?? '',
        };
  return {
    ...BLANK_FORM,
    ...fields,
    name,
    cwd: target.cwd ?? '',
    timeoutSeconds,
    announceUi,
    watch: watch.join('\n'),
    rerunOnChange,
    host,
    inputs,
  };
}

/** What makes two configurations the same server. */
export function keyOf({ target }: ServerConfig): string {
  return target.transport === 'http'
    ? target.url
    : `${formatCommandLine([target.command, ...target.args])} in ${target.cwd}`;
}

/** What to call a server until it has said its name. */
export function nameOfTarget(target: Target): string {
  if (target.transport === 'http') return URL.canParse(target.url) ? new URL(target.url).host : target.url;
  const script = target.args.find((word) => !word.startsWith('-'));
  return [target.command, ...(script ? [script] : [])].map((word) => basename(word)).join(' ');
}

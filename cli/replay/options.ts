import { resolve } from 'node:path';
import {
  collect,
  defineTargetCommand,
  parseRequest,
  severalServersMessage,
  type LaunchRequest,
} from '../../electron/backend';
import { MADE_UP_PASSWORD } from '../../shared/recording/probe-controls';
import { parsePath, type Path } from '../../shared/recording/compare';
import type { ReportOptions } from '../with-driver';

export interface TestOptions extends ReportOptions {
  request: LaunchRequest;
  update?: boolean;
  ignored: Path[];
  /** What is typed into password fields. */
  password: string;
  /** How long something that is expected may fail to come while nothing is under way. */
  patienceMs: number;
}

const PATIENCE_MS = 4000;

const EPILOGUE = `
Example:
  widgetscope test redeploy.jsonl -- node server.js

A failure saves a screenshot and a recording of the failing run, in the folder of
--screenshots or else in widgetscope-results. WIDGETSCOPE_PASSWORD is typed into
password fields.

Exit codes: 0 passed, 1 a step failed, 2 could not run.`;

/** Throws for bad usage. */
export function parseTestOptions(argv: string[], cwd: string): TestOptions {
  const program = defineTargetCommand('widgetscope test')
    .description("Replay recordings' tool calls and gestures against a live server.")
    .usage(
      '[options] <recording...> (<url> | -- <command> [args...] | --config <file> | --server <name> | --demo)',
    )
    .option(
      '--ignore-path <path>',
      'leave a value out of the comparison, such as arguments.nonce; repeatable',
      collect,
    )
    .option('--update', 'rewrite each recording with what happens now')
    .option('--json', 'print the report as JSON')
    .option('--junit <file>', 'write the report as JUnit XML')
    .option('--screenshots <dir>', 'save a picture of each step')
    .addHelpText('after', EPILOGUE);
  const request = parseRequest(program, argv, cwd);
  const {
    ignorePath = [],
    update,
    json,
    junit,
    screenshots,
  } = program.opts<ReportOptions & { ignorePath?: string[]; update?: boolean }>();
  const ignored = ignorePath.map(parsePath);

  if (request.recordings.length === 0)
    throw new Error('test needs a recording. Export one from the window, or use --record.');
  if (request.servers.length > 1) throw new Error(severalServersMessage(request.servers));
  if (request.recordings.includes(request.record ?? ''))
    throw new Error('--record would overwrite a recording that is being replayed. To do that, use --update.');
  if (ignored.some((path) => path.length === 0))
    throw new Error('--ignore-path needs a path, such as arguments.nonce.');
  return {
    request,
    update,
    ignored,
    json,
    junit: junit && resolve(cwd, junit),
    screenshots: screenshots && resolve(cwd, screenshots),
    password: process.env.WIDGETSCOPE_PASSWORD ?? MADE_UP_PASSWORD,
    patienceMs: PATIENCE_MS,
  };
}

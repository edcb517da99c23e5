import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { RuleRunner } from '../../electron/backend/rules/rule-runner';
import { linkOf, readTemplate } from '../../electron/backend/runs/run-template';
import type { Session } from '../../electron/backend/sessions/session';
import type { Workspace } from '../../electron/backend/workspace';
import type { Finding } from '../../shared/diagnosis';
import { declaredDialects, templateUri } from '../../shared/dialects';
import { argumentsOf } from '../../shared/form-schema';
import { isReadOnly } from '../../shared/widgets/visibility';
import type { Run } from '../../shared/runs';
import type { Tool } from '../../shared/servers';
import { WHAT_IFS } from '../../shared/what-if/conditions';
import { safeFileName } from '../../shared/widgets/downloads';
import { plain, tell } from '../terminal';
import type { HeadlessWindow } from '../headless/headless-window';
import type { CheckOptions } from './options';
import type { ToolReport } from './report';

const POLL_MS = 25;
/** Beyond the tool's own call, which has the server's timeout. */
const RENDER_MS = 90_000;

export interface Checker {
  workspace: Workspace;
  session: Session;
  ruleRunner: RuleRunner;
  options: CheckOptions;
  window(): Promise<HeadlessWindow>;
}

export interface ToolCheck {
  report: ToolReport;
  findings: Finding[];
  /** A widget was there to be rendered. */
  hadWidget: boolean;
  /** Each widget's HTML by its URI, for quoting. */
  bodies: Map<string, string>;
}

/** Why a tool is not called unasked, or nothing if it is safe to call. */
export function reasonToSkip(tool: Tool): string | undefined {
  const { required } = argumentsOf(tool.inputSchema);
  if (templateUri(tool) === undefined)
    return 'names no template (a widget embedded in a result is found only with --tool)';
  if (!isReadOnly(tool)) return 'is not marked read-only';
  return required.length > 0 ? `needs arguments (${required.join(', ')})` : undefined;
}

export async function examineTool(
  { session, ruleRunner }: Checker,
  tool: Tool,
  skipped: string,
): Promise<ToolCheck> {
  const link = linkOf(session, tool);
  const template = link && (await readTemplate(session, link, {}));
  const { findings, sources } = ruleRunner.ofDefinition(session.state.id, tool, template);
  const report = {
    name: tool.name,
    dialect: sources[0]?.dialect ?? declaredDialects(tool)[0] ?? null,
    rendered: false,
    skipped,
  };
  return {
    report,
    findings,
    hadWidget: false,
    bodies: new Map(sources.map((source) => [source.uri, source.body])),
  };
}

export async function runTool(checker: Checker, tool: Tool): Promise<ToolCheck> {
  const { workspace, session, ruleRunner, options } = checker;
  const window = await checker.window();
  tell(`running ${plain(tool.name)}`);
  const serverId = session.state.id;
  const started = workspace.startRun(serverId, tool.name, options.request.args ?? {});
  const current = (): Run => workspace.runs.get(started.id) ?? started;
  const until = async (what: string, isDone: () => boolean): Promise<void> => {
    let deadline = Date.now() + RENDER_MS;
    while (!isDone()) {
      if (current().status === 'running') deadline = Date.now() + RENDER_MS;
      if (!window.isOpen || Date.now() > deadline)
        throw new Error(`The browser did not finish ${what} ${plain(tool.name)}.`);
      await delay(POLL_MS);
    }
  };
  workspace.onUpdate.emit(['focus', { serverId, runId: started.id }]);
  // The rules take time from the widget, so they are asked only when there is news.
  let judged: { run: Run; sequence: number } | undefined;
  await until('rendering', () => {
    const now = { run: current(), sequence: workspace.journal.lastSequence };
    if (now.run.status === 'running' || (now.run === judged?.run && now.sequence === judged.sequence))
      return false;
    judged = now;
    return ruleRunner.ofRun(now.run).isSettled;
  });

  const { findings, stages, isPainted, sources } = ruleRunner.ofRun(current());
  const isExternal = sources.length > 0 && sources.every(({ kind }) => kind === 'external-url');
  const report: ToolReport = {
    name: tool.name,
    dialect: sources[0]?.dialect ?? declaredDialects(tool)[0] ?? null,
    rendered: isPainted,
    skipped: isExternal ? 'its widget is an external page, which check does not load' : undefined,
    stages: isExternal ? undefined : stages,
  };
  const isMounted = stages.some(({ name, state }) => name === 'loaded' && state === 'passed');
  if (options.screenshots && isMounted) {
    report.screenshot = join(options.screenshots, `${safeFileName(encodeURIComponent(tool.name))}.png`);
    await window.screenshot(report.screenshot);
  }
  if (options.whatIf && isPainted && current().resultEventId) {
    tell(`trying ${plain(tool.name)} under ${WHAT_IFS.length} conditions`);
    workspace.onUpdate.emit(['startWhatIf', started.id]);
    await until('the what-ifs of', () => current().whatIf?.rows.length === WHAT_IFS.length);
    report.whatIf = WHAT_IFS.map(({ id, title }) => {
      const { holds = false, reason = '' } = current().whatIf?.rows.find((row) => row.id === id) ?? {};
      return { condition: id, title, holds, reason };
    });
  }
  return {
    report,
    findings,
    hadWidget: sources.length > 0 && !isExternal,
    bodies: new Map(sources.map((source) => [source.uri, source.body])),
  };
}

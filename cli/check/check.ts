import { writeFileSync } from 'node:fs';
import { DEMO } from '../../electron/backend/launch/examples';
import { bySeverity } from '../../electron/backend/rules/families';
import { missingToolMessage } from '../../electron/backend/workspace';
import type { Finding } from '../../shared/diagnosis';
import { excerpt } from '../../shared/text';
import { connectTarget, withUnattended, type Unattended } from '../headless/unattended';
import { COULD_NOT_RUN, tell } from '../terminal';
import { junitReport } from './junit-report';
import { parseCheckOptions, type CheckOptions } from './options';
import { isFailing, type Report, type ReportedFinding } from './report';
import { terminalReport } from './terminal-report';
import { examineTool, reasonToSkip, runTool, type ToolCheck } from './tool-check';

/** Returns the exit code. Throws when it cannot run. */
export function runCheck(argv: string[], distDir: string): Promise<number> {
  const options = parseCheckOptions(argv, process.cwd());
  return withUnattended(distDir, options, async (unattended) => {
    // The browser starts beside the server. If it fails, that is reported when it is first needed.
    if (!options.static) unattended.window().catch(() => undefined);
    const { report, isEmpty } = await check(unattended, options);
    if (options.junit) writeFileSync(options.junit, junitReport(report, options.failOn));
    process.stdout.write(options.json ? `${JSON.stringify(report, null, 2)}\n` : terminalReport(report));
    if (!isEmpty) return report.passed ? 0 : 1;
    tell(
      'No widget was rendered, so nothing has passed. Name a tool with --tool (and --args), or use --static.',
    );
    return COULD_NOT_RUN;
  });
}

async function check(
  { workspace, window }: Unattended,
  options: CheckOptions,
): Promise<{ report: Report; isEmpty: boolean }> {
  const { demo, consent = 'ask' } = options.request;
  // Nobody is there to ask.
  workspace.questions.onChange.subscribe(([question]) => question && workspace.questions.answer(question.id));
  tell('connecting');
  const session = await connectTarget(workspace, options.request);
  const { id, name, catalogue, form } = session.state;
  const host = options.request.host ?? (form.host || 'auto');
  const toolName = options.request.tool ?? (demo ? DEMO.tool : undefined);
  workspace.choose({ host, consent: consent === 'ask' ? 'read-only' : consent });

  const tools = catalogue.tools.filter((tool) => toolName === undefined || tool.name === toolName);
  if (toolName !== undefined && tools.length === 0) throw new Error(missingToolMessage(session, toolName));

  const checker = { workspace, session, options, window, ruleRunner: await workspace.ruleRunner() };
  const checks: ToolCheck[] = [];
  for (const tool of tools) {
    // A tool that takes its server down must not fail the ones after it.
    if (session.state.status === 'failed') await session.connect();
    const skipped = options.static
      ? 'not called under --static'
      : toolName === undefined
        ? reasonToSkip(tool)
        : undefined;
    checks.push(await (skipped === undefined ? runTool(checker, tool) : examineTool(checker, tool, skipped)));
  }

  const quote = ({ eventId, code, ...finding }: Finding): ReportedFinding => {
    const body = checks.find(({ report }) => report.name === finding.tool)?.bodies.get(finding.uri ?? '');
    const line = finding.line === undefined ? undefined : body?.split('\n')[finding.line - 1];
    const evidence = line ?? workspace.journal.payloadOf(eventId ?? '');
    // A report is shared, and a line beside a secret may hold it too.
    const mayQuote = !checks.some(({ findings }) =>
      findings.some(({ rule, uri }) => rule === 'design/secret' && uri === finding.uri),
    );
    return {
      ...finding,
      // A piece of a credential would not be recognised.
      code: mayQuote && line === workspace.journal.credentials.mask(line ?? '') ? code : undefined,
      evidence: evidence && mayQuote ? excerpt(workspace.journal.credentials.mask(evidence), 300) : undefined,
    };
  };
  const found = [...checker.ruleRunner.ofServer(id), ...checks.flatMap(({ findings }) => findings)];
  const findings = bySeverity(found.filter(({ rule }) => !options.ignore.includes(rule))).map(quote);
  const reports = checks.map(({ report }) => report);
  const breaksSomewhere = reports.some(({ whatIf }) => whatIf?.some(({ holds }) => !holds));
  const fails =
    findings.some(({ severity }) => isFailing(severity, options.failOn)) ||
    (breaksSomewhere && options.failOn === 'warning');
  const isEmpty = !options.static && !fails && !checks.some(({ hadWidget }) => hadWidget);
  return {
    report: workspace.journal.credentials.maskValue<Report>({
      version: 1,
      server: name,
      host,
      passed: !fails && !isEmpty,
      tools: reports,
      findings,
    }),
    isEmpty,
  };
}

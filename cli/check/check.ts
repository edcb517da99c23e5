import type { DrivenServer } from '../../driver/driven-server';
import type { Driver } from '../../driver/driver';
import { withEvidence } from '../../driver/findings';
import { bySeverity, missingToolMessage } from '../../electron/backend';
import type { Finding } from '../../shared/diagnosis';
import type { HostId } from '../../shared/hosts/profile';
import type { Picture } from '../html-report';
import { publishReports } from '../publish-reports';
import { COULD_NOT_RUN, plain, tell } from '../terminal';
import { withDriver } from '../with-driver';
import { unknownTool } from './case-findings';
import { hostGroups, withOtherTools } from './cases';
import { junitReport } from './junit-report';
import { MergedFindings } from './merge-findings';
import { parseCheckOptions, type CheckOptions } from './options';
import { htmlReport, markdownReport } from './page-reports';
import { DEFAULT_TRIES, PromptTrials } from './prompts';
import { isFailing, widgetsOf, type Report, type ToolReport } from './report';
import { terminalReport } from './terminal-report';
import { GroupCheck, type Cell } from './tool-check';
import type { Checker } from './widget-check';

const NOTHING_RENDERED =
  'No widget was rendered, so nothing has passed. Give a tool its arguments, in a case of the project or with --tool and --args, or use --static.';

/** Returns the exit code. Throws when it cannot run. */
export function runCheck(argv: string[], distDir: string): Promise<number> {
  const options = parseCheckOptions(argv, process.cwd());
  const isHandsOff = !(options.screenshots ?? options.html ?? options.baselines);
  return withDriver(distDir, { ...options, isHandsOff }, async (driver) => {
    const { report, isEmpty, pictures } = await check(driver, options, tell);
    const error = isEmpty ? { message: NOTHING_RENDERED } : undefined;
    const { failOn } = options;
    publishReports(options, {
      json: { ...report, error },
      terminal: () => terminalReport(report, failOn),
      junit: () => junitReport(report, failOn),
      html: () => htmlReport(report, failOn, pictures),
      summary: () => markdownReport(report, failOn),
    });
    if (!error) return report.passed ? 0 : 1;
    tell(error.message);
    return COULD_NOT_RUN;
  });
}

/** `progress` is told what is being done. `isEmpty`: nothing failed, but there was no widget to render. */
export async function check(
  driver: Driver,
  options: CheckOptions,
  progress: (message: string) => void,
  connected?: DrivenServer,
): Promise<{ report: Report; isEmpty: boolean; pictures: Map<ToolReport, Picture[]> }> {
  const { request } = options;
  const { workspace } = driver.backend;
  if (!options.static) driver.warmUp();
  if (request.model) workspace.models.useForLaunch(request.model, process.env);
  const prompts =
    request.model &&
    new PromptTrials(workspace, options.tries ?? DEFAULT_TRIES, (message) => progress(plain(message)));
  progress('connecting');
  const server = connected ?? (await driver.connect(request));
  const { name } = server.state;
  const { host } = workspace.view.choices;
  const hostIds = request.hosts?.length ? request.hosts : [host];
  const hosts = hostIds.map((id) => workspace.profileOf(id));
  const { cells, ofServer } = await checkMatrix({
    server,
    hosts,
    options,
    progress,
    prompts,
    tried: new Set(),
  });

  const merged = new MergedFindings();
  const kept = <Kept extends Finding>(findings: Kept[]): Kept[] =>
    findings.filter(({ rule }) => !options.ignore.includes(rule));
  for (const id of hostIds)
    merged.add(kept(ofServer.get(id) ?? []), { host: id }, (found) =>
      withEvidence(workspace, found, undefined, cells),
    );
  for (const cell of cells)
    merged.add(kept(cell.findings), { host: cell.host.id, case: cell.subject.name }, (found) =>
      withEvidence(workspace, found, cell, cells),
    );
  const findings = bySeverity(merged.all());
  const tools = cells.map(({ report, subject, host: { id } }) => ({
    ...report,
    case: subject.name,
    host: id,
  }));
  const breaksSomewhere = tools
    .flatMap(widgetsOf)
    .some(({ whatIf }) => whatIf?.some(({ outcome }) => outcome === 'breaks'));
  const fails =
    findings.some(({ severity }) => isFailing(severity, options.failOn)) ||
    (breaksSomewhere && options.failOn === 'warning');
  const isEmpty =
    !options.static && !fails && !cells.some(({ hadWidget, report }) => hadWidget || report.prompt);
  const report = workspace.journal.credentials.maskValue<Report>({
    version: 1,
    server: name,
    host,
    hosts: hostIds,
    passed: !fails && !isEmpty,
    tools,
    findings,
  });
  const pictures = new Map(report.tools.map((tool, index) => [tool, cells[index]?.pictures ?? []]));
  return { report, isEmpty, pictures };
}

/** Every case under every host, in the order of the cases. */
async function checkMatrix(checker: Checker): Promise<{ cells: Cell[]; ofServer: Map<HostId, Finding[]> }> {
  const { server, hosts, options } = checker;
  const groups = hostGroups(hosts, server.state.transport);
  const cells: Cell[] = [];
  const ofServer = new Map<HostId, Finding[]>();
  const listed = new Set<string>();
  let { cases } = options;
  for (const [index, group] of groups.entries()) {
    if (index > 0) await server.introduce(group[0]?.id ?? '');
    const { tools } = server.state.catalogue;
    for (const { name } of tools) listed.add(name);
    if (index === groups.length - 1) assertListed(server, options, listed);
    if (options.checksEveryTool) cases = withOtherTools(cases, tools);
    cells.push(...(await new GroupCheck(checker, group).run(cases)));
    for (const { id } of group) ofServer.set(id, server.findings(id));
  }
  for (const { subject, findings } of cells)
    if (!listed.has(subject.tool)) findings.push(unknownTool(subject, [...listed]));
  const rows = new Map(cases.map(({ name }, row) => [name, row]));
  const placeOf = ({ subject, host }: Cell): number =>
    (rows.get(subject.name) ?? 0) * hosts.length + hosts.indexOf(host);
  const matters = ({ subject, report, findings }: Cell): boolean =>
    subject.from !== 'outside' || report.dialect !== null || findings.length > 0;
  return { cells: cells.filter(matters).sort((a, b) => placeOf(a) - placeOf(b)), ofServer };
}

/** A server may hide a tool from one host, but one that `--tool` names must be listed for some. */
function assertListed(server: DrivenServer, { cases }: CheckOptions, listed: Set<string>): void {
  const missing = cases.find(({ from, tool }) => from === 'flag' && !listed.has(tool));
  if (missing) throw new Error(missingToolMessage(server, missing.tool));
}

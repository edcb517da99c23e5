import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { DrivenRun } from '../../driver/driven-run';
import type { DrivenServer } from '../../driver/driven-server';
import { notOnScreen } from '../../driver/findings';
import type { Finding } from '../../shared/diagnosis';
import { declaredDialects } from '../../shared/dialects';
import type { HostProfile } from '../../shared/hosts/profile';
import { slugOf } from '../../shared/project';
import type { Tool } from '../../shared/servers';
import { outcomeOf, reasonOf, WHAT_IFS } from '../../shared/what-if/conditions';
import { safeFileName } from '../../shared/widgets/downloads';
import type { WidgetSource } from '../../shared/widgets/source';
import type { TemplateChoice } from '../../shared/widgets/templates';
import { plain } from '../terminal';
import { compareWithBaseline } from './baselines';
import type { CheckCase } from './cases';
import type { ToolCheck } from './each-template';
import { tryLiveChanges } from './live-changes';
import type { CheckOptions } from './options';
import type { PromptTrials } from './prompts';
import type { WidgetReport } from './report';

export interface Checker {
  server: DrivenServer;
  /** All that are checked. */
  hosts: HostProfile[];
  options: CheckOptions;
  progress(message: string): void;
  /** Names the experiments that have been made, of those that need not be made for every case. */
  tried: Set<string>;
  /** Absent without a model. */
  prompts?: PromptTrials;
}

export function toolCheck(
  tool: Tool,
  findings: Finding[],
  sources: WidgetSource[],
  report: WidgetReport,
): ToolCheck {
  return {
    report: { name: tool.name, dialect: sources[0]?.dialect ?? declaredDialects(tool)[0] ?? null, ...report },
    findings,
    pictures: [],
    hadWidget: sources.length > 0 && report.skipped === undefined,
    bodies: new Map(sources.map(({ uri, body }) => [uri, body])),
  };
}

/** Judges one rendered template of a run, and closes it. */
export async function judgeWidget(
  checker: Checker,
  run: DrivenRun,
  { subject, host, template }: { subject: CheckCase; host: HostProfile; template: TemplateChoice },
): Promise<ToolCheck> {
  const { options, progress } = checker;
  await run.idle();
  const { tool, resultEventId } = run.call;
  const isFirstTime = (...experiment: string[]): boolean => {
    const key = JSON.stringify([tool.name, template, ...experiment]);
    return !checker.tried.has(key) && Boolean(checker.tried.add(key));
  };
  const isWanted = (experiment: string): boolean => options.experiments?.includes(experiment) ?? true;
  if (isWanted('data') && (isFirstTime('data') || !(await showsAllIsWell(run, subject))))
    await run.testData();
  const { findings, stages, isPainted, data, sources } = await run.diagnosis();
  const isExternal = sources.length > 0 && sources.every(({ kind }) => kind === 'external-url');
  const check = toolCheck(tool, findings, sources, {
    rendered: isPainted,
    skipped: isExternal ? 'its widget is an external page, which check does not load' : undefined,
    stages: isExternal ? undefined : stages,
    data,
  });
  const { report } = check;
  const isLoaded = stages.some(({ name, state }) => name === 'loaded' && state === 'passed');
  const suffix = template === 'host' ? '' : `@${template}`;
  const cellName = `${slugOf(subject.name)}.${host.id}${suffix}`;
  const isOnlyOne = checker.hosts.length === 1 && subject.name === tool.name;
  const fileName = isOnlyOne ? safeFileName(encodeURIComponent(tool.name)) + suffix : cellName;

  // A widget that a fault has left blank needs no second finding.
  const isExplained = !isPainted && findings.some(({ severity }) => severity === 'error');
  const lacking = isExplained || isExternal ? [] : await run.stillLacks(subject.shows);
  if (lacking.length > 0) findings.push(notOnScreen(subject, lacking, await run.seenText()));
  if ((options.screenshots ?? options.html) && isLoaded) {
    report.screenshot = options.screenshots && join(options.screenshots, `${fileName}.png`);
    const picture = await run.screenshot(report.screenshot);
    if (options.html) check.pictures.push({ title: `Widget${suffix}`, png: picture });
  }
  if (options.explore && isPainted) {
    progress(`exploring ${plain(tool.name)}`);
    await explore(run, check, join(options.resultsDir, fileName));
  }
  if (options.whatIf && isLoaded && resultEventId) {
    progress(`trying ${plain(tool.name)} under ${WHAT_IFS.length} conditions`);
    report.whatIf = await whatIfsOf(run, checker);
  }
  if (isPainted && isWanted('live') && isFirstTime('live', host.id))
    check.findings.push(...(await tryLiveChanges(run)));
  await run.close();
  if (isLoaded)
    await compareWithBaseline(run, check, {
      name: cellName,
      settings: { host: host.id, template, theme: subject.theme, width: subject.width, mode: subject.mode },
      mask: [...options.mask, ...(subject.mask ?? [])],
      options,
    });
  return check;
}

/** The case itself says what the data must look like, and no symptom needs explaining. */
async function showsAllIsWell(run: DrivenRun, { shows = [] }: CheckCase): Promise<boolean> {
  if (shows.length === 0 || (await run.lacks(shows)).length > 0) return false;
  return !(await run.diagnosis()).findings.some(({ rule }) => /^(?:data|script)\//.test(rule));
}

/** Adds what operating the controls brings, each finding with a recording at `pathStart`. */
async function explore(run: DrivenRun, { report, findings }: ToolCheck, pathStart: string): Promise<void> {
  await run.explore();
  const diagnosis = await run.diagnosis();
  report.explored = diagnosis.explored;
  for (const [index, finding] of diagnosis.findings.filter(({ steps }) => steps).entries()) {
    const recording = `${pathStart}.explored-${index + 1}.jsonl`;
    mkdirSync(dirname(recording), { recursive: true });
    writeFileSync(recording, await run.recordingOf(finding));
    findings.push({ ...finding, recording });
  }
}

async function whatIfsOf(run: DrivenRun, { hosts, options }: Checker): Promise<WidgetReport['whatIf']> {
  const rows = await run.whatIfs(options.experiments);
  return WHAT_IFS.flatMap(({ id, title }) =>
    rows
      .filter((row) => row.id === id)
      .map((row) => ({
        condition: id,
        title,
        holds: row.holds,
        outcome: outcomeOf(row, hosts),
        reason: reasonOf(row, hosts),
      })),
  );
}

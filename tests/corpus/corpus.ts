// Faulty widgets and servers, each with a fixed version. docs/verdicts.md has the fields of a case.
import { basename } from 'node:path';
import { SAVED_ORIGIN } from '../support/journals';

/** Pairs of a file's name in `cases/` and its cases. */
export const KINDS = Object.entries(import.meta.glob('./cases/*.ts', { eager: true, import: 'cases' })).map(
  ([path, cases]) => [basename(path, '.ts'), cases],
);

/** The values of `isHealthy` that a case is run with. One that expects nothing has no faulty side. */
export const sidesOf = ({ expects }) => (expects ? [false, true] : [true]);

export const hostOf = ({ flags = [] }) =>
  flags.includes('--host') ? flags[flags.indexOf('--host') + 1] : 'auto';

/** Whether a recording holds all that the verdict rests on. */
export const isJudgedFromJournal = ({ target, flags = [] }) => !target && !flags.includes('--what-if');

/** What a side's saved journal is filed under. */
export const sourceOf = ({ script, flags, files }, isHealthy) => [
  script(isHealthy, SAVED_ORIGIN),
  flags,
  files?.(isHealthy, SAVED_ORIGIN),
];

/** Runs `check` on one side of a case. Broken what-ifs, and a failure to run, are listed as findings. */
export async function checkCase({ unattended, scene }, { script, target, flags = [], files }, isHealthy) {
  const { origin } = await scene.listen(({ url }, response) => {
    const { status = 200, headers, body } = files?.(isHealthy, origin)[url.split('?')[0]] ?? { status: 404 };
    response.writeHead(status, headers).end(body);
  });
  const words = await (target ? target(isHealthy, scene) : scene.scripted(script(isHealthy, origin)));
  try {
    const { findings, tools, recording } = await unattended.check('--tool', 'show', ...flags, ...words);
    const broken = tools
      .flatMap(({ whatIf = [] }) => whatIf)
      .filter(({ holds }) => !holds)
      .map(({ condition, outcome, reason }) => ({
        rule: `what-if/${condition}`,
        severity: 'info',
        message: `${outcome}: ${reason}`,
      }));
    return { findings: [...findings, ...broken], recording: recording.replaceAll(origin, SAVED_ORIGIN) };
  } catch (error) {
    return { findings: [{ rule: 'could-not-run', severity: 'error', message: error.message }] };
  }
}

const wordsOf = ({ message, fix, snippet, source, line }) =>
  [message, fix, snippet, source ? `${source.file}:${source.line}` : line && `template:${line}`]
    .filter(Boolean)
    .join('\n');
const listed = (findings) =>
  findings.map((finding) => `${finding.severity} ${finding.rule}: ${wordsOf(finding)}`).join('\n');

/** What is wrong with the verdict on one side of a case, or nothing. */
export function faultOf({ expects, allows = [] }, isHealthy, findings) {
  const { rule, severity, says = [], neverSays } = expects ?? {};
  const isExpected = (finding) =>
    finding.rule === rule &&
    finding.severity === (severity ?? finding.severity) &&
    [says].flat().every((pattern) => pattern.test(wordsOf(finding)));
  // The case's own files are on the loopback address, which is a finding too.
  const alarms = findings.filter(
    (finding) =>
      isExpected(finding) ||
      (finding.severity !== 'info' && ![...allows, 'asset/loopback'].includes(finding.rule)),
  );
  if (isHealthy) return alarms.length > 0 ? `False alarm:\n${listed(alarms)}` : undefined;
  if (!alarms.some(isExpected)) return `Not named. The findings:\n${listed(findings)}`;
  const misleading = alarms.filter((finding) => finding.rule !== rule || neverSays?.test(wordsOf(finding)));
  return misleading.length > 0 ? `Named, but it also says:\n${listed(misleading)}` : undefined;
}

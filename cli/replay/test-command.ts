import { mkdirSync, writeFileSync } from 'node:fs';
import { join, parse, relative } from 'node:path';
import { exportRecording } from '../../electron/backend/recordings/write';
import { replaceFile } from '../../electron/backend/storage/replace-file';
import { countOf } from '../../shared/text';
import { connectTarget, withUnattended, type Unattended } from '../headless/unattended';
import { tell } from '../terminal';
import { readBaseline, type Baseline } from './baseline';
import { parseTestOptions, type TestOptions } from './options';
import { Replay } from './replay';
import { junitReport, terminalReport, type RecordingReport, type Report } from './report';

/** Returns the exit code. Throws when it cannot run. */
export function runTest(argv: string[], distDir: string): Promise<number> {
  const options = parseTestOptions(argv, process.cwd());
  const { recordings, servers, savedName, demo, cwd } = options.request;
  const baselines = recordings.map((path) => readBaseline(path, cwd));
  if (servers.length === 0 && savedName === undefined && !demo) throw new Error(noTargetMessage(baselines));

  return withUnattended(distDir, options, async (unattended) => {
    // The browser starts beside the server. If it fails, that is reported when it is first needed.
    unattended.window().catch(() => undefined);
    const reports: RecordingReport[] = [];
    const names = recordings.map((path) => parse(path).name);
    for (const [index, baseline] of baselines.entries()) {
      const name = parse(baseline.path).name;
      reports.push(
        await testRecording(
          unattended,
          options,
          baseline,
          names.indexOf(name) === index ? name : `${name}-${index + 1}`,
        ),
      );
    }
    const passed = reports.every((report) => report.passed);
    const report = unattended.workspace.journal.credentials.codeMasker().maskValue<Report>({
      version: 1,
      passed,
      recordings: reports,
    });
    if (options.junit) writeFileSync(options.junit, junitReport(report));
    process.stdout.write(options.json ? `${JSON.stringify(report, null, 2)}\n` : terminalReport(report));
    return passed ? 0 : 1;
  });
}

function noTargetMessage(baselines: Baseline[]): string {
  return [
    'test needs a server: a URL, a command after --, --config, --server or --demo. It never starts what a file names.',
    ...baselines.map(({ fileName, server }) => `${fileName} was recorded against: ${server.address}`),
  ].join('\n');
}

/** Each recording gets a connection of its own, and over stdio a new process. */
async function testRecording(
  unattended: Unattended,
  options: TestOptions,
  baseline: Baseline,
  name: string,
): Promise<RecordingReport> {
  const { workspace } = unattended;
  const { cwd } = options.request;
  const file = relative(cwd, baseline.path);
  const folder = options.screenshots ?? join(cwd, 'widgetscope-results');
  tell(`replaying ${file}`);
  const session = await connectTarget(workspace, options.request);
  const window = await unattended.window();
  const serverId = session.state.id;
  const photograph = async (suffix: string): Promise<string | undefined> => {
    const path = join(folder, `${name}.${suffix}.png`);
    // A widget that hangs cannot be pictured, and its failure must still be reported.
    return window.screenshot(path).then(
      () => path,
      () => undefined,
    );
  };

  const replay = new Replay({ workspace, session, window, baseline, options });
  const steps = await replay.run(async (step) =>
    options.screenshots ? photograph(`step-${step}`) : undefined,
  );
  const failed = steps.find(({ status }) => status === 'failed');
  const report: RecordingReport = {
    file,
    passed: !failed,
    steps,
    updated: !failed && options.update === true,
    cutShort: baseline.isCutShort,
  };
  if (failed) {
    mkdirSync(folder, { recursive: true });
    const recording = join(folder, `${name}.failed.jsonl`);
    report.failure = { step: failed.number, screenshot: await photograph('failed'), recording };
    writeFileSync(recording, exportRecording(workspace, serverId));
  } else if (options.update) {
    await replaceFile(baseline.path, exportRecording(workspace, serverId));
    const skipped = steps.filter(({ status }) => status === 'skipped');
    if (skipped.length > 0)
      tell(`${file} no longer has the ${countOf(skipped.length, 'step')} that could not be replayed.`);
  }
  await session.disconnect();
  workspace.removeServer(serverId);
  return report;
}

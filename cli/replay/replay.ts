import { setTimeout as delay } from 'node:timers/promises';
import { resultIn } from '../../electron/backend/runs/captured-answers';
import { signatureOf } from '../../electron/backend/recordings/trace';
import type { Session } from '../../electron/backend/sessions/session';
import { missingToolMessage, type Workspace } from '../../electron/backend/workspace';
import { asObject, tryParseJson } from '../../shared/json';
import { describeElement, type Gesture } from '../../shared/recording/gesture';
import type { Step, Action } from '../../shared/recording/steps';
import type { HeadlessWindow } from '../headless/headless-window';
import { type Baseline, pauseBefore } from './baseline';
import { answerAsRecorded, direct } from './director';
import { Judge, type Attempt, type Judged } from './judge';
import { LiveEvents } from './live-events';
import type { TestOptions } from './options';
import { DrivenWidget, type Obstacle } from './real-input';
import type { Difference, StepReport } from './report';
import { ofData, ofOutcome, paintsIn, recordedPaints } from './run-judge';

/** What does not come at once is looked for less and less often. */
const POLL_MS = { first: 15, longest: 120 };
/** How long something that is expected may fail to come while nothing is under way. */
const PATIENCE_MS = 4000;
/** An element gets as long again as the user waited for it, up to this. */
const LONGEST_PAUSE_MS = 30_000;
const LOAD_MS = 20_000;
/** For this long after a gesture or an answer, the host takes what a widget does as its effect. */
const QUIET_MS = 500;
/** An update cannot get past these. */
const BLOCKING: Difference['kind'][] = ['element', 'consent', 'render'];

interface Setting {
  workspace: Workspace;
  session: Session;
  window: HeadlessWindow;
  baseline: Baseline;
  options: TestOptions;
}

/** Takes one recording's steps against a live server, up to the first that fails. */
export class Replay {
  private readonly live: LiveEvents;
  private readonly judge: Judge;
  private readonly attempts: Attempt[] = [];
  /** The live run for each recorded one. */
  private readonly runIds = new Map<string, string>();

  constructor(private readonly setting: Setting) {
    const { workspace, session, baseline, options } = setting;
    this.live = new LiveEvents(workspace.journal, session.state.id);
    this.judge = new Judge(baseline, options.ignored);
  }

  async run(photograph: (stepNumber: number) => Promise<string | undefined>): Promise<StepReport[]> {
    const { workspace, baseline, options } = this.setting;
    const stopAnswering = answerAsRecorded(workspace, baseline);
    const screenshots = new Map<Step, string | undefined>();
    const fails = (differences: Difference[]): boolean =>
      differences.some(({ kind }) => !options.update || BLOCKING.includes(kind));
    const playable = baseline.steps.filter(({ obstacle }) => obstacle === undefined);
    for (const step of playable) {
      await this.take(step, options.update === true || step === playable.at(-1));
      screenshots.set(step, await photograph(baseline.steps.indexOf(step) + 1));
      if (this.differences().some(fails)) break;
    }
    stopAnswering();
    this.live.stop();

    const judged = this.differences();
    const failedAt = judged.findIndex(fails);
    return baseline.steps.map((step, index): StepReport => {
      const position = playable.indexOf(step);
      const common = { number: index + 1, title: step.title, differences: [] };
      if (position === -1) return { ...common, status: 'skipped', reason: step.obstacle };
      if (failedAt !== -1 && position > failedAt) return { ...common, status: 'unreached' };
      const differences = (judged[position] ?? []).map(({ kind, message, expected, actual }) => ({
        kind,
        message,
        expected,
        actual: workspace.journal.credentials.dataMasker().mask(actual),
      }));
      const status =
        position === failedAt ? 'failed' : differences.length > 0 && failedAt === -1 ? 'updated' : 'passed';
      return { ...common, status, differences, screenshot: screenshots.get(step) };
    });
  }

  private differences(): Judged[][] {
    return this.judge.differences(this.attempts, this.live.trace);
  }

  private async take(step: Step, waitsForQuiet: boolean): Promise<void> {
    await this.prepare(step);
    const attempt: Attempt = { step, start: this.live.all.length, textBefore: [], textAfter: [], faults: [] };
    this.attempts.push(attempt);
    if (step.gesture) await this.repeatGesture(attempt, step.gesture, waitsForQuiet);
    else attempt.faults = await this.show(attempt);
  }

  private async prepare(step: Step, isGuess = false): Promise<void> {
    const { workspace, session, baseline, options } = this.setting;
    const receiptId = direct(
      workspace,
      session,
      baseline,
      step,
      options.request.host,
      isGuess ? options.ignored : undefined,
    );
    if (!(await this.until(() => workspace.journal.payloadOf(receiptId) !== undefined, LOAD_MS)))
      throw new Error('The browser has stopped answering.');
  }

  /** Calls the step's tool, or mounts its widget again, and waits for the widget to come to rest. */
  private async show({ step, start }: Attempt): Promise<Difference[]> {
    const { workspace, session, baseline } = this.setting;
    const recorded = baseline.runs.find(({ id }) => id === step.runId);
    if (!recorded) return [];
    const { name } = recorded.tool;
    const serverId = session.state.id;
    if (!session.state.catalogue.tools.some((tool) => tool.name === name))
      return [
        {
          kind: 'element',
          message: 'The tool is not listed.',
          expected: name,
          actual: missingToolMessage(session, name),
        },
      ];

    const runId = this.runIds.get(recorded.id) ?? workspace.startRun(serverId, name, recorded.args).id;
    this.runIds.set(recorded.id, runId);
    workspace.onUpdate.emit(step.kind === 'run' ? ['focus', { serverId, runId }] : ['remount', runId]);
    await workspace.runs.ending(runId);
    const run = workspace.runs.get(runId) ?? recorded;
    const result = resultIn(workspace.journal, run.resultEventId);
    if (step.kind === 'run' && run.status !== recorded.status) return ofOutcome(recorded, run, result);

    const ruleRunner = await workspace.ruleRunner();
    const diagnose = (): ReturnType<typeof ruleRunner.ofRun> =>
      ruleRunner.ofRun(workspace.runs.get(runId) ?? run);
    const isMounted = (): boolean => this.live.shown.some(({ index }) => index >= start);
    await this.until(() => (step.kind === 'run' || isMounted()) && diagnose().isSettled, LOAD_MS);
    const paints = recordedPaints(baseline, step);
    const recordedResult = asObject(
      tryParseJson(baseline.events.find(({ id }) => id === recorded.resultEventId)?.payload ?? ''),
    ).result;
    const judgePaint = (): Difference[] => {
      const live = paintsIn(this.live.all.slice(start));
      if (paints.length === 0 || live.length > 0)
        return ofData({ result: recordedResult, paints }, { result, paints: live });
      const actual = diagnose().stages.find(({ reason }) => reason)?.reason ?? 'no widget';
      return [
        { kind: 'render', message: 'The widget was not painted.', expected: 'a painted widget', actual },
      ];
    };
    await this.until(() => judgePaint().length === 0, PATIENCE_MS);
    return judgePaint();
  }

  private async repeatGesture(attempt: Attempt, gesture: Gesture, waitsForQuiet: boolean): Promise<void> {
    const { step } = attempt;
    let obstacle: Obstacle | undefined;
    await this.until(
      async () => {
        const widget = this.widgetOf(step);
        const beforeInput = async (isGuess: boolean): Promise<void> => {
          attempt.isGuess = isGuess;
          if (isGuess) await this.prepare(step, true);
          attempt.textBefore = (await widget?.readText()) ?? [];
        };
        obstacle = widget
          ? await widget.perform(gesture, this.setting.options.password, beforeInput)
          : { reason: 'no widget is shown', isRetryable: true };
        return !obstacle?.isRetryable;
      },
      PATIENCE_MS + Math.min(pauseBefore(this.setting.baseline, step), LONGEST_PAUSE_MS),
    );
    if (obstacle) {
      attempt.faults = [
        {
          kind: 'element',
          message: 'The gesture could not be made.',
          expected: describeElement(gesture),
          actual: obstacle.reason,
        },
      ];
      return;
    }

    const widget = this.widgetOf(step);
    const drain = async (): Promise<void> => {
      attempt.textAfter = (await widget?.readText()) ?? [];
      const from = this.live.all.length;
      if (await widget?.mark())
        await this.until(
          () => !this.widgetOf(step) || this.live.observed('mark', from) !== undefined,
          PATIENCE_MS,
        );
    };
    const isDecided = async (): Promise<boolean> => {
      await drain();
      return !this.differences()
        .at(-1)
        ?.some(({ isRetryable }) => isRetryable);
    };
    await this.until(isDecided, PATIENCE_MS, attempt);
    if (!waitsForQuiet) return;
    await this.until(() => false, QUIET_MS, attempt);
    await drain();
  }

  private widgetOf({ slot }: Step): DrivenWidget | undefined {
    const mount = this.live.shown.findLast((shown) => shown.slot === slot);
    const frame =
      mount &&
      this.live.observed('loaded', mount.index, mount.id) &&
      this.setting.window.frameOf(mount.documentId);
    return frame && new DrivenWidget(frame);
  }

  private causedBy({ step, start }: Attempt): Action[] {
    const expected = new Set(step.requests.map(({ request }) => signatureOf(request)));
    const { actions, unprompted } = this.live.trace;
    // A request that comes late is not put down to the gesture, and may still be the one that is awaited.
    const isLate = ({ request }: Action): boolean =>
      expected.has(signatureOf(request)) && unprompted.get(signatureOf(request)) === 1;
    return actions.filter(
      (action) => action.index >= start && (action.gestureId !== undefined || isLate(action)),
    );
  }

  /** Resolves to whether it came true. The time starts anew while the requests that an attempt's gesture caused go on. */
  private async until(
    isDone: () => boolean | Promise<boolean>,
    patienceMs: number,
    attempt?: Attempt,
  ): Promise<boolean> {
    let deadline = Date.now() + patienceMs;
    let seen = 0;
    let pauseMs = POLL_MS.first;
    while (!(await isDone())) {
      if (!this.setting.window.isOpen) throw new Error('The browser has closed.');
      const caused = attempt ? this.causedBy(attempt) : [];
      const isAwaited = caused.some(({ outcome, mock }) => !outcome && mock?.kind !== 'hang');
      if (isAwaited || caused.length > seen) deadline = Date.now() + patienceMs;
      seen = caused.length;
      if (Date.now() > deadline) return false;
      await delay(pauseMs);
      pauseMs = Math.min(pauseMs * 1.1, POLL_MS.longest);
    }
    return true;
  }
}

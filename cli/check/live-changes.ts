import { setTimeout as delay } from 'node:timers/promises';
import type { DrivenRun, RunSettings } from '../../driver/driven-run';
import type { Finding } from '../../shared/diagnosis';
import { CATCH_UP_MS } from '../../shared/paint';

const NARROW_PX = 400;
/** A widget that has not caught up after this many looks is waited for until it is idle. */
const MAX_LOOKS = 8;

type Diagnosis = Awaited<ReturnType<DrivenRun['diagnosis']>>;

const isOfChange = ({ rule }: Finding): boolean => /^(?:live|loop|script)\//.test(rule);
/** The message of a loop has its count. */
const identityOf = ({ rule, uri, eventId, message }: Finding): string =>
  [rule, uri, eventId ?? message].join();

/** Changes the theme, the width and the display mode of the live widget, and puts them back. Returns what that newly finds. */
export async function tryLiveChanges(run: DrivenRun): Promise<Finding[]> {
  let diagnosis = await run.diagnosis();
  const { live } = diagnosis;
  if (!live || diagnosis.findings.some(({ rule }) => /^(?:loop\/|script\/hung)/.test(rule))) return [];
  const known = new Set(diagnosis.findings.map(identityOf));
  const { theme, mode } = live;
  const otherTheme = theme === 'dark' ? 'light' : 'dark';
  const steps: RunSettings[] = [
    { theme: otherTheme },
    mode === 'inline' ? { width: NARROW_PX } : { mode: 'inline' },
    ...(mode === 'inline' ? [{ mode: 'fullscreen' as const, width: undefined }] : []),
    { theme, mode },
  ];
  for (const step of steps) {
    const seen = new Set(diagnosis.findings.map(identityOf));
    await run.change(step);
    diagnosis = await caughtUp(run);
    const needsFreshMount = step.theme === otherTheme && diagnosis.live?.mayKeepTheme === true;
    if (
      !needsFreshMount &&
      !diagnosis.findings.some((finding) => isOfChange(finding) && !seen.has(identityOf(finding)))
    )
      continue;
    // A transition or a debounced handler may still put it right.
    await Promise.all([run.idle(), delay(CATCH_UP_MS), needsFreshMount && startIn(run, otherTheme)]);
    diagnosis = await caughtUp(run);
    if (diagnosis.findings.some(({ rule }) => rule === 'script/hung')) break;
  }
  return diagnosis.findings.filter((finding) => isOfChange(finding) && !known.has(identityOf(finding)));
}

/** Much sooner than idleness, which a widget with a timer would make us wait for at each step. */
async function caughtUp(run: DrivenRun): Promise<Diagnosis> {
  // The first look only lets the change reach the widget.
  await run.flush();
  for (let looks = 1; looks < MAX_LOOKS; looks++) {
    await run.flush();
    const diagnosis = await run.diagnosis();
    if (diagnosis.live?.hasCaughtUp) return diagnosis;
  }
  await run.idle();
  return run.diagnosis();
}

/** The rules compare the live widget with this mount. */
async function startIn(run: DrivenRun, theme: RunSettings['theme']): Promise<void> {
  const fresh = await run.showAgain({ theme });
  await fresh.idle();
  await fresh.close();
}

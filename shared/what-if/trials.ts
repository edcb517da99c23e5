import { tokensOf } from '../experiments/compare';
import {
  NOT_RENDERED,
  type HiddenRender,
  type RenderOutcome,
  type Shot,
  type Usage,
} from '../experiments/trial';
import type { HostProfile } from '../hosts/profile';
import type { JsonObject } from '../json';
import { isBlank } from '../paint';
import { titleOf } from '../recording/gesture';
import { countOf, excerpt } from '../text';
import type { WidgetSource } from '../widgets/source';
import { needsRender, WHAT_IFS, type WhatIf, type WhatIfRow } from './conditions';
import { failureUnder, faultUnder } from './judge';

const HOLDING_WRITES = { trial: { holdsWrites: 'in use' } } as const;

export interface WhatIfSubject {
  render: HiddenRender;
  profile: HostProfile;
  result: JsonObject;
  sources: WidgetSource[];
  /** Each is repeated under each condition. */
  usages: Usage[];
  /** The widgets as the user has left them, if they have used them. A remount should bring that back. */
  used?: Shot[];
  /** What the rules have found wrong with the ordinary render. */
  brokenBy?: string;
  /** The ids of the conditions to try, if not all. */
  only?: string[];
}

/** Ordinary renders of one usage: a first, and later ones as they are needed. */
class Baseline {
  readonly first: Promise<RenderOutcome>;
  private latest?: { startedAt: number; outcome: Promise<RenderOutcome> };

  constructor(
    private readonly render: HiddenRender,
    readonly usage: Usage,
  ) {
    this.first = render(HOLDING_WRITES, usage);
  }

  /** A clock differs between the first render and one that began after `time`, if it differed at that time. */
  madeAfter(time: number): Promise<RenderOutcome> {
    if (!this.latest || this.latest.startedAt < time)
      this.latest = { startedAt: performance.now(), outcome: this.render(HOLDING_WRITES, this.usage) };
    return this.latest.outcome;
  }
}

/** Renders a run's widgets under each changed condition, and judges them against ordinary renders. */
export class WhatIfTrials {
  private readonly data: Set<string>;

  constructor(private readonly subject: WhatIfSubject) {
    this.data = new Set(
      tokensOf(JSON.stringify([subject.result.structuredContent, subject.result._meta], null, 1)),
    );
  }

  async run(onRow: (row: WhatIfRow) => void): Promise<void> {
    const { render, usages, brokenBy, sources, result, only } = this.subject;
    const baselines = brokenBy
      ? []
      : (usages.length > 0 ? usages : [{ gestures: [] }]).map((usage) => new Baseline(render, usage));
    // Those that mostly wait go first, so that the others render meanwhile.
    const queue = WHAT_IFS.filter(({ id }) => only?.includes(id) ?? true).sort(
      (a, b) => (b.resultDelayMs ?? 0) - (a.resultDelayMs ?? 0),
    );
    await Promise.all(
      queue.map(async (whatIf) => {
        const [reason, ...others] = sources.map((source) => whatIf.notApplicable?.(source, result));
        const isNotApplicable = reason !== undefined && !others.includes(undefined);
        onRow({
          id: whatIf.id,
          ...(isNotApplicable
            ? { holds: true, isSkipped: true, reason }
            : await this.tryOne(whatIf, baselines)),
        });
      }),
    );
  }

  private async tryOne(whatIf: WhatIf, baselines: Baseline[]): Promise<Omit<WhatIfRow, 'id'>> {
    const renders = baselines.map((baseline) => this.renderUnder(whatIf, baseline));
    const broken = this.subject.brokenBy ?? (await whyBroken(baselines));
    if (broken)
      return { holds: false, isSkipped: true, reason: `Not tried: the ordinary render is broken. ${broken}` };
    let repeated = 0;
    let shown: Shot | undefined;
    for (const [index, baseline] of baselines.entries()) {
      const [changed, first] = [(await renders[index]) ?? (await baseline.first), await baseline.first];
      const fault =
        this.faultOf(whatIf, baseline.usage, changed, [first]) &&
        this.faultOf(whatIf, baseline.usage, changed, [first, await baseline.madeAfter(performance.now())]);
      if (fault) return { holds: false, reason: fault };
      repeated += Math.max(Math.min(changed.steps.length, soundSteps(first)) - 1, 0);
      shown ??= changed.steps[0]?.[0];
    }
    const staysLight = whatIf.theme === 'dark' && shown?.paint?.isLightOnDark === true;
    if (staysLight && (await this.followsChangeToDark()))
      return {
        holds: false,
        reason: 'It stays light in a host that starts dark, though it follows a later change of theme.',
      };
    const total = baselines.flatMap(({ usage }) => usage.gestures).length;
    const share = repeated < total ? `${repeated} of ` : '';
    const after =
      total > 0 && whatIf.id !== 'remount' ? `, through ${share}${countOf(total, 'gesture')}` : '';
    const seen =
      whatIf.allows === 'failure'
        ? `It shows “${excerpt(shown?.text ?? '', 80)}”`
        : 'It shows the same as usual';
    return { holds: true, reason: `${staysLight ? 'It stays light, and can be read' : seen}${after}.` };
  }

  private async followsChangeToDark(): Promise<boolean> {
    const { steps } = await this.subject.render({ laterTheme: 'dark' });
    const { tones = '', isLightOnDark } = steps[0]?.[0]?.paint ?? {};
    return tones.includes('on dark') && isLightOnDark === false;
  }

  /** Nothing if the ordinary render shows the outcome. */
  private async renderUnder(whatIf: WhatIf, { usage, first }: Baseline): Promise<RenderOutcome | undefined> {
    const { render, profile, used } = this.subject;
    const isUsed = usage.gestures.length > 0;
    if (whatIf.id === 'remount') {
      if (used) return render({});
      // What a refused call leaves on screen need not come back.
      const { state, hasRefusal } = await first;
      return isUsed && !hasRefusal ? render({}, { state, gestures: [] }) : undefined;
    }
    // Without forms, nothing changes until one is submitted.
    if (!needsRender(whatIf, profile) || (whatIf.id === 'no-forms' && !isUsed)) return undefined;
    return render({ ...whatIf, ...HOLDING_WRITES }, usage);
  }

  private faultOf(
    whatIf: WhatIf,
    usage: Usage,
    changed: RenderOutcome,
    ordinary: RenderOutcome[],
  ): string | undefined {
    const [first] = ordinary;
    if (!first) return undefined;
    if (whatIf.id === 'remount')
      return changed === first ? undefined : this.faultOfRemount(whatIf, changed, first);
    for (let step = 0; step < Math.max(Math.min(changed.steps.length, soundSteps(first)), 1); step++) {
      const made = usage.gestures[step - 1]?.gesture;
      const fault = this.faultOfAny(
        changed.steps[step] ?? [],
        ordinary.flatMap(({ steps }) => (steps[step] ? [steps[step] ?? []] : [])),
        (shot, usual) =>
          // What a refused request or a failed call would have brought cannot be there.
          made && (whatIf.refusesRequests || whatIf.allows === 'failure')
            ? failureUnder({ ...whatIf, allows: 'failure' }, shot, usual)
            : faultUnder(whatIf, shot, { ordinary: usual, isVital: (token) => this.data.has(token) }),
      );
      if (fault) return made ? `Step ${step}, ${titleOf(made)}: ${fault}` : fault;
    }
    return undefined;
  }

  private faultOfRemount(
    whatIf: WhatIf,
    { steps: [again = []] }: RenderOutcome,
    { steps, state }: RenderOutcome,
  ): string | undefined {
    const { used } = this.subject;
    const [atLoad, left] = [steps[0] ?? [], used ?? steps.at(-1) ?? []];
    const textOf = (shots: Shot[]): string => shots.map(({ text }) => text).join(' ');
    // What Explore has typed or brought up may pass, unless the widget saved something and then starts as if it had not.
    const hasSaved = Object.values(state).some((saved) => saved !== undefined && saved !== null);
    const mustReturn = used !== undefined || (hasSaved && textOf(again) === textOf(atLoad));
    const loaded = tokensOf(textOf(atLoad));
    const isVital = (token: string): boolean =>
      !token.includes(':') && (this.data.has(token) || !loaded.includes(token));
    return this.faultOfAny(again, [left], (shot, ordinary) =>
      mustReturn
        ? faultUnder({ ...whatIf, allows: 'look' }, shot, { ordinary, isVital })
        : failureUnder(whatIf, shot, ordinary),
    );
  }

  /** The first fault in any of the run's widgets. */
  private faultOfAny(
    shots: Shot[],
    ordinary: Shot[][],
    faultOf: (shot: Shot, usual: Shot[]) => string | undefined,
  ): string | undefined {
    const { sources } = this.subject;
    for (const slot of ordinary[0]?.keys() ?? []) {
      const fault = faultOf(
        shots[slot] ?? NOT_RENDERED,
        ordinary.flatMap((usual) => usual[slot] ?? []),
      );
      if (fault) return sources.length > 1 ? `${sources[slot]?.uri ?? 'Its modal'}: ${fault}` : fault;
    }
    return undefined;
  }
}

async function whyBroken([baseline]: Baseline[]): Promise<string | undefined> {
  const [shots = []] = (await baseline?.first)?.steps ?? [];
  return shots.every(({ paint }) => isBlank(paint)) ? 'Nothing is painted.' : undefined;
}

/** How many steps a render takes before a gesture makes it throw, after which a tick would mean nothing. */
function soundSteps({ steps }: RenderOutcome): number {
  const errorCounts = steps.map((shots) => shots.flatMap(({ errors }) => errors).length);
  const broken = errorCounts.findIndex((count) => count > (errorCounts[0] ?? 0));
  return broken === -1 ? steps.length : broken;
}

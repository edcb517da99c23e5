import { isBlank, normalizeNumbers, waitingWord, type Paint } from '../paint';
import { excerpt } from '../text';

/** How one render ended. */
export interface Render {
  paint?: Paint;
  /** Uncaught errors and CSP violations. */
  errors: string[];
  violations: string[];
}

export interface Verdict {
  holds: boolean;
  reason: string;
}

/** A render that keeps a smaller share of the usual words has lost content. Some loss is normal in another layout. */
const KEPT_SHARE = 0.8;
const KEPT_SHARE_WHEN_NARROW = 0.5;
const OVERFLOW_PX = 4;

export const wordsOf = (text = ''): string[] => text.match(/[\p{L}\p{N}]+(?:[.:]\p{N}+)*/gu) ?? [];

/** Compares a what-if render with the normal ones, ignoring what differs between those (clocks, animation). Losing a word that `isVital` fails it. */
export function judge(
  id: string,
  render: Render,
  ordinary: Render[],
  isVital: (word: string) => boolean,
): Verdict {
  const fails = (reason: string): Verdict => ({ holds: false, reason });
  const { paint, errors, violations } = render;
  const usually = (test: (usual: Paint) => unknown): boolean =>
    ordinary.some((usual) => usual.paint && test(usual.paint));

  const known = new Set(
    ordinary.flatMap((usual) => [...usual.errors, ...usual.violations]).map(normalizeNumbers),
  );
  const blocked = violations.find(
    (violation) => id === 'strict-csp' || !known.has(normalizeNumbers(violation)),
  );
  if (blocked) return fails(`The CSP blocks ${blocked}.`);
  const newError = errors.find((error) => !known.has(normalizeNumbers(error)));
  if (newError) return fails(`New error: ${newError}`);
  if (!paint || isBlank(paint)) return fails('Nothing is painted.');
  if (id === 'no-forms' && paint.hasForm)
    return fails('It has a form, whose submit handler would never run.');

  const waiting = waitingWord(paint);
  if (waiting && !usually((usual) => waitingWord(usual) === waiting))
    return fails(`It stays at “${excerpt(paint.text, 80)}”.`);
  if (paint.unreadable && !usually((usual) => usual.unreadable))
    return fails(`Unreadable contrast, as in “${paint.unreadable}”.`);
  if (
    paint.overflowX > OVERFLOW_PX &&
    !usually((usual) => usual.overflowX >= paint.overflowX - OVERFLOW_PX)
  ) {
    return fails(`It overflows its frame by ${paint.overflowX} px.`);
  }
  // After an error the data is meant to be gone.
  if (id === 'error-result') return { holds: true, reason: `It shows “${excerpt(paint.text, 80)}”.` };

  const lost =
    id === 'phone-width'
      ? lostWords(paint, ordinary, KEPT_SHARE_WHEN_NARROW, () => false)
      : lostWords(paint, ordinary, KEPT_SHARE, isVital);
  if (lost) return fails(`Content is lost: “${excerpt(lost.join(' '), 80)}”.`);
  if (paint.text === '' && usually((usual) => usual.graphics > paint.graphics * 2))
    return fails('Most of its graphics are lost.');
  return { holds: true, reason: 'It looks the same as usual.' };
}

function lostWords(
  paint: Paint,
  ordinary: Render[],
  keptShare: number,
  isVital: (word: string) => boolean,
): string[] | undefined {
  const [first = [], ...others] = ordinary.map((usual) => wordsOf(usual.paint?.text));
  const stable = [...new Set(first)].filter((word) =>
    others.every((words) => words.map(normalizeNumbers).includes(normalizeNumbers(word))),
  );
  const present = wordsOf(paint.text);
  const [exact, inShape] = [new Set(present), new Set(present.map(normalizeNumbers))];
  const vital = stable.filter(
    (word) => isVital(word) && others.every((words) => words.includes(word)) && !exact.has(word),
  );
  const lost = stable.filter((word) => !inShape.has(normalizeNumbers(word)) || vital.includes(word));
  return vital.length > 0 || lost.length > stable.length * (1 - keptShare) ? lost : undefined;
}

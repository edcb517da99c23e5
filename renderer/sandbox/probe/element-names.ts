import type { ElementName, Gesture } from '../../../shared/recording/gesture';
import { normalizeScreenText } from '../../../shared/recording/compare';
import { withIndexedLabels } from './labels';
import { clip, elementsWithRole, isReachable, nameOf, roleOf } from './role-and-name';
import { Duplicates } from './duplicates';

export function nameElement(element: Element): ElementName {
  return withIndexedLabels(() => {
    const [role, name] = [roleOf(element), nameOf(element)];
    const duplicates = new Duplicates(role, name);
    const own = duplicates.elements.indexOf(element);
    const position =
      own !== -1
        ? own
        : Math.max(
            duplicates.elements.findIndex((duplicate) => element.contains(duplicate)),
            0,
          );
    const row = duplicates.rowText(position);
    const isOwn = (piece: string): boolean => duplicates.isOnlyInRow(piece, position);
    // A word outlasts a number, which may only count the rows.
    const hasWord = (piece: string): boolean => /\p{L}/u.test(piece);
    const rowName = row.filter(hasWord).find(isOwn) ?? row.filter((piece) => !hasWord(piece)).find(isOwn);
    return {
      role,
      name,
      within: clip(row.join(' ')),
      rowName: rowName && clip(rowName),
      position,
      twins: duplicates.elements.length,
    };
  });
}

function findByRow({ within, rowName, position }: ElementName, duplicates: Duplicates): Element | undefined {
  const whose = (phrases: string[], isRow: (pieces: string[]) => boolean): Element | undefined =>
    duplicates.elements[isRow(duplicates.rowText(position)) ? position : duplicates.findRow(phrases, isRow)];
  return (
    (within === ''
      ? undefined
      : whose(
          normalizeScreenText(within).split(' '),
          (pieces) => normalizeScreenText(clip(pieces.join(' '))) === normalizeScreenText(within),
        )) ??
    (rowName === undefined
      ? undefined
      : whose([rowName], (pieces) =>
          pieces.some((piece) => normalizeScreenText(clip(piece)) === normalizeScreenText(rowName)),
        ))
  );
}

export function isGuess(wanted: ElementName): boolean {
  return (
    wanted.rowName !== undefined &&
    !withIndexedLabels(() => findByRow(wanted, new Duplicates(wanted.role, wanted.name)))
  );
}

/** The element, or what was found in its place. */
function findElement(wanted: ElementName): Element | string {
  const { role, name, position, twins: count } = wanted;
  const duplicates = new Duplicates(role, name);
  const { elements } = duplicates;
  // With more or fewer duplicates, its place may be another row's.
  const found = findByRow(wanted, duplicates) ?? (elements.length === count ? elements[position] : undefined);
  if (found) return found;
  if (elements.length > 0)
    return `${role} "${name}" only in: ${elements
      .slice(0, 8)
      .map((_duplicate, index) => clip(duplicates.rowText(index).join(' ')) || 'no row')
      .join('; ')}`;
  const others = role === 'generic' ? [] : elementsWithRole(role).elements.filter(isReachable);
  const names = [...new Set(others.slice(0, 50).map(nameOf))].slice(0, 8);
  return `no such ${role === 'generic' ? 'element' : role}${names.length > 0 ? `; there are ${names.map((other) => `"${other}"`).join(', ')}` : ''}`;
}

/** The element, or why a gesture cannot be made on it yet. */
export function findUsable(gesture: Gesture): Element | string {
  const element = withIndexedLabels(() => findElement(gesture));
  if (typeof element === 'string') return element;
  if (element.matches(':disabled')) return 'it is disabled';
  const offered = element instanceof HTMLSelectElement ? [...element.options] : [];
  const missing = gesture.options?.find(
    ({ value, label }) => !offered.some((option) => option.label === label || option.value === value),
  );
  return missing ? `it has no option "${missing.label}"` : element;
}

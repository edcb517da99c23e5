import { computeAccessibleName, getRole } from 'dom-accessibility-api';
import type { ElementName, Gesture } from '../../../shared/recording/gesture';
import { asRead } from '../../../shared/recording/likeness';
import { nodesUnder, parentOf, textPieces } from './dom';

const ROWS = 'li,tr,[role=row],[role=listitem],article,fieldset';
const NAME_LENGTH = 80;

const clip = (text: string): string => text.replace(/\s+/g, ' ').trim().slice(0, NAME_LENGTH).trim();

export function isField(
  element: Element,
): element is HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement {
  return element.matches('input,textarea,select');
}

export function isEditable(element: Element): boolean {
  return element instanceof HTMLElement && element.isContentEditable;
}

function roleOf(element: Element): string {
  if (element === document.body || element === document.documentElement) return 'document';
  // A password field has no role of its own, and turns into a text box when it is revealed.
  const isTextBox = element.matches('input,[contenteditable]');
  return (
    getRole(element) ??
    (isTextBox ? 'textbox' : element.matches('canvas,svg,video') ? element.localName : 'generic')
  );
}

/** A field is named by its label, never by what was typed into it. */
function nameOf(element: Element): string {
  if (element === document.body || element === document.documentElement) return '';
  const hints = ['placeholder', 'name'].map((name) => element.getAttribute(name));
  const name =
    computeAccessibleName(element) ||
    (isField(element) || isEditable(element) ? hints.find(Boolean) : textPieces(element).join(' '));
  return clip(name ?? '');
}

/** A styled checkbox is often hidden behind its label. */
function isReachable(element: Element): boolean {
  const labels = isField(element) ? [...(element.labels ?? [])] : [];
  return [element, ...labels].some((shown) => shown.checkVisibility({ visibilityProperty: true }));
}

function twinsOf(role: string, name: string): Element[] {
  if (role === 'document') return [document.body];
  const wanted = asRead(name);
  // Naming every plain element would be slow, and one that lacks a word of the name cannot have it.
  const word = role === 'generic' ? (/\p{L}{2,}/u.exec(wanted.replace(/<\w+>/g, ''))?.[0] ?? '') : '';
  const mayMatch = (element: Element): boolean =>
    element.matches('[aria-label],[title]') ||
    element.shadowRoot !== null ||
    element.textContent.toLowerCase().includes(word);
  const found = [...nodesUnder(document.body)].filter(
    (node): node is Element =>
      node instanceof Element &&
      roleOf(node) === role &&
      mayMatch(node) &&
      isReachable(node) &&
      asRead(nameOf(node)) === wanted,
  );
  // A wrapper has the text of what it wraps.
  const wrappers = new Set(found.flatMap(ancestorsOf));
  return found.filter((element) => !wrappers.has(element));
}

function ancestorsOf(element: Element): Element[] {
  const parent = parentOf(element);
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

/** The text around each twin: that of the widest element which holds no other, or else of what comes just before it. */
function rowsOf(twins: Element[]): string[][] {
  const held = new Map<Element, number>();
  for (const holder of twins.flatMap((twin) => [twin, ...ancestorsOf(twin)]))
    held.set(holder, (held.get(holder) ?? 0) + 1);
  return twins.map((twin) => {
    const ancestors = ancestorsOf(twin);
    const row =
      (twins.length === 1
        ? ancestors.find((holder) => holder.matches(ROWS))
        : ancestors.findLast((holder) => held.get(holder) === 1)) ?? twin;
    const own = textPieces(twin);
    const pieces = textPieces(row).filter((piece) => !own.includes(piece));
    if (pieces.length > 0 || twins.length === 1) return pieces;
    for (
      let before = row.previousSibling;
      before && !held.has(before as Element);
      before = before.previousSibling
    )
      pieces.unshift(...textPieces(before));
    return pieces;
  });
}

export function nameElement(element: Element): ElementName {
  const [role, name] = [roleOf(element), nameOf(element)];
  const twins = twinsOf(role, name);
  const position = Math.max(
    twins.findIndex((twin) => twin === element || element.contains(twin)),
    0,
  );
  const rows = rowsOf(twins);
  const others = new Set(rows.flatMap((row, index) => (index === position ? [] : row.map(asRead))));
  const own = (rows[position] ?? []).filter((piece) => !others.has(asRead(piece)));
  // A word outlasts a number, which may only count the rows.
  const rowName = own.find((piece) => /\p{L}/u.test(piece)) ?? own[0];
  return {
    role,
    name,
    within: clip(rows[position]?.join(' ') ?? ''),
    rowName: rowName && clip(rowName),
    position,
    twins: twins.length,
  };
}

function findByRow(
  { within, rowName, position }: ElementName,
  twins: Element[],
  rows: string[][],
): Element | undefined {
  const whose = (isRow: (pieces: string[]) => boolean): Element | undefined => {
    const matching = twins.filter((_twin, index) => isRow(rows[index] ?? []));
    return matching.find((twin) => twin === twins[position]) ?? matching[0];
  };
  return (
    (within === '' ? undefined : whose((pieces) => asRead(clip(pieces.join(' '))) === asRead(within))) ??
    (rowName === undefined
      ? undefined
      : whose((pieces) => pieces.some((piece) => asRead(clip(piece)) === asRead(rowName))))
  );
}

export function isGuess(wanted: ElementName): boolean {
  const twins = twinsOf(wanted.role, wanted.name);
  return wanted.rowName !== undefined && !findByRow(wanted, twins, rowsOf(twins));
}

/** The element, or what was found in its place. */
function findElement(wanted: ElementName): Element | string {
  const { role, name, position, twins: count } = wanted;
  const twins = twinsOf(role, name);
  const rows = rowsOf(twins);
  // With more or fewer twins, its place may be another row's.
  const found = findByRow(wanted, twins, rows) ?? (twins.length === count ? twins[position] : undefined);
  if (found) return found;
  if (twins.length > 0)
    return `${role} "${name}" only in: ${rows
      .slice(0, 8)
      .map((pieces) => clip(pieces.join(' ')) || 'no row')
      .join('; ')}`;
  const others =
    role === 'generic'
      ? []
      : [...nodesUnder(document.body)].filter(
          (node): node is Element => node instanceof Element && roleOf(node) === role && isReachable(node),
        );
  const names = [...new Set(others.slice(0, 50).map(nameOf))].slice(0, 8);
  return `no such ${role === 'generic' ? 'element' : role}${names.length > 0 ? `; there are ${names.map((other) => `"${other}"`).join(', ')}` : ''}`;
}

/** The element, or why a gesture cannot be made on it yet. */
export function findUsable(gesture: Gesture): Element | string {
  const element = findElement(gesture);
  if (typeof element === 'string') return element;
  if (element.matches(':disabled')) return 'it is disabled';
  const offered = element instanceof HTMLSelectElement ? [...element.options] : [];
  const missing = gesture.options?.find(
    ({ value, label }) => !offered.some((option) => option.label === label || option.value === value),
  );
  return missing ? `it has no option "${missing.label}"` : element;
}

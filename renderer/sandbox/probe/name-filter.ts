import { normalizeScreenText } from '../../../shared/recording/compare';
import { isReachable, NAME_LENGTH, nameOf } from './role-and-name';

/** So many elements can each be read in full within a few milliseconds. */
export const FEW = 200;
const MAX_OUTLINE_ELEMENTS = 30;
const ATTRIBUTES = [
  'aria-label',
  'title',
  'alt',
  'placeholder',
  'name',
  'type',
  'role',
  'aria-hidden',
  'hidden',
];
const MORE_THAN_TEXT = `[${ATTRIBUTES.join('],[')}],[aria-labelledby],[aria-owns],input,select,textarea,slot`;
const INTRICATE = '[aria-labelledby],[aria-owns],[aria-valuenow],[role=listbox],select,slot';
const VISIBLE = { visibilityProperty: true };
const SHOWN = { ...VISIBLE, opacityProperty: true };
/** Marks where an element or an attribute begins or ends. */
const EDGE = '\0';

/**
 * The reachable elements that have this name. Computing one is slow, so among many it is done only for those whose
 * outline has the name's words, and once for each outline.
 */
export function elementsNamed(name: string, elements: Element[]): Element[] {
  const wanted = normalizeScreenText(name);
  const hasName = (element: Element): boolean => normalizeScreenText(nameOf(element)) === wanted;
  const words = wordPatterns(wanted, name.length >= NAME_LENGTH - 1);
  const verdicts = new Map<string, boolean>();
  return elements.filter((element) => {
    const outline = elements.length > FEW ? outlineOf(element) : undefined;
    if (outline === undefined) return isReachable(element) && hasName(element);
    if (!words.every((word) => word.test(outline))) return false;
    // One that is hidden or transparent may have no name, whatever it holds.
    const look = lookOf(element);
    if (look.startsWith('hidden') && !isReachable(element)) return false;
    const key = `${look} ${element.localName} ${outline}`;
    if (!verdicts.has(key)) verdicts.set(key, hasName(element));
    return verdicts.get(key);
  });
}

function lookOf(element: Element): string {
  if (element.checkVisibility(SHOWN)) return '';
  if (element.checkVisibility(VISIBLE)) return 'transparent';
  const { display, visibility } = getComputedStyle(element);
  return `hidden ${display} ${visibility}`;
}

function wordPatterns(wanted: string, isClipped: boolean): RegExp[] {
  const words: string[] = wanted.replace(/<\w+>/g, ' ').match(/\d+|\p{L}+/gu) ?? [];
  // The last word is the likeliest to tell rows apart.
  return words
    .slice(0, isClipped ? -1 : undefined)
    .reverse()
    .map((word) => {
      // A number stands apart from others. A word may run across elements, with hidden text between them.
      if (/^\d/.test(word)) return new RegExp(`(?<!\\d)${[...word].join('\\D*')}(?!\\d)`);
      return new RegExp(`^${Array.from(word, (letter) => `[^${letter}]*${letter}`).join('')}`, 'u');
    });
}

/** All that an element's name can be made of, in lower case. Nothing, if it is too large or too intricate. */
function outlineOf(root: Element): string | undefined {
  const sources = [...((root as Partial<HTMLInputElement>).labels ?? [])] as Element[];
  if (root.hasAttribute('aria-labelledby')) sources.push(...(root.ariaLabelledByElements ?? []));
  const walk: Walk = { root, budget: MAX_OUTLINE_ELEMENTS, isLabelled: sources.length > 0 };
  let text = describe(root, walk);
  for (const source of sources) text += describePart(source, walk);
  return walk.budget < 0 ? undefined : text.toLowerCase();
}

interface Walk {
  root: Element;
  /** How many more elements may be visited. */
  budget: number;
  isLabelled: boolean;
}

function describe(element: Element, walk: Walk): string {
  if (element.shadowRoot) walk.budget = -1;
  if (--walk.budget < 0) return '';
  let text = element.matches(MORE_THAN_TEXT) ? describeAttributes(element, walk) : '';
  for (let child = element.firstChild; child && walk.budget >= 0; child = child.nextSibling) {
    const { nodeType } = child;
    if (nodeType === Node.TEXT_NODE) text += child.nodeValue ?? '';
    else if (nodeType === Node.ELEMENT_NODE) text += describePart(child as Element, walk);
  }
  return text;
}

function describePart(element: Element, walk: Walk): string {
  if (element === walk.root) return EDGE;
  // An icon has many elements, and as a rule none that names it.
  const isIcon =
    element instanceof SVGSVGElement && element.textContent === '' && !element.hasAttribute('aria-label');
  const text = isIcon ? '' : describe(element, walk);
  // A style sheet may hide a part in some rows and not in others.
  return `${EDGE}${text && lookOf(element)}${EDGE}${text}${EDGE}`;
}

function describeAttributes(element: Element, walk: Walk): string {
  const isRoot = element === walk.root;
  if (element.matches(isRoot ? '[aria-owns],slot' : INTRICATE)) walk.budget = -1;
  let text = '';
  // A field's `name` often differs from row to row, and does not count beside a label.
  for (const name of element.getAttributeNames())
    if (ATTRIBUTES.includes(name) && !(isRoot && walk.isLabelled && name === 'name'))
      text += `${EDGE}${name}${EDGE}${element.getAttribute(name)}${EDGE}`;
  const showsValue = element.matches(isRoot ? '[type=button],[type=submit],[type=reset]' : 'input,textarea');
  return showsValue ? `${text}${(element as HTMLInputElement).value}${EDGE}` : text;
}

import { computeAccessibleName, getRole } from 'dom-accessibility-api';
import { isField, isEditable, textPieces } from './dom';

export const NAME_LENGTH = 80;
/** Enough, as a rule, to fill a name. */
const FIRST_NODES = 100;
/** The role of any other element follows from its tag. */
const ROLE_BY_ATTRIBUTE = '[role],[contenteditable],a,area,link,img,input,select';

export const clip = (text: string): string => text.replace(/\s+/g, ' ').trim().slice(0, NAME_LENGTH).trim();

export function roleOf(element: Element): string {
  if (element === document.body || element === document.documentElement) return 'document';
  const role = getRole(element);
  if (role !== null) return role;
  // A password field has no role of its own, and turns into a text box when it is revealed.
  if (element.matches('input,[contenteditable]')) return 'textbox';
  return element.matches('canvas,svg,video') ? element.localName : 'generic';
}

/** A field is named by its label, never by what was typed into it. */
export function nameOf(element: Element): string {
  if (element === document.body || element === document.documentElement) return '';
  const name = computeAccessibleName(element);
  if (name) return clip(name);
  if (isField(element) || isEditable(element))
    return clip(element.getAttribute('placeholder') || (element.getAttribute('name') ?? ''));
  const start = textPieces(element, FIRST_NODES).join(' ');
  return clip(start.length > NAME_LENGTH ? start : textPieces(element).join(' '));
}

/** A styled checkbox is often hidden behind its label. */
export function isReachable(element: Element): boolean {
  const isShown = (shown: Element): boolean => shown.checkVisibility({ visibilityProperty: true });
  return isShown(element) || (isField(element) && [...(element.labels ?? [])].some(isShown));
}

/** In document order, through open shadow roots, whose hosts are found on the way. */
export function elementsWithRole(role: string): { elements: Element[]; shadowHosts: Element[] } {
  const [elements, shadowHosts]: [Element[], Element[]] = [[], []];
  const rolesByTag = new Map<string, string>();
  function search(root: Element | ShadowRoot): void {
    const special = new Set(root.querySelectorAll(ROLE_BY_ATTRIBUTE));
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    for (let node = root instanceof Element ? root : walker.nextNode(); node; node = walker.nextNode()) {
      const element = node as Element;
      const tag = special.has(element) ? undefined : element.localName;
      if (tag && !rolesByTag.has(tag)) rolesByTag.set(tag, roleOf(element));
      if ((tag ? rolesByTag.get(tag) : roleOf(element)) === role) elements.push(element);
      if (!element.shadowRoot) continue;
      shadowHosts.push(element);
      search(element.shadowRoot);
    }
  }
  search(document.body);
  return { elements, shadowHosts };
}

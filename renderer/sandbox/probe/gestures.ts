import type { Reporter } from '../probe-report';

const CONTROLS = 'button,a[href],input,select,textarea,summary,label,[role],[onclick]';
const ROWS = 'li,tr,[role=row],[role=listitem],article,fieldset';
const ROLES: Record<string, string> = {
  a: 'link',
  select: 'combobox',
  textarea: 'textbox',
  summary: 'button',
};
const INPUT_ROLES: Record<string, string> = {
  checkbox: 'checkbox',
  radio: 'radio',
  range: 'slider',
  button: 'button',
  submit: 'button',
};

export function watchGestures(report: Reporter): void {
  const later = setTimeout.bind(window);
  let current: Element | undefined;

  function observe(action: 'click' | 'change' | 'key', event: Event): void {
    const element = controlOf(event);
    // One press can raise several events: a label's click, its input's click, a change.
    if (!event.isTrusted || !element || (current === element && !isFreshPress(event))) return;
    current = element;
    const name = nameOf(element);
    const within = textOf(element.closest(ROWS)).replace(name, '').trim();
    report({ type: 'gesture', action, role: roleOf(element), name, within });
    later(() => {
      current = undefined;
      report({ type: 'settled' });
    });
  }

  let lastClickAt = -1;
  function isFreshPress(event: Event): boolean {
    return event.type === 'click' && event.timeStamp !== lastClickAt;
  }

  addEventListener(
    'click',
    (event) => {
      observe('click', event);
      lastClickAt = event.timeStamp;
    },
    true,
  );
  addEventListener('change', (event) => observe('change', event), true);
  addEventListener(
    'keydown',
    (event) => {
      if (event.key === 'Enter' && event.composedPath()[0] instanceof HTMLInputElement) observe('key', event);
    },
    true,
  );
}

function controlOf(event: Event): Element | undefined {
  const path = event.composedPath().filter((node) => node instanceof Element);
  const control = path.find((element) => element.matches(CONTROLS)) ?? path[0];
  return control instanceof HTMLLabelElement ? (control.control ?? control) : control;
}

function roleOf(element: Element): string {
  const implied =
    element instanceof HTMLInputElement ? (INPUT_ROLES[element.type] ?? 'textbox') : ROLES[element.localName];
  return element.getAttribute('role') ?? implied ?? element.localName;
}

/** A field is named by its label, never by what was typed into it. */
function nameOf(element: Element): string {
  const isField =
    element instanceof HTMLInputElement ||
    element instanceof HTMLSelectElement ||
    element instanceof HTMLTextAreaElement;
  const caption = isField && roleOf(element) === 'button' ? element.value : '';
  const visible = caption || textOf(isField ? element.labels?.[0] : element) || slottedText(element);
  const hints = ['title', 'alt', 'placeholder', 'name'].map((name) => element.getAttribute(name));
  return [element.getAttribute('aria-label'), visible, ...hints].find(Boolean) ?? '';
}

function slottedText(element: Element): string {
  const nodes = element.querySelector('slot')?.assignedNodes() ?? [];
  return nodes
    .map((node) => node.textContent)
    .join('')
    .trim()
    .slice(0, 80);
}

function textOf(element: Element | null | undefined): string {
  const text = element instanceof HTMLElement ? element.innerText : element?.textContent;
  return (text ?? '').replace(/\s+/g, ' ').trim().slice(0, 80);
}

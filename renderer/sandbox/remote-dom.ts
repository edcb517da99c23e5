import { takeScriptInput } from './script-input';

// A host mirrors a Remote DOM tree with its own components. Here the script's elements are those components.
type Attribute = (name: string) => string | null;

interface Component {
  tag: string;
  attributes: string[];
  style?: string;
  /** Sets the inner element from the attributes. Text that it returns stands in for the children. */
  draw(inner: HTMLElement, attribute: Attribute): string | null | undefined;
}

const BASIC_COMPONENTS: Record<string, Component> = {
  'ui-text': { tag: 'span', attributes: ['content'], draw: (_inner, attribute) => attribute('content') },
  'ui-button': {
    tag: 'button',
    attributes: ['label'],
    style:
      'padding: 7px 14px; border: 0; border-radius: 6px; background: #2f63e0; color: #fff; font: inherit; cursor: pointer',
    draw: (_inner, attribute) => attribute('label'),
  },
  'ui-stack': {
    tag: 'div',
    attributes: ['direction', 'spacing', 'align', 'justify'],
    style: 'display: flex',
    draw: ({ style }, attribute) =>
      void Object.assign(style, {
        flexDirection: attribute('direction') === 'horizontal' ? 'row' : 'column',
        gap: `${parseFloat(attribute('spacing') ?? '8')}px`,
        alignItems: attribute('align') ?? 'stretch',
        justifyContent: attribute('justify') ?? 'flex-start',
      }),
  },
  'ui-image': {
    tag: 'img',
    attributes: ['src', 'alt', 'width', 'height'],
    style: 'max-width: 100%',
    draw(inner, attribute) {
      for (const name of this.attributes) {
        const value = attribute(name);
        if (value === null) inner.removeAttribute(name);
        else inner.setAttribute(name, value);
      }
      return undefined;
    },
  },
  'ui-card': {
    tag: 'div',
    attributes: [],
    style: 'padding: 12px; border: 1px solid #8885; border-radius: 8px',
    draw: () => undefined,
  },
};

function define(name: string, component: Component): void {
  class ComponentElement extends HTMLElement {
    static observedAttributes = component.attributes;
    private readonly inner = document.createElement(component.tag);

    constructor() {
      super();
      this.inner.style.cssText = component.style ?? '';
      this.attachShadow({ mode: 'open' }).append(this.inner);
      if (component.tag === 'button')
        this.inner.addEventListener('click', () => this.dispatchEvent(new CustomEvent('press')));
      this.attributeChangedCallback();
    }

    attributeChangedCallback(): void {
      const text = component.draw(this.inner, (attribute) => this.getAttribute(attribute));
      this.inner.replaceChildren(text ?? document.createElement('slot'));
    }
  }
  customElements.define(name, ComponentElement);
}

const code = String(takeScriptInput());
Object.entries(BASIC_COMPONENTS).forEach(([name, component]) => define(name, component));

const style = document.createElement('style');
style.textContent = `:root { color-scheme: light dark; font: 14px/1.4 system-ui, sans-serif } ${Object.keys(BASIC_COMPONENTS).join()} { display: contents }`;
const root = Object.assign(document.createElement('div'), { id: 'root' });
document.body.append(style, root);

const warned = new Set<string>();
new MutationObserver(() => {
  for (const { localName } of root.querySelectorAll('*')) {
    if (localName in BASIC_COMPONENTS || warned.has(localName)) continue;
    warned.add(localName);
    console.warn(`<${localName}> is not in the basic component set, so a host may not draw it.`);
  }
}).observe(root, { childList: true, subtree: true });

// An inline script needs no 'unsafe-eval', and with the code on its first line errors keep their line numbers.
const script = document.createElement('script');
script.text = `(function (root, console) {${code}\n})(document.getElementById('root'), console)`;
document.head.append(script);

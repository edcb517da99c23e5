import { element } from '../element';

/** The part of `window.openai` that this widget uses. */
declare const openai: {
  toolOutput: { version: string; steps: string[] } | null;
  widgetState: { done: string[] } | null;
  theme: 'light' | 'dark';
  setWidgetState(state: { done: string[] }): void;
  callTool(name: string, args: object): Promise<{ content: { text?: string }[] }>;
  sendFollowUpMessage(message: { prompt: string }): Promise<void>;
};

const doneSteps = (): string[] => openai.widgetState?.done ?? [];

function addRow(step: string): void {
  const row = element('li', document.importNode(element<HTMLTemplateElement>('template').content, true));
  const box = element<HTMLInputElement>('input', row);
  box.value = step;
  element('span', row).textContent = step;
  box.addEventListener('change', () => {
    const others = doneSteps().filter((done) => done !== step);
    // The host keeps this, so the ticks survive a remount and the model can read them.
    openai.setWidgetState({ done: box.checked ? [...others, step] : others });
    draw();
  });
  element('ul').append(row);
}

function draw(): void {
  document.documentElement.style.colorScheme = openai.theme;
  const { version = '', steps = [] } = openai.toolOutput ?? {};
  if (element('ul').childElementCount === 0) steps.forEach(addRow);
  for (const box of document.querySelectorAll('input')) box.checked = doneSteps().includes(box.value);
  element('h1').textContent = `Release checklist ${version}`;
  const pill = element('.pill');
  pill.textContent = `${doneSteps().length} of ${steps.length} done`;
  pill.classList.toggle('good', steps.length > 0 && doneSteps().length === steps.length);
}

async function signOff(): Promise<void> {
  const button = element<HTMLButtonElement>('#sign-off');
  const status = element('[role=status]');
  button.disabled = true;
  try {
    const result = await openai.callTool('sign_off', {
      version: openai.toolOutput?.version,
      done: doneSteps(),
    });
    status.textContent = result.content[0]?.text ?? '';
  } catch (error) {
    status.textContent = (error as Error).message;
  } finally {
    button.disabled = false;
  }
}

element('#sign-off').addEventListener('click', () => void signOff());
element('#ask').addEventListener(
  'click',
  () => void openai.sendFollowUpMessage({ prompt: 'What is left before this release can ship?' }),
);

// Data can arrive after the load, and the theme can change at any time.
addEventListener('openai:set_globals', draw);
draw();

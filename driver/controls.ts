import type { Frame } from 'playwright-core';

const ACTION_MS = 8000;

/** `text` is what to type, the key to press or the label of the option to select. */
export type ControlAction = { ref: string } & (
  { action: 'click' | 'hover' | 'check' | 'uncheck' } | { action: 'type' | 'press' | 'select'; text: string }
);

export function listControls(frame: Frame): Promise<string> {
  return frame.locator('body').ariaSnapshot({ mode: 'ai', timeout: ACTION_MS });
}

export async function act(frame: Frame, given: ControlAction): Promise<void> {
  const control = frame.locator(`aria-ref=${given.ref}`);
  const options = { timeout: ACTION_MS };
  if (!/^\w+$/.test(given.ref) || (await control.count()) === 0)
    throw new Error(`No control has the ref "${given.ref}". List the controls again.`);
  if (given.action === 'type') await control.fill(given.text, options);
  else if (given.action === 'press') await control.press(given.text, options);
  else if (given.action === 'select') await control.selectOption({ label: given.text }, options);
  else await control[given.action](options);
}

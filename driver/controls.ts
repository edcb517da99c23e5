import type { Frame } from 'playwright-core';
import type { MountedWidget } from '../shared/driver-api';
import { withTimeout } from './timeout';

const ACTION_MS = 8000;

/** `text` is what to type, the key to press or the label of the option to select. */
export type ControlAction = { ref: string } & (
  | { action: 'click' | 'hover' | 'check' | 'uncheck' }
  | { action: 'type' | 'press' | 'select'; text: string }
);

export interface WidgetFrame {
  slot: MountedWidget['slot'];
  frame: Frame;
}

/** An element of Playwright's accessibility tree. */
export interface AriaNode extends Partial<
  Record<
    'checked' | 'disabled' | 'expanded' | 'invalid' | 'pressed' | 'required' | 'selected',
    boolean | string
  >
> {
  role: string;
  name?: string;
  text?: string;
  url?: string;
  placeholder?: string;
  ref?: string;
  cursor?: 'pointer';
  children?: AriaNode[];
}

export interface WidgetTree extends WidgetFrame {
  /** Changes when the widget reloads itself, after which Playwright gives out the same refs again. */
  documentKey: string;
  nodes: AriaNode[];
}

type GivenNode = string | (Omit<AriaNode, 'children'> & { children?: GivenNode[] });

const nodeOf = (given: GivenNode): AriaNode =>
  typeof given === 'string'
    ? { role: 'text', text: given }
    : { ...given, children: given.children?.map(nodeOf) };

/** What `listControls` lists, as data. */
export async function readTree({ slot, frame }: WidgetFrame): Promise<WidgetTree> {
  const [nodes, loadedAt] = await withTimeout(
    Promise.all([
      frame.locator('body').ariaSnapshotJSON({ mode: 'ai', timeout: ACTION_MS }),
      frame.evaluate('performance.timeOrigin'),
    ]),
    ACTION_MS,
    'The widget does not respond.',
  );
  return {
    slot,
    frame,
    documentKey: `${frame.name()} ${String(loadedAt)}`,
    nodes: (nodes as GivenNode[]).map(nodeOf),
  };
}

export function listControls(frame: Frame): Promise<string> {
  return frame.locator('body').ariaSnapshot({ mode: 'ai', timeout: ACTION_MS });
}

export async function act(frame: Frame, given: ControlAction, timeout = ACTION_MS): Promise<void> {
  const control = frame.locator(`aria-ref=${given.ref}`);
  const options = { timeout };
  if (!/^\w+$/.test(given.ref) || (await control.count()) === 0)
    throw new Error(`No control has the ref "${given.ref}". List the controls again.`);
  if (given.action === 'type') await control.fill(given.text, options);
  else if (given.action === 'press') await control.press(given.text, options);
  else if (given.action === 'select') await control.selectOption({ label: given.text }, options);
  else await control[given.action](options);
}

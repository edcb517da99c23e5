import { create } from 'zustand';
import { parseExactJson, stringifyExactJson } from '../../shared/exact-json';
import { requiredDefaults } from '../../shared/form-schema';
import { asObject, asString, isObject, type JsonObject } from '../../shared/json';
import type { Tool } from '../../shared/servers';
import { errorMessage } from '../../shared/text';
import type { Draft, WindowState } from '../../shared/window-state';

export const useArguments = create<WindowState['drafts']>(() => ({}));

export type ParsedArguments = { args: JsonObject; error?: undefined } | { args?: undefined; error: string };

const UNFINISHED = '\0unfinished';
const keyOf = (serverId: string, toolName: string): string => `${serverId}/${toolName}`;
const firstDrafts = new WeakMap<Tool, Draft>();

/** Holds a form field's place: with text that is not JSON yet, or with none for an array's item that is unset. */
export function unfinished(text: string): JsonObject {
  return { [UNFINISHED]: text };
}

export function unfinishedText(value: unknown): string | undefined {
  return asString(asObject(value)[UNFINISHED]);
}

function withoutUnfinished(value: unknown): unknown {
  const isFinished = (item: unknown): boolean => unfinishedText(item) === undefined;
  if (Array.isArray(value)) return value.filter(isFinished).map(withoutUnfinished);
  if (!isObject(value)) return value;
  const entries = Object.entries(value).filter(([, item]) => isFinished(item));
  return Object.fromEntries(entries.map(([name, item]) => [name, withoutUnfinished(item)]));
}

function firstBrokenPath(value: unknown, path: string): string | undefined {
  if (unfinishedText(value)) return path;
  if (typeof value !== 'object' || value === null) return undefined;
  const pathOf = (key: string): string =>
    Array.isArray(value) ? `${path}[${key}]` : path ? `${path}.${key}` : key;
  return Object.entries(value)
    .map(([key, item]) => firstBrokenPath(item, pathOf(key)))
    .find((found) => found !== undefined);
}

export function draftOfValue(value: unknown): Draft {
  return { text: stringifyExactJson(value ?? {}, 2) };
}

export function draftOfForm(form: JsonObject): Draft {
  return { ...draftOfValue(withoutUnfinished(form)), form };
}

export function draftOf(drafts: WindowState['drafts'], serverId: string, tool: Tool): Draft {
  // Remembered, because a selector must give the same object each time.
  const first = firstDrafts.get(tool) ?? draftOfValue(requiredDefaults(tool.inputSchema));
  firstDrafts.set(tool, first);
  return drafts[keyOf(serverId, tool.name)] ?? first;
}

/** If it takes the place of what the user has typed and not run, that can be brought back. */
export function setDraft(serverId: string, toolName: string, draft: Draft): void {
  const key = keyOf(serverId, toolName);
  const old = useArguments.getState()[key];
  const replaced = draft.isUnsent ? undefined : old?.isUnsent ? old : old?.replaced;
  useArguments.setState({
    [key]: { ...draft, replaced: replaced?.text === draft.text ? undefined : replaced },
  });
}

/** Puts these arguments in the form, unless it holds some that the user has typed and not run. */
export function offerDraft(serverId: string, toolName: string, args: JsonObject): void {
  if (!useArguments.getState()[keyOf(serverId, toolName)]?.isUnsent)
    setDraft(serverId, toolName, draftOfValue(args));
}

/** Gives a tool its first draft, and leaves one that it has alone. */
export function seedDraft(serverId: string, toolName: string, args: JsonObject): void {
  if (!(keyOf(serverId, toolName) in useArguments.getState()))
    setDraft(serverId, toolName, draftOfValue(args));
}

export function parseArguments(text: string): ParsedArguments {
  try {
    const args = parseExactJson(text.trim() || '{}');
    return isObject(args) && !/^\s*[-\d]/.test(text) ? { args } : { error: 'This must be a JSON object.' };
  } catch (error) {
    return { error: `Invalid JSON: ${errorMessage(error)}` };
  }
}

/** What would be sent, or why nothing can be. */
export function sendable({ text, form }: Draft): ParsedArguments {
  const broken = firstBrokenPath(form, '');
  return broken === undefined
    ? parseArguments(text)
    : { error: `The form field ${broken} is not valid JSON.` };
}

import { create } from 'zustand';
import { requiredDefaults } from '../../shared/form-schema';
import { isObject, type JsonObject } from '../../shared/json';
import type { Tool } from '../../shared/servers';
import { errorMessage } from '../../shared/text';

/** A value being edited as a form, as JSON, or as both. */
export interface Draft {
  /** The one source for both editors. */
  text: string;
  /** What was typed into form fields and is not JSON, by path. It blocks sending until it is mended. */
  brokenFields: Record<string, string>;
}

export const useArguments = create<{ drafts: Record<string, Draft> }>(() => ({ drafts: {} }));

export type ParsedArguments = { args: JsonObject; error?: undefined } | { args?: undefined; error: string };

const keyOf = (serverId: string, toolName: string): string => `${serverId}/${toolName}`;
const firstDrafts = new WeakMap<Tool, Draft>();

export function draftOfValue(value: unknown): Draft {
  return { text: JSON.stringify(value ?? {}, null, 2), brokenFields: {} };
}

export function draftOf({ drafts }: { drafts: Record<string, Draft> }, serverId: string, tool: Tool): Draft {
  // Remembered, because a selector must give the same object each time.
  const first = firstDrafts.get(tool) ?? draftOfValue(requiredDefaults(tool.inputSchema));
  firstDrafts.set(tool, first);
  return drafts[keyOf(serverId, tool.name)] ?? first;
}

export function setDraft(serverId: string, toolName: string, draft: Draft): void {
  useArguments.setState(({ drafts }) => ({ drafts: { ...drafts, [keyOf(serverId, toolName)]: draft } }));
}

/** Gives a tool its first draft, and leaves one that it has alone. */
export function seedDraft(serverId: string, toolName: string, args: JsonObject): void {
  if (!(keyOf(serverId, toolName) in useArguments.getState().drafts))
    setDraft(serverId, toolName, draftOfValue(args));
}

export function parseArguments(text: string): ParsedArguments {
  try {
    const args: unknown = JSON.parse(text.trim() || '{}');
    return isObject(args) ? { args } : { error: 'This must be a JSON object.' };
  } catch (error) {
    return { error: `Invalid JSON: ${errorMessage(error)}` };
  }
}

/** What would be sent, or why nothing can be. */
export function sendable({ text, brokenFields }: Draft): ParsedArguments {
  const [broken] = Object.keys(brokenFields);
  return broken === undefined
    ? parseArguments(text)
    : { error: `The form field ${broken} is not valid JSON.` };
}

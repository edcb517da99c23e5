import { create } from 'zustand';
import { isObject, type JsonObject } from '../../shared/json';
import type { Tool } from '../../shared/servers';
import { errorMessage } from '../../shared/text';
import { requiredDefaults } from '../../shared/form-schema';

interface ArgumentsState {
  /** The JSON text for each tool. The form and the editor both read and write it. */
  texts: Record<string, string>;
  /** Form fields that hold text which is not JSON. */
  brokenFields: string[];
}

export const useArguments = create<ArgumentsState>(() => ({ texts: {}, brokenFields: [] }));

export type ParsedArguments = { args: JsonObject; error?: undefined } | { args?: undefined; error: string };

const keyOf = (serverId: string, toolName: string): string => `${serverId}/${toolName}`;

export function argumentText({ texts }: ArgumentsState, serverId: string, tool: Tool): string {
  return texts[keyOf(serverId, tool.name)] ?? JSON.stringify(requiredDefaults(tool.inputSchema), null, 2);
}

export function parseArguments(text: string): ParsedArguments {
  try {
    const args: unknown = JSON.parse(text.trim() || '{}');
    return isObject(args) ? { args } : { error: 'Arguments must be a JSON object.' };
  } catch (error) {
    return { error: `Invalid JSON: ${errorMessage(error)}` };
  }
}

/** What a run would send, or why there can be no run. */
export function sendableArguments(state: ArgumentsState, serverId: string, tool: Tool): ParsedArguments {
  const [broken] = state.brokenFields;
  return broken === undefined
    ? parseArguments(argumentText(state, serverId, tool))
    : { error: `${broken} is not valid JSON.` };
}

export function setArgumentText(serverId: string, toolName: string, text: string): void {
  useArguments.setState(({ texts }) => ({ texts: { ...texts, [keyOf(serverId, toolName)]: text } }));
}

export function setArguments(serverId: string, toolName: string, args: unknown): void {
  setArgumentText(serverId, toolName, JSON.stringify(args ?? {}, null, 2));
}

export function setFieldBroken(path: string, isBroken: boolean): void {
  useArguments.setState(({ brokenFields }) => {
    const others = brokenFields.filter((other) => other !== path);
    return { brokenFields: isBroken ? [...others, path] : others };
  });
}

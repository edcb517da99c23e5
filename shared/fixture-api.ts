import { asObject, type JsonObject } from './json';
import type { MaskedValue } from './recording-api';
import type { Run } from './runs';
import type { Tool } from './servers';

export type { FixtureSummary } from './stored';

const PLACEHOLDER_KEY = 'widgetscope/placeholder';

/** Takes the place of a fixture's tool, when that is neither listed by the server nor saved with the fixture. */
export function placeholderTool(name: string): Tool {
  return { name, inputSchema: { type: 'object' }, _meta: { [PLACEHOLDER_KEY]: true } };
}

export function isPlaceholderTool(tool: Tool): boolean {
  return asObject(tool._meta)[PLACEHOLDER_KEY] === true;
}

/** What is about to be saved as a fixture. */
export interface FixtureDraft {
  args: JsonObject;
  /** With this, that run's result and widget are saved too. */
  runId?: string;
  /** The values that the user wants saved though they look secret. */
  kept: string[];
}

export interface FixturePreview {
  /** As they will be saved. */
  args: JsonObject;
  masked: MaskedValue[];
}

/** What the page can ask about fixtures. */
export interface FixtureApi {
  previewFixture(draft: FixtureDraft): FixturePreview;
  saveFixture(serverId: string, toolName: string, name: string, draft: FixtureDraft): void;
  deleteFixture(serverId: string, toolName: string, name: string): void;
  /** Shows the fixture's saved result. */
  showFixture(serverId: string, toolName: string, name: string): Promise<Run>;
}

import type { JsonObject } from './json';
import type { Run } from './runs';

export interface FixtureSummary {
  serverKey: string;
  tool: string;
  name: string;
  arguments: JsonObject;
  hasResult: boolean;
}

export interface LastArguments {
  serverKey: string;
  tool: string;
  arguments: JsonObject;
}

/** What the page can ask about fixtures. */
export interface FixtureApi {
  /** With `runId`, that run's result is saved too. */
  saveFixture(serverId: string, toolName: string, name: string, args: JsonObject, runId?: string): void;
  deleteFixture(serverId: string, toolName: string, name: string): void;
  /** Shows the fixture's saved result. */
  showFixture(serverId: string, toolName: string, name: string): Promise<Run>;
}

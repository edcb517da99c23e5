import type { JsonObject } from '../../shared/json';
import type { Run } from '../../shared/runs';
import { draftOf, draftOfValue, sendable, setDraft, useArguments } from './arguments';
import { backend } from './backend';
import { createCalm } from './calm-store';
import { selectedServer, selectedTool, selectTool, useServers, isCallable } from './servers';

interface RunsState {
  runs: Run[];
  shownId?: string;
  /** The shown run has just been started, not reopened. */
  isLive: boolean;
  /** It has taken the place of the run before it, after a change to the server. */
  isRerun?: boolean;
}

export const useRuns = createCalm<RunsState>({ runs: [], isLive: false });

export function shownRun({ runs, shownId }: RunsState): Run | undefined {
  return runs.find(({ id }) => id === shownId);
}

/** Shows a new run, and leaves the form alone. */
export function showRun(runId: string, isRerun = false): void {
  useRuns.setState({ shownId: runId, isLive: true, isRerun });
}

/** Shows a run, with its tool and arguments back in the form. */
export function openRun(runId: string, isLive = false): void {
  const run = useRuns.getState().runs.find(({ id }) => id === runId);
  if (!run) return;
  selectTool(run.serverId, run.tool.name);
  setDraft(run.serverId, run.tool.name, draftOfValue(run.args));
  useRuns.setState({ shownId: runId, isLive, isRerun: false });
}

/** Runs it with the arguments in the form, unless others are given. */
export async function runSelectedTool(givenArgs?: JsonObject): Promise<void> {
  const server = selectedServer(useServers.getState());
  const tool = selectedTool(useServers.getState());
  if (!isCallable(server) || !tool) return;
  const args = givenArgs ?? sendable(draftOf(useArguments.getState(), server.id, tool)).args;
  if (!args) return;
  selectTool(server.id, tool.name);
  const run = await backend.startRun(server.id, tool.name, args);
  showRun(run.id);
}

useRuns.subscribe(({ shownId }, before) => shownId !== before.shownId && void backend.showRun(shownId));

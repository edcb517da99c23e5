import { create } from 'zustand';
import type { Run } from '../../shared/runs';
import { sendableArguments, setArguments, useArguments } from './arguments';
import { backend } from './backend';
import { selectedServer, selectedTool, selectTool, useServers } from './servers';

interface RunsState {
  runs: Run[];
  shownId?: string;
  /** The shown run has just been started, not reopened. */
  isLive: boolean;
}

export const useRuns = create<RunsState>(() => ({ runs: [], isLive: false }));

export function shownRun({ runs, shownId }: RunsState): Run | undefined {
  return runs.find(({ id }) => id === shownId);
}

/** Shows a run, with its tool and arguments back in the form. */
export function openRun(runId: string, isLive = false): void {
  const run = useRuns.getState().runs.find(({ id }) => id === runId);
  if (!run) return;
  selectTool(run.serverId, run.tool.name);
  setArguments(run.serverId, run.tool.name, run.args);
  useRuns.setState({ shownId: runId, isLive });
}

export async function runSelectedTool(): Promise<void> {
  const server = selectedServer(useServers.getState());
  const tool = selectedTool(useServers.getState());
  if (server?.status !== 'connected' || !tool) return;
  const { args } = sendableArguments(useArguments.getState(), server.id, tool);
  if (!args) return;
  const run = await backend.startRun(server.id, tool.name, args);
  useRuns.setState({ shownId: run.id, isLive: true });
}

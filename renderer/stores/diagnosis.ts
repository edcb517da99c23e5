import { create } from 'zustand';
import { failedDiagnosis, type Diagnosis } from '../../shared/diagnosis';
import { backend } from './backend';
import { usePreferences } from './preferences';
import { shownRun, useRuns } from './runs';
import { selectedServer, useServers } from './servers';
import { afterWidgetStart } from './widget-start';

const THROTTLE_MS = 120;

const NOTHING: Diagnosis = { findings: [], stages: [], isSettled: false, isPainted: false };

export const useDiagnosis = create<Diagnosis & { runId?: string }>(() => NOTHING);

let isStale = false;
let isAsking = false;

/** Asks the rules again, at most one question at a time however fast events come. */
export function refreshDiagnosis(): void {
  isStale = true;
  if (!isAsking) void askWhileStale();
}

async function diagnose(serverId: string, runId: string | undefined): Promise<Diagnosis> {
  try {
    return await backend.diagnose(serverId, runId);
  } catch (error) {
    // The server may be removed while the question is on its way.
    if (!useServers.getState().servers.some(({ id }) => id === serverId)) return NOTHING;
    return { ...NOTHING, findings: [failedDiagnosis(runId === undefined ? 'The server' : 'The run', error)] };
  }
}

async function askWhileStale(): Promise<void> {
  isAsking = true;
  while (isStale) {
    await afterWidgetStart(THROTTLE_MS);
    isStale = false;
    const run = shownRun(useRuns.getState());
    const serverId = run?.serverId ?? selectedServer(useServers.getState())?.id;
    const diagnosis = serverId === undefined ? NOTHING : await diagnose(serverId, run?.id);
    useDiagnosis.setState({ ...diagnosis, runId: run?.id });
  }
  isAsking = false;
}

for (const store of [useRuns, useServers, usePreferences]) store.subscribe(refreshDiagnosis);

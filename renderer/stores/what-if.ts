import { create } from 'zustand';
import type { WhatIfRow } from '../../shared/what-if/conditions';
import { backend } from './backend';
import { usePreferences } from './preferences';
import { useRuns } from './runs';
import { stage } from './widget-host';

/** The trial under way, if any. Its rows are kept with the run. */
export const useWhatIf = create<{ trial?: { runId: string; host: string; stop: AbortController } }>(
  () => ({}),
);

export async function startWhatIf(runId: string): Promise<void> {
  useWhatIf.getState().trial?.stop.abort();
  const { host } = usePreferences.getState();
  const trial = { runId, host, stop: new AbortController() };
  const rows: WhatIfRow[] = [];
  useWhatIf.setState({ trial });
  await backend.saveWhatIf(runId, { host, rows });
  await stage.tryWhatIfs((row) => {
    rows.push(row);
    void backend.saveWhatIf(runId, { host, rows });
  }, trial.stop.signal);
  if (useWhatIf.getState().trial === trial) useWhatIf.setState({ trial: undefined });
}

function stopIfOutdated(): void {
  const { trial } = useWhatIf.getState();
  if (trial?.runId !== useRuns.getState().shownId || trial?.host !== usePreferences.getState().host)
    trial?.stop.abort();
}

useRuns.subscribe(stopIfOutdated);
usePreferences.subscribe(stopIfOutdated);

import { create } from 'zustand';
import { Approvals, type PendingQuestion } from '../host/approvals';
import { Stage, type StageView } from '../host/stage';
import { backend, openExternal } from './backend';
import { themeOf, usePreferences } from './preferences';
import { shownRun, useRuns } from './runs';
import { useServers } from './servers';

const approvals = new Approvals();

export const stage = new Stage(
  {
    backend,
    approvals,
    openExternal,
    server: (serverId) => useServers.getState().servers.find(({ id }) => id === serverId),
    consentMode: () => usePreferences.getState().consent,
  },
  { theme: themeOf(usePreferences.getState()), width: 0 },
);

export const useStage = create<StageView>(() => ({}));
export const useApprovals = create<{ pending: PendingQuestion[] }>(() => ({ pending: [] }));

stage.onChange.subscribe((view) => useStage.setState(view));
approvals.onChange.subscribe((pending) => useApprovals.setState({ pending }));
useRuns.subscribe((state) => stage.show(shownRun(state), state.isLive));
usePreferences.subscribe((state) => stage.setConditions({ theme: themeOf(state) }));

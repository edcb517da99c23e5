import { create } from 'zustand';
import { Emitter } from '../../shared/emitter';
import { Approvals, type PendingQuestion } from '../host/approvals';
import type { Conditions, HostServices } from '../host/host-services';
import { EMPTY_STAGE, Stage, type StageView } from '../host/stage';
import { saveFile } from '../save-file';
import { backend, openExternal } from './backend';
import { createCalm } from './calm-store';
import { deviceOf, useConditions } from './conditions';
import { profileOf, themeOf, usePreferences } from './preferences';
import { shownRun, useRuns } from './runs';
import { useServers } from './servers';

export const hostServices: HostServices = {
  backend,
  approvals: new Approvals(),
  onProgress: new Emitter(),
  openExternal,
  saveFile,
  onShortcut: new Emitter(),
  server: (serverId) => useServers.getState().servers.find(({ id }) => id === serverId),
  consentMode: () => usePreferences.getState().consent,
};

function currentConditions(): Conditions {
  const { width, ...reported } = useConditions.getState();
  const preferences = usePreferences.getState();
  return { ...reported, device: deviceOf(width), theme: themeOf(preferences), locale: preferences.locale };
}

export const stage = new Stage(hostServices, profileOf(usePreferences.getState()), currentConditions());

export const useStage = createCalm<StageView>(EMPTY_STAGE);
/** Changes at once when a mount comes or goes, since a widget cannot load until it has a slot. */
export const useMountIds = create<string>(() => '');
export const useApprovals = create<{ pending: PendingQuestion[] }>(() => ({ pending: [] }));

stage.onChange.subscribe((view) => {
  useStage.setState(view, true);
  useMountIds.setState(view.slots.map(({ mount }) => mount?.id).join(), true);
});
hostServices.approvals.onChange.subscribe((pending) => useApprovals.setState({ pending }));
useRuns.subscribe((state) => stage.show(shownRun(state), state.isLive, state.isRerun));
useConditions.subscribe(() => stage.setConditions(currentConditions()));
usePreferences.subscribe((state) => {
  stage.setConditions(currentConditions());
  stage.setProfile(profileOf(state));
  if (state.consent === 'deny') hostServices.approvals.denyToolCalls();
});

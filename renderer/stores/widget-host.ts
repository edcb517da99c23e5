import { create } from 'zustand';
import { Emitter } from '../../shared/emitter';
import { Approvals, type PendingQuestion } from '../host/approvals';
import type { Conditions, HostServices } from '../host/host-services';
import { NOTHING_SHOWN, WidgetHost, type WidgetHostState } from '../host/widget-host';
import { saveFile } from '../save-file';
import { activate, backend, openExternal, useLink } from './backend';
import { createDeferredStore } from './deferred-store';
import { deviceOf, useConditions, useDisplay } from './conditions';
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
  isActive: () => useLink.getState().isActive,
  activate,
};

function currentConditions(): Conditions {
  const { width, ...reported } = useConditions.getState();
  const preferences = usePreferences.getState();
  return { ...reported, device: deviceOf(width), theme: themeOf(preferences), locale: preferences.locale };
}

export const stage = new WidgetHost(hostServices, profileOf(usePreferences.getState()), currentConditions());

export const useStage = createDeferredStore<WidgetHostState>(NOTHING_SHOWN);
/** Changes at once when a mount comes or goes, since a widget cannot load until it has a slot. */
export const useMountIds = create<string>(() => '');
export const useApprovals = create<{ pending: PendingQuestion[] }>(() => ({ pending: [] }));

stage.onChange.subscribe((view) => {
  const { shownId: runId } = useRuns.getState();
  const { choice } = useDisplay.getState();
  if (hostServices.isActive() && runId && view.mode && (view.mode !== choice?.mode || runId !== choice.runId))
    useDisplay.setState({ choice: { runId, mode: view.mode } });
  useStage.setState(view, true);
  useMountIds.setState(view.slots.map(({ mount }) => mount?.id).join(), true);
});
hostServices.approvals.onChange.subscribe((pending) => useApprovals.setState({ pending }));
useRuns.subscribe((state) => {
  const { choice } = useDisplay.getState();
  const isResumed = state.reason === 'resumed' && choice?.runId === state.shownId;
  stage.show(shownRun(state), state.reason, isResumed ? choice?.mode : undefined);
});
useLink.subscribe(({ isActive }, before) => isActive !== before.isActive && stage.noteActivity());
useConditions.subscribe(() => stage.setConditions(currentConditions()));
usePreferences.subscribe((state) => {
  stage.setConditions(currentConditions());
  stage.setProfile(profileOf(state));
  if (state.consent === 'deny') hostServices.approvals.denyToolCalls();
});

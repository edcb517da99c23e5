import { warmUpHandshake } from '../host/dialects/mcp-apps-warm-up';
import type { HostSetup } from '../host/host-state';
import { useLink } from './backend';
import { isChatShown, useChatView } from './chat';
import { deviceOf, useConditions, useDisplay, WINDOW_EMULATION } from './conditions';
import { createHostStore } from './host-store';
import { profileOf, themeOf, usePreferences } from './preferences';
import { shownRun, useRuns } from './runs';
import { selectTool, useServers } from './servers';

/** Long enough for the window to have been drawn. */
const WARM_UP_DELAY_MS = 400;
/** How much longer than the page a typical server takes to start. */
const SERVER_START_MS = 300;

export function currentSetup(): HostSetup {
  const { width, template, ...reported } = useConditions.getState();
  const preferences = usePreferences.getState();
  const conditions = {
    ...reported,
    device: deviceOf(width),
    theme: themeOf(preferences),
    locale: preferences.locale,
    emulation: WINDOW_EMULATION,
  };
  return { profile: profileOf(preferences), conditions, width, template };
}

/** The host of the window's shown run, under the toolbar's conditions. The commands act on it. */
export const windowStore = createHostStore(currentSetup(), () => usePreferences.getState().consent);
export const windowHost = windowStore.host;

setTimeout(() => {
  if (!windowHost.state.run && !useLink.getState().isDriven) void warmUpHandshake();
}, WARM_UP_DELAY_MS);

useLink.subscribe(({ status, isDriven }, before) => {
  if (status !== 'open' || before.status === 'open') return;
  if (isDriven) return windowHost.warmSpare();
  // Starting a process would hold up the first screen, and a server that is starting.
  const isStarting = useServers.getState().servers.some((server) => server.status === 'connecting');
  const warmSpare = (): void => void (windowHost.state.run ?? windowHost.warmSpare());
  requestAnimationFrame(() => setTimeout(warmSpare, isStarting ? SERVER_START_MS : 0));
});
windowHost.onChange.subscribe(({ run, mode }) => {
  const { choice } = useDisplay.getState();
  if (useLink.getState().isActive && run && mode && (mode !== choice?.mode || run.id !== choice.runId))
    useDisplay.setState({ choice: { runId: run.id, mode } });
});
windowStore.state.subscribe(({ run, isStopped = false }, before) => {
  if (isStopped !== (before.isStopped ?? false))
    useDisplay.setState({ stoppedRunId: isStopped ? run?.id : undefined });
});
// Another tab has stopped the widget, or shown it again.
useDisplay.subscribe(({ stoppedRunId }, before) => {
  const { run, isStopped } = windowHost.state;
  if (!run || stoppedRunId === before.stoppedRunId) return;
  if (stoppedRunId === run.id) windowHost.stop();
  else if (isStopped) windowHost.remount();
});
useDisplay.subscribe(({ renderedRunId }, before) => {
  const runId = shownRun(useRuns.getState())?.id;
  if (
    runId &&
    renderedRunId !== before.renderedRunId &&
    [renderedRunId, before.renderedRunId].includes(runId)
  )
    windowHost.remount({ whatIf: undefined });
});
useRuns.subscribe((state) => {
  const { choice, stoppedRunId, renderedRunId } = useDisplay.getState();
  // A chat has a host for each of its widgets.
  const run = isChatShown() ? undefined : shownRun(state);
  if (run && renderedRunId !== undefined && renderedRunId !== run.id)
    useDisplay.setState({ renderedRunId: undefined });
  const asLeft = {
    mode: choice?.runId === run?.id ? choice?.mode : undefined,
    isStopped: stoppedRunId === run?.id,
  };
  windowHost.show(run, state.reason, state.reason === 'resumed' ? asLeft : undefined);
});
useChatView.subscribe(({ isShown }, before) => {
  if (isShown === before.isShown) return;
  const run = isShown ? undefined : shownRun(useRuns.getState());
  if (run?.isInChat) selectTool(run.serverId, run.tool.name);
  windowHost.show(run, 'reopened');
});
useLink.subscribe(({ isActive }, before) => isActive !== before.isActive && windowHost.noteActivity());
useConditions.subscribe(() => void windowHost.configure(currentSetup()));
usePreferences.subscribe(({ consent }) => {
  void windowHost.configure(currentSetup());
  if (consent === 'deny') windowHost.services.approvals.denyToolCalls();
});

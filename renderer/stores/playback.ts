import { create } from 'zustand';
import { whyUnrepeatable } from '../../shared/recording/gesture';
import type { OpenRecording, Step } from '../../shared/recording/steps';
import type { WidgetMount } from '../host/widget-mount';
import { backend } from './backend';
import { filterByChain } from './log';
import { usePanes } from './panes';
import { openRun, shownRun, useRuns } from './runs';
import { follow, setRecordedConditions, stopFollowing } from './replay-instructions';
import { selectedServer, useServers } from './servers';
import { windowHost } from './window-host';

const POLL_MS = 20;
const LOAD_MS = 10_000;
const REQUESTS_MS = 3000;

interface PlaybackState {
  serverId?: string;
  index?: number;
  isStepping?: boolean;
  /** The step that the widget could not be brought past. */
  stuck?: { index: number; reason: string };
}

export const usePlayback = create<PlaybackState>(() => ({}));

let stepping = new AbortController();
/** The step that the widgets are at, until they are remounted or used. */
let reached: { step: Step; mark: string } | undefined;

const markOfWidgets = (): string =>
  windowHost.state.slots.map(({ mount }) => `${mount?.id} ${mount?.gestureCount}`).join();

function mountAt(place: Step['slot']): WidgetMount | undefined {
  const slot = windowHost.state.slots.find(({ modal }, index) => (modal ? 'modal' : index) === place);
  return slot?.view?.isLoaded ? slot.mount : undefined;
}

async function until(isDone: () => boolean, limitMs: number, signal: AbortSignal): Promise<void> {
  const deadline = performance.now() + limitMs;
  do await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  while (!signal.aborted && !isDone() && performance.now() < deadline);
}

/** Brings a recording's widget to just after a step, and the log to what that step caused. */
export async function goToStep(serverId: string, recording: OpenRecording, index: number): Promise<void> {
  const { steps, allowedTools } = recording;
  stepping.abort();
  const { signal } = (stepping = new AbortController());
  usePlayback.setState({ serverId, index, isStepping: true, stuck: undefined });
  filterByChain({ title: `Step ${index + 1}`, eventIds: steps[index]?.eventIds ?? [] });
  usePanes.setState({ bottom: 'Log' });

  const start = steps.findLastIndex(({ kind }, position) => position <= index && kind !== 'gesture');
  const passed =
    reached?.mark === markOfWidgets()
      ? steps.findIndex(({ eventIds }) => eventIds[0] === reached?.step.eventIds[0])
      : -1;
  reached = undefined;
  let stuck: PlaybackState['stuck'];
  for (
    let position = passed >= start && passed < index ? passed + 1 : start;
    position <= index && !stuck;
    position++
  ) {
    const step = steps[position];
    if (!step) break;
    await follow({ conditions: step.conditions, script: [...step.requests, ...step.script], allowedTools });
    if (signal.aborted) return;
    const reason = await (step.gesture
      ? imitate(step, signal)
      : mountAfresh(serverId, step, position, signal));
    if (signal.aborted) return;
    if (reason !== undefined) stuck = { index: position, reason };
    else if (position === index) reached = { step, mark: markOfWidgets() };
  }
  windowHost.services.approvals.recordedUser = undefined;
  usePlayback.setState({ isStepping: false, stuck });
}

async function mountAfresh(
  serverId: string,
  step: Step,
  index: number,
  signal: AbortSignal,
): Promise<undefined> {
  if (useRuns.getState().shownId !== step.runId) openRun(step.runId);
  await windowHost.remountAfter(() => backend.rewind(serverId, index), {
    mode: step.conditions?.mode,
    whatIf: undefined,
  });
  const isIdle = (): boolean => {
    const { slots } = windowHost.state;
    return slots.length > 0 && slots.every(({ view }) => view?.isSettled ?? true);
  };
  if (step.viewId !== undefined) await until(isIdle, LOAD_MS, signal);
  return undefined;
}

/** Resolves to the reason if it could not be done. */
async function imitate({ gesture, slot, requests }: Step, signal: AbortSignal): Promise<string | undefined> {
  if (!gesture || whyUnrepeatable(gesture)) return undefined;
  if (!mountAt(slot)) await until(() => mountAt(slot) !== undefined, REQUESTS_MS, signal);
  const mount = mountAt(slot);
  if (!mount || signal.aborted) return 'its widget is not shown';
  const awaited = mount.finishedRequests + requests.filter(({ outcome }) => outcome).length;
  const obstacle = await mount.probe.imitate(gesture);
  await until(() => obstacle !== undefined || mount.finishedRequests >= awaited, REQUESTS_MS, signal);
  return obstacle;
}

export async function allowNetwork(serverId: string, isAllowed: boolean): Promise<void> {
  await backend.allowNetwork(serverId, isAllowed);
  const { recording } = windowHost.services.server(serverId) ?? {};
  const { serverId: steppedId, index } = usePlayback.getState();
  if (recording && steppedId === serverId && index !== undefined) await goToStep(serverId, recording, index);
  else windowHost.remount();
}

function leaveSteps(): void {
  stepping.abort();
  stopFollowing();
  usePlayback.setState({}, true);
  filterByChain(undefined);
}

useServers.subscribe((state) => {
  const { serverId } = usePlayback.getState();
  if (serverId !== undefined && serverId !== selectedServer(state)?.id) leaveSteps();
});

useRuns.subscribe((state, before) => {
  if (state.shownId === before.shownId) return;
  const run = shownRun(state);
  const steps = windowHost.services.server(run?.serverId ?? '')?.recording?.steps ?? [];
  const { index } = usePlayback.getState();
  if (index !== undefined && steps[index]?.runId === run?.id) return;
  if (index !== undefined) leaveSteps();
  const conditions = steps.findLast((step) => step.conditions && step.runId === run?.id)?.conditions;
  if (conditions && state.reason === 'reopened') void setRecordedConditions(conditions);
});

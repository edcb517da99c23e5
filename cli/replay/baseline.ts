import {
  allowedToolsOf,
  readRecording,
  stepsOf,
  Trace,
  type RecordedServer,
  type Recording,
} from '../../electron/backend';
import { isHostEvent } from '../../shared/host-events';
import type { Step } from '../../shared/recording/steps';
import { tell } from '../terminal';

/** A recording, with what a replay needs to be compared with it. */
export interface Baseline extends Recording {
  path: string;
  fileName: string;
  server: RecordedServer;
  steps: Step[];
  trace: Trace;
  allowedTools: string[];
}

/** Throws unless the file holds something to replay. */
export function readBaseline(path: string, cwd: string): Baseline {
  const recording = readRecording({ path }, cwd);
  const { fileName, runs, isCutShort } = recording;
  const [server, ...others] = recording.servers.filter(({ id }) =>
    runs.some(({ serverId }) => serverId === id),
  );
  if (!server) throw new Error(`${fileName}: No tool was run in it, so there is nothing to replay.`);
  if (others.length > 0)
    throw new Error(
      `${fileName}: It has runs on several servers, and a replay has one. Export one server's recording from the window.`,
    );

  const events = recording.events.filter(({ serverId }) => serverId === server.id);
  const steps = stepsOf(events, runs);
  if (steps.every(({ obstacle }) => obstacle))
    throw new Error(`${fileName}: None of its steps can be replayed. ${steps[0]?.obstacle}`);
  if (isCutShort) tell(`${fileName} was cut short. It is replayed up to its last whole line.`);
  return {
    ...recording,
    path,
    server,
    events,
    steps,
    trace: new Trace(events),
    allowedTools: allowedToolsOf(events),
  };
}

/** How long the user took between the step before and this one. */
export function pauseBefore({ steps, events }: Baseline, step: Step): number {
  const timeOf = (of: Step | undefined): number =>
    events.find(({ id }) => id === of?.eventIds[0])?.time ?? NaN;
  return Math.max(timeOf(step) - timeOf(steps[steps.indexOf(step) - 1]) || 0, 0);
}

/** Whether the widget had finished loading when this gesture was made, or had been used before. */
export function wasIdle({ events }: Baseline, { eventIds: [eventId] }: Step): boolean {
  const index = events.findIndex(({ id }) => id === eventId);
  return events
    .slice(0, index)
    .some(
      (event) =>
        event.mountId === events[index]?.mountId &&
        (isHostEvent(event, 'settled') || isHostEvent(event, 'gesture')),
    );
}

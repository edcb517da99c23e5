import type { RecordedServer } from '../../electron/backend/recordings/format';
import { readRecording, type Recording } from '../../electron/backend/recordings/read';
import { allowedToolsOf, stepsOf } from '../../electron/backend/recordings/steps';
import { Trace } from '../../electron/backend/recordings/trace';
import type { Step } from '../../shared/recording/steps';
import { tell } from '../terminal';

/** A recording, as a replay is held against it. */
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

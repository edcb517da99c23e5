import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import { asObject, type JsonObject } from '../../../shared/json';
import type { Outcome, Progress } from '../../../shared/runs';
import type { Failure, Tool } from '../../../shared/servers';
import { describeIssues } from '../../../shared/text';
import { CANCELLED } from './failure';
import type { WireTap } from './wire-tap';

const POLL_MS = { least: 50, usual: 500, most: 5000 };

const Task = z.object({
  taskId: z.string(),
  status: z.string(),
  statusMessage: z.string().optional().catch(undefined),
  pollInterval: z.number().catch(POLL_MS.usual),
});
const TaskProgress = z.object({
  progress: z.number(),
  total: z.number().optional(),
  message: z.string().optional(),
});

interface TaskCall {
  tap: WireTap;
  /** Without a cause, the request follows from whatever led to the call. */
  request(method: string, params: JsonObject, cause?: string, signal?: AbortSignal): Promise<Outcome>;
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  timeoutMs: number;
}

export function needsTask(tool: Tool): boolean {
  return asObject(tool.execution).taskSupport === 'required';
}

/** Calls a tool as a task of revision 2025-11-25: creates it, polls it, and fetches its result. */
export async function callAsTask(params: JsonObject, call: TaskCall): Promise<Outcome> {
  const { tap, request, signal, onProgress, timeoutMs } = call;
  const progressToken = randomUUID();
  let activeAt = Date.now();
  let progress: Progress = { progress: 0 };
  function report(change: Partial<Progress> | undefined): void {
    activeAt = Date.now();
    onProgress?.((progress = { ...progress, ...change }));
  }

  async function follow(first: z.infer<typeof Task>, cause: string): Promise<Outcome> {
    const { taskId } = first;
    const giveUp = (failure: Failure): Outcome => {
      void request('tasks/cancel', { taskId }, cause);
      return { ok: false, failure };
    };
    let task = first;
    while (task.status === 'working') {
      const pauseMs = Math.min(Math.max(task.pollInterval, POLL_MS.least), POLL_MS.most);
      await delay(pauseMs, undefined, { signal }).catch(() => undefined);
      if (signal?.aborted) return giveUp(CANCELLED);
      const polled = await request('tasks/get', { taskId }, cause, signal);
      if (!polled.ok) return signal?.aborted ? giveUp(CANCELLED) : polled;
      const { data: next, error } = Task.safeParse(polled.result);
      if (!next)
        return giveUp({ message: `The answer to tasks/get is not a task. ${describeIssues(error.issues)}` });
      if (next.statusMessage !== task.statusMessage) report({ message: next.statusMessage });
      task = next;
      if (task.status === 'working' && Date.now() - activeAt > timeoutMs)
        return giveUp({ message: `The task has reported no progress for ${timeoutMs / 1000} s.` });
    }
    // For a task that needs input, this is also what brings the server's question.
    const fetched = await request('tasks/result', { taskId }, cause, signal);
    if (fetched.ok) return fetched;
    if (signal?.aborted) return giveUp(CANCELLED);
    if (task.status !== 'failed' && task.status !== 'cancelled') return fetched;
    const ending = task.status === 'failed' ? 'The task failed.' : 'The server cancelled the task.';
    return {
      ...fetched,
      failure: { ...fetched.failure, message: `${ending} ${task.statusMessage ?? fetched.failure.message}` },
    };
  }

  tap.progressListeners.set(progressToken, (notice) => report(TaskProgress.safeParse(notice).data));
  try {
    const _meta = { ...asObject(params._meta), progressToken };
    const created = await request('tools/call', { ...params, task: {}, _meta }, undefined, signal);
    const task = created.ok && Task.safeParse(created.result.task).data;
    return task ? await follow(task, created.eventId) : created;
  } finally {
    tap.progressListeners.delete(progressToken);
  }
}

import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { noteOf } from '../../electron/backend/recordings/trace';
import type { Session } from '../../electron/backend/sessions/session';
import type { Workspace } from '../../electron/backend/workspace';
import type { HostId } from '../../shared/hosts/profile';
import { HOST_PROFILES } from '../../shared/hosts/profiles';
import type { Path } from '../../shared/recording/compare';
import { choicesOf, type Step } from '../../shared/recording/steps';
import type { Baseline } from './baseline';

const AnswerNote = z.object({ method: z.string(), answer: z.record(z.string(), z.unknown()).optional() });

/** Sets the host up for a step as it was recorded: conditions, mocks and the user's answers. Returns the id of the page's receipt. */
export function direct(
  workspace: Workspace,
  session: Session,
  baseline: Baseline,
  step: Step,
  host: HostId | undefined,
  sameBut?: Path[],
): string {
  const { steps, allowedTools } = baseline;
  const conditions =
    step.conditions && host
      ? { ...step.conditions, host, width: HOST_PROFILES[host].size.width ?? step.conditions.width }
      : step.conditions;
  workspace.choose({ ...(conditions && choicesOf(conditions)), ...(host && { host }) });

  const script = [
    ...new Set([...step.requests, ...step.script, ...(steps[steps.indexOf(step) + 1]?.script ?? [])]),
  ];
  const mocks = [...step.script, ...step.requests].flatMap(({ request: { tool }, mock }) =>
    tool && mock && mock.kind !== 'slow' ? [[tool, mock] as const] : [],
  );
  session.update({ mocks: Object.fromEntries(mocks) });

  const reusesAnswers = baseline.trace.actions.some(({ outcome }) => outcome?.isReused);
  const id = randomUUID();
  const receipt = {
    id,
    source: 'host',
    kind: 'observation',
    method: 'step',
    summary: step.title,
    payload: '',
    serverId: session.state.id,
  } as const;
  workspace.onUpdate.emit([
    'direct',
    { direction: { conditions, script, allowedTools, sameBut, reusesAnswers }, receipt },
  ]);
  return id;
}

/** Answers the server's questions as the user did, in their order, and declines any more. Returns the way to stop. */
export function answerAsRecorded({ questions }: Workspace, { events }: Baseline): () => void {
  const answers = events.flatMap((event) =>
    event.kind === 'observation' && event.method === 'answer' ? (noteOf(AnswerNote, event) ?? []) : [],
  );
  return questions.onChange.subscribe(([question]) => {
    if (!question) return;
    const index = answers.findIndex(({ method }) => method === question.method);
    questions.answer(question.id, index === -1 ? undefined : answers.splice(index, 1)[0]?.answer);
  });
}

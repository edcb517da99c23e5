// What only `check` can find, since it needs a case or a baseline.
import { errorFinding } from '../../driver/findings';
import type { Finding } from '../../shared/diagnosis';
import { nearestName } from '../../shared/nearest-name';
import { listOf } from '../../shared/text';
import type { CheckCase } from './cases';
import type { PromptOutcome } from './prompts';
import { summarizePrompt } from './report';

export function unknownTool({ name, tool, line }: CheckCase, listed: string[]): Finding {
  const nearest = nearestName(tool, listed);
  return errorFinding(
    'case/unknown-tool',
    tool,
    `The case “${name}” calls ${tool}, which the server does not list.${nearest ? ` The nearest is ${nearest}.` : ''}`,
    `Correct the case at line ${line} of the project file, or have the server list the tool.`,
  );
}

const MAX_MISSES = 5;

export function promptFindings(subject: CheckCase, outcome: PromptOutcome): Finding[] {
  const { alsoCalled } = outcome.report;
  const extra = errorFinding(
    'case/extra-call',
    subject.tool,
    `Asked “${subject.name}”, the model also called ${listOf(alsoCalled)}, which may change something.`,
    'If it changes nothing, mark it with readOnlyHint. Otherwise say in its description when it is to be used.',
  );
  return [
    ...notPicked(subject, outcome),
    ...(alsoCalled.length > 0 ? [{ ...extra, severity: 'warning' as const }] : []),
  ];
}

/** An error if the model never made the call, and a warning if only sometimes. */
function notPicked({ name, tool, line }: CheckCase, { report, isHidden }: PromptOutcome): Finding[] {
  const { asked, picked, pickedTool, instead, notes } = report;
  if (isHidden)
    return [
      errorFinding(
        'case/not-picked',
        tool,
        `The case “${name}” expects the model to call ${tool}, which is hidden from the model.`,
        `Add "model" to the tool’s _meta.ui.visibility, or correct the case at line ${line} of the project file.`,
      ),
    ];
  if (picked === asked) return [];
  const misses = instead
    .slice(0, MAX_MISSES)
    .map(({ did, count, said }) => `${did}${said ? `, saying “${said}”` : ''} (${count} of ${asked})`);
  const place = pickedTool > picked ? 'the descriptions of its arguments' : 'the tool’s name and description';
  return [
    {
      ...errorFinding(
        'case/not-picked',
        tool,
        `Asked “${name}”, ${summarizePrompt(report)} Instead it ${misses.join('; ')}.`,
        `${notes.length > 0 ? `First rule this out: ${notes.join(' ')} ` : ''}The model has only the prompt and the tools’ definitions. Compare ${place} with the case at line ${line} of the project file.`,
      ),
      severity: picked === 0 ? 'error' : 'warning',
    },
  ];
}

export function pictureFinding(
  tool: string,
  kind: 'missing' | 'changed' | 'moving',
  message: string,
): Finding {
  const fixes = {
    missing: 'Make it by running the same command with --update, and commit it.',
    changed: 'If the change is meant, run the same command with --update. To leave a part out, mask it.',
    moving: 'Mask the part that moves, with "mask" in the project file or with --mask.',
  };
  return errorFinding(`picture/${kind}`, tool, message, fixes[kind]);
}

// What `check`, the test API and `mcp` add to the findings of the rules.
import type { Workspace } from '../electron/backend';
import type { Finding } from '../shared/diagnosis';
import { excerpt, listOf } from '../shared/text';

export const errorFinding = (rule: string, tool: string, message: string, fix: string): Finding => ({
  rule,
  severity: 'error',
  tool,
  message,
  fix,
  count: 1,
});

/** `line` is that of the case in the project file. */
export function notOnScreen(
  { tool, line }: { tool: string; line?: number },
  lacking: string[],
  shown: string[],
): Finding {
  const quoted = listOf(lacking.map((text) => `“${excerpt(text, 80)}”`));
  const instead = shown.length > 0 ? `It shows “${excerpt(shown.join(' '), 160)}”.` : 'It shows no text.';
  return errorFinding(
    'case/not-shown',
    tool,
    `The widget does not show ${quoted}. ${instead}`,
    `If that is as it should be, change "shows" in the case at line ${line} of the project file.`,
  );
}

/** A finding with its evidence. `render` has the templates by URI, and `all` every render in the same report. */
export function withEvidence<Found extends Finding>(
  { journal }: Workspace,
  { eventId, code, ...finding }: Found,
  render: { bodies: Map<string, string> } | undefined,
  all: { findings: Finding[] }[],
): Omit<Found, 'eventId' | 'code'> & Pick<Finding, 'code'> & { evidence?: string } {
  const body = render?.bodies.get(finding.uri ?? '');
  const line = finding.line === undefined ? undefined : body?.split('\n')[finding.line - 1];
  const evidence = line ?? journal.payloadOf(eventId ?? '');
  // A report is shared, and a line beside a secret may hold it too.
  const mayQuote = !all.some(({ findings }) =>
    findings.some(({ rule, uri }) => rule === 'design/secret' && uri === finding.uri),
  );
  return {
    ...finding,
    // A piece of a credential would not be recognised.
    code: mayQuote && line === journal.credentials.mask(line ?? '') ? code : undefined,
    evidence: evidence && mayQuote ? excerpt(journal.credentials.mask(evidence), 300) : undefined,
  };
}

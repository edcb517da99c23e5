// The rules that watch a call or a render, judged on saved journals. tests/cli/rules.test.ts renders some for real.
import { format } from 'oxfmt';
import { expect, test } from 'vitest';
import { FAMILIES, RULE_IDS, rulesOf } from '../../electron/backend/rules/families';
import { KINDS } from '../corpus/corpus';
import { expectQuiet, expectToFireAlone } from '../support/findings';
import { findingsIn, readJournals, SAVED_ORIGIN } from '../support/journals';
import { renderCases, scriptOf, STATIC_CASES, TESTED_APART } from '../support/rule-cases';

const journalOf = readJournals('rules');

const findingsOf = (subject) => findingsIn(journalOf(scriptOf(subject)));

test.each(renderCases(SAVED_ORIGIN))(
  '%s fires alone as %s, and not on its near miss',
  async (rule, severity, fires, quiet) => {
    expectToFireAlone(await findingsOf(fires), rule, severity);
    expectQuiet(await findingsOf(quiet), rule);
  },
);

test('every rule has a test', () => {
  const tested = new Set([...[...STATIC_CASES, ...renderCases('')].map(([rule]) => rule), ...TESTED_APART]);
  const inCorpus = KINDS.flatMap(([, cases]) => cases.map(({ expects }) => expects?.rule));
  expect(RULE_IDS).toEqual(expect.arrayContaining([...tested]));
  expect(RULE_IDS.filter((rule) => !tested.has(rule) && !inCorpus.includes(rule))).toEqual([]);
});

test('docs/rules.md says what the rules do', async () => {
  const introduction = `# Rules

The window lists findings under **Problems**, and [\`widgetscope check\`](check.md) prints them. A rule's id is stable.

| Severity | Meaning |
| - | - |
| error | The widget is broken under the chosen [host](hosts.md). |
| warning | Some other host would break it, or the rule is making a guess. An error becomes a warning if the [evidence](hosts.md#how-far-to-trust-a-fact) for the host's behaviour is weak. |
| info | Worth knowing before you ship. |

Repeats are merged into one finding, and only the cause is reported: a blocked script is not also reported as a missing handshake. A finding that says "reported" is based on a public bug report, which it cites, and has not been reproduced in that host. A rule that itself fails is reported as the error \`widgetscope/rule-failed\`, so that a skipped check never looks like a pass.

<!-- Written from electron/backend/rules by \`npx vitest run rules -t docs --update\`. -->`;
  const sections = FAMILIES.map((family) => {
    const rows = rulesOf(family).map(
      ({ id, severity, summary }) => `| \`${id}\` | ${severity} | ${summary} |`,
    );
    return [`## ${family.title}`, '', '| Rule | Severity | Fires when |', '| - | - | - |', ...rows].join(
      '\n',
    );
  });
  await expect((await format('rules.md', [introduction, ...sections].join('\n\n'))).code).toMatchFileSnapshot(
    '../../docs/rules.md',
  );
});

import { format } from 'prettier';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { FAMILIES, RULE_IDS, rulesOf } from '../../electron/backend/rules/families';
import { check } from '../support/check';
import { HELPER_TOOLS, renderCases, serverOf, STATIC_CASES, TESTED_APART } from '../support/rule-cases';
import { Scene, testServer } from '../support/scene';

const scene = new Scene();
afterAll(() => scene.end());

/** Checks all the rows in two servers at once. A near miss that rows share is rendered once. */
async function findingsOf(rows, flags) {
  const subjects = [...new Set(rows.flatMap(([, , ...pair]) => pair))];
  const nameOf = (subject) => `case${subjects.indexOf(subject)}`;
  const named = subjects.map((subject) => [nameOf(subject), subject]);
  const halves = [0, 1].map((half) =>
    Object.fromEntries(named.filter((_, index) => (index % 4) >> 1 === half)),
  );
  const runs = await Promise.all(
    halves.map(async (cases) =>
      check(scene, ['--json', ...flags, ...(await scene.scripted(serverOf(cases, HELPER_TOOLS)))]),
    ),
  );
  expect(runs.map(({ code, stderr }) => (code === 2 ? stderr : 'ran'))).toEqual(['ran', 'ran']);
  const findings = runs.flatMap(({ report }) => report.findings);
  return (subject) => findings.filter(({ tool }) => tool === nameOf(subject));
}

function describeCases(title, rowsFor, flags) {
  describe(title, () => {
    let rows, found;
    beforeAll(async () => {
      const { origin } = await scene.listen((request, response) => {
        const headers = { 'Content-Type': 'text/javascript', 'Access-Control-Allow-Origin': '*' };
        if (request.url === '/private') response.end();
        else if (request.url !== '/hang')
          response.writeHead(request.url === '/ok.js' ? 200 : 404, headers).end();
      });
      rows = rowsFor(origin);
      found = await findingsOf(rows, flags);
    }, 300_000);

    rowsFor('').forEach(([rule, severity], index) => {
      test(`${rule} fires alone as ${severity}, and not on its near miss`, () => {
        const [, , fires, quiet] = rows[index];
        // A test's own listener is on the loopback address, which is a finding of its own.
        const telling = (subject) =>
          found(subject).filter(
            (finding) =>
              finding.rule === rule || (finding.severity !== 'info' && finding.rule !== 'asset/loopback'),
          );
        expect(telling(fires).map((finding) => `${finding.severity} ${finding.rule}`)).toEqual([
          `${severity} ${rule}`,
        ]);
        expect(telling(fires)[0]).toMatchObject({
          message: expect.stringMatching(/\w{3}/),
          fix: expect.stringMatching(/\w{3}/),
        });
        expect(telling(quiet)).toEqual([]);
      });
    });
  });
}

describeCases('from the definition and the HTML', () => STATIC_CASES, ['--static']);
describeCases('from a render', renderCases, []);

describe('about the whole server', () => {
  const rulesFor = async (target) =>
    (await check(scene, ['--json', '--static', ...target])).report.findings.map(
      ({ rule, severity }) => `${severity} ${rule}`,
    );

  test('link/orphan-resource fires for a ui:// resource, and not for another', async () => {
    const resources = ['ui://lost', 'doc://notes'].map((uri) => ({ uri, text: 'x' }));
    expect(await rulesFor(await scene.scripted({ tools: [{ name: 'plain' }], resources }))).toEqual([
      'warning link/orphan-resource',
    ]);
  });

  test('server/stray-output fires for a banner on stdout, and not for CRLF', async () => {
    const handWritten = (quirk) => ['--', process.execPath, testServer('hand-written'), quirk];
    expect(await rulesFor(handWritten('banner'))).toContain('warning server/stray-output');
    expect((await check(scene, ['--static', ...handWritten('watcher')])).stdout).toContain('--watch');
    expect(await rulesFor(handWritten('crlf'))).not.toContain('warning server/stray-output');
  });

  test('a tool list that fails is not taken for a paging mistake, nor its templates for orphans', async () => {
    const target = await scene.scripted({
      listError: 'Date cannot be represented',
      resources: [{ uri: 'ui://a', text: 'x' }],
    });
    expect((await check(scene, ['--json', '--static', ...target])).report.findings).toMatchObject([
      { rule: 'server/listing', fix: expect.stringContaining('z.date()') },
    ]);
  });

  test('server/listing fires for a stuck cursor, and not for pages', async () => {
    const paged = { tools: HELPER_TOOLS, pageSize: 1 };
    expect(new Set(await rulesFor(await scene.scripted({ ...paged, stuckCursor: true })))).toEqual(
      new Set(['error server/listing']),
    );
    expect(await rulesFor(await scene.scripted(paged))).toEqual([]);
  });
});

test('every rule has a test', () => {
  const tested = new Set([...[...STATIC_CASES, ...renderCases('')].map(([rule]) => rule), ...TESTED_APART]);
  expect([...tested].sort()).toEqual(RULE_IDS.toSorted());
});

test('docs/rules.md says what the rules do', async () => {
  const introduction = `# Rules

The window lists findings under **Problems**, and [\`widgetscope check\`](check.md) prints them. A rule's id is stable.

| Severity | Meaning |
| - | - |
| error | The widget is broken under the chosen [host](hosts.md). |
| warning | Some real host would break it, or the rule is making a guess. |
| info | Worth knowing before you ship. |

Repeats fold into one finding, and a cause replaces its symptoms: a blocked script is not also reported as a missing handshake. A finding that says "reported" rests on the public bug report that it cites, and has not been reproduced in that host. A rule that itself fails is reported as the error \`widgetscope/rule-failed\`, so that what was not checked never passes for healthy.

<!-- Written from electron/backend/rules by \`npx vitest run rules -t docs --update\`. -->`;
  const sections = FAMILIES.map((family) => {
    const rows = rulesOf(family).map(
      ({ id, severity, summary }) => `| \`${id}\` | ${severity} | ${summary} |`,
    );
    return [`## ${family.title}`, '', '| Rule | Severity | Fires when |', '| - | - | - |', ...rows].join(
      '\n',
    );
  });
  await expect(
    await format([introduction, ...sections].join('\n\n'), { parser: 'markdown' }),
  ).toMatchFileSnapshot('../../docs/rules.md');
});

import { format } from 'prettier';
import { expect, test } from 'vitest';
import { profileFacts } from './profile-facts';
import { HOST_PROFILES } from './profiles';

const INTRODUCTION = `# Host profiles

\`--host\`, or **Host** in the toolbar, chooses whose behaviour Widgetscope imitates. A change mounts the widget again from the captured run; the tool is not called.

**The product profiles are approximations.** They come from dated, second-hand records and have not been compared with the products. Where the records say nothing, a profile follows the specification, without view state, sampling or view tools, and gives the model only \`content\`. In every profile:

- The widget is told a fixed width, since older views would otherwise shrink to their content.
- If a host allows popups, you confirm each one, as with a link.
- The server sees Widgetscope's own name and capabilities. Only \`chatgpt\` adds anything to a call: \`openai/locale\`, \`openai/userAgent\`, and placeholder values for \`openai/subject\` and \`openai/session\`.
- A fixed height applies only to MCP Apps widgets; an Apps SDK widget still sizes itself.

<!-- Written from shared/hosts/profiles.ts by \`npx vitest run profile-facts --update\`. -->
`;

test('docs/hosts.md says what the profiles hold', async () => {
  const sections = Object.values(HOST_PROFILES).map((profile) => {
    const rows = profileFacts(profile).map(([label, value]) => `| ${label} | ${value} |`);
    return [`## ${profile.id}`, '', profile.summary, '', `| | ${profile.name} |`, '| - | - |', ...rows].join(
      '\n',
    );
  });
  const page = await format([INTRODUCTION, ...sections].join('\n\n'), { parser: 'markdown' });
  await expect(page).toMatchFileSnapshot('../../docs/hosts.md');
});

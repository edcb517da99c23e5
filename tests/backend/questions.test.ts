import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'vitest';
import { isRunning } from '../support/scene';
import { test } from '../support/workspace';

const question = {
  method: 'elicitation/create',
  params: { mode: 'form', message: 'Well?', requestedSchema: { type: 'object', properties: {} } },
};

for (const mode of ['http-sessions', 'http-2026']) {
  test(`over ${mode}, a call does not time out while the user thinks, and its question goes with the connection`, async ({
    open,
    scene,
  }) => {
    const [address] = await scene.scripted({ tools: [{ name: 'ask', behaviour: 'ask' }] }, mode);
    const { workspace, session, call } = await open([], { address, timeoutSeconds: 2 });
    await expect.poll(() => session.state.status).toBe('connected');
    const asked = call('ask', question);
    await expect.poll(() => workspace.questions.all()).toHaveLength(1);
    await delay(2200);
    workspace.questions.answer(workspace.questions.all()[0].id, { action: 'cancel' });
    expect((await asked).result.content[0].text).toBe('Answer: {"action":"cancel"}');

    const abandoned = call('ask', question);
    await expect.poll(() => workspace.questions.all()).toHaveLength(1);
    await session.disconnect();
    await expect.poll(() => workspace.questions.all()).toEqual([]);
    expect((await abandoned).ok).toBe(false);
  });
}

test('a text-only call ends its second process, and does not call a tool that such a host is not offered', async ({
  open,
  scene,
}) => {
  const tools = [
    { name: 'report', behaviour: 'report' },
    { name: 'gated', needsWidgets: true },
  ];
  const { workspace, session } = await open(await scene.scripted({ tools }));
  const textOnlyOf = async (name) => {
    const { id } = workspace.startRun('s1', name, {});
    await workspace.runs.callAsTextOnly(id, () => session);
    return workspace.runs.all().at(-1).textOnly;
  };
  const { pid } = JSON.parse(workspace.journal.payloadOf((await textOnlyOf('report')).resultEventId)).result
    .structuredContent;
  expect(isRunning(pid)).toBe(false);
  expect((await textOnlyOf('gated')).failure.message).toContain(
    'does not offer gated to a host without widgets',
  );
  expect(session.state.status).toBe('connected');
});

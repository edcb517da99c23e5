import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, OWN_LAUNCH, test } from '../support/inspector';
import { page, withSkybridge, withTemplate, withEmbedded } from '../support/widgets';

const CALL = `connect(); const call = (name, args) => request('tools/call', { name, arguments: args }).then(({ content }) => content[0].text);`;
const tools = [
  { name: 'work', behaviour: 'progress' },
  { name: 'ask', behaviour: 'ask' },
  { name: 'act' },
  { name: 'visit' },
  { name: 'refuse', behaviour: 'refuse', _meta: { 'openai/widgetAccessible': true } },
];

test(
  'a call whose widget is gone is cancelled with its question, and the backend outlives the page',
  OWN_LAUNCH,
  async ({ inspector }) => {
    const question = {
      method: 'elicitation/create',
      params: { message: 'Sure?', requestedSchema: { type: 'object', properties: {} } },
    };
    const script = `${CALL} button('work', () => call('work', { steps: 9, everyMs: 60, hang: true })); button('ask', () => call('ask', ${JSON.stringify(question)}));`;
    await inspector.show(withTemplate(page(script), { tools }), '--consent', 'allow');
    for (const leave of [
      () => inspector.page.reload(),
      () => inspector.choose('Host profile', 'claude'),
      () => inspector.button('Stop widget').click(),
    ]) {
      await inspector.press('work');
      await expect(inspector.widgetPane).toContainText('Baking');
      await leave();
    }
    await expect(inspector.widgetPane).toContainText('You stopped the widget.');
    await expect(inspector.button('Stop widget')).toHaveAttribute('title', 'No widget is running.');
    await inspector.page.reload();
    const second = await inspector.secondTab();
    await expect(second.widgetPane).toContainText('You stopped the widget.');
    await inspector.button('Show it again').click();
    await expect(second.widgetPane).not.toContainText('You stopped the widget.');
    await second.page.close();
    await inspector.press('ask');
    await expect(inspector.consent).toContainText('Sure?');
    await inspector.button('Remount').click();
    await expect(inspector.consent).toBeHidden();
    await expect(await inspector.find('notifications/cancelled')).toHaveCount(4);
    expect(inspector.process.output.stderr).toBe('');

    await inspector.page.evaluate(() => void Promise.reject(new Error('Nobody caught this')));
    await expect(inspector.page.getByRole('status').first()).toContainText(
      'unexpected error, and carries on: Nobody caught this',
    );
  },
);

test(
  'a reload and a second tab keep the run, the conditions and the typing, repeat no call, and leave a recording that replays',
  OWN_LAUNCH,
  async ({ inspector, scene, unattended }) => {
    const recording = join(scene.folder(), 'loop.jsonl');
    const script = `${CALL} call('visit', {}).then(show); button('act', () => call('act', { n: 1 })); button('echo', () => call('echo', {}));`;
    const inputSchema = { type: 'object', properties: { note: { type: 'string' } } };
    const target = await scene.scripted(withTemplate(page(script), { tool: { inputSchema }, tools }));
    await inspector.open('--tool', 'show', '--record', recording, ...target);
    await inspector.button('Always allow').click();
    await expect(inspector.output).toContainText('visit got');
    await inspector.press('echo');
    await inspector.button('Allow once').click();
    await expect(inspector.output).toContainText('echo got');
    await inspector.choose('Width', 'phone');
    await inspector.region('Arguments').getByLabel('note', { exact: true }).fill('half-ty');
    await inspector.press('echo');
    await expect(inspector.consent).toContainText('echo');

    await inspector.page.reload();
    await expect(inspector.output).toContainText('visit got');
    const second = await inspector.secondTab();
    for (const tab of [inspector, second]) {
      await expect(tab.output).toContainText('visit got');
      await expect(tab.region('Arguments').getByLabel('note', { exact: true })).toHaveValue('half-ty');
      expect(await tab.frameWidth()).toBe(390);
    }
    await expect(second.widgetPane).toContainText('This is a copy');
    await expect(await second.find('never answered')).toHaveCount(1);

    await second.press('act');
    await second.button('Allow once').click();
    await expect(second.output).toContainText('act got');
    await expect(inspector.widgetPane).toContainText('This is a copy');
    await second.page.close();
    await expect(inspector.widgetPane).not.toContainText('This is a copy');
    await expect(inspector.output).toContainText('visit got');
    const counts = () => ['show', 'visit', 'echo', 'act'].map((name) => scene.callCount(name));
    expect(counts()).toEqual([1, 1, 1, 1]);

    inspector.process.child.kill();
    await inspector.process.exited;
    expect(readFileSync(recording, 'utf8')).toContain('isUnanswered');
    expect(await unattended.replay([recording, ...target])).toMatchObject({ passed: true });
    expect(counts()).toEqual([2, 2, 2, 2]);
  },
);

test('nothing is called twice by a double click, a remount or a reopened run, and typing outlasts them', async ({
  inspector,
  scene,
}) => {
  const script = `${CALL} call('visit', {}).then(show); call('act', { at: Math.random() }).then(show); call('ghost', {}).catch(() => {}); button('visit', () => call('visit', {}).then(() => 'again'));`;
  const inputSchema = { type: 'object', properties: { note: { type: 'string' } } };
  await inspector.open(
    ...(await scene.scripted(withTemplate(page(script), { tool: { inputSchema }, tools }))),
  );
  await inspector.button('Run').dblclick({ delay: 40 });
  for (const name of ['visit', 'act', 'ghost']) {
    await expect(inspector.consent).toContainText(`call ${name}`);
    await inspector.button('Always allow').click();
  }
  await expect(inspector.output).toContainText('act got');
  const note = inspector.region('Arguments').getByLabel('note', { exact: true });
  await note.fill('unsent');

  const reopen = async () => {
    await inspector.run('echo');
    await expect(inspector.fallback).toContainText('echo got');
    await inspector.region('Runs').getByRole('option').last().click();
  };
  for (const again of [() => inspector.button('Remount').click(), reopen]) {
    await again();
    // Its arguments are new, so there is no earlier answer to give.
    await expect(inspector.consent).toContainText('has been loaded again');
    await expect(inspector.output).toHaveText('visit got {}');
  }
  expect(['show', 'visit', 'act'].map((name) => scene.callCount(name))).toEqual([1, 1, 1]);
  await inspector.press('visit');
  await expect(inspector.output).toContainText('again');
  expect(scene.callCount('visit')).toBe(2);

  await expect(note).toHaveValue('unsent');
  await inspector.button('Use the run’s').click();
  await expect(note).toHaveValue('');
  await inspector.button('Restore it').click();
  await expect(note).toHaveValue('unsent');
  await inspector.button('Revoke ghost').click();
  await expect(inspector.button('Revoke ghost')).toBeHidden();
});

test('a server’s error reaches the widget unchanged, in each dialect', async ({ inspector, scene }) => {
  const error = { code: -32002, message: 'No such order', data: { id: 'ord-317' } };
  const args = JSON.stringify(error);
  const report = `({ code, message, data }) => show({ error: { code, message, data } })`;
  const scripts = [
    withTemplate(
      page(
        `connect().then(() => request('tools/call', { name: 'refuse', arguments: ${args} })).catch(${report}); show('0')`,
      ),
      { tools },
    ),
    withSkybridge(page(`openai.callTool('refuse', ${args}).catch(${report}); show('1')`), { tools }),
    withEmbedded(
      page(
        `addEventListener('message', ({ data }) => data.payload?.error && (${report})(data.payload.error)); post({ type: 'tool', messageId: 'm', payload: { toolName: 'refuse', params: ${args} } }); show('2')`,
      ),
      { tools },
    ),
  ];
  await inspector.open('--consent', 'allow', ...(await scene.scripted(scripts[0])));
  for (const [index, script] of scripts.entries()) {
    scene.rewrite(script);
    await inspector.button('Refresh lists').click();
    await expect(
      await inspector.find('method:tools/list kind:response').then(() => inspector.rows),
    ).toHaveCount(index + 2);
    await inspector.run('show');
    await expect(inspector.output).toContainText(`${index}\n{"error"`);
    expect(await inspector.shown('error')).toEqual(error);
  }
});

test('closing a recording gives the live server its own host and width back', async ({ inspector }) => {
  await inspector.show(withTemplate(page('connect()')), '--host', 'claude');
  await inspector.choose('Width', 'tablet');
  await inspector.command('open a recording');
  await inspector.page.getByLabel('Recording', { exact: true }).fill('tests/formats/recording-1.jsonl');
  await inspector.button('Open').click();
  const conditions = () =>
    Promise.all(
      ['Host profile', 'Width'].map((label) =>
        inspector.page.getByLabel(label, { exact: true }).inputValue(),
      ),
    );
  await expect
    .poll(conditions)
    .toEqual([expect.not.stringMatching('claude'), expect.not.stringMatching('tablet')]);
  await inspector.button('Close recording').click();
  await expect.poll(conditions).toEqual(['claude', 'tablet']);
});

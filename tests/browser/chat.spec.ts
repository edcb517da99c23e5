import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import AxeCore from 'axe-core';
import { expect, test } from '../support/inspector';
import { KEY, startModel } from '../support/model';
import { IMPATIENT } from '../support/unattended';
import { page, withEmbedded, withSkybridge, withTemplate } from '../support/widgets';

function chatOf(inspector) {
  const region = inspector.region('Chat');
  const cards = region.locator('.chat-call');
  const widget = (index) =>
    cards.nth(index).locator('iframe').contentFrame().locator('iframe').contentFrame();
  return {
    region,
    cards,
    widget,
    output: (index) => widget(index).locator('output'),
    press: (index, name) => widget(index).getByRole('button', { name, exact: true }).click(),
    send: async (text) => {
      await region.getByRole('textbox', { name: 'Message' }).fill(text);
      await inspector.button('Send').click();
    },
  };
}

test.afterEach(({ sharedWindow: { backend } }) => {
  backend.workspace.view.changeWindow({ part: 'chat', set: { isShown: false } });
  return backend.workspace.models.choose(null);
});

test('the whole loop: streamed input, consent, the widget’s context, message, tool and sampling', async ({
  inspector,
  scene,
}) => {
  const script = `on['ui/notifications/tool-input-partial'] = ({ arguments: args }) => show({ partial: args });
    on['ui/notifications/tool-input'] = ({ arguments: args }) => show({ input: args });
    on['ui/notifications/tool-result'] = ({ structuredContent }) => show(structuredContent);
    on['tools/list'] = () => ({ tools: [{ name: 'highlight', inputSchema: { type: 'object' } }] });
    on['tools/call'] = ({ arguments: { row } }) => (show({ row }), { content: [{ type: 'text', text: 'Row is lit' }] });
    button('ask', async () => {
      await request('ui/update-model-context', { content: [{ type: 'text', text: 'Row 2 is open' }] });
      await request('ui/message', { role: 'user', content: [{ type: 'text', text: 'Explain <b>this</b>' }] });
    });
    button('sample', () => request('sampling/createMessage', { maxTokens: 9, messages: [{ role: 'user', content: { type: 'text', text: 'A title?' } }] }));
    connect({ tools: {} });`;
  const chat = chatOf(inspector);
  const pause = (number) =>
    number === 4 && expect(chat.output(0)).toContainText('{"partial":{"city":"Rio de"}}');
  const model = await startModel(scene, [
    { calls: [{ tool: 'show', args: { city: 'Rio de Janeiro' } }], pause },
    { text: 'Here it is.' },
    { calls: [{ tool: 'highlight', args: { row: 2 } }] },
    { text: 'That one.' },
    { text: 'Sunny days' },
  ]);
  await inspector.open(...model.words, ...(await scene.scripted(withTemplate(page(script)))));
  await chat.send('Show Rio');
  await expect(inspector.consent).toContainText('The model wants to call show');
  await expect(chat.output(0)).not.toContainText('"input"');
  expect(scene.callCount('show')).toBe(0);
  await inspector.button('Allow once').click();
  await expect(chat.output(0)).toContainText('{"input":{"city":"Rio de Janeiro"}}\n{"answer":42}');
  await expect(chat.region).toContainText('120 tokens in, 7 outHere it is.');

  await chat.press(0, 'ask');
  await expect(chat.region).toContainText('From the widget of showExplain <b>this</b>');
  await expect(inspector.consent).toContainText('highlight in the widget');
  await inspector.button('Allow once').click();
  await expect(chat.region).toContainText('That one.');
  await expect(chat.output(0)).toContainText('{"row":2}');
  expect(model.sent()).toMatch(/Row 2 is open.*Explain.*Row is lit/);
  expect(await inspector.lastChain()).toEqual(
    expect.arrayContaining([
      'widget → host ui/message',
      'host → model chat/completions',
      'host → widget tools/call',
    ]),
  );

  await chat.press(0, 'sample');
  await inspector.button('Ask the model').click();
  await expect(chat.output(0)).toContainText('Sunny days');
  expect(model.requests.at(-1).body).toMatchObject({ max_tokens: 9, messages: [{ content: 'A title?' }] });
  await inspector.page.evaluate(AxeCore.source);
  const { violations } = await inspector.page.evaluate(() =>
    window.axe.run({ exclude: ['[data-frame-slot]'] }, { iframes: false }),
  );
  expect(violations.map(({ id, nodes }) => [id, nodes[0].html])).toEqual([]);
});

test('widgets out of view are unmounted, and come back with their state and without speaking again', async ({
  inspector,
  scene,
}) => {
  const script = `show({ count: openai.widgetState?.count ?? 0 });
    button('add', () => openai.setWidgetState({ count: 1 }).then(() => 'saved'));
    if (openai.toolInput.n === 1) openai.sendFollowUpMessage({ prompt: 'I have loaded' });
    if (openai.toolInput.n === 3) missing();`;
  const model = await startModel(scene, ({ messages }) => {
    const n = Number(messages.at(-1).content);
    return n
      ? { calls: [{ tool: 'show', args: { n } }] }
      : { text: `${'A line.\n'.repeat(40)}Step ${model.requests.length}` };
  });
  await inspector.open(
    ...model.words,
    '--consent',
    'allow',
    ...(await scene.scripted(withSkybridge(page(script)))),
  );
  const chat = chatOf(inspector);
  await chat.send('1');
  await expect(chat.region).toContainText('Step 3');
  await chat.cards.first().scrollIntoViewIfNeeded();
  await chat.press(0, 'add');
  await expect(chat.output(0)).toContainText('saved');
  for (const n of [2, 3]) {
    await chat.send(String(n));
    await expect(chat.region).toContainText(`Step ${2 * n + 1}`);
  }
  expect(model.sent()).toContain('{\\"count\\":1}');
  await expect(inspector.region('Problems')).toContainText('missing is not defined');
  await expect(chat.cards.first().locator('iframe')).toHaveCount(0);

  await chat.cards.first().scrollIntoViewIfNeeded();
  await expect(chat.output(0)).toContainText('{"count":1}');
  await chat.press(0, 'add');
  await expect(inspector.region('Problems')).not.toContainText('missing is not defined');
  await expect(chat.cards.nth(2).locator('iframe')).toHaveCount(0);
  await expect(chat.cards.nth(2)).toContainText('1 problem');
  await inspector.button('also in 1 other call').click();
  await expect(inspector.region('Problems')).toContainText('missing is not defined');
  expect([model.requests.length, scene.callCount('show')]).toEqual([7, 3]);

  await chat.cards.nth(1).getByRole('button', { name: 'Inspect this call' }).click();
  await expect(inspector.output).toContainText('{"count":0}');
  await inspector.button('Chat').click();
  await expect(chat.cards).toHaveCount(3);
});

test('a widget is not judged while it is out of view, where the browser does not draw it', async ({
  inspector,
  scene,
}) => {
  const script = `connect();
    on['ui/notifications/tool-result'] = ({ structuredContent }) => requestAnimationFrame(() => show(structuredContent));`;
  const calls = [{ tool: 'show' }, ...Array(25).fill({ tool: 'missing' })];
  const chat = chatOf(inspector);
  // The further calls push the widget out of view once it is mounted, and before it has its result.
  const pause = (number) => number === 3 && chat.output(0).waitFor({ state: 'attached' });
  const model = await startModel(scene, [{ calls, pause }, { text: 'Done.' }]);
  await inspector.open(...model.words, ...(await scene.scripted(withTemplate(page(script)))));
  await chat.send('Go');
  await expect(chat.cards).toHaveCount(26);
  await inspector.button('Allow once').click();
  await expect(chat.region).toContainText('Done.');
  await expect(chat.cards.first()).not.toBeInViewport();
  // Longer than a blank widget is given.
  await inspector.page.waitForTimeout(3200);
  await expect(inspector.region('Problems')).toContainText('0 errors, 0 warnings');
  await chat.cards.first().scrollIntoViewIfNeeded();
  await expect(chat.output(0)).toContainText('42');
});

test('the user plays the model, then picks a real one, which fails, is stopped and is asked again', async ({
  inspector,
  scene,
}) => {
  const intent = `button('book', () => post({ type: 'intent', payload: { intent: 'book', params: { seat: 4 } } }));`;
  const model = await startModel(scene, [{ text: 'Let me', ending: 'hang' }, { text: 'Booked.' }], {
    key: KEY,
  });
  await inspector.open(...(await scene.scripted(withEmbedded(page(intent)))));
  const chat = chatOf(inspector);
  await inspector.button('Chat').click();
  await chat.send('Seats?');
  await inspector.button('Call').click();
  await chat.press(0, 'book');
  await expect(chat.region).toContainText('Intent from the widget of showbook {"seat":4}');
  await chat.region.getByText('4 messages and 3 tools').click();
  await expect(chat.region).toContainText('Tool result: The fallback');
  await chat.region.getByLabel('What the model does').selectOption('');
  await chat.region.getByLabel('The model’s reply').fill('Seat 4, then.');
  await inspector.button('Reply').click();

  const choose = async (key) => {
    await chat.region.getByRole('button', { name: /^Model:/ }).click();
    await inspector.page.getByLabel('Endpoint', { exact: true }).fill(model.choice.url);
    await inspector.page.getByLabel('Key', { exact: true }).fill(key);
  };
  await choose('wrong-key');
  await inspector.page.getByLabel('Model', { exact: true }).fill('small-model');
  await inspector.button('Use this model').click();
  expect(model.requests).toEqual([]);
  await chat.send('Book it');
  await expect(chat.region.getByRole('alert')).toContainText('did not accept the key');
  await choose(KEY);
  await inspector.button('List its models').click();
  await inspector.choose('The endpoint’s models', 'large-model');
  await inspector.button('Use this model').click();
  await inspector.button('Try again').click();
  await expect(chat.region).toContainText('Let me');
  await inspector.button('Stop').click();
  await expect(chat.region).toContainText('You stopped the turn.');

  await inspector.button('Edit').last().click();
  await chat.region.getByLabel('New text').fill('Book it now');
  await inspector.button('Send again').click();
  await expect(chat.region).toContainText(/Seat 4, then\.Book it nowlarge-model[^.]*Booked\./);
  expect(await inspector.page.content()).not.toContain(KEY);
  await inspector.button('New chat').click();
  await inspector.button('Remove it').click();
  await expect(chat.cards).toHaveCount(0);
});

test('a recorded chat opens, and replays against a live server with no model', async ({
  inspector,
  scene,
  unattended,
  sharedWindow,
}) => {
  const server = (tool = {}, step = 1) =>
    withTemplate(
      page(`let count = 0;
        on['ui/notifications/tool-input'] = ({ arguments: { name } }) => show('Counter ' + name);
        on['tools/list'] = () => ({ tools: [{ name: 'set', inputSchema: { type: 'object' } }] });
        on['tools/call'] = ({ arguments: { to } }) => ((count = to), { content: [] });
        button('add', () => request('ui/message', { role: 'user', content: [{ type: 'text', text: 'Now ' + (count += ${step}) }] }).then(() => 'At ' + count));
        connect({ tools: {} });`),
      { tool },
    );
  const model = await startModel(scene, [
    { calls: [{ tool: 'show', args: { name: 'first' } }] },
    { text: 'There.' },
    { calls: [{ tool: 'set', args: { to: 10 } }] },
    { text: 'It is set.' },
    { calls: [{ tool: 'show', args: { name: 'second' } }] },
    { text: 'Another one.' },
    { text: 'Twelve.' },
  ]);
  const path = join(scene.folder(), 'chat.jsonl');
  await inspector.open(
    ...model.words,
    '--consent',
    'allow',
    '--record',
    path,
    ...(await scene.scripted(server())),
  );
  const chat = chatOf(inspector);
  await chat.send('Count');
  await expect(chat.output(0)).toContainText('Counter first');
  await expect(chat.region).toContainText('There.');
  await expect(await inspector.find('1 tool')).not.toHaveCount(0);
  await chat.send('Set it');
  await expect(chat.region).toContainText('It is set.');
  await chat.press(0, 'add');
  await expect(chat.region).toContainText('Another one.');
  await expect(chat.output(2)).toContainText('Counter second');
  await chat.press(0, 'add');
  await expect(chat.region).toContainText('Twelve.');
  await expect.poll(() => readFileSync(path, 'utf8')).toMatch(/"text","summary":"[^"]*At 12/);
  sharedWindow.stopRecording();

  const updated = await unattended.replay([path, '--update', ...(await scene.scripted(server()))]);
  expect(updated.steps.map(({ status, title }) => `${status}: ${title}`)).toEqual([
    'passed: send "Count"',
    'passed: model calls show {"name":"first"}',
    'passed: model replies "There."',
    'passed: send "Set it"',
    'passed: model calls the widget’s set {"to":10}',
    'passed: model replies "It is set."',
    'passed: click button "add"',
    'passed: model calls show {"name":"second"}',
    'passed: model replies "Another one."',
    'passed: click button "add"',
    'passed: model replies "Twelve."',
  ]);
  expect([scene.callCount('show'), model.requests.length]).toEqual([2, 7]);
  const changed = await unattended.replay([path, ...(await scene.scripted(server({}, 2)))], IMPATIENT);
  expect(changed.failed).toMatchObject({
    number: 7,
    differences: [{ expected: '"Now 11"', actual: '"Now 12"' }],
  });
  const _meta = { ui: { resourceUri: 'ui://test/widget', visibility: ['app'] } };
  const hidden = await unattended.replay([path, ...(await scene.scripted(server({ _meta })))]);
  expect(hidden.failed.differences[0].message).toBe('The model can no longer call the tool.');

  await inspector.open(path);
  await expect(chat.region).toContainText(/Count.*It is set\..*Now 11.*Another one\..*Now 12.*Twelve\./);
  // By key, because the widgets above it are still finding their heights.
  await expect(chat.output(2)).toContainText('Counter second');
  await chat.widget(2).getByRole('button').press('Enter');
  await expect(chat.output(2)).toContainText('Counter second\nAt 1');
  await expect(chat.region.locator('.chat-message')).toHaveCount(4);
  expect(model.requests).toHaveLength(7);
});

test('a short widget in a tall frame of fixed height stays in view, and more is shown when it grows', async ({
  inspector,
  scene,
}) => {
  const script = `connect(); show('Short'); button('Grow', () => void (document.body.style.paddingBottom = '300px'));`;
  const target = await scene.scripted(withTemplate(page(script)));
  await inspector.open('--host', 'chatgpt', '--consent', 'allow', ...target);
  await inspector.button('Chat').click();
  const chat = chatOf(inspector);
  await chat.send('Show it');
  await inspector.button('Call').click();
  const emptyPx = async () => Number(/(\d+) px of empty frame/.exec(await chat.cards.innerText())?.[1]);
  await expect.poll(emptyPx).toBeGreaterThan(600);
  await expect(chat.output(0)).toBeInViewport();
  await expect(inspector.button('Reply')).toBeInViewport();
  expect(await chat.output(0).evaluate(() => innerHeight)).toBe(695);
  await chat.widget(0).getByRole('button').press('Enter');
  await expect.poll(emptyPx).toBeLessThan(400);
});

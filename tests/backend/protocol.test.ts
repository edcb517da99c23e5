import { text as readText } from 'node:stream/consumers';
import { describe, expect } from 'vitest';
import { lastResult } from '../../electron/backend/runs/mocked-call';
import { resultIn } from '../../electron/backend/runs/captured-answers';
import { parseExactJson } from '../../shared/exact-json';
import { testServer } from '../support/scene';
import { test } from '../support/workspace';

const NUMBERS = '{"id":9007199254740993,"huge":[1e999,-0,1.0,0.10000000000000000001],"text":"1e999"}';
const FORM = {
  method: 'elicitation/create',
  params: { message: 'Which?', requestedSchema: { type: 'object', properties: { id: { type: 'number' } } } },
};

/** Passes requests on to an HTTP server, and keeps their bodies. */
async function listenInFront(scene, url) {
  const bodies = [];
  const { origin } = await scene.listen(async (request, response) => {
    const body = await readText(request);
    bodies.push(body);
    const answer = await fetch(url, {
      method: request.method,
      headers: request.headers,
      body: body || undefined,
    }).catch(() => new Response('', { status: 502 }));
    response
      .writeHead(answer.status, Object.fromEntries(answer.headers))
      .end(await answer.text().catch(() => ''));
  });
  return { url: `${origin}/mcp`, bodies };
}

describe('numbers reach the server as they were typed', () => {
  test('from --args, over stdio, and the log shows them so', async ({ open }) => {
    const { workspace, events } = await open([
      '--tool',
      'raw',
      '--args',
      NUMBERS,
      '--',
      process.execPath,
      testServer('hand-written'),
      'raw',
    ]);
    const [{ id }] = workspace.runs.all();
    await workspace.runs.ending(id);
    expect(resultIn(workspace.journal, workspace.runs.get(id).resultEventId).content[0].text).toContain(
      `"arguments":${NUMBERS}`,
    );
    expect(
      events()
        .filter(({ summary }) => summary === `raw ${NUMBERS}`)
        .map(({ method }) => method),
    ).toEqual(['run', 'tools/call']);
  });

  test('over HTTP, where a header still mirrors 1.0', async ({ open, scene }) => {
    const inputSchema = { type: 'object', properties: { size: { type: 'integer', 'x-mcp-header': 'Size' } } };
    const [url] = await scene.scripted(
      { tools: [{ name: 'report', behaviour: 'report', inputSchema }] },
      'http-2026',
    );
    const front = await listenInFront(scene, url);
    const { call } = await open([front.url]);
    const args = `{"size":1.0,"rest":${NUMBERS}}`;
    expect(
      (await call('report', parseExactJson(args))).result.structuredContent.headers['mcp-param-size'],
    ).toBe('1');
    expect(front.bodies.at(-1)).toContain(`"arguments":${args}`);
  });

  test('in the answer to a question', async ({ open, scene }) => {
    const { workspace, call } = await open(
      await scene.scripted({ tools: [{ name: 'ask', behaviour: 'ask' }] }),
    );
    const called = call('ask', FORM);
    await expect.poll(() => workspace.questions.all()).toHaveLength(1);
    workspace.questions.answer('q1', {
      action: 'accept',
      content: parseExactJson('{"id":9007199254740993}'),
    });
    await called;
    const [sent] = workspace.journal.select(
      ({ kind, direction }) => kind === 'response' && direction === 'out',
    );
    expect(sent.payload).toContain('"content":{"id":9007199254740993}');
  });
});

for (const mode of ['stdio-2026', 'http-2026'])
  test(`${mode}: the server's log arrives`, async ({ open, scene }) => {
    const { call, events } = await open(
      await scene.scripted({ tools: [{ name: 'log', behaviour: 'log' }] }, mode),
    );
    await call('log');
    expect(events().filter(({ method }) => method === 'notifications/message')).toMatchObject([
      { summary: 'A quiet line' },
    ]);
  });

for (const mode of ['stdio', 'http-sessions', 'http-2026'])
  test(`${mode}: a cancelled call takes its question with it, and leaves another call's`, async ({
    open,
    scene,
  }) => {
    const { workspace, call } = await open(
      await scene.scripted({ tools: [{ name: 'ask', behaviour: 'ask' }] }, mode),
    );
    const stop = new AbortController();
    const waiting = () => workspace.questions.all().map(({ id }) => id);
    const cancelled = call('ask', FORM, { signal: stop.signal });
    await expect.poll(waiting).toEqual(['q1']);
    const other = call('ask', FORM);
    await expect.poll(waiting).toEqual(['q1', 'q2']);
    stop.abort();
    await cancelled;
    await expect.poll(waiting).toEqual(['q2']);
    workspace.questions.answer('q2', { action: 'decline' });
    expect((await other).result.content[0].text).toContain('decline');
  });

test('error -32042 gives its link, and offers it once', async ({ open, scene }) => {
  const { workspace, call } = await open(
    await scene.scripted({ tools: [{ name: 'refuse', behaviour: 'refuse' }] }),
  );
  const link = {
    mode: 'url',
    elicitationId: 'a',
    url: 'https://pay.example/connect',
    message: 'Connect your account',
  };
  const error = { code: -32042, message: 'Not yet', data: { elicitations: [link] } };
  await call('refuse', error);
  expect((await call('refuse', error)).failure).toEqual({
    message: expect.stringContaining('needs you to open a link'),
    detail: 'Connect your account\nhttps://pay.example/connect',
  });
  expect(workspace.questions.all()).toMatchObject([{ params: link }]);
});

describe('a tool that requires a task', () => {
  const target = ['--', process.execPath, testServer('tasks')];

  test('is followed to its result, good or bad', async ({ open }) => {
    const { workspace, call } = await open(target);
    const messages = [];
    const done = await call(
      'bake',
      { ending: 'completed' },
      { onProgress: ({ message }) => messages.push(message) },
    );
    expect(done.result.content[0].text).toBe('It has completed');
    expect(messages).toContain('In the oven');
    expect(lastResult(workspace.journal, 's1', 'bake')).toEqual(done.result);
    expect((await call('bake', { ending: 'failed' })).result.isError).toBe(true);
  });

  test('is cancelled at the server, by the user or by the timeout', async ({ open }) => {
    const { call, session } = await open([], {
      address: `"${process.execPath}" "${testServer('tasks')}"`,
      timeoutSeconds: 3,
    });
    await expect.poll(() => session.state.status).toBe('connected');
    const stop = new AbortController();
    const outcomes = await Promise.all([
      call('bake', { ending: 'never' }, { signal: stop.signal, onProgress: () => stop.abort() }),
      call('bake', { ending: 'never' }),
    ]);
    expect(outcomes.map(({ failure }) => failure.message)).toEqual([
      'The call was cancelled.',
      'The task has reported no progress for 3 s.',
    ]);
    await expect
      .poll(async () => (await call('statuses')).result.content[0].text)
      .toBe('cancelled,cancelled');
  });
});

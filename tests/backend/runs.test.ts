import { expect } from 'vitest';
import { RunList } from '../../electron/backend/runs/run-list';
import { test } from '../support/workspace';

for (const [limit, limits] of [
  ['count', { count: 2, bytes: Infinity }],
  ['bytes', { count: Infinity, bytes: 2500 }],
]) {
  test(`past the ${limit} limit the oldest run goes, and frees what it held`, async ({ open, scene }) => {
    const { workspace, session } = await open(await scene.scripted({ tools: [{ name: 'echo' }] }));
    const runs = new RunList(workspace.journal, limits);
    const resultIds = [];
    for (const letter of ['a', 'b', 'c']) {
      runs.start(session, { name: 'echo' }, { text: letter.repeat(1000) });
      await expect.poll(() => runs.all().at(-1).status).toBe('succeeded');
      resultIds.push(runs.all().at(-1).resultEventId);
    }
    workspace.journal.clear();
    expect(runs.all().map(({ args }) => args.text[0])).toEqual(['b', 'c']);
    expect(resultIds.map((id) => workspace.journal.payloadOf(id) !== undefined)).toEqual([false, true, true]);
  });
}

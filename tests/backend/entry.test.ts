import { expect } from 'vitest';
import { distDir, root } from '../support/scene';
import { test } from '../support/workspace';

const handlers = () =>
  Object.fromEntries(process.eventNames().map((name) => [name, process.listenerCount(name)]));

test('the backend leaves the handlers of the process that it runs in as they were', async ({ scene }) => {
  const target = await scene.scripted({ tools: [{ name: 'plain' }] });
  const before = handlers();
  const { launch, parseInvocation, startBackend } = await import('../../electron/backend');
  const backend = await startBackend({ distDir, cwd: root });
  scene.cleanUps.push(() => backend.close());
  expect(handlers()).toEqual(before);

  await launch(backend.workspace, parseInvocation(target, root).request);
  expect(backend.workspace.servers.all()[0].state.status).toBe('connected');
  // A server's process must not outlive ours.
  expect(handlers()).toEqual({ ...before, exit: (before.exit ?? 0) + 1 });
  await backend.close();
  expect(handlers()).toEqual(before);
});

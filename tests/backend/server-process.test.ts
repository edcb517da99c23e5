import { once } from 'node:events';
import { expect } from 'vitest';
import { ServerProcess } from '../../electron/backend/sessions/server-process';
import { isRunning, root } from '../support/scene';
import { test } from '../support/workspace';

// A stdio server is started before the SDK has loaded, and so before anything listens to it.

test('a server that has ended before anything listens loses neither its output nor its exit code', async () => {
  const script = `console.log('Usage: serve FILE'); console.error('No file given'); process.exitCode = 7`;
  const server = new ServerProcess({ command: process.execPath, args: ['-e', script], cwd: root, env: {} });
  await once(server.child, 'exit');
  await new Promise((resolve) => setTimeout(resolve, 50));

  let stdout = '';
  const failure = await new Promise((ended) => {
    server.listen({ streams: ['stderr'], line() {}, ended });
    server.child.stdout.on('data', (chunk) => (stdout += chunk));
  });
  expect(failure).toEqual({
    message: 'The server exited with code 7.',
    detail: 'No file given',
    kind: 'down',
  });
  expect(stdout).toBe('Usage: serve FILE\n');
});

test('a server that is disconnected before it has a connection is ended', async ({ open, scene }) => {
  const { session } = await open(await scene.scripted({}));
  await session.disconnect();
  const connecting = session.connect();
  // Without a turn of the event loop, in which the connection would be made.
  for (let turn = 0; turn < 100 && !session.unconnected; turn++) await undefined;
  const { pid } = session.unconnected.child;
  await session.disconnect();
  expect(isRunning(pid)).toBe(false);
  await connecting;
  expect(session.state.status).toBe('disconnected');
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { startAuthorizing } from '../servers/authorizing.mjs';
import { test } from '../support/workspace';

/** Plays the browser, which follows the redirect back to the loopback listener. */
async function signIn({ api, session }) {
  await expect.poll(() => session.state.failure?.kind).toBe('sign-in');
  const page = await api.signIn('s1');
  expect(await (await fetch(page)).text()).toContain('go back to Widgetscope');
  await expect.poll(() => session.state).toMatchObject({ status: 'connected', isSignedIn: true });
  return new URL(page).searchParams;
}

const steps = (server) => server.events().flatMap(({ method }) => /^oauth (.*)/.exec(method)?.[1] ?? []);

test('a client registers, signs in with PKCE, refreshes once for many calls, and signs out', async ({
  open,
  scene,
}) => {
  const { url, state } = await startAuthorizing(scene);
  const server = await open([url]);
  const asked = await signIn(server);
  expect(Object.fromEntries(asked)).toMatchObject({
    code_challenge_method: 'S256',
    scope: 'board',
    resource: url,
  });
  expect([...new Set(steps(server))]).toEqual([
    'sign-in',
    'discovery',
    'registration',
    'authorization',
    'redirect',
    'token',
  ]);

  state.access.clear();
  const outcomes = await Promise.all([1, 2, 3].map(() => server.call('whoami')));
  expect([outcomes.map(({ ok }) => ok), state.calls]).toEqual([[true, true, true], 3]);
  expect(steps(server).filter((step) => step === 'refresh')).toHaveLength(1);

  await server.workspace.storage.flush();
  expect((await open(['--data-dir', server.dataDir, url])).session.state.status).toBe('connected');

  await server.api.signOut('s1');
  await server.workspace.storage.flush();
  expect([state.access.size, state.refresh.size]).toEqual([0, 0]);
  expect(JSON.parse(readFileSync(join(server.dataDir, 'secrets.json'), 'utf8')).secrets).toEqual([]);

  const { journal } = server.workspace;
  const shown = server
    .events()
    .map(({ id, summary }) => summary + journal.credentials.mask(journal.payloadOf(id)))
    .join();
  expect(shown).toContain('Call 1 with Bearer ••••••');
  expect(state.issued.filter((secret) => shown.includes(secret))).toEqual([]);
});

test('a pre-registered client signs in where registration is closed, and again once its refresh token is spent', async ({
  open,
  scene,
}) => {
  const port = await scene.freePort();
  const client = {
    client_id: 'known',
    client_secret: 'hush-hush',
    redirect_uris: [`http://localhost:${port}/callback`],
  };
  const { url, state } = await startAuthorizing(scene, { clients: [client], registers: false });
  const server = await open([], {
    address: url,
    clientId: 'known',
    clientSecret: 'hush-hush',
    redirectPort: String(port),
  });
  await signIn(server);
  expect(server.session.state.form.clientSecret).toBe('${secret:client_secret}');

  state.access.clear();
  state.refresh.clear();
  expect((await server.call('whoami')).failure).toMatchObject({
    kind: 'sign-in',
    message: expect.stringMatching(/refused the token.*“Unknown token”/),
  });
  expect(server.session.state.isSignedIn).toBe(false);
  await signIn(server);
  expect(state.calls).toBe(0);
});

test('a refusal, closed registration and a forged return each say so', async ({ open, scene }) => {
  const { url, state } = await startAuthorizing(scene);
  const { api, session, events } = await open([url]);
  const page = await api.signIn('s1');
  expect(
    (await fetch(`${new URL(page).searchParams.get('redirect_uri')}?code=forged&state=guess`)).status,
  ).toBe(400);
  expect(events().at(-1).summary).toContain('was ignored. Its state is not that of this sign-in.');
  state.refusal = { error: 'access_denied', error_description: 'Not you' };
  await fetch(page);
  await expect
    .poll(() => session.state.failure.message)
    .toBe('The sign-in failed. The authorization server answered access_denied: Not you');

  const closed = await open([(await startAuthorizing(scene, { registers: false })).url]);
  await expect(closed.api.signIn('s1')).rejects.toThrow(/registration.*enter its ID/);
  expect((await open(['--header', 'Authorization: Bearer wrong', url])).problem).toContain(
    'refused the Authorization header',
  );
});

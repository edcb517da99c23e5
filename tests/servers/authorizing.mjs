// An MCP server behind the SDK's own authorization server, whose user agrees at once.
import { randomUUID } from 'node:crypto';
import { InvalidGrantError, InvalidTokenError } from '@modelcontextprotocol/sdk/server/auth/errors.js';
import { requireBearerAuth } from '@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js';
import {
  getOAuthProtectedResourceMetadataUrl,
  mcpAuthRouter,
} from '@modelcontextprotocol/sdk/server/auth/router.js';
import express from 'express';
import { http2025 } from './serve.mjs';

/** Starts it in this process, so that a test can read and change what it knows. */
export async function startAuthorizing(scene, { clients = [], registers = true } = {}) {
  const app = express();
  const { origin, hits } = await scene.listen(app);
  const url = new URL('/mcp', origin);
  const state = {
    clients,
    codes: new Map(),
    access: new Set(),
    refresh: new Set(),
    issued: [],
    calls: 0,
    refusal: undefined,
  };

  function issue() {
    const tokens = { access_token: randomUUID(), refresh_token: randomUUID(), token_type: 'bearer' };
    state.access.add(tokens.access_token);
    state.refresh.add(tokens.refresh_token);
    state.issued.push(tokens.access_token, tokens.refresh_token);
    return tokens;
  }
  const provider = {
    clientsStore: {
      getClient: (id) => clients.find(({ client_id }) => client_id === id),
      registerClient: registers ? (client) => clients.push(client) && client : undefined,
    },
    authorize: async (_client, { redirectUri, state: echo, codeChallenge, scopes, resource }, response) => {
      const code = randomUUID();
      state.codes.set(code, { codeChallenge, scopes, resource: resource?.href });
      state.issued.push(code);
      response.redirect(
        `${redirectUri}?${new URLSearchParams({ state: echo, ...(state.refusal ?? { code }) })}`,
      );
    },
    challengeForAuthorizationCode: async (_client, code) => state.codes.get(code).codeChallenge,
    exchangeAuthorizationCode: async () => issue(),
    exchangeRefreshToken: async (_client, token) => {
      if (!state.refresh.delete(token)) throw new InvalidGrantError('That refresh token is spent');
      return issue();
    },
    revokeToken: async (_client, { token }) =>
      void (state.access.delete(token) || state.refresh.delete(token)),
    verifyAccessToken: async (token) => {
      if (!state.access.has(token)) throw new InvalidTokenError('Unknown token');
      return { token, clientId: 'any', scopes: ['board'], expiresAt: Date.now() / 1000 + 3600 };
    },
  };
  const handlers = {
    'tools/list': () => ({ tools: [{ name: 'whoami', inputSchema: { type: 'object' } }] }),
    'resources/list': () => ({ resources: [] }),
    'prompts/list': () => ({ prompts: [] }),
    'tools/call': (_params, { headers }) => ({
      content: [{ type: 'text', text: `Call ${++state.calls} with ${headers.authorization}` }],
    }),
  };
  app.use(
    mcpAuthRouter({
      provider,
      issuerUrl: new URL(origin),
      resourceServerUrl: url,
      scopesSupported: ['board'],
    }),
  );
  app.use(
    requireBearerAuth({ verifier: provider, resourceMetadataUrl: getOAuthProtectedResourceMetadataUrl(url) }),
  );
  app.use(await http2025({ name: 'guarded', handlers }, 'http-sessions'));
  return { url: url.href, state, hits };
}

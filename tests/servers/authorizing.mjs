// An MCP server behind the SDK's own authorization server, whose user agrees at once.
import { randomUUID } from 'node:crypto';
import { InvalidGrantError, InvalidTokenError } from '@modelcontextprotocol/sdk/server/auth/errors.js';
import { requireBearerAuth } from '@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js';
import {
  createOAuthMetadata,
  getOAuthProtectedResourceMetadataUrl,
  mcpAuthRouter,
} from '@modelcontextprotocol/sdk/server/auth/router.js';
import express from 'express';
import { http2025 } from './serve.mjs';

/**
 * Starts it in this process, so that a test can read and change what it knows.
 * With `isPublic` anyone may connect, and the tool `publish` asks for its scope in its result.
 */
export async function startAuthorizing(
  scene,
  { clients = [], registers = true, isPublic = false, readsMetadataUrls = false } = {},
) {
  const app = express();
  const { origin, hits } = await scene.listen(app);
  const url = new URL('/mcp', origin);
  const state = {
    clients,
    codes: new Map(),
    access: new Map(),
    refresh: new Map(),
    issued: [],
    calls: 0,
    refusal: undefined,
    /** Answers in the place of the token and revocation endpoints. */
    outage: undefined,
    publishes: 0,
    wrapChallenge: (challenge) => [challenge],
  };

  function issue(scopes) {
    const tokens = { access_token: randomUUID(), refresh_token: randomUUID(), token_type: 'bearer' };
    state.access.set(tokens.access_token, scopes);
    state.refresh.set(tokens.refresh_token, scopes);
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
    exchangeAuthorizationCode: async (_client, code) => issue(state.codes.get(code).scopes),
    exchangeRefreshToken: async (_client, token) => {
      const scopes = state.refresh.get(token);
      if (!state.refresh.delete(token)) throw new InvalidGrantError('That refresh token is spent');
      return issue(scopes);
    },
    revokeToken: async (_client, { token }) =>
      void (state.access.delete(token) || state.refresh.delete(token)),
    verifyAccessToken: async (token) => {
      if (!state.access.has(token)) throw new InvalidTokenError('Unknown token');
      return { token, clientId: 'any', scopes: ['board'], expiresAt: Date.now() / 1000 + 3600 };
    },
  };
  const metadataUrl = getOAuthProtectedResourceMetadataUrl(url);
  function publish({ authorization = '' }) {
    state.publishes++;
    if (state.access.get(authorization.slice('Bearer '.length))?.includes('publish'))
      return { content: [{ type: 'text', text: 'Published' }] };
    const challenge = `Bearer resource_metadata="${metadataUrl}", error="insufficient_scope", scope="publish", error_description="Nur für Autoren – 100%"`;
    return {
      isError: true,
      content: [{ type: 'text', text: 'Sign in first' }],
      _meta: { 'mcp/www_authenticate': state.wrapChallenge(challenge) },
    };
  }
  const handlers = {
    'tools/list': () => ({
      tools: ['whoami', 'publish'].map((name) => ({ name, inputSchema: { type: 'object' } })),
    }),
    'resources/list': () => ({ resources: [] }),
    'prompts/list': () => ({ prompts: [] }),
    'tools/call': ({ name }, { headers }) =>
      name === 'publish'
        ? publish(headers)
        : {
            content: [{ type: 'text', text: `Call ${++state.calls} with ${headers.authorization}` }],
          },
  };
  const options = {
    provider,
    issuerUrl: new URL(origin),
    resourceServerUrl: url,
    scopesSupported: ['board'],
  };
  app.post(['/token', '/revoke'], (_request, response, next) =>
    state.outage ? state.outage(response) : next(),
  );
  if (readsMetadataUrls)
    app.get('/.well-known/oauth-authorization-server', (_request, response) =>
      response.json({ ...createOAuthMetadata(options), client_id_metadata_document_supported: true }),
    );
  app.use(mcpAuthRouter(options));
  if (!isPublic) app.use(requireBearerAuth({ verifier: provider, resourceMetadataUrl: metadataUrl }));
  app.use(await http2025({ name: 'guarded', handlers }, 'http-sessions'));
  return { url: url.href, state, hits };
}

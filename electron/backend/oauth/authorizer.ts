import { extractWWWAuthenticateParams, OAuthError, refreshAuthorization } from '@modelcontextprotocol/client';
import { asObject, asString } from '../../../shared/json';
import type { HttpTarget, Target } from '../../../shared/servers';
import type { Journal } from '../journal/journal';
import { isChallenge } from '../sessions/http-failures';
import type { SecretStore } from '../storage/secret-store';
import { parseGrant, type Grant } from './grant';
import { beginSignIn, type Challenge } from './sign-in';
import { StepLog } from './step-log';

const SIGN_IN_MS = 600_000;

/** One for each open server, so that its connections share a token and a refresh. */
export class Authorizers {
  private readonly byServer = new Map<string, Authorizer>();

  constructor(
    private readonly journal: Journal,
    private readonly secrets: SecretStore,
  ) {}

  /** There is none for a process, or where the user has given the header. */
  async of(target: Target, serverId: string): Promise<Authorizer | undefined> {
    if (
      target.transport !== 'http' ||
      Object.keys(target.headers).some((name) => /^authorization$/i.test(name))
    )
      return undefined;
    let authorizer = this.byServer.get(serverId);
    if (!authorizer || JSON.stringify(authorizer.target) !== JSON.stringify(target)) {
      this.release(serverId);
      authorizer = new Authorizer(target, serverId, this.journal, this.secrets);
      this.byServer.set(serverId, authorizer);
    }
    await authorizer.load();
    return authorizer;
  }

  release(serverId: string): void {
    this.byServer.get(serverId)?.abandonSignIn();
    this.byServer.delete(serverId);
  }
}

/** Holds one server's OAuth grant: adds the token to requests, refreshes it, and signs in and out. */
export class Authorizer {
  /** The last request that was challenged had a token. */
  hasSentToken = false;
  private grant?: Grant;
  private challenge: Challenge = {};
  private refreshing?: Promise<void>;
  private signingIn?: AbortController;
  private readonly owner: string;

  constructor(
    readonly target: HttpTarget,
    private readonly serverId: string,
    private readonly journal: Journal,
    private readonly secrets: SecretStore,
  ) {
    const { origin, pathname } = new URL(target.url);
    this.owner = `oauth ${origin}${pathname}`;
  }

  get isSignedIn(): boolean {
    return this.grant !== undefined;
  }

  async load(): Promise<void> {
    this.adopt(parseGrant((await this.secrets.read(this.owner)).grant));
  }

  /** A request refused with 401 has not run, so it is safe to send once more with a fresh token. */
  async fetch(url: string | URL, init: RequestInit): Promise<Response> {
    const used = this.grant?.tokens.access_token;
    const response = await this.fetchWithToken(url, init);
    if (response.status !== 401 || used === undefined) return response;
    await (this.refreshing ??= this.refresh(used).finally(() => (this.refreshing = undefined)));
    if ((this.grant?.tokens.access_token ?? used) === used) return response;
    await response.body?.cancel();
    return this.fetchWithToken(url, init);
  }

  /** `finished` resolves to whether the user signed in, which they have not if this attempt was abandoned. */
  async signIn(): Promise<{ pageUrl: string; finished: Promise<boolean> }> {
    this.abandonSignIn();
    const attempt = (this.signingIn = new AbortController());
    const patience = setTimeout(
      () => attempt.abort(new Error('Nobody signed in within ten minutes.')),
      SIGN_IN_MS,
    ).unref();
    attempt.signal.addEventListener('abort', () => clearTimeout(patience));
    const steps = this.begin('sign-in', this.target.url);
    const fail = (error: unknown): never => {
      attempt.abort();
      steps.fail('sign-in', error);
      throw error;
    };
    const { pageUrl, granted } = await beginSignIn(this.target, this.challenge, steps, attempt.signal).catch(
      fail,
    );
    const finished = granted.then(
      async (grant) => {
        attempt.abort();
        await this.keep(grant);
        return true;
      },
      (error: unknown) => this.signingIn === attempt && fail(error),
    );
    return { pageUrl, finished };
  }

  abandonSignIn(): void {
    const attempt = this.signingIn;
    this.signingIn = undefined;
    attempt?.abort();
  }

  /** Forgets the grant, and revokes it where the authorization server allows. */
  async signOut(): Promise<void> {
    const { grant } = this;
    const steps = this.begin('sign-out', this.target.url);
    await this.keep(undefined);
    const endpoint = asString(asObject(grant?.discovery.authorizationServerMetadata).revocation_endpoint);
    if (!grant || !endpoint) return;
    const { client_id, client_secret } = grant.client;
    for (const token of [grant.tokens.refresh_token, grant.tokens.access_token]) {
      if (token === undefined) continue;
      const body = new URLSearchParams({ token, client_id, ...(client_secret && { client_secret }) });
      // A failure is in the log, and the grant is forgotten regardless.
      await steps.fetch(endpoint, { method: 'POST', body, redirect: 'manual' }).catch(() => undefined);
    }
  }

  private async fetchWithToken(url: string | URL, init: RequestInit): Promise<Response> {
    const headers = new Headers(init.headers);
    if (this.grant) headers.set('Authorization', `Bearer ${this.grant.tokens.access_token}`);
    const response = await fetch(url, { ...init, headers });
    if (isChallenge(response)) {
      this.hasSentToken = headers.has('Authorization');
      const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(response);
      const scopes =
        response.status === 403 ? [this.grant?.tokens.scope, scope].filter(Boolean).join(' ') : scope;
      this.challenge = { resourceMetadataUrl, scope: scopes };
    }
    return response;
  }

  private async refresh(refused: string): Promise<void> {
    // Another instance may have refreshed it, and a refresh token is often good only once.
    await this.load();
    if (this.grant?.tokens.access_token !== refused) return;
    const { discovery, client, tokens } = this.grant;
    const steps = this.begin('refresh', 'The server refused the token (HTTP 401).');
    if (tokens.refresh_token === undefined) {
      steps.note('refresh', 'There is no refresh token.', 'warning');
      return this.keep(undefined);
    }
    try {
      const fresh = await refreshAuthorization(discovery.authorizationServerUrl, {
        metadata: discovery.authorizationServerMetadata,
        resource: discovery.resourceMetadata?.resource,
        clientInformation: client,
        refreshToken: tokens.refresh_token,
        fetchFn: steps.fetch,
      });
      await this.keep({ discovery, client, tokens: fresh });
    } catch (error) {
      steps.fail('refresh', error);
      // An authorization server that is only down has not ended the grant.
      if (error instanceof OAuthError && error.code !== 'server_error') await this.keep(undefined);
    }
  }

  private begin(step: string, text: string): StepLog {
    const steps = new StepLog(this.journal, this.serverId);
    steps.note(step, text);
    return steps;
  }

  private adopt(grant: Grant | undefined): void {
    this.grant = grant;
    for (const secret of [
      grant?.tokens.access_token,
      grant?.tokens.refresh_token,
      grant?.tokens.id_token,
      grant?.client.client_secret,
    ])
      this.journal.credentials.add(secret);
  }

  private async keep(grant: Grant | undefined): Promise<void> {
    this.adopt(grant);
    if (grant) await this.secrets.write(this.owner, { grant: JSON.stringify(grant) });
    else this.secrets.forget(this.owner);
  }
}

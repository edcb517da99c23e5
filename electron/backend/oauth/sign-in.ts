import { auth, type OAuthClientProvider } from '@modelcontextprotocol/client';
import { PRODUCT } from '../../../shared/product';
import type { HttpTarget } from '../../../shared/servers';
import { asWebUrl } from '../../../shared/web-url';
import type { Challenge } from './challenge';
import type { Grant } from './grant';
import { listenForRedirect } from './redirect-listener';
import type { StepLog } from './step-log';
import { errorMessage } from '../../../shared/text';

const NO_METADATA_URLS =
  'The authorization server does not set client_id_metadata_document_supported, so the client metadata URL is not used.';

export interface SignIn {
  /** Where the user must go. */
  pageUrl: string;
  granted: Promise<Grant>;
}

/** One authorization-code flow with PKCE. A dynamic client is registered for each, as its redirect port differs. */
export async function beginSignIn(
  { url: serverUrl, oauth = {} }: HttpTarget,
  challenge: Pick<Challenge, 'resourceMetadataUrl' | 'scope'>,
  steps: StepLog,
  signal: AbortSignal,
): Promise<SignIn> {
  const redirect = await listenForRedirect(oauth.redirectPort, signal, (reason) =>
    steps.note('redirect', `A return from the browser was ignored. ${reason}`, 'warning'),
  );
  const found: Partial<Grant> & { verifier?: string; pageUrl?: string } = {
    client: oauth.clientId ? { client_id: oauth.clientId, client_secret: oauth.clientSecret } : undefined,
  };
  const provider: OAuthClientProvider = {
    redirectUrl: redirect.url,
    clientMetadataUrl: oauth.clientMetadataUrl,
    clientMetadata: {
      client_name: PRODUCT.name,
      redirect_uris: [redirect.url],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    sdkLogger: { warn: (message) => steps.note('warning', String(message), 'warning') },
    state: () => redirect.state,
    discoveryState: () => found.discovery,
    saveDiscoveryState: (discovery) => {
      found.discovery = discovery;
      if (
        oauth.clientMetadataUrl &&
        !discovery.authorizationServerMetadata?.client_id_metadata_document_supported
      )
        steps.note('warning', NO_METADATA_URLS, 'warning');
    },
    clientInformation: () => found.client,
    saveClientInformation: (client) => void (found.client = client),
    codeVerifier: () => found.verifier ?? '',
    saveCodeVerifier: (verifier) => void (found.verifier = verifier),
    tokens: () => undefined,
    saveTokens: (tokens) => void (found.tokens = tokens),
    redirectToAuthorization: ({ href }) => void (found.pageUrl = href),
  };
  const options = { serverUrl, ...challenge, fetchFn: steps.fetch };

  await auth(provider, options).catch((error: unknown) => {
    if (found.client || !found.discovery) throw error;
    throw new Error(
      `${errorMessage(error)}. If the client is registered by hand, enter its ID in the server’s form.`,
      { cause: error },
    );
  });
  const pageUrl = asWebUrl(found.pageUrl);
  if (!pageUrl) throw new Error('The authorization endpoint is not an http or https address.');
  steps.note('authorization', pageUrl);
  const askedScope = new URL(pageUrl).searchParams.get('scope') ?? undefined;

  async function finish(): Promise<Grant> {
    const query = await redirect.returned;
    const authorizationCode = query.get('code');
    if (!authorizationCode)
      throw new Error(
        `The authorization server answered ${[query.get('error') ?? 'without a code', query.get('error_description')].filter(Boolean).join(': ')}`,
      );
    steps.note('redirect', 'The browser came back with a code.');
    await auth(provider, { ...options, authorizationCode, iss: query.get('iss') ?? undefined });
    const { discovery, client, tokens } = found;
    if (!discovery || !client || !tokens) throw new Error('The authorization server gave no token.');
    // An answer without a scope grants the one that was asked for.
    return { discovery, client, tokens: { scope: askedScope, ...tokens } };
  }
  return { pageUrl, granted: finish() };
}

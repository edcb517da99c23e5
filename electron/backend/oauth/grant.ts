import type {
  OAuthDiscoveryState,
  StoredOAuthClientInformation,
  StoredOAuthTokens,
} from '@modelcontextprotocol/client';
import { z } from 'zod';
import { tryParseJson } from '../../../shared/json';
import type { Credentials } from '../secrets/credentials';

/** All that a sign-in leaves behind, and that a refresh needs. */
export interface Grant {
  discovery: OAuthDiscoveryState;
  client: StoredOAuthClientInformation;
  tokens: StoredOAuthTokens;
}

const GrantFormat = z.object({
  discovery: z.looseObject({ authorizationServerUrl: z.string() }),
  client: z.looseObject({ client_id: z.string() }),
  tokens: z.looseObject({ access_token: z.string(), token_type: z.string() }),
});

export function maskGrant({ tokens, client }: Grant, credentials: Credentials): void {
  for (const token of [tokens.access_token, tokens.refresh_token, tokens.id_token])
    credentials.add(token, 'OAuth token');
  credentials.add(client.client_secret, 'OAuth client secret');
}

export function parseGrant(text: string | undefined): Grant | undefined {
  return GrantFormat.safeParse(tryParseJson(text ?? '')).data;
}

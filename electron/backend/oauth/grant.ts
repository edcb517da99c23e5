import type {
  OAuthDiscoveryState,
  StoredOAuthClientInformation,
  StoredOAuthTokens,
} from '@modelcontextprotocol/client';
import { z } from 'zod';
import { tryParseJson } from '../../../shared/json';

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

export function secretsOf({ tokens, client }: Grant): string[] {
  return [tokens.access_token, tokens.refresh_token, tokens.id_token, client.client_secret].flatMap(
    (secret) => secret ?? [],
  );
}

export function parseGrant(text: string | undefined): Grant | undefined {
  return GrantFormat.safeParse(tryParseJson(text ?? '')).data;
}

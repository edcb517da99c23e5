import { selectClientAuthMethod } from '@modelcontextprotocol/client';
import { asObject, asString } from '../../../shared/json';
import type { Grant } from './grant';
import type { StepLog } from './step-log';

/** Resolves to whether the authorization server revoked every token. Why it did not is in the log. */
export async function revoke({ discovery, client, tokens }: Grant, steps: StepLog): Promise<boolean> {
  const metadata = discovery.authorizationServerMetadata;
  const endpoint = asString(asObject(metadata).revocation_endpoint);
  if (!endpoint) {
    steps.note('revocation', 'The authorization server has no revocation endpoint.', 'warning');
    return false;
  }
  const { client_id, client_secret } = client;
  const methods = metadata?.token_endpoint_auth_methods_supported ?? [];
  const isBasic = selectClientAuthMethod(client, methods) === 'client_secret_basic';
  const headers = isBasic
    ? { Authorization: `Basic ${Buffer.from(`${client_id}:${client_secret}`).toString('base64')}` }
    : undefined;
  const credentials = isBasic ? {} : { client_id, ...(client_secret && { client_secret }) };
  let isRevoked = true;
  for (const token of [tokens.refresh_token, tokens.access_token]) {
    if (token === undefined) continue;
    const body = new URLSearchParams({ token, ...credentials });
    const response = await steps
      .fetch(endpoint, { method: 'POST', headers, body, redirect: 'manual' })
      .catch(() => undefined);
    isRevoked &&= response?.ok === true;
  }
  return isRevoked;
}

import type { SubscriptionFilter } from '@modelcontextprotocol/client';
import type { Connection } from './connection';

const RELISTEN_MS = 1000;

/** Subscribes to a server's changes, in the way that its protocol revision supports. */
export class Subscriptions {
  private readonly uris = new Set<string>();

  constructor(private readonly connection: Connection) {}

  /** Under 2026-07-28 a server sends list changes only to a client that subscribes. */
  followLists(cause: string): void {
    const capabilities = this.connection.client.getServerCapabilities();
    const filter = {
      ...(capabilities?.tools?.listChanged && { toolsListChanged: true }),
      ...(capabilities?.resources?.listChanged && { resourcesListChanged: true }),
      ...(capabilities?.prompts?.listChanged && { promptsListChanged: true }),
    };
    if (this.isModern && Object.keys(filter).length > 0) this.listen(filter, cause);
  }

  followResource(uri: string, cause: string): void {
    if (this.uris.has(uri) || !this.connection.client.getServerCapabilities()?.resources?.subscribe) return;
    this.uris.add(uri);
    if (this.isModern) this.listen({ resourceSubscriptions: [uri] }, cause);
    else void this.connection.request('resources/subscribe', { uri }, { cause });
  }

  private get isModern(): boolean {
    return this.connection.client.getProtocolEra() === 'modern';
  }

  /** A refusal is in the log already, and the lists can still be refreshed by hand. */
  private listen(filter: SubscriptionFilter, cause?: string): void {
    const { client, tap } = this.connection;
    if (!client.transport) return;
    tap
      .within({ cause }, async () => (await client.listen(filter)).closed)
      .then(
        (ending) => ending === 'remote' && setTimeout(() => this.listen(filter), RELISTEN_MS).unref(),
        () => undefined,
      );
  }
}

import { createHash } from 'node:crypto';
import type { HttpTarget, Target } from '../../../shared/servers';
import type { SecretStore, StoredSecret } from '../storage/secret-store';
import { parseGrant, type Grant } from './grant';

/** A server with its placeholders filled in. */
export interface GrantHolder<Kind extends Target = HttpTarget> {
  name?: string;
  target: Kind;
}

interface Place {
  owner: string;
  name: string;
}

const ownerOf = (name: string | undefined): string => (name === undefined ? 'sign-in' : `sign-in ${name}`);

/** Grants in the secret store. Each belongs to one server name, URL, client and scope setting. */
export class GrantStore {
  constructor(private readonly secrets: SecretStore) {}

  async read(holder: GrantHolder): Promise<Grant | undefined> {
    return this.grantAt(await this.find(holder));
  }

  async write(holder: GrantHolder, grant: Grant | undefined): Promise<void> {
    const { owner, name } = await this.find(holder);
    if (grant) await this.secrets.write(owner, { [name]: JSON.stringify(grant) });
    else this.secrets.forget(owner, (other) => other !== name);
  }

  /** An unnamed server takes along only the grant for its own target. */
  rename({ name, target }: GrantHolder<Target>, newName: string): void {
    if (name !== undefined) this.secrets.move(ownerOf(name), ownerOf(newName));
    else if (isReachable(target))
      this.secrets.move(ownerOf(name), ownerOf(newName), (other) => other === labelOf(target));
  }

  /** Removes all of a named server's grants, those for its earlier URLs and clients included. */
  async remove({
    name,
    target,
  }: Required<GrantHolder<Target>>): Promise<{ grants: Grant[]; stored: StoredSecret[] }> {
    const owners = new Set([ownerOf(name)]);
    if (isReachable(target)) owners.add((await this.find({ name, target })).owner);
    const texts = await Promise.all([...owners].map((owner) => this.secrets.read(owner)));
    return {
      grants: texts.flatMap(Object.values).flatMap((text: string) => parseGrant(text) ?? []),
      stored: [...owners].flatMap((owner) => this.secrets.forget(owner)),
    };
  }

  /** Earlier releases kept one grant for each URL. That one stays in use, but only for the client that it was issued to. */
  private async find({ name, target }: GrantHolder): Promise<Place> {
    const own = { owner: ownerOf(name), name: labelOf(target) };
    const old = { owner: `oauth ${addressOf(target)}`, name: 'grant' };
    const oldGrant = (await this.grantAt(own)) ? undefined : await this.grantAt(old);
    return oldGrant && isIssuedFor(oldGrant, target) ? old : own;
  }

  private async grantAt({ owner, name }: Place): Promise<Grant | undefined> {
    return parseGrant((await this.secrets.read(owner))[name]);
  }
}

function isReachable(target: Target): target is HttpTarget {
  return target.transport === 'http' && URL.canParse(target.url);
}

function addressOf({ url }: HttpTarget): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

/** The rest is hashed, because a query may hold a secret. */
function labelOf(target: HttpTarget): string {
  const { clientId, clientMetadataUrl, scope } = target.oauth ?? {};
  const rest = JSON.stringify([new URL(target.url).search, clientId ?? clientMetadataUrl, scope]);
  return `${addressOf(target)} ${createHash('sha256').update(rest).digest('hex').slice(0, 16)}`;
}

function isIssuedFor({ client }: Grant, { oauth = {} }: HttpTarget): boolean {
  if (oauth.scope || oauth.clientMetadataUrl) return false;
  // Only a client that registered itself was stored with its metadata.
  return oauth.clientId ? oauth.clientId === client.client_id : 'redirect_uris' in client;
}

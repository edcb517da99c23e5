import type { z } from 'zod';
import type { Secrets } from '../secrets/conceal';
import type { SecretsFormat } from './formats';
import type { StoredFile } from './stored-file';

/** The system's keychain, which only the desktop app has. Encrypted text is base64. */
export interface Cipher {
  /** Gives nothing where there is no real protection to be had. */
  encrypt(text: string): Promise<string | undefined>;
  decrypt(encrypted: string): Promise<string>;
}

/** Secrets by owner and name. One that this launch cannot decrypt is absent when read, and survives its saves. */
export class SecretStore {
  constructor(
    private readonly file: StoredFile<z.infer<typeof SecretsFormat>>,
    private readonly cipher: Cipher | undefined,
  ) {}

  async read(owner: string): Promise<Secrets> {
    this.file.refresh();
    const secrets: [string, string][] = [];
    for (const { name, plain, encrypted } of this.file.current.secrets.filter(
      (secret) => secret.owner === owner,
    )) {
      const value =
        encrypted === undefined ? plain : await this.cipher?.decrypt(encrypted).catch(() => undefined);
      if (value !== undefined) secrets.push([name, value]);
    }
    return Object.fromEntries(secrets);
  }

  async write(owner: string, values: Secrets): Promise<void> {
    const known = await this.read(owner);
    for (const [name, value] of Object.entries(values)) {
      if (known[name] === value) continue;
      const encrypted = await this.cipher?.encrypt(value);
      const entry = { owner, name, ...(encrypted === undefined ? { plain: value } : { encrypted }) };
      this.file.update(({ secrets }) => ({
        secrets: [...secrets.filter((old) => old.owner !== owner || old.name !== name), entry],
      }));
    }
  }

  forget(owner: string, isKept: (name: string) => boolean = () => false): void {
    const isForgotten = (secret: { owner: string; name: string }): boolean =>
      secret.owner === owner && !isKept(secret.name);
    if (this.file.current.secrets.some(isForgotten))
      this.file.update(({ secrets }) => ({ secrets: secrets.filter((secret) => !isForgotten(secret)) }));
  }

  move(from: string, to: string): void {
    this.file.update(({ secrets }) => ({
      secrets: secrets.map((secret) => (secret.owner === from ? { ...secret, owner: to } : secret)),
    }));
  }
}

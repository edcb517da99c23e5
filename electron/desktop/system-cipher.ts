import { safeStorage } from 'electron';
import type { Cipher } from '../backend';

/** The system's keychain. It is first touched when there is a secret, since that may prompt. */
export const systemCipher: Cipher = {
  async encrypt(text) {
    // On Linux without a keyring, the key is a constant in Chromium's source.
    const isInsecure =
      process.platform === 'linux' && safeStorage.getSelectedStorageBackend() === 'basic_text';
    if (isInsecure || !(await safeStorage.isAsyncEncryptionAvailable())) return undefined;
    return (await safeStorage.encryptStringAsync(text)).toString('base64');
  },
  async decrypt(encrypted) {
    return (await safeStorage.decryptStringAsync(Buffer.from(encrypted, 'base64'))).result;
  },
};

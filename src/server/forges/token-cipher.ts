import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { KeyedQueue } from '@/common/keyed-queue';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { SecretFile } from '../data-folder';

const ALGORITHM = 'aes-256-gcm';
const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Where a token is stored, and where it may be sent. It cannot be decrypted for any other place. */
export interface TokenPlace {
  forgeId: string;
  url: string;
  /** Null for the project's token. */
  userId: string | null;
}

const bytesOf = ({ forgeId, url, userId }: TokenPlace) => Buffer.from(JSON.stringify([forgeId, url, userId]));
const derive = (key: Buffer, purpose: string) => Buffer.from(hkdfSync('sha256', key, '', purpose, KEY_BYTES));

/** Encrypts tokens with a key that is kept in a file, so that neither the database nor a backup gives them away. */
export class TokenCipher {
  private key: Buffer | null = null;
  private readonly creations = new KeyedQueue();

  constructor(private readonly keyFile: SecretFile) {}

  async encrypt(token: string, place: TokenPlace) {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(ALGORITHM, derive(await this.ensureKey(), 'tokens'), nonce).setAAD(bytesOf(place));
    const encrypted = Buffer.concat([cipher.update(token, 'utf8'), cipher.final()]);
    return Buffer.concat([nonce, cipher.getAuthTag(), encrypted]).toString('base64');
  }

  /** Null if the key is gone or is another one, or if the token was stored for another place. */
  async decrypt(stored: string, place: TokenPlace) {
    const bytes = Buffer.from(stored, 'base64');
    try {
      const key = await this.readKey();
      if (!key) return null;
      const nonce = bytes.subarray(0, NONCE_BYTES);
      const decipher = createDecipheriv(ALGORITHM, derive(key, 'tokens'), nonce, { authTagLength: TAG_BYTES });
      decipher.setAAD(bytesOf(place)).setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
      return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)), decipher.final()]).toString();
    } catch {
      return null;
    }
  }

  /** It follows from the key, and so is stored nowhere. Null without a key. */
  async webhookSecret(forgeId: string) {
    const key = await this.readKey();
    return key && derive(key, `webhook ${forgeId}`).toString('hex');
  }

  private async readKey() {
    if (this.key) return this.key;
    const text = await this.keyFile.read();
    if (text === null) return null;
    const key = Buffer.from(text.trim(), 'hex');
    if (key.length !== KEY_BYTES) {
      throw new AppError(
        'precondition',
        phrase`The key for forges’ tokens, ${this.keyFile.path}, is damaged. Put your copy back, or delete it and enter the tokens again.`,
      );
    }
    this.key = key;
    return key;
  }

  private ensureKey() {
    return this.creations.run(this.keyFile.path, async () => {
      const existing = await this.readKey();
      if (existing) return existing;
      const key = randomBytes(KEY_BYTES);
      await this.keyFile.write(`${key.toString('hex')}\n`);
      this.key = key;
      return key;
    });
  }
}

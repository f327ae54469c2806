import { createCipheriv, createDecipheriv, randomBytes, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { parseVersioned, StorageError } from '../format.js';
import type { Secrets } from '../ports.js';
import { StoreFault } from '../store-fault.js';

const FORMAT_VERSION = 1;
const CIPHER = 'aes-256-gcm';

function keyIn(file: string): Buffer {
  if (!fs.existsSync(file)) {
    const draft = `${file}.${randomUUID()}`;
    const content = { formatVersion: FORMAT_VERSION, key: randomBytes(32).toString('base64') };
    try {
      fs.writeFileSync(draft, JSON.stringify(content), { mode: 0o600, flush: true });
      // Unlike a rename, a link fails when another process has just made the key.
      fs.linkSync(draft, file);
    } catch (error) {
      if (!fs.existsSync(file)) throw new StoreFault(`The key ${file} cannot be made`, error);
    } finally {
      fs.rmSync(draft, { force: true });
    }
  }
  const { key } = parseVersioned(fs.readFileSync(file, 'utf8'), FORMAT_VERSION, file) as {
    key: string;
  };
  return Buffer.from(key, 'base64');
}

/** Encrypts with a key in a file of its own, made on first use, so that the records can be shared without it. */
export function fileSecrets(keyFile: string): Secrets {
  let key: Buffer | undefined;
  return {
    environment: process.env,
    seal(secret) {
      const nonce = randomBytes(12);
      const cipher = createCipheriv(CIPHER, (key ??= keyIn(keyFile)), nonce);
      const body = Buffer.concat([cipher.update(secret), cipher.final()]);
      return [
        FORMAT_VERSION,
        ...[nonce, cipher.getAuthTag(), body].map((part) => part.toString('base64url')),
      ].join('.');
    },
    open(sealed) {
      const [nonce, tag, body] = [1, 2, 3].map((at) =>
        Buffer.from(sealed.split('.')[at] ?? '', 'base64url'),
      ) as [Buffer, Buffer, Buffer];
      try {
        const decipher = createDecipheriv(CIPHER, (key ??= keyIn(keyFile)), nonce, {
          authTagLength: 16,
        }).setAuthTag(tag);
        return Buffer.concat([decipher.update(body), decipher.final()]).toString();
      } catch (cause) {
        throw new StorageError(`A stored secret cannot be opened with the key in ${keyFile}.`, {
          cause,
        });
      }
    },
  };
}

// What one step of an analysis leaves for the next. All of it can be made again from the journal.
import { deserialize, serialize } from 'node:v8';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Blobs } from '../../platform/ports.js';

/** Raise it when what a step stores changes. Other versions are not read, but made again. */
const INTERIM_VERSION = 1;
const HEAD = Buffer.from(`{"formatVersion":${INTERIM_VERSION}}\n`);
const ZLIB = { level: 1, chunkSize: 2 ** 20 };

export const interimPrefixOf = (runId: string) => `results/${runId}/interim/`;

/** It is missing, damaged or of another version. */
export class InterimLost extends Error {
  override name = 'InterimLost';
}

/** Each blob is gzipped, and has its version on a first line. Keys name their writer, as a journal's do. */
export class Interim {
  readonly #blobs: Blobs;
  readonly #prefix: string;

  constructor(blobs: Blobs, runId: string) {
    this.#blobs = blobs;
    this.#prefix = interimPrefixOf(runId);
  }

  keyOf(owner: string, part: string | number): string {
    return `${this.#prefix}${owner}-${part}.gz`;
  }

  /** Two gzip members, which spares a large body its copy. */
  put(key: string, body: Buffer | string): Promise<void> {
    return this.#blobs.putStream(key, [gzipSync(HEAD), gzipSync(body, ZLIB)]);
  }

  async get<Value>(key: string, read: (body: Buffer) => Value): Promise<Value> {
    const stored = await this.#blobs.get(key);
    if (stored === null) throw new InterimLost(`${key} is missing.`);
    try {
      const bytes = gunzipSync(stored, ZLIB);
      if (!HEAD.equals(bytes.subarray(0, HEAD.length)))
        throw new Error('It is of another version.');
      if (bytes.length === HEAD.length) throw new Error('It has no body.');
      return read(bytes.subarray(HEAD.length));
    } catch (cause) {
      throw new InterimLost(`${key} cannot be read.`, { cause });
    }
  }

  /** For typed arrays and long lists of texts, at which V8's own format is quickest. */
  putData(key: string, data: object): Promise<void> {
    return this.put(key, serialize(data));
  }

  getData<Data>(key: string): Promise<Data> {
    return this.get(key, (body) => deserialize(body) as Data);
  }

  clear(): Promise<void> {
    return this.#blobs.removeAll(this.#prefix);
  }
}

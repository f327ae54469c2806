import { gunzipSync, gzipSync } from 'node:zlib';
import { parseVersioned, StorageError } from '../platform/format.js';
import type { Blobs, Platform } from '../platform/ports.js';

/** zlib's own is 16 KB, which makes hundreds of calls for one delta. */
const UNZIP_CHUNK_BYTES = 256 * 1024;
const LEVEL = 1;
/** Less takes the main thread about a millisecond. */
const WORTH_A_THREAD_BYTES = 128 * 1024;

export async function writeGzippedJson(
  blobs: Blobs,
  key: string,
  json: string | Buffer,
  gzipAside?: Platform['gzipAside'],
): Promise<void> {
  const isLarge = typeof json !== 'string' && json.length >= WORTH_A_THREAD_BYTES;
  const bytes =
    isLarge && gzipAside ? await gzipAside(json, LEVEL) : gzipSync(json, { level: LEVEL });
  return blobs.put(key, bytes);
}

export async function checkpointBytes(blobs: Blobs, key: string): Promise<Buffer> {
  const bytes = await blobs.get(key);
  if (bytes === null) throw new StorageError(`The checkpoint ${key} is missing.`);
  return bytes;
}

export function unzipped(key: string, bytes: Buffer): Buffer {
  try {
    return gunzipSync(bytes, { chunkSize: UNZIP_CHUNK_BYTES });
  } catch (cause) {
    throw new StorageError(`The checkpoint ${key} is damaged.`, { cause });
  }
}

export function parseGzippedJson(key: string, bytes: Buffer, newestVersion: number): unknown {
  return parseVersioned(unzipped(key, bytes).toString(), newestVersion, `The checkpoint ${key}`);
}

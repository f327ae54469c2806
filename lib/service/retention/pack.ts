import { createReadStream } from 'node:fs';
import fs from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { parseVersioned, StorageError } from '../../platform/format.js';
import type { Blobs } from '../../platform/ports.js';
import { chunksOf, type DatabaseSource } from '../../sqlite/source.js';

// Many blobs as one, since S3 moves no small object to colder storage. Under gzip: the length of
// a JSON table of contents in four bytes, that table, and the blobs in its order.

const FORMAT_VERSION = 1;
const LENGTH_BYTES = 4;
const CHUNK_BYTES = 256 * 1024;

interface Contents {
  blobs: { key: string; bytes: number }[];
}

async function pathOf(blobs: Blobs, key: string): Promise<string> {
  const file = await blobs.readablePath(key);
  if (file === null) throw new StorageError(`${key} is missing.`);
  return file;
}

export async function packBlobs(blobs: Blobs, keys: readonly string[], packKey: string) {
  const parts: { key: string; file: DatabaseSource; bytes: number }[] = [];
  for (const key of keys) {
    // A large database is not put on the disk, which the results of several runs would fill.
    const database = key.endsWith('.sqlite') ? await blobs.readableDatabase?.(key) : null;
    const file = database ?? (await pathOf(blobs, key));
    parts.push({ key, file, bytes: (typeof file === 'string' ? await fs.stat(file) : file).size });
  }
  const contents = {
    formatVersion: FORMAT_VERSION,
    blobs: parts.map(({ key, bytes }) => ({ key, bytes })),
  };
  const table = Buffer.from(JSON.stringify(contents));
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32BE(table.length);
  function* whole() {
    yield Buffer.concat([length, table]);
    for (const { file } of parts) for (const chunk of chunksOf(file)) yield Buffer.from(chunk);
  }
  await pipeline(whole(), createGzip({ chunkSize: CHUNK_BYTES }), (packed) =>
    blobs.putStream(packKey, packed as AsyncIterable<Buffer>),
  );
}

/** Hands out a stream's bytes in stretches of given lengths, each to be read before the next. */
function stretchesOf(chunks: AsyncIterator<Buffer, undefined>) {
  let rest: Buffer = Buffer.alloc(0);
  return async function* next(bytes: number): AsyncGenerator<Buffer> {
    for (let left = bytes; left > 0;) {
      const chunk = rest.length > 0 ? rest : (await chunks.next()).value;
      if (chunk === undefined) throw new StorageError('A pack is shorter than its contents say.');
      rest = chunk.subarray(left);
      yield chunk.subarray(0, left);
      left -= chunk.length;
    }
  };
}

/** Stores each blob of the pack under its old key. Only the pack is on the disk meanwhile. */
export async function unpackBlobs(blobs: Blobs, packKey: string): Promise<void> {
  const packed = await pathOf(blobs, packKey);
  const unpacking = (use: (chunks: AsyncIterable<Buffer>) => Promise<void>) =>
    pipeline(createReadStream(packed), createGunzip({ chunkSize: CHUNK_BYTES }), use);
  // Unpacked for nothing first, so that gzip's checksum has passed before anything is stored.
  await unpacking((chunks) => drain(chunks[Symbol.asyncIterator]())).catch((cause: unknown) => {
    throw new StorageError(`${packKey} cannot be unpacked: ${(cause as Error).message}`, { cause });
  });
  await unpacking(async (stream) => {
    const chunks = stream[Symbol.asyncIterator]() as AsyncIterator<Buffer, undefined>;
    const next = stretchesOf(chunks);
    const tableBytes = (await buffer(next(LENGTH_BYTES))).readUInt32BE();
    const table = (await buffer(next(tableBytes))).toString();
    const contents = parseVersioned(table, FORMAT_VERSION, packKey) as Contents;
    for (const { key, bytes } of contents.blobs) await blobs.putStream(key, next(bytes));
    await drain(chunks);
  });
}

async function drain(chunks: AsyncIterator<Buffer>): Promise<void> {
  while ((await chunks.next()).done !== true);
}

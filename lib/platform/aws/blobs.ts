import { randomUUID } from 'node:crypto';
import {
  createReadStream,
  createWriteStream,
  mkdtempSync,
  readdirSync,
  rmSync,
  truncateSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import {
  DeleteObjectCommand,
  GetObjectCommand,
  ListObjectsV2Command,
  PutObjectCommand,
  type S3Client,
} from '@aws-sdk/client-s3';
import { getSignedUrl } from '@aws-sdk/s3-request-presigner';
import type { DatabaseSource } from '../../sqlite/source.js';
import type { Blobs } from '../ports.js';
import type { KeptResults } from './kept-results.js';
import type { InvocationMeter } from './meter.js';
import type { RemoteDatabases } from './remote/databases.js';
import { upload } from './upload.js';

// The SDK's own retries end when the headers have come.
const DOWNLOAD_TRIES = 3;

const REMOVALS_AT_ONCE = 25;
const SIGNED_URL_SECONDS = 300;
/** Longer than any invocation. */
const RANGE_URL_SECONDS = 1000;

const CONTENT_TYPES: Record<string, string | undefined> = {
  '.html': 'text/html; charset=utf-8',
  '.csv': 'text/csv; charset=utf-8',
  '.json': 'application/json',
  '.ndjson': 'application/x-ndjson',
};

export interface Reading {
  kept?: KeptResults;
  remote: RemoteDatabases;
  /** When reads of a remote database give up. */
  deadline: number;
}

export class S3Blobs implements Blobs {
  readonly #s3: S3Client;
  readonly #bucket: string;
  readonly #meter: InvocationMeter;
  readonly #kept: KeptResults | undefined;
  readonly #reading: Reading;
  /** Local copies, by key, of the files that went up or came down. */
  readonly #files = new Map<string, string>();
  #dir: string | undefined;

  constructor(s3: S3Client, bucket: string, meter: InvocationMeter, reading: Reading) {
    this.#s3 = s3;
    this.#bucket = bucket;
    this.#meter = meter;
    this.#kept = reading.kept;
    this.#reading = reading;
  }

  async put(key: string, bytes: Uint8Array): Promise<void> {
    this.#files.delete(key);
    this.#meter.count({ s3Writes: 1 });
    await this.#s3.send(new PutObjectCommand({ ...this.#objectAt(key), Body: bytes }));
  }

  get(key: string): Promise<Buffer | null> {
    return this.#download(key, (body) => buffer(body));
  }

  /** S3 does not charge for this. */
  async remove(key: string): Promise<void> {
    this.#files.delete(key);
    this.#kept?.forget(key);
    this.#reading.remote.forget(key);
    await this.#s3.send(new DeleteObjectCommand({ Bucket: this.#bucket, Key: key }));
  }

  async list(prefix: string): Promise<string[]> {
    const keys: string[] = [];
    for (let isWhole = false; !isWhole;) {
      const { Contents = [], IsTruncated } = await this.#listing(prefix, 1000, keys.at(-1));
      keys.push(...Contents.map(({ Key = '' }) => Key));
      isWhole = IsTruncated !== true;
    }
    return keys;
  }

  async removeAll(prefix: string): Promise<void> {
    const keys = await this.list(prefix);
    while (keys.length > 0) {
      await Promise.all(keys.splice(0, REMOVALS_AT_ONCE).map((key) => this.remove(key)));
    }
  }

  async sizeOf(key: string): Promise<number | null> {
    const [first] = (await this.#listing(key, 1)).Contents ?? [];
    return first?.Key === key ? (first.Size ?? 0) : null;
  }

  signedUrl(key: string, fileName: string): Promise<string> {
    const download = new GetObjectCommand({
      Bucket: this.#bucket,
      Key: key,
      ResponseContentDisposition: `attachment; filename="${fileName}"`,
    });
    return getSignedUrl(this.#s3, download, { expiresIn: SIGNED_URL_SECONDS });
  }

  async putFile(key: string, write: (path: string) => void): Promise<void> {
    const file = this.#newPath();
    write(file);
    await this.putStream(key, createReadStream(file, { highWaterMark: 2 ** 20 }));
    this.#files.set(key, file);
  }

  async putStream(key: string, chunks: Iterable<Buffer> | AsyncIterable<Buffer>): Promise<void> {
    this.#files.delete(key);
    this.#meter.count({ s3Writes: await upload(this.#s3, this.#objectAt(key), chunks) });
  }

  async readablePath(key: string): Promise<string | null> {
    return (await this.#fetchUpTo(Infinity, key)) as string | null;
  }

  async readableDatabase(key: string): Promise<DatabaseSource | null> {
    const { remote, deadline } = this.#reading;
    const found =
      this.#files.get(key) ?? remote.sizeOf(key) ?? (await this.#fetchUpTo(remote.wholeBytes, key));
    if (typeof found !== 'number') return found;
    const object = new GetObjectCommand({ Bucket: this.#bucket, Key: key });
    const url = await getSignedUrl(this.#s3, object, { expiresIn: RANGE_URL_SECONDS });
    const onRequest = () => this.#meter.count({ s3Reads: 1 });
    return remote.open({ key, url, deadline, onRequest }, found);
  }

  /** Lambda keeps /tmp from one invocation to the next. */
  dropLocalFiles(): void {
    for (const [key, file] of this.#files) this.#kept?.offer(key, file);
    if (this.#dir !== undefined) {
      // libsql holds a closed file open until its statements are collected, and so its space.
      for (const name of readdirSync(this.#dir)) truncateSync(path.join(this.#dir, name));
      rmSync(this.#dir, { recursive: true, force: true });
    }
    this.#files.clear();
    this.#dir = undefined;
  }

  /** The path of a local copy, or else the size of a blob that is larger than `mostBytes`. */
  async #fetchUpTo(mostBytes: number, key: string): Promise<string | number | null> {
    const kept = this.#files.get(key) ?? this.#kept?.pathOf(key);
    if (kept !== undefined) return kept;
    const file = this.#newPath();
    return this.#download(key, async (body, size) => {
      if (size > mostBytes) {
        body.on('error', () => undefined).destroy();
        return size;
      }
      await pipeline(body, createWriteStream(file));
      this.#files.set(key, file);
      return file;
    });
  }

  async #download<Saved>(
    key: string,
    save: (body: Readable, size: number) => Promise<Saved>,
  ): Promise<Saved | null> {
    for (let tries = 1; ; tries += 1) {
      this.#meter.count({ s3Reads: 1 });
      const reply = await this.#s3
        .send(new GetObjectCommand({ Bucket: this.#bucket, Key: key }))
        .catch((error: unknown) => {
          if ((error as Error).name === 'NoSuchKey') return null;
          throw error;
        });
      if (reply === null) return null;
      try {
        return await save(reply.Body as Readable, reply.ContentLength ?? 0);
      } catch (error) {
        if (tries === DOWNLOAD_TRIES) throw error;
      }
    }
  }

  #listing(Prefix: string, MaxKeys: number, StartAfter?: string) {
    // S3 prices a listing like a write.
    this.#meter.count({ s3Writes: 1 });
    const Bucket = this.#bucket;
    return this.#s3.send(new ListObjectsV2Command({ Bucket, Prefix, MaxKeys, StartAfter }));
  }

  #objectAt(key: string) {
    return { Bucket: this.#bucket, Key: key, ContentType: CONTENT_TYPES[path.extname(key)] };
  }

  #newPath(): string {
    return path.join(
      (this.#dir ??= mkdtempSync(path.join(tmpdir(), 'legwork-blobs-'))),
      randomUUID(),
    );
  }
}

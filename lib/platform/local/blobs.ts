import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import type { Blobs } from '../ports.js';

function nullIfMissing(error: unknown): null {
  if ((error as NodeJS.ErrnoException).code === 'ENOENT') return null;
  throw error;
}

export class FileBlobs implements Blobs {
  readonly #root: string;

  constructor(root: string) {
    this.#root = root;
  }

  put(key: string, bytes: Uint8Array): Promise<void> {
    return this.#store(key, (draft) => fs.writeFile(draft, bytes));
  }

  putFile(key: string, write: (path: string) => void): Promise<void> {
    return this.#store(key, write);
  }

  putStream(key: string, chunks: Iterable<Buffer> | AsyncIterable<Buffer>): Promise<void> {
    return this.#store(key, (draft) => fs.writeFile(draft, chunks));
  }

  get(key: string): Promise<Buffer | null> {
    return fs.readFile(this.#pathOf(key)).catch(nullIfMissing);
  }

  remove(key: string): Promise<void> {
    return fs.rm(this.#pathOf(key), { force: true });
  }

  async list(prefix: string): Promise<string[]> {
    const options = { recursive: true, withFileTypes: true } as const;
    const entries = await fs.readdir(this.#pathOf(prefix), options).catch(nullIfMissing);
    return (entries ?? [])
      .filter((entry) => entry.isFile() && !entry.name.endsWith('.draft'))
      .map(({ parentPath, name }) => path.relative(this.#root, path.join(parentPath, name)))
      .map((relative) => relative.replaceAll(path.sep, '/'))
      .sort();
  }

  removeAll(prefix: string): Promise<void> {
    return fs.rm(this.#pathOf(prefix), { recursive: true, force: true });
  }

  sizeOf(key: string): Promise<number | null> {
    return fs.stat(this.#pathOf(key)).then(({ size }) => size, nullIfMissing);
  }

  readablePath(key: string): Promise<string | null> {
    const file = this.#pathOf(key);
    return fs.access(file).then(() => file, nullIfMissing);
  }

  async #store(key: string, write: (draft: string) => void | Promise<void>): Promise<void> {
    const file = this.#pathOf(key);
    const draft = `${file}.${randomUUID()}.draft`;
    await fs.mkdir(path.dirname(file), { recursive: true });
    try {
      await write(draft);
      // A record will point at this blob, so it must reach the disk first.
      const handle = await fs.open(draft, 'r+');
      await handle.sync().finally(() => handle.close());
      await fs.rename(draft, file);
    } catch (error) {
      await fs.rm(draft, { force: true });
      throw error;
    }
  }

  #pathOf(key: string): string {
    return path.join(this.#root, ...key.split('/'));
  }
}

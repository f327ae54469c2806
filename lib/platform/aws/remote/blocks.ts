import { MOST_RANGE_BYTES } from './range-fetcher.js';

const BLOCK_BYTES = 128 * 1024;
const MOST_BLOCKS_A_FETCH = MOST_RANGE_BYTES / BLOCK_BYTES;
/** After this many requests, each takes one block more. A request costs as much time as some 16 blocks. */
const REQUESTS_A_STEP = 8;
const MOST_BLOCKS_AT_RANDOM = 16;

/** The parts of files that were last read, kept in memory from one invocation to the next. */
export class BlockCache {
  readonly #mostBlocks: number;
  /** The least recently used comes first. */
  readonly #blocks = new Map<string, Uint8Array>();

  constructor(mostBytes: number) {
    this.#mostBlocks = Math.max(mostBytes / BLOCK_BYTES, 2 * MOST_BLOCKS_A_FETCH);
  }

  has(name: string): boolean {
    return this.#blocks.has(name);
  }

  get(name: string): Uint8Array | undefined {
    const block = this.#blocks.get(name);
    if (block !== undefined) this.set(name, block);
    return block;
  }

  set(name: string, block: Uint8Array): void {
    this.#blocks.delete(name);
    this.#blocks.set(name, block);
    if (this.#blocks.size <= this.#mostBlocks) return;
    const [oldest = ''] = this.#blocks.keys();
    this.#blocks.delete(oldest);
  }
}

type Fetch = (start: number, length: number) => Uint8Array;

/** Reads a file through the cache. It asks for more at once when reads are in order, or many. */
export class BlockReader {
  readonly #cache: BlockCache;
  readonly #file: { key: string; size: number };
  readonly #fetch: Fetch;
  #requests = 0;
  #last = { end: -1, blocks: 0 };

  constructor(cache: BlockCache, file: { key: string; size: number }, fetch: Fetch) {
    this.#cache = cache;
    this.#file = file;
    this.#fetch = fetch;
  }

  read(into: Uint8Array, offset: number): number {
    const count = Math.max(0, Math.min(into.length, this.#file.size - offset));
    for (let done = 0; done < count;) {
      const number = Math.floor((offset + done) / BLOCK_BYTES);
      const block = this.#cache.get(this.#nameOf(number));
      if (block === undefined) {
        this.#load(number);
        continue;
      }
      const start = (offset + done) % BLOCK_BYTES;
      const part = block.subarray(start, start + count - done);
      into.set(part, done);
      done += part.length;
    }
    return count;
  }

  #nameOf(block: number): string {
    return `${block} ${this.#file.key}`;
  }

  #load(wanted: number): void {
    const isInOrder = wanted === this.#last.end;
    const blocks = isInOrder
      ? Math.min(2 * this.#last.blocks, MOST_BLOCKS_A_FETCH)
      : Math.min(1 + Math.floor(this.#requests / REQUESTS_A_STEP), MOST_BLOCKS_AT_RANDOM);
    let first = isInOrder ? wanted : wanted - (wanted % blocks);
    while (this.#cache.has(this.#nameOf(first))) first++;
    const start = first * BLOCK_BYTES;
    const bytes = this.#fetch(start, Math.min(blocks * BLOCK_BYTES, this.#file.size - start));
    for (let at = 0; at < bytes.length; at += BLOCK_BYTES) {
      this.#cache.set(this.#nameOf(first + at / BLOCK_BYTES), bytes.slice(at, at + BLOCK_BYTES));
    }
    this.#requests++;
    this.#last = { end: first + blocks, blocks };
  }
}

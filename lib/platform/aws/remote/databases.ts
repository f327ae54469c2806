import type { RemoteDatabase } from '../../../sqlite/source.js';
import { BlockCache, BlockReader } from './blocks.js';
import { RangeFetcher, type RemoteObject } from './range-fetcher.js';
import { WasmEngine } from './wasm-engine.js';

/** Such a file comes down in about the time of a dozen requests. */
const WHOLE_BYTES = 32 * 2 ** 20;
const SIZES_KEPT = 100;

let machinery: Promise<[RangeFetcher, WasmEngine]> | undefined;

/** A container's access to the databases that are too large to be fetched for one question. */
export class RemoteDatabases {
  readonly wholeBytes: number;
  readonly #cache: BlockCache;
  readonly #sizes = new Map<string, number>();

  constructor(cacheBytes: number, wholeBytes = WHOLE_BYTES) {
    this.#cache = new BlockCache(cacheBytes);
    this.wholeBytes = wholeBytes;
  }

  /** Of one that was opened before. */
  sizeOf(key: string): number | undefined {
    return this.#sizes.get(key);
  }

  forget(key: string): void {
    this.#sizes.delete(key);
  }

  async open(object: RemoteObject, size: number): Promise<RemoteDatabase> {
    const { key } = object;
    if (this.#sizes.size === SIZES_KEPT) this.#sizes.clear();
    this.#sizes.set(key, size);
    const [fetcher, engine] = await (machinery ??= Promise.all([
      RangeFetcher.start(),
      WasmEngine.load(),
    ]));
    const reader = new BlockReader(this.#cache, { key, size }, (start, length) =>
      fetcher.fetch(object, start, length),
    );
    const file = { size, read: reader.read.bind(reader) };
    return { ...file, name: key, connect: () => engine.connect(file), close: () => undefined };
  }
}

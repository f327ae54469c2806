import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { StorageError } from '../../platform/format.js';
import type { EarlierSource, Place } from './earlier-index.js';

/** Of about 4 MB each. */
const OPEN_DELTAS = 8;
const MAX_SET_ASIDE_BYTES = 192 * 2 ** 20;

type Lines = (Buffer | undefined)[];

/**
 * Reads single results from a journal. They are asked for mostly in the order in which they were
 * written, so a few deltas stay open. What is passed over is set aside, compressed, while there is room.
 */
export class EarlierLines {
  readonly #source: EarlierSource;
  /** The least recently used first. A line that has been taken is left out. */
  readonly #open = new Map<number, Promise<Lines>>();
  readonly #setAside = new Map<number, Lines>();
  #setAsideBytes = 0;

  constructor(source: EarlierSource) {
    this.#source = source;
  }

  /** The result's JSON. Undefined when its checkpoint can no longer be read. */
  async take({ delta, line }: Place): Promise<string | undefined> {
    const aside = this.#setAside.get(delta) ?? [];
    const packed = aside[line];
    if (packed !== undefined) {
      aside[line] = undefined;
      this.#setAsideBytes -= packed.length;
      return inflateRawSync(packed).toString();
    }
    const opened = this.#open.get(delta) ?? this.#read(delta);
    this.#open.delete(delta);
    this.#open.set(delta, opened);
    const lines = await opened;
    // It is gone if it was taken before.
    const json = lines[line] ?? (await this.#read(delta))[line];
    lines[line] = undefined;
    await this.#closeOldest();
    return json?.toString();
  }

  async #read(delta: number): Promise<Lines> {
    const { journal, spans } = this.#source;
    try {
      for await (const reader of journal.readers(spans, delta, delta + 1)) return reader.lines();
    } catch (error) {
      if (!(error instanceof StorageError)) throw error;
    }
    return [];
  }

  async #closeOldest(): Promise<void> {
    const [oldest] = this.#open;
    if (oldest === undefined || this.#open.size <= OPEN_DELTAS) return;
    const [delta, opened] = oldest;
    this.#open.delete(delta);
    const lines = await opened;
    if (this.#setAside.has(delta) || this.#setAsideBytes > MAX_SET_ASIDE_BYTES) return;
    // Copied, or each would keep zlib's much larger work buffer alive.
    const packed = lines.map((json) => json && Buffer.from(deflateRawSync(json, { level: 1 })));
    for (const each of packed) this.#setAsideBytes += each?.length ?? 0;
    this.#setAside.set(delta, packed);
  }
}

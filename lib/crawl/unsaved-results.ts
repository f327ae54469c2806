import type { Platform } from '../platform/ports.js';
import { resultJson } from './delta-json.js';
import type { TaskResult } from './task.js';

/** Bounds both the memory that waits for a checkpoint and the size of one blob. */
const MAX_BYTES = 4_000_000;
const SLAB_BYTES = 512 * 1024;
const MAX_BYTES_A_CODE_UNIT = 3;
const FIRST_INTERVAL_AFTER_CRASH_MS = 250;

/** What is new since the last checkpoint, and when the next is due. */
export class UnsavedResults {
  readonly #platform: Platform;
  /** As bytes: the collector would copy a waiting text twice, and then keep it for long. */
  #results: Buffer[] = [];
  #bytes = 0;
  #slab = Buffer.alloc(0);
  #slabUsed = 0;
  #hasNews = false;
  #intervalMs: number;
  #dueAt: number;

  /** After a crash, checkpoints start close together: whatever caused it may come soon again. */
  constructor(platform: Platform, isRevival: boolean) {
    this.#platform = platform;
    this.#intervalMs = isRevival ? FIRST_INTERVAL_AFTER_CRASH_MS : platform.timing.checkpointMs;
    this.#dueAt = platform.clock.now() + this.#intervalMs;
  }

  get dueAt(): number {
    return this.#bytes > MAX_BYTES ? 0 : this.#dueAt;
  }

  noteTry(results: readonly TaskResult[]): void {
    this.#hasNews = true;
    for (const result of results) {
      const json = this.#encoded(resultJson(result));
      this.#results.push(json);
      this.#bytes += json.length;
    }
  }

  /** The results as JSON. Null when there has not even been a try. */
  take(): Buffer[] | null {
    const results = this.#hasNews ? this.#results : null;
    this.#results = [];
    this.#bytes = 0;
    this.#hasNews = false;
    return results;
  }

  noteCommit(): void {
    const { clock, timing } = this.#platform;
    this.#intervalMs = Math.min(2 * this.#intervalMs, timing.checkpointMs);
    this.#dueAt = clock.now() + this.#intervalMs;
  }

  #encoded(json: string): Buffer {
    const mostBytes = json.length * MAX_BYTES_A_CODE_UNIT;
    if (mostBytes > SLAB_BYTES / 2) return Buffer.from(json);
    if (this.#slabUsed + mostBytes > this.#slab.length) {
      this.#slab = Buffer.allocUnsafe(SLAB_BYTES);
      this.#slabUsed = 0;
    }
    const start = this.#slabUsed;
    this.#slabUsed += this.#slab.write(json, start);
    return this.#slab.subarray(start, this.#slabUsed);
  }
}

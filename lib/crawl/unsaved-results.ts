import type { Platform } from '../platform/ports.js';
import type { TaskResult } from './task.js';

/** Bounds both the memory that waits for a checkpoint and the size of one blob. */
const MAX_CHARACTERS = 4_000_000;
const FIRST_INTERVAL_AFTER_CRASH_MS = 250;

/** What is new since the last checkpoint, and when the next is due. */
export class UnsavedResults {
  readonly #platform: Platform;
  #results: string[] = [];
  #characters = 0;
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
    return this.#characters > MAX_CHARACTERS ? 0 : this.#dueAt;
  }

  noteTry(results: readonly TaskResult[]): void {
    this.#hasNews = true;
    for (const result of results) {
      const json = JSON.stringify(result);
      this.#results.push(json);
      this.#characters += json.length;
    }
  }

  /** The results as JSON. Null when there has not even been a try. */
  take(): string[] | null {
    const results = this.#hasNews ? this.#results : null;
    this.#results = [];
    this.#characters = 0;
    this.#hasNews = false;
    return results;
  }

  noteCommit(): void {
    const { clock, timing } = this.#platform;
    this.#intervalMs = Math.min(2 * this.#intervalMs, timing.checkpointMs);
    this.#dueAt = clock.now() + this.#intervalMs;
  }
}

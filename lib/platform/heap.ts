// For the command and the functions alone: a library has no business changing its host's engine.
import { getHeapStatistics, setFlagsFromString } from 'node:v8';

const LARGE_HEAP_BYTES = 128 * 1024 * 1024;
const HEAP_WATCH_MS = 500;

export function isHeapLarge(): boolean {
  return getHeapStatistics().used_heap_size >= LARGE_HEAP_BYTES;
}

/** By default a heap may grow fourfold between collections. In a large one, memory counts for more than time. */
export function growSlowlyOnceLarge(): void {
  const watch = setInterval(() => {
    if (!isHeapLarge()) return;
    setFlagsFromString('--heap-growing-percent=30');
    clearInterval(watch);
  }, HEAP_WATCH_MS).unref();
}

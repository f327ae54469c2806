import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { growSlowlyOnceLarge, isHeapLarge } from '../platform/heap.js';

/** Node's own bytecode fits only the default flags, so what an audit uses of Node is loaded first. */
const NODE_MODULES =
  'assert console crypto dns/promises dns fs/promises http http2 os perf_hooks tls worker_threads';

/** By Node's major version, as each has its own flags and V8 complains of one that it does not know. */
const LATER_OPTIMISING: Partial<Record<number, string[]>> = {
  20: ['--interrupt-budget=500000'],
  24: ['--invocation-count-for-maglev=2000', '--invocation-count-for-turbofan=30000'],
};

const FLAGS = [
  // Deep inlining costs an audit more in compiling than it wins back.
  '--max-inlined-bytecode-size-cumulative=200',
  // Likewise optimising code that is only warm.
  ...(LATER_OPTIMISING[Number.parseInt(process.versions.node)] ?? []),
  // Optimising undici's HTTP parser costs a quarter of a second, and it only reads headers.
  '--no-wasm-tier-up',
  '--no-wasm-dynamic-tiering',
  // By default the heap may grow fourfold between collections, and most of it is garbage.
  '--heap-growing-percent=200',
  // What ran only at the start belongs in the script's cache too.
  '--no-flush-bytecode',
  '--expose-gc',
];

let isTuned = false;

/** For when a stage of a large run has just let go of all it held: the next then needs no memory of its own. */
export function collectGarbage(): void {
  if (!isHeapLarge()) return;
  // Only contexts made after the flag was set have the function.
  runInNewContext('globalThis.gc?.()');
}

/** For the command alone: a library has no business changing its host's engine. */
export function tuneV8(): void {
  if (isTuned) return;
  isTuned = true;
  growSlowlyOnceLarge();
  for (const name of NODE_MODULES.split(' ')) process.getBuiltinModule(name);
  for (const flag of FLAGS) setFlagsFromString(flag);
}

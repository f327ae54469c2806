import type { IndexLoader } from '../sqlite/btree/index-loader.js';

type Entries = Pick<IndexLoader, 'add'>;

const BLOCK_LINKS = 2 ** 16;
/** Bounds the memory of the sort, at 8 bytes for each. */
const LINKS_A_PASS = 2 ** 23;

/** Links that follow each other, from one source. `targets` is by a link's id less `offset`. */
interface Run {
  source: number;
  targets: Uint32Array;
  offset: number;
  start: number;
  end: number;
}

/** Gives links, whose ids count from 1, in the order of each index. It keeps 4 bytes a link. */
export class LinkOrder {
  readonly #runs: Run[] = [];
  #last: Run | undefined;

  add(source: number, target: number): void {
    let run = this.#last;
    if (run === undefined || run.end === BLOCK_LINKS) {
      const offset = run === undefined ? 1 : run.offset + BLOCK_LINKS;
      run = this.#begin({
        source,
        targets: new Uint32Array(BLOCK_LINKS),
        offset,
        start: 0,
        end: 0,
      });
    } else if (run.source !== source) {
      const { targets, offset, end } = run;
      run = this.#begin({ source, targets, offset, start: end, end });
    }
    run.targets[run.end++] = target;
  }

  bySource(entries: Entries): void {
    for (const { source, offset, start, end } of this.#sortedRuns()) {
      for (let at = start; at < end; at++) entries.add(source, offset + at);
    }
  }

  /** A counting sort, of one range of targets at a time. */
  byTarget(entries: Entries, lastTarget: number, linksAPass = LINKS_A_PASS): void {
    const runs = this.#sortedRuns();
    const starts = startsOf(runs, lastTarget);
    const startOf = (target: number) => starts[target] ?? 0;
    let pairs = new Uint32Array(0);
    for (let first = 1, beyond = 2; first <= lastTarget; first = beyond++) {
      const base = startOf(first);
      while (beyond <= lastTarget && startOf(beyond + 1) - base <= linksAPass) beyond++;
      const count = startOf(beyond) - base;
      if (pairs.length < 2 * count) pairs = new Uint32Array(2 * count);
      scatter(
        runs,
        first,
        starts.slice(first, beyond).map((start) => start - base),
        pairs,
      );
      for (let target = first, at = 0; target < beyond; target++) {
        for (const end = 2 * (startOf(target + 1) - base); at < end; at += 2) {
          entries.add(target, pairs[at] ?? 0, pairs[at + 1] ?? 0);
        }
      }
    }
  }

  #begin(run: Run): Run {
    this.#runs.push(run);
    return (this.#last = run);
  }

  #sortedRuns(): Run[] {
    return this.#runs.sort((one, other) => one.source - other.source);
  }
}

/** For each target, how many links lead to those before it. */
function startsOf(runs: readonly Run[], lastTarget: number): Uint32Array {
  const starts = new Uint32Array(lastTarget + 2);
  for (const { targets, start, end } of runs) {
    for (let at = start; at < end; at++) {
      const next = (targets[at] ?? 0) + 1;
      starts[next] = (starts[next] ?? 0) + 1;
    }
  }
  for (let at = 1; at < starts.length; at++) starts[at] = (starts[at] ?? 0) + (starts[at - 1] ?? 0);
  return starts;
}

/** Puts the source and id of each link to a target from `first` on at that target's next free place. */
function scatter(runs: readonly Run[], first: number, free: Uint32Array, pairs: Uint32Array): void {
  for (const { source, targets, offset, start, end } of runs) {
    for (let at = start; at < end; at++) {
      const slot = (targets[at] ?? 0) - first;
      if (slot < 0 || slot >= free.length) continue;
      const place = free[slot] ?? 0;
      free[slot] = place + 1;
      pairs[2 * place] = source;
      pairs[2 * place + 1] = offset + at;
    }
  }
}

import { constants, deflateRawSync, inflateRawSync } from 'node:zlib';
import {
  CHANGE_KINDS,
  UNDECIDED_KINDS,
  type Change,
  type ChangeKind,
} from '../results/change-rows.js';

export const KINDS = [...CHANGE_KINDS, ...UNDECIDED_KINDS];
const CHANGES_A_BATCH = 500;

/** Changes by kind. All but the last few of each are packed, as two large runs can differ everywhere. */
export class ChangeList implements Iterable<Change> {
  readonly #kinds = Object.fromEntries(
    KINDS.map((kind) => [kind, { packed: [] as string[], latest: [] as Change[] }]),
  ) as Record<ChangeKind, { packed: string[]; latest: Change[] }>;

  add(change: Change): void {
    const { packed, latest } = this.#kinds[change.kind];
    if (latest.push(change) < CHANGES_A_BATCH) return;
    const json = JSON.stringify(latest.splice(0));
    // As a text, since the buffer is a view of a larger one.
    packed.push(deflateRawSync(json, { level: constants.Z_BEST_SPEED }).toString('latin1'));
  }

  countOf(kind: ChangeKind): number {
    const { packed, latest } = this.#kinds[kind];
    return packed.length * CHANGES_A_BATCH + latest.length;
  }

  *of(kind: ChangeKind): Generator<Change> {
    const { packed, latest } = this.#kinds[kind];
    for (const batch of packed) {
      yield* JSON.parse(inflateRawSync(Buffer.from(batch, 'latin1')).toString()) as Change[];
    }
    yield* latest;
  }

  *[Symbol.iterator](): Generator<Change> {
    for (const kind of KINDS) yield* this.of(kind);
  }
}

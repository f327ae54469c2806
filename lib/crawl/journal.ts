import { StorageError } from '../platform/format.js';
import type { Blobs, Platform } from '../platform/ports.js';
import type { Settings } from '../settings/settings.js';
import { deltaJson, DeltaReader } from './delta-json.js';
import { Frontier, type FrontierState } from './frontier/frontier.js';
import { checkpointBytes, parseGzippedJson, unzipped, writeGzippedJson } from './gzipped-json.js';
import { putLongListsBack, takeLongLists, type ListPlace } from './long-lists.js';
import type { TaskResult } from './task.js';
import type { TrafficState } from './traffic.js';

const SNAPSHOT_VERSION = 1;
/** That of a snapshot whose long lists lie beside it, which an earlier release would not miss. */
const VERSION_WITH_LISTS = 2;
/** How many deltas are on their way from the store while one is being read. */
const READ_AHEAD = 4;

/** The first `count` deltas that one owner wrote. Any after them were never committed. */
export interface Span {
  owner: string;
  count: number;
  /** The indexes of those that were found damaged, and are passed over. */
  lost?: number[];
}

/** What the run record holds of the journal. */
export interface JournalPointer {
  /** The owner whose snapshot covers all that came before `spans`. */
  snapshot: string | null;
  spans: Span[];
}

export const FIRST_OWNER = 'start';

interface Delta {
  traffic: TrafficState;
  results: TaskResult[];
}

interface Snapshot {
  /** Every delta up to here, which only analysis reads again. */
  spans: Span[];
  traffic: TrafficState;
  frontier: unknown;
}

interface StoredSnapshot extends Snapshot {
  lists?: ListPlace[];
}

export interface Restored<Rebuilt = Frontier> {
  frontier: Rebuilt;
  traffic: TrafficState | undefined;
  /** The spans that the snapshot covers. */
  earlier: Span[];
}

/**
 * A run's checkpoints: immutable blobs, keyed by their writer so that a leg which has lost its
 * lease cannot overwrite its successor's. A blob counts once the record points at it.
 */
export class Journal {
  readonly #blobs: Blobs;
  readonly #runId: string;
  readonly #gzipAside: Platform['gzipAside'];

  constructor(blobs: Blobs, runId: string, gzipAside?: Platform['gzipAside']) {
    this.#gzipAside = gzipAside;
    this.#blobs = blobs;
    this.#runId = runId;
  }

  begin(delta: Parameters<Journal['append']>[2]): Promise<JournalPointer> {
    return this.append({ snapshot: null, spans: [] }, FIRST_OWNER, delta);
  }

  firstDelta(): Promise<Delta> {
    return this.delta(FIRST_OWNER, 0);
  }

  async delta(owner: string, index: number): Promise<Delta> {
    const key = this.#keyOf(owner, index);
    return whole(readerOf(key, await this.#bytesAt(key)));
  }

  async allSpans({ snapshot, spans }: JournalPointer): Promise<Span[]> {
    if (snapshot === null) return spans;
    return [...(await this.#snapshotOf(snapshot)).spans, ...spans];
  }

  /** Takes results already as JSON, which is how a leg holds them between checkpoints. */
  async append(
    pointer: JournalPointer,
    owner: string,
    delta: { traffic: TrafficState; results: readonly (string | Buffer)[] },
  ): Promise<JournalPointer> {
    const index = pointer.spans.find((span) => span.owner === owner)?.count ?? 0;
    await this.#put(this.#keyOf(owner, index), deltaJson(delta.traffic, delta.results));
    const others = pointer.spans.filter((span) => span.owner !== owner);
    return { ...pointer, spans: [...others, { owner, count: index + 1 }] };
  }

  async snapshot(owner: string, snapshot: Snapshot): Promise<JournalPointer> {
    const { rest, places, bytes } = takeLongLists(snapshot.frontier);
    const hasLists = places.length > 0;
    const json = JSON.stringify({
      formatVersion: hasLists ? VERSION_WITH_LISTS : SNAPSHOT_VERSION,
      ...snapshot,
      frontier: rest,
      lists: hasLists ? places : undefined,
    });
    if (hasLists) await this.#blobs.put(this.#listsKeyOf(owner), bytes);
    await this.#put(this.#keyOf(owner, 'snapshot'), json);
    return { snapshot: owner, spans: [] };
  }

  async removeSnapshot(owner: string): Promise<void> {
    await this.#blobs.remove(this.#keyOf(owner, 'snapshot'));
    await this.#blobs.remove(this.#listsKeyOf(owner));
  }

  restore(settings: Settings, pointer: JournalPointer): Promise<Restored> {
    return this.restoreWith((saved) => new Frontier(settings, saved as FrontierState), pointer);
  }

  /** `open` gets what the frontier's `save` gave, or undefined before the first snapshot. */
  async restoreWith<Rebuilt extends Pick<Frontier, 'settle'>>(
    open: (saved: unknown) => Rebuilt,
    pointer: JournalPointer,
  ): Promise<Restored<Rebuilt>> {
    const { snapshot: owner } = pointer;
    const snapshot = owner === null ? null : await this.#wholeSnapshot(owner);
    const frontier = open(snapshot?.frontier);
    let traffic = snapshot?.traffic;
    for await (const delta of this.readers(pointer.spans)) {
      for (const result of delta) frontier.settle(result);
      traffic = delta.traffic;
    }
    return { frontier, traffic, earlier: snapshot?.spans ?? [] };
  }

  async *deltas(spans: readonly Span[]): AsyncGenerator<Delta> {
    for await (const reader of this.readers(spans)) yield whole(reader);
  }

  /** The deltas of the spans, or those of them from the place `first` up to `end`. */
  async *readers(spans: readonly Span[], first = 0, end?: number): AsyncGenerator<DeltaReader> {
    const keys = this.#deltaKeys(spans).slice(first, end);
    const ahead: Promise<Buffer>[] = [];
    let asked = 0;
    for (const key of keys) {
      for (const next of keys.slice(asked, asked + READ_AHEAD - ahead.length)) {
        const bytes = this.#bytesAt(next);
        // Its failure is thrown at its turn, if the reader goes that far.
        bytes.catch(() => undefined);
        ahead.push(bytes);
        asked += 1;
      }
      yield readerOf(key, await (ahead.shift() ?? this.#bytesAt(key)));
    }
  }

  #deltaKeys(spans: readonly Span[]): string[] {
    return spans.flatMap(({ owner, count, lost }) =>
      [...Array(count).keys()]
        .filter((index) => !lost?.includes(index))
        .map((index) => this.#keyOf(owner, index)),
    );
  }

  async #wholeSnapshot(owner: string): Promise<Snapshot> {
    const snapshot = await this.#snapshotOf(owner);
    if (snapshot.lists === undefined) return snapshot;
    const key = this.#listsKeyOf(owner);
    const bytes = await this.#bytesAt(key);
    try {
      putLongListsBack(snapshot.frontier, snapshot.lists, bytes);
    } catch (cause) {
      throw new StorageError(`The checkpoint ${key} is damaged.`, { cause });
    }
    return snapshot;
  }

  #listsKeyOf(owner: string): string {
    return `journals/${this.#runId}/${owner}-snapshot.lists`;
  }

  #keyOf(owner: string, part: number | 'snapshot'): string {
    return `journals/${this.#runId}/${owner}-${part}.json.gz`;
  }

  #put(key: string, json: string | Buffer): Promise<void> {
    return writeGzippedJson(this.#blobs, key, json, this.#gzipAside);
  }

  async #snapshotOf(owner: string): Promise<StoredSnapshot> {
    const key = this.#keyOf(owner, 'snapshot');
    return parseGzippedJson(key, await this.#bytesAt(key), VERSION_WITH_LISTS) as StoredSnapshot;
  }

  #bytesAt(key: string): Promise<Buffer> {
    return checkpointBytes(this.#blobs, key);
  }
}

function readerOf(key: string, bytes: Buffer): DeltaReader {
  return new DeltaReader(unzipped(key, bytes), `The checkpoint ${key}`);
}

function whole(reader: DeltaReader): Delta {
  return { traffic: reader.traffic, results: [...reader] };
}

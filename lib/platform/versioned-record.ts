import { parseVersioned } from './format.js';
import type { RecordKey, RecordRange, Records, StoredRecord } from './ports.js';

const RECORDS_A_READ = 100;

export function bodyOf(stored: StoredRecord, formatVersion: number): unknown {
  return parseVersioned(stored.body, formatVersion, `The record ${stored.collection}/${stored.id}`);
}

/** A whole collection in order of id, read a batch at a time. */
export async function* recordsIn(
  records: Records,
  collection: string,
  range: Partial<RecordRange> = {},
): AsyncGenerator<StoredRecord> {
  const { limit = RECORDS_A_READ, descending } = range;
  for (let { after } = range; ;) {
    const batch = await records.list(collection, { after, limit, descending });
    yield* batch;
    if (batch.length < limit) return;
    after = batch.at(-1)?.id;
  }
}

/** One small JSON record that several processes may change at once. */
export class VersionedRecord<Body extends object> {
  readonly #records: Records;
  readonly #key: RecordKey;
  readonly #formatVersion: number;

  constructor(records: Records, key: RecordKey, formatVersion: number) {
    this.#records = records;
    this.#key = key;
    this.#formatVersion = formatVersion;
  }

  async read(): Promise<Body | null> {
    return (await this.#load()).body;
  }

  /** Says whether it did: a record that exists is left as it is. */
  create(body: Body, { active = true } = {}): Promise<boolean> {
    return this.#write(body, 1, active);
  }

  /**
   * `change` is called again, with the winner's body, whenever another writer came first. Nothing
   * is written when it returns the body that it was given. Returns the body that results.
   */
  async update<Changed extends Body | null>(
    change: (current: Body | null) => Changed,
    { active = true }: { active?: boolean | ((body: Body) => boolean) } = {},
  ): Promise<Changed> {
    for (;;) {
      const { body: current, revision } = await this.#load();
      const changed = change(current);
      if (changed === null || changed === current) return changed;
      const isActive = typeof active === 'function' ? active(changed) : active;
      if (await this.#write(changed, revision + 1, isActive)) return changed;
    }
  }

  remove(): Promise<void> {
    return this.#records.remove(this.#key);
  }

  #write(fields: Body, revision: number, active: boolean): Promise<boolean> {
    const body = JSON.stringify({ ...fields, formatVersion: this.#formatVersion });
    return this.#records.write({ ...this.#key, revision, body, active });
  }

  async #load(): Promise<{ body: Body | null; revision: number }> {
    const stored = await this.#records.read(this.#key);
    if (stored === null) return { body: null, revision: 0 };
    return { body: bodyOf(stored, this.#formatVersion) as Body, revision: stored.revision };
  }
}

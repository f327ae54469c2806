import { createHash } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import { accountOf, type Digest, type IndexabilityRun } from '../../crawl/run/record.js';
import type { Snapshot } from '../../indexability/snapshot.js';
import { parseVersioned } from '../../platform/format.js';
import type { Platform } from '../../platform/ports.js';
import { hostOf } from '../../scope/url.js';
import { recordsIn, VersionedRecord } from '../../platform/versioned-record.js';

const COLLECTION = 'indexability-baselines';
const FORMAT_VERSION = 1;
const RECEIPTS_KEPT = 50;

/** The result with which a run replaced the baseline. An analysis that is repeated takes it over. */
export interface Receipt {
  runId: string;
  resultKey: string;
  digest: Digest;
}

interface Pointer {
  blobKey: string;
  /** The newest first. */
  receipts: Receipt[];
}

export interface HeldBaseline {
  pointer: Pointer | null;
  snapshot: Snapshot | null;
}

/** A project's id may be a name, which is no safe part of a blob's key. */
function prefixOf(projectId: string): string {
  return `${createHash('sha256').update(projectId).digest('hex').slice(0, 24)}-`;
}

/** Those that the project's own keys made. The account's are shared by all its projects. */
export async function removeBaselinesOf({ records, blobs }: Platform, projectId: string) {
  const prefix = prefixOf(projectId);
  for await (const stored of recordsIn(records, COLLECTION, { after: prefix })) {
    if (!stored.id.startsWith(prefix)) return;
    await blobs.removeAll(`baselines/${stored.id}/`);
    await records.remove(stored);
  }
}

/**
 * The baseline of one account, store and domain: a blob, and a record that points at it. Neither
 * belongs to a run, so they outlast its deletion.
 */
export class Baseline {
  readonly #platform: Platform;
  readonly #id: string;
  readonly #record: VersionedRecord<Pointer>;

  constructor(platform: Platform, run: IndexabilityRun) {
    const { snapshotStoreName, startUrl, keyProjectId = null } = run.indexability;
    const name = [accountOf(run), keyProjectId, snapshotStoreName, hostOf(startUrl)];
    const hash = createHash('sha256').update(JSON.stringify(name)).digest('hex');
    const id = keyProjectId === null ? hash : prefixOf(keyProjectId) + hash;
    this.#platform = platform;
    this.#id = id;
    this.#record = new VersionedRecord(
      platform.records,
      { collection: COLLECTION, id },
      FORMAT_VERSION,
    );
  }

  /** A blob that is missing has just been replaced, which `replace` will notice. */
  async read(): Promise<HeldBaseline> {
    const pointer = await this.#record.read();
    const bytes = pointer && (await this.#platform.blobs.get(pointer.blobKey));
    if (pointer === null || bytes === null) return { pointer, snapshot: null };
    const what = `The baseline ${pointer.blobKey}`;
    const snapshot = parseVersioned(gunzipSync(bytes).toString(), FORMAT_VERSION, what) as Snapshot;
    return { pointer, snapshot };
  }

  /** Says whether it did: not when another has replaced the baseline since it was read. */
  async replace({ pointer }: HeldBaseline, snapshot: Snapshot, receipt: Receipt): Promise<boolean> {
    const { blobs } = this.#platform;
    const blobKey = `baselines/${this.#id}/${this.#platform.randomId()}.json.gz`;
    await blobs.put(
      blobKey,
      gzipSync(JSON.stringify({ formatVersion: FORMAT_VERSION, ...snapshot })),
    );
    const receipts = [receipt, ...(pointer?.receipts ?? [])].slice(0, RECEIPTS_KEPT);
    const stored = await this.#record.update(
      (current) => (current?.blobKey === pointer?.blobKey ? { blobKey, receipts } : current),
      { active: false },
    );
    const isReplaced = stored?.receipts.some(({ resultKey }) => resultKey === receipt.resultKey);
    const unused = isReplaced ? pointer?.blobKey : blobKey;
    // One that stays costs only space.
    if (unused !== undefined) await blobs.remove(unused).catch(() => undefined);
    return isReplaced ?? false;
  }
}

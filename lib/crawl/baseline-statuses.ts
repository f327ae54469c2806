import { createHash } from 'node:crypto';
import type { Exchange } from '../facts/exchange.js';
import { parseVersioned, unlessDamaged } from '../platform/format.js';
import type { Blobs } from '../platform/ports.js';
import { urlKey } from '../scope/url.js';
import type { Task, TaskResult } from './task.js';

const FORMAT_VERSION = 1;
/** Two URLs that share a digest cost one needless request at most. */
const DIGEST_BYTES = 6;

export interface PageStatus {
  url: string;
  status: number | null;
  /** The kind of failure; null without one. */
  error: string | null;
}

type Standing = 'served' | 'redirected' | 'broken';

/** The sorted digests of URLs, in base64. Broken pages cannot get worse, and are left out. */
type Stored = Record<Exclude<Standing, 'broken'>, string>;

export function standingOf({ status, error }: Omit<PageStatus, 'url'>): Standing {
  if (status === null || error !== null || status >= 400) return 'broken';
  return status >= 300 ? 'redirected' : 'served';
}

function keyOf(runId: string): string {
  return `results/${runId}/statuses.json`;
}

function digestOf(url: string): number {
  return createHash('sha256').update(urlKey(url)).digest().readUIntBE(0, DIGEST_BYTES);
}

function pack(digests: number[]): string {
  const bytes = Buffer.alloc(digests.length * DIGEST_BYTES);
  Float64Array.from(digests)
    .sort()
    .forEach((digest, index) => bytes.writeUIntBE(digest, index * DIGEST_BYTES, DIGEST_BYTES));
  return bytes.toString('base64');
}

function holds(packed: Buffer, digest: number): boolean {
  for (let low = 0, high = Math.floor(packed.length / DIGEST_BYTES); low < high;) {
    const middle = (low + high) >>> 1;
    const found = packed.readUIntBE(middle * DIGEST_BYTES, DIGEST_BYTES);
    if (found === digest) return true;
    if (found < digest) low = middle + 1;
    else high = middle;
  }
  return false;
}

/** Stores what a later run's legs need to know of this one. They cannot open its result file. */
export function writeBaselineStatuses(
  blobs: Blobs,
  runId: string,
  pages: Iterable<PageStatus>,
): Promise<void> {
  const digests = { served: [] as number[], redirected: [] as number[] };
  for (const page of pages) {
    const standing = standingOf(page);
    if (standing !== 'broken') digests[standing].push(digestOf(page.url));
  }
  const stored: Stored = { served: pack(digests.served), redirected: pack(digests.redirected) };
  const json = JSON.stringify({ formatVersion: FORMAT_VERSION, ...stored });
  return blobs.put(keyOf(runId), Buffer.from(json));
}

/** How the pages of the baseline answered. */
export class BaselineStatuses {
  readonly #served: Buffer;
  readonly #redirected: Buffer;

  private constructor({ served, redirected }: Stored) {
    this.#served = Buffer.from(served, 'base64');
    this.#redirected = Buffer.from(redirected, 'base64');
  }

  /** Null without a baseline, and for one whose statuses are absent or damaged. */
  static async read(blobs: Blobs, runId: string | undefined): Promise<BaselineStatuses | null> {
    const bytes = runId === undefined ? null : await blobs.get(keyOf(runId));
    if (bytes === null) return null;
    const what = `The list of statuses of run ${String(runId)}`;
    const parse = () => parseVersioned(bytes.toString(), FORMAT_VERSION, what) as Stored;
    return unlessDamaged(() => new BaselineStatuses(parse()));
  }

  /** A page that was served no longer is, or one that redirected is now broken. */
  isWorse({ url, status, failure, throttled, challenge }: Exchange): boolean {
    const standing = standingOf({ status, error: failure?.kind ?? null });
    const isUnknown = throttled || challenge !== null || failure?.kind === 'private-address';
    if (standing === 'served' || isUnknown) return false;
    const digest = digestOf(url);
    return (
      holds(this.#served, digest) || (standing === 'broken' && holds(this.#redirected, digest))
    );
  }
}

/** A page that got worse is not taken from another task's response, but requested for itself. */
export function withoutDoubtful(
  task: Task,
  results: TaskResult[],
  baseline: BaselineStatuses | null,
): TaskResult[] {
  if (baseline === null || task.kind === 'page') return results;
  return results.filter((each) => each.kind !== 'page' || !baseline.isWorse(each.visit.exchange));
}

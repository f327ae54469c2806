// Work on an ended run that takes too long for a request. Whoever analyses runs does it instead.
import type { RunRecord } from '../crawl/run/record.js';
import { parseVersioned, unlessDamaged } from '../platform/format.js';
import type { Platform } from '../platform/ports.js';
import { MINUTE } from '../platform/time.js';
import { Refusal } from './refusal.js';

const FORMAT_VERSION = 1;
/** Up to this many pages, the work takes a few seconds. */
const PAGES_IN_A_REQUEST = 20_000;
/** Lambda's limit, and a while in the queue. */
const LONGEST_ATTEMPT_MS = 17 * MINUTE;
const MOST_ATTEMPTS = 3;
const GIVEN_UP_MS = 24 * 60 * MINUTE;

export type Errand = { kind: 'publish' | 'restore' } | { kind: 'compare'; beforeId: string };

interface Stored {
  errand: Errand;
  sentAt: number;
  attempts: number;
}

const DOING: Record<Errand['kind'], string> = {
  publish: 'writing its files',
  restore: 'restoring it',
  compare: 'comparing it',
};

export const errandsPrefixOf = (runId: string) => `results/${runId}/errands/`;

/** Null also for a damaged one, which is then asked for anew. */
export async function errandAt({ blobs }: Platform, key: string): Promise<Stored | null> {
  const json = await blobs.get(key);
  return (
    json && unlessDamaged(() => parseVersioned(json.toString(), FORMAT_VERSION, key) as Stored)
  );
}

export function areTooLargeForARequest(...runs: RunRecord[]): boolean {
  const pages = runs.map(({ digest, counts }) => digest?.pagesCrawled ?? counts.pagesDone);
  return pages.reduce((sum, count) => sum + count, 0) > PAGES_IN_A_REQUEST;
}

/** Has the errand done, unless it is under way. Returns the answer for whoever asked. */
export async function sendOnErrand(
  platform: Platform,
  runId: string,
  errand: Errand,
): Promise<Refusal> {
  const name = errand.kind === 'compare' ? `compare-${errand.beforeId}` : errand.kind;
  const key = `${errandsPrefixOf(runId)}${name}.json`;
  const now = platform.clock.now();
  const stored = await errandAt(platform, key);
  const last = stored !== null && now - stored.sentAt < GIVEN_UP_MS ? stored : null;
  const doing = DOING[errand.kind];
  if (last === null || now - last.sentAt > LONGEST_ATTEMPT_MS) {
    const attempts = (last?.attempts ?? 0) + 1;
    if (attempts > MOST_ATTEMPTS) {
      const message = `Run ${runId} is large, and ${doing} kept failing. The server's log has the cause. It can be tried again in a day.`;
      return new Refusal('conflict', message);
    }
    const json = JSON.stringify({ formatVersion: FORMAT_VERSION, errand, sentAt: now, attempts });
    await platform.blobs.put(key, Buffer.from(json));
    await platform.queue.send({ runId, step: 'analysis' });
  }
  const message = `Run ${runId} is large, so the server is ${doing} in the background. Ask again in a minute.`;
  return new Refusal('conflict', message);
}

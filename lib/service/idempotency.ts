import { createHash } from 'node:crypto';
import { isSettled, type RunRecord } from '../crawl/run/record.js';
import { RunStore } from '../crawl/run/store.js';
import type { Platform } from '../platform/ports.js';
import { DAY, SECOND, sleep } from '../platform/time.js';
import { InputError } from '../settings/parse.js';
import { newRunId } from './create-run.js';
import { Refusal } from './refusal.js';
import { bodyOf, VersionedRecord } from '../platform/versioned-record.js';

const COLLECTION = 'start-claims';
const FORMAT_VERSION = 1;
const KEPT_MS = DAY;
/** A start takes less, so a claim this old without a run is that of a process that died. */
const STARTING_MS = 60 * SECOND;
const WAIT_MS = 24 * SECOND;
const POLL_MS = 200;
/** A call that is sent again comes within this time of the first, even if its audit was quick. */
const RESEND_MS = 30 * SECOND;

export interface Idempotency {
  /** The caller's own key holds for a day. Without one, the request is its own key while its run lasts. */
  key?: string;
}

interface Claim {
  requestHash: string;
  runId: string;
  at: number;
  /** Its run was stored, so one that is missing has been deleted. */
  isStarted?: true;
}

function hashOf(value: unknown): string {
  const inOrder = (_key: string, member: unknown): unknown =>
    typeof member === 'object' && member !== null && !Array.isArray(member)
      ? Object.fromEntries(Object.entries(member).sort(([a], [b]) => (a < b ? -1 : 1)))
      : member;
  return createHash('sha256').update(JSON.stringify(value, inOrder)).digest('hex');
}

/** Calls `start` with a new run id, unless the same request has a run, which it then returns. */
export async function startOnce(
  platform: Platform,
  { scope, request, key }: Idempotency & { scope: unknown; request: unknown },
  start: (runId: string) => Promise<RunRecord>,
): Promise<{ run: RunRecord; isRepeat: boolean }> {
  const { records, clock } = platform;
  const requestHash = hashOf(request);
  const id = hashOf([scope, key ?? [requestHash]]);
  const record = new VersionedRecord<Claim>(
    records,
    { collection: COLLECTION, id },
    FORMAT_VERSION,
  );
  for (const giveUpAt = clock.now() + WAIT_MS; clock.now() < giveUpAt;) {
    const found = await record.read();
    const ageMs = clock.now() - (found?.at ?? -Infinity);
    if (found !== null && ageMs < KEPT_MS) {
      if (found.requestHash !== requestHash) {
        throw new Refusal(
          'idempotency-mismatch',
          'This idempotency key was used for another request.',
        );
      }
      const run = await new RunStore(platform, found.runId).read();
      const stillHolds = key !== undefined || ageMs < RESEND_MS || (run && !isSettled(run));
      if (run !== null && stillHolds) return { run, isRepeat: true };
      if (run === null && !found.isStarted && ageMs < STARTING_MS) {
        await sleep(clock, POLL_MS);
        continue;
      }
    }
    const mine = { requestHash, runId: newRunId(platform, clock.now()), at: clock.now() };
    const winner = await record.update((now) => (now?.runId === found?.runId ? mine : now));
    if (winner !== mine) continue;
    try {
      const run = await start(mine.runId);
      await record.update((now) => (now?.runId === mine.runId ? { ...now, isStarted: true } : now));
      return { run, isRepeat: false };
    } catch (error) {
      // After any other error the run may exist.
      if (error instanceof InputError) await record.update(() => ({ ...mine, at: 0 }));
      throw error;
    }
  }
  throw new Refusal('conflict', 'The same request is still being started. Send it again shortly.');
}

export async function forgetOldClaims({ records, clock }: Platform): Promise<void> {
  for (const stored of await records.listActive(COLLECTION)) {
    const { at } = bodyOf(stored, FORMAT_VERSION) as Claim;
    if (clock.now() - at > 2 * KEPT_MS) await records.remove(stored);
  }
}

import { accountOf, isSettled, projectIdOf, type RunRecord } from '../../crawl/run/record.js';
import { RUNS, RunStore } from '../../crawl/run/store.js';
import type { Platform, StoredRecord } from '../../platform/ports.js';
import { DAY, HOUR } from '../../platform/time.js';
import { lastGoodRun } from '../baseline.js';
import { findProject } from '../projects/projects.js';
import { openResult } from '../run-result.js';
import { recordsIn, VersionedRecord } from '../../platform/versioned-record.js';
import { archiveRun, removeLiveDetail } from './archive.js';

const KEY = { collection: 'installation', id: 'archiving' };
const FORMAT_VERSION = 1;
export const RESTORED_FOR_MS = 30 * DAY;
/** Under a day, so that a daily trigger that comes a little early finds a round due. */
const ROUND_EVERY_MS = 23 * HOUR;
/** For this long, a round also removes what an interrupted archiving left. */
const TIDIED_FOR_MS = 3 * DAY;

/** One round a day goes through the old runs, in as many sittings as it needs. */
interface Round {
  beganAt: number;
  /** The last run that it has dealt with; null once it is over. */
  after: string | null;
}

function monthsBefore(now: number, months: number): number {
  const date = new Date(now);
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() - months);
  // The 31st of a shorter month has rolled over into the next.
  if (date.getUTCDate() !== day) date.setUTCDate(0);
  return date.getTime();
}

/** The next run of its project will be compared with it. */
async function isBaseline(platform: Platform, run: RunRecord): Promise<boolean> {
  const id = projectIdOf(run);
  const project = id === null ? null : await findProject(platform, accountOf(run), { id });
  if (project === null) return false;
  return [project.pinnedBaseline, (await lastGoodRun(platform, project))?.runId].includes(
    run.runId,
  );
}

async function archiveIfOld(platform: Platform, stored: StoredRecord, endedBefore: number) {
  const now = platform.clock.now();
  const store = new RunStore(platform, stored.id);
  const run = store.adopt(stored);
  if (run.archivedAt !== undefined) {
    // It may have been restored since the round listed it.
    const isRecent = now - run.archivedAt < TIDIED_FOR_MS;
    if (isRecent && (await store.read())?.archivedAt === run.archivedAt)
      await removeLiveDetail(platform, run.runId);
    return;
  }
  if (!isSettled(run) || run.resultKey === null || (run.endedAt ?? now) >= endedBefore) return;
  if (now - (run.restoredAt ?? 0) < RESTORED_FOR_MS || (await isBaseline(platform, run))) return;
  // The bucket's own rules may have removed it.
  if ((await platform.blobs.sizeOf(run.resultKey)) === null) return;
  const result = await openResult(platform, run);
  const summary = result.summary();
  result.close();
  await archiveRun(platform, run, summary);
}

/** Archives the runs that ended over `months` ago, until the time is `until`. Returns what failed. */
export async function archiveOldRuns(
  platform: Platform,
  { months, until }: { months: number | null; until: number },
): Promise<Error[]> {
  const { records, clock } = platform;
  if (months === null) return [];
  const record = new VersionedRecord<Round>(records, KEY, FORMAT_VERSION);
  const last = await record.read();
  if (last?.after === null && clock.now() - last.beganAt < ROUND_EVERY_MS) return [];
  const beganAt = last?.after ? last.beganAt : clock.now();
  const save = (after: string | null) =>
    record.update(() => ({ beganAt, after }), { active: false });

  const endedBefore = monthsBefore(clock.now(), months);
  // A run's id begins with the date of its start.
  const lastDay = new Date(endedBefore).toISOString().slice(0, 10).replaceAll('-', '');
  const errors: Error[] = [];
  for await (const stored of recordsIn(records, RUNS, { after: last?.after ?? undefined })) {
    if (stored.id.slice(0, lastDay.length) > lastDay) break;
    await archiveIfOld(platform, stored, endedBefore).catch((cause: unknown) => {
      errors.push(
        new Error(`Run ${stored.id} could not be archived: ${(cause as Error).message}`, { cause }),
      );
    });
    if (clock.now() < until) continue;
    await save(stored.id);
    return errors;
  }
  await save(null);
  return errors;
}

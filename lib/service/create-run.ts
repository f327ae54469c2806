import type { Wait } from '../crawl/crawl-hours.js';
import { Journal } from '../crawl/journal.js';
import { RUN_FORMAT_VERSION, type RunRecord } from '../crawl/run/record.js';
import { RunStore } from '../crawl/run/store.js';
import type { TaskResult } from '../crawl/task.js';
import { Traffic } from '../crawl/traffic.js';
import type { Platform } from '../platform/ports.js';
import type { Settings } from '../settings/settings.js';
import { expectNotices } from './alerts/owed.js';
import { indexRun } from './run-index.js';
import { sealSecrets } from './secrets.js';

/** Whose a run is, and who drives it. */
export type Ownership = Pick<
  RunRecord,
  | 'account'
  | 'project'
  | 'projectId'
  | 'startedBy'
  | 'isServed'
  | 'isSpotCheck'
  | 'region'
  | 'scheduleId'
>;

export interface NewRun
  extends
    Pick<RunRecord, 'settings' | 'addressPolicy' | 'project' | 'createdAt' | 'reuses'>,
    Partial<
      Pick<
        RunRecord,
        'runId' | 'ending' | 'cookies' | 'baselineRunId' | 'indexability' | 'owesFirstLook'
      >
    >,
    Omit<Ownership, 'project'> {
  /** What is known before the first leg, beginning with the list. */
  results: TaskResult[];
  traffic?: Traffic;
  /** It begins outside its crawl windows, with its start URLs unchecked. */
  wait?: Wait;
}

/** Ids sort by the time at which their runs began. */
export function newRunId(platform: Platform, now: number): string {
  const time = new Date(now).toISOString().replace(/\D/g, '');
  return `${time.slice(0, 8)}-${time.slice(8, 14)}-${platform.randomId().slice(0, 8)}`;
}

/** An extension brings the list of the run that it extends, which has the whole map already. */
function withMigration(result: TaskResult, { migration }: Settings): TaskResult {
  return result.kind === 'list' && migration.length > 0 ? { migration, ...result } : result;
}

/** Stores a run and enqueues its first step. One that has an ending already goes straight to analysis. */
export async function createRun(platform: Platform, newRun: NewRun): Promise<RunRecord> {
  const {
    settings,
    results,
    traffic = new Traffic(settings),
    ending = null,
    cookies = null,
    wait,
    runId = newRunId(platform, newRun.createdAt),
    ...rest
  } = newRun;
  await indexRun(platform.records, { ...rest, runId });
  const now = platform.clock.now();
  const journal = await new Journal(platform.blobs, runId).begin({
    traffic: traffic.save(now),
    results: results.map((result) => JSON.stringify(withMigration(result, settings))),
  });
  const { listUrls, migration } = settings;
  const run: RunRecord = {
    formatVersion: RUN_FORMAT_VERSION,
    runId,
    state: ending === null ? 'queued' : 'analysing',
    ...rest,
    // The record is written at every checkpoint, so the lists are in the journal. Their first rows set the scope.
    settings: sealSecrets(
      { ...settings, listUrls: listUrls.slice(0, 1), migration: migration.slice(0, 1) },
      platform.secrets,
    ),
    endedAt: null,
    leg: ending === null ? 1 : 0,
    epoch: 0,
    lease: null,
    dueAt: null,
    request: null,
    journal,
    counts: {
      pagesDone: 0,
      pagesQueued: settings.startUrls.length,
      checksDone: 0,
      checksQueued: 0,
    },
    cookies: ending === null ? cookies : null,
    checkpointAt: now,
    attempts: 0,
    stalledMs: 0,
    stalledAsOf: now,
    suspect: null,
    ending,
    resultKey: null,
    usage: {},
    ...(wait && {
      state: 'waiting',
      dueAt: wait.until,
      waitsFor: wait.reason,
      owesFirstLook: true,
    }),
  };
  await expectNotices(platform, run);
  await new RunStore(platform, runId).create(run);
  await platform.queue.send({ runId, step: ending === null ? 'leg' : 'analysis' });
  return run;
}

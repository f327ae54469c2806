import type { RunRecord } from '../../crawl/run/record.js';
import { RunStore } from '../../crawl/run/store.js';
import { parseVersioned, StorageError } from '../../platform/format.js';
import type { Platform } from '../../platform/ports.js';
import type { Summary } from '../../results/summary.js';
import { errandsPrefixOf } from '../errands.js';
import { interimPrefixOf } from '../large-analysis/interim.js';
import { Refusal } from '../refusal.js';
import { readRun } from '../runs.js';
import { packBlobs, unpackBlobs } from './pack.js';

const SUMMARY_FORMAT_VERSION = 1;

const packKeyOf = (runId: string) => `archives/${runId}/detail.gz`;
const summaryKeyOf = (runId: string) => `archives/${runId}/summary.json`;

export function assertNotArchived({ runId, archivedAt }: Pick<RunRecord, 'runId' | 'archivedAt'>) {
  if (archivedAt === undefined) return;
  throw new Refusal(
    'conflict',
    `The detail of run ${runId} is archived. Restore it first (on the command line: legwork restore ${runId}).`,
  );
}

/** Safe to repeat. Reports are not packed, as they are made again from the result. */
export async function removeLiveDetail({ blobs }: Platform, runId: string): Promise<void> {
  for (const folder of ['reports', 'journals', 'results'])
    await blobs.removeAll(`${folder}/${runId}/`);
}

/** Packs a settled run's facts and result into one blob. Its summary stays beside that. */
export async function archiveRun(platform: Platform, run: RunRecord, summary: Summary) {
  const { blobs } = platform;
  const { runId, resultKey } = run;
  if (resultKey === null) return;
  const keys = [
    ...(await blobs.list(`results/${runId}/`)).filter(
      (key) => !key.startsWith(errandsPrefixOf(runId)) && !key.startsWith(interimPrefixOf(runId)),
    ),
    ...(await blobs.list(`journals/${runId}/`)),
  ];
  // Another process may have archived it meanwhile. What that left must not replace its pack.
  const store = new RunStore(platform, runId);
  const latest = await store.read();
  if (latest === null || latest.archivedAt !== undefined || latest.restoredAt !== run.restoredAt)
    return;
  await packBlobs(blobs, keys, packKeyOf(runId));
  await blobs.put(summaryKeyOf(runId), Buffer.from(JSON.stringify(summary)));
  const archived = await store.apply({ type: 'archived', resultKey });
  if (archived !== null) await removeLiveDetail(platform, runId);
}

export async function archivedSummaryOf({ blobs }: Platform, runId: string): Promise<Summary> {
  const key = summaryKeyOf(runId);
  const json = await blobs.get(key);
  if (json === null) throw new StorageError(`${key} is missing.`);
  return parseVersioned(json.toString(), SUMMARY_FORMAT_VERSION, key) as Summary;
}

/** The pack stays, so a restore that crossed with the archiving is mended by another. */
export async function restoreRun(platform: Platform, runId: string): Promise<RunRecord> {
  const { blobs } = platform;
  const run = await readRun(platform, runId);
  const lacksResult = run.resultKey !== null && (await blobs.sizeOf(run.resultKey)) === null;
  if (run.archivedAt === undefined && !(lacksResult && run.restoredAt !== undefined)) return run;
  await unpackBlobs(blobs, packKeyOf(runId));
  return (
    (await new RunStore(platform, runId).apply({ type: 'restored' })) ?? readRun(platform, runId)
  );
}

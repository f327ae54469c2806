import { accountOf, isSettled, type RunRecord } from '../../crawl/run/record.js';
import { RunStore } from '../../crawl/run/store.js';
import type { Platform } from '../../platform/ports.js';
import { MINUTE } from '../../platform/time.js';
import { readCredits } from '../accounts/credits.js';
import { removeKeysOf } from '../accounts/keys.js';
import { outboxRecord, removeOutboxesOf } from '../alerts/outbox.js';
import { removeConnectorsOf } from '../connectors/record.js';
import { forgetCommandLineRun } from '../command-line-records.js';
import { removeBaselinesOf } from '../indexability/baselines.js';
import { changeProjectNames } from './project-names.js';
import { projectRecord, type Project } from './projects.js';
import { runEntries, unindexRun } from '../run-index.js';
import { stopRun } from '../runs.js';
import { removeSchedulesOf } from '../schedules/ending.js';
import { bodyOf, VersionedRecord } from '../../platform/versioned-record.js';

const COLLECTION = 'deletions';
const FORMAT_VERSION = 1;
const BLOB_FOLDERS = ['journals', 'results', 'reports', 'archives', 'alerts'];
/** Longer than Lambda lets a function live: by then no leg or start can still write. */
const STRAGGLERS_GONE_MS = 20 * MINUTE;

/** Outlives its project until nothing of that is left. Its id is the project's. */
interface Tombstone {
  account: string;
  /** The project's runs that are in no index. */
  runIds: string[];
  /** When something last was found alive. */
  at: number;
}

function tombstoneOf({ records }: Platform, id: string) {
  return new VersionedRecord<Tombstone>(records, { collection: COLLECTION, id }, FORMAT_VERSION);
}

async function removeBlobsOf({ blobs }: Platform, runId: string): Promise<void> {
  for (const folder of BLOB_FOLDERS) await blobs.removeAll(`${folder}/${runId}/`);
}

/** The record goes last, so that a removal that fails can be asked for again. */
async function removeSettled(platform: Platform, run: RunRecord): Promise<void> {
  // Only the record says what the run costs.
  await readCredits(platform, accountOf(run));
  await removeBlobsOf(platform, run.runId);
  await outboxRecord(platform, run.runId).remove();
  await forgetCommandLineRun(platform.records, run.runId);
  await new RunStore(platform, run.runId).remove();
}

export async function deleteSettledRun(platform: Platform, run: RunRecord): Promise<void> {
  await removeSettled(platform, run);
  await unindexRun(platform.records, run);
}

/** Cancels the run, or removes it once it has ended. Says whether there was one. */
async function wearDown(platform: Platform, runId: string): Promise<boolean> {
  const run = await new RunStore(platform, runId).read();
  if (run === null) return false;
  if (isSettled(run)) {
    await removeSettled(platform, run);
  } else {
    await new RunStore(platform, runId).apply({ type: 'serve' });
    await stopRun(platform, runId, 'cancel');
  }
  return true;
}

async function workOn(platform: Platform, projectId: string, tombstone: Tombstone, until: number) {
  const { records, clock } = platform;
  const { account } = tombstone;
  await changeProjectNames(records, account, (names) => names.filter(({ id }) => id !== projectId));
  await projectRecord(platform, projectId).remove();
  await removeKeysOf(platform, account, projectId);
  await removeOutboxesOf(platform, projectId);
  await removeBaselinesOf(platform, projectId);
  await removeConnectorsOf(platform, projectId);
  if (!(await removeSchedulesOf(platform, { account, projectId }, until))) return;

  const isLastPass = clock.now() - tombstone.at >= STRAGGLERS_GONE_MS;
  let foundAny = false;
  for (const runId of tombstone.runIds) {
    if (clock.now() > until) return;
    if (await wearDown(platform, runId)) foundAny = true;
    else if (isLastPass) await removeBlobsOf(platform, runId);
  }
  for await (const entry of runEntries(records, { projectId })) {
    if (clock.now() > until) return;
    if (await wearDown(platform, entry.runId)) {
      foundAny = true;
    } else if (isLastPass) {
      await removeBlobsOf(platform, entry.runId);
      await unindexRun(records, { ...entry, account, project: projectId });
    }
  }
  const record = tombstoneOf(platform, projectId);
  if (foundAny) await record.update((current) => current && { ...current, at: clock.now() });
  else if (isLastPass) await record.remove();
}

/** The project is gone at once. What `budgetMs` leaves of its runs, `finishDeletions` removes. */
export async function deleteProject(platform: Platform, project: Project, budgetMs: number) {
  const { id, account, runIds = [] } = project;
  const tombstone = { account, runIds, at: platform.clock.now() };
  await tombstoneOf(platform, id).create(tombstone);
  await workOn(platform, id, tombstone, tombstone.at + budgetMs);
}

/** One that fails does not keep the others from their turn. */
export async function finishDeletions(platform: Platform, until: number): Promise<void> {
  const faults: unknown[] = [];
  for (const stored of await platform.records.listActive(COLLECTION)) {
    try {
      await workOn(platform, stored.id, bodyOf(stored, FORMAT_VERSION) as Tombstone, until);
    } catch (error) {
      faults.push(error);
    }
  }
  if (faults.length > 0) throw faults[0];
}

import type { Platform } from '../../platform/ports.js';
import { positionOf } from '../run-index.js';
import { bodyOf, recordsIn, VersionedRecord } from '../../platform/versioned-record.js';
import type { Owner, Schedule } from './record.js';

const FORMAT_VERSION = 1;

/** What became of one instant of a schedule. */
export interface Outcome {
  scheduleId: string;
  projectId: string;
  dueAt: number;
  kind: 'started' | 'skipped' | 'refused' | 'cancelled';
  runId: string | null;
  message: string | null;
}

export type Verdict = Pick<Outcome, 'kind' | 'runId' | 'message'>;
type Named = Pick<Schedule, 'id' | 'account' | 'projectId'>;

function collectionOf({ account, projectId }: Owner): string {
  return projectId === null ? `outcomes-of-account:${account}` : `outcomes-of-project:${projectId}`;
}

function recordOf({ records }: Platform, owner: Owner, scheduleId: string, dueAt: number) {
  const id = positionOf({ createdAt: dueAt, runId: scheduleId });
  return new VersionedRecord<Outcome>(
    records,
    { collection: collectionOf(owner), id },
    FORMAT_VERSION,
  );
}

export function readOutcome(platform: Platform, schedule: Named, dueAt: number) {
  return recordOf(platform, schedule, schedule.id, dueAt).read();
}

export async function writeOutcome(
  platform: Platform,
  { id, account, projectId }: Named,
  dueAt: number,
  { kind, runId, message }: Verdict,
): Promise<void> {
  const outcome = { scheduleId: id, projectId, dueAt, kind, runId, message };
  // The project's copy comes first and goes last, as deleting a project goes by it.
  for (const owner of [projectId, null]) {
    const record = recordOf(platform, { account, projectId: owner }, id, dueAt);
    await record.update(() => outcome, { active: false });
  }
}

export async function removeOutcome(platform: Platform, schedule: Named, dueAt: number) {
  for (const projectId of [null, schedule.projectId]) {
    await recordOf(platform, { ...schedule, projectId }, schedule.id, dueAt).remove();
  }
}

/** The newest first. Their positions sort among those of runs. */
export async function* outcomesOf({ records }: Platform, owner: Owner, after?: string) {
  for await (const stored of recordsIn(records, collectionOf(owner), { after, descending: true })) {
    yield { position: stored.id, outcome: bodyOf(stored, FORMAT_VERSION) as Outcome };
  }
}

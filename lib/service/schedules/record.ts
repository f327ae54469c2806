import type { Person } from '../../crawl/run/record.js';
import type { Platform } from '../../platform/ports.js';
import type { IndexabilityInput } from '../../settings/indexability.js';
import type { Recurrence } from '../../settings/schedule.js';
import type { SettingsInput } from '../../settings/settings.js';
import { bodyOf, recordsIn, VersionedRecord } from '../../platform/versioned-record.js';

const SCHEDULES = 'schedules';
const FORMAT_VERSION = 1;

/** An instant that has come, and whose outcome is not in the log yet. */
export interface Firing {
  dueAt: number;
  /** Later instants that had passed as well, for which this run stands in. */
  missed: number;
  /** That of the run which the latest try is to create. */
  runId: string;
  triedAt: number;
  tries: number;
}

/** The one truth about a schedule. Its trigger is only a hint to look at it. */
export interface Schedule {
  id: string;
  account: string;
  projectId: string;
  createdBy: Person;
  /** Its maker's key was limited to the project. */
  isByProjectKey?: boolean;
  createdAt: number;
  recurrence: Recurrence;
  /** Set where it runs that check in place of an audit. */
  indexability: Partial<IndexabilityInput> | null;
  /** The project's, as they were when the schedule took them. Secrets are sealed. */
  projectSettings: SettingsInput;
  /** Laid over those. */
  settings: SettingsInput;
  /** Null once no run is left. */
  dueAt: number | null;
  /** The instant for which the trigger is known to be set. */
  armedFor: number | null;
  /** Upcoming instants at which it is not to run. */
  cancelled: number[];
  firing: Firing | null;
  lastRunId: string | null;
  /** Set when it was ended before its time. */
  endReason: string | null;
}

export function scheduleRecord({ records }: Platform, id: string) {
  return new VersionedRecord<Schedule>(records, { collection: SCHEDULES, id }, FORMAT_VERSION);
}

/** Those with a run to come, a firing to finish or a trigger to clear. */
export async function activeSchedules({ records }: Platform) {
  return (await records.listActive(SCHEDULES)).map((stored) => ({
    id: stored.id,
    open: () => bodyOf(stored, FORMAT_VERSION) as Schedule,
  }));
}

/** Lists an account's schedules. An entry is written before its schedule, so it may name none. */
const indexOf = (account: string) => `schedules-of-account:${account}`;

export function indexEntry(
  { records }: Platform,
  { account, projectId, id }: Pick<Schedule, 'account' | 'projectId' | 'id'>,
) {
  const key = { collection: indexOf(account), id: `${projectId}/${id}` };
  return new VersionedRecord(records, key, FORMAT_VERSION);
}

export interface Owner {
  account: string;
  /** Null for all of the account's projects. */
  projectId: string | null;
}

export async function scheduleIdsOf({ records }: Platform, { account, projectId }: Owner) {
  const prefix = projectId === null ? undefined : `${projectId}/`;
  const ids: string[] = [];
  for await (const { id } of recordsIn(records, indexOf(account), { after: prefix })) {
    if (!id.startsWith(prefix ?? '')) break;
    ids.push(id.slice(id.lastIndexOf('/') + 1));
  }
  return ids;
}

/** The oldest first. */
export async function schedulesOf(platform: Platform, owner: Owner): Promise<Schedule[]> {
  const ids = await scheduleIdsOf(platform, owner);
  const found = await Promise.all(ids.map((id) => scheduleRecord(platform, id).read()));
  return found
    .filter((schedule) => schedule !== null)
    .sort((a, b) => a.createdAt - b.createdAt || (a.id < b.id ? -1 : 1));
}

import { accountOf, projectIdOf, type RunRecord } from '../crawl/run/record.js';
import type { Records } from '../platform/ports.js';
import { recordsIn, VersionedRecord } from '../platform/versioned-record.js';

// Lists an account's runs, and a project's. An entry is written before its run, so it may name none.

const FORMAT_VERSION = 1;

export type RunList = { account: string } | { projectId: string };
type Indexed = Pick<RunRecord, 'runId' | 'createdAt' | 'account' | 'project' | 'projectId'>;

export interface RunEntry {
  runId: string;
  createdAt: number;
  /** Its place in a list, which sorts by time. */
  position: string;
}

function collectionOf(list: RunList): string {
  return 'account' in list
    ? `runs-of-account:${list.account}`
    : `runs-of-project:${list.projectId}`;
}

export function positionOf({ createdAt, runId }: Pick<RunRecord, 'createdAt' | 'runId'>): string {
  return `${String(createdAt).padStart(14, '0')}.${runId}`;
}

function entriesFor(records: Records, run: Indexed) {
  const projectId = projectIdOf(run);
  // The project's entry goes last, as deleting a project goes by it.
  const lists = [{ account: accountOf(run) }, ...(projectId === null ? [] : [{ projectId }])];
  return lists.map((list) => {
    const key = { collection: collectionOf(list), id: positionOf(run) };
    return new VersionedRecord(records, key, FORMAT_VERSION);
  });
}

export async function indexRun(records: Records, run: Indexed): Promise<void> {
  for (const entry of entriesFor(records, run).reverse()) await entry.create({}, { active: false });
}

export async function unindexRun(records: Records, run: Indexed): Promise<void> {
  for (const entry of entriesFor(records, run)) await entry.remove();
}

/** The newest first. */
export async function* runEntries(
  records: Records,
  list: RunList,
  after?: string,
): AsyncGenerator<RunEntry> {
  for await (const { id } of recordsIn(records, collectionOf(list), { after, descending: true })) {
    const [time, runId = ''] = id.split('.');
    yield { runId, createdAt: Number(time), position: id };
  }
}

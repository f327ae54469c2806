import type { Records } from '../platform/ports.js';
import type { Summary } from '../results/summary.js';
import { VersionedRecord } from '../platform/versioned-record.js';

// The command line writes these. They are named here, as a run's deletion must reach them.

export const DELIVERIES = 'deliveries';
const FORMAT_VERSION = 1;

type RecentRun = Pick<Summary, 'runId' | 'state' | 'endedAt' | 'extends'>;

/** The runs whose reports the command line wrote, the last to end first. */
export function recentRunsIn(records: Records) {
  const key = { collection: 'command-line', id: 'recent-runs' };
  return new VersionedRecord<{ runs: RecentRun[] }>(records, key, FORMAT_VERSION);
}

/** Otherwise `resume` and `last` would go on looking for the run. */
export async function forgetCommandLineRun(records: Records, runId: string): Promise<void> {
  await records.remove({ collection: DELIVERIES, id: runId });
  await recentRunsIn(records).update((recent) => {
    const runs = recent?.runs.filter((run) => run.runId !== runId) ?? [];
    return runs.length === (recent?.runs.length ?? 0) ? recent : { runs };
  });
}

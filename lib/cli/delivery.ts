import type { Records } from '../platform/ports.js';
import type { Summary } from '../results/summary.js';
import { DELIVERIES } from '../service/command-line-records.js';
import { VersionedRecord } from '../platform/versioned-record.js';
import { counted } from './terminal.js';

const FORMAT_VERSION = 1;

/** What the command line owes the user when a run ends. It is stored, so that `resume` owes the same. */
export interface Delivery {
  outDir: string;
  failOn?: 'error' | 'warning' | 'new';
  minPages?: number;
}

function recordOf(records: Records, id: string): VersionedRecord<Delivery> {
  return new VersionedRecord(records, { collection: DELIVERIES, id }, FORMAT_VERSION);
}

export function readDelivery(records: Records, id: string): Promise<Delivery | null> {
  return recordOf(records, id).read();
}

export async function saveDelivery(
  records: Records,
  id: string,
  delivery: Delivery,
  status: 'owed' | 'made',
): Promise<void> {
  await recordOf(records, id).update(() => delivery, { active: status === 'owed' });
}

/** Also runs that had ended, when the process was killed while it wrote their files. */
export async function undeliveredRunIds(records: Records): Promise<string[]> {
  return (await records.listActive(DELIVERIES)).map(({ id }) => id);
}

/** Why the run does not pass the CI gate; empty when it does. */
export function gateFailures({ failOn, minPages }: Delivery, summary: Summary): string[] {
  const { error, warning } = summary.findingsBySeverity;
  const failures: string[] = [];
  if (failOn === 'error' && error > 0) failures.push(`--fail-on error: ${counted(error, 'error')}`);
  if (failOn === 'warning' && error + warning > 0) {
    failures.push(`--fail-on warning: ${counted(error, 'error')}, ${counted(warning, 'warning')}`);
  }
  const fresh = summary.changes?.counts['finding-new'] ?? 0;
  if (failOn === 'new' && fresh > 0)
    failures.push(`--fail-on new: ${counted(fresh, 'new finding')}`);
  // A challenge or a refusal is no page: a crawl that was shut out must not pass.
  const pagesRead = summary.pagesCrawled - summary.coverage.pagesUnread;
  if (minPages !== undefined && pagesRead < minPages) {
    failures.push(`--min-pages ${minPages}: ${counted(pagesRead, 'page')} read`);
  }
  return failures;
}

/** Says so when the gate had nothing to judge by, as it then passes whatever the findings. */
export function gateCaveat({ failOn }: Delivery, { changes }: Summary): string | null {
  if (failOn !== 'new' || changes !== undefined) return null;
  return '--fail-on new: there is no baseline to compare with, so no finding counts as new. Give --baseline, or --project with an earlier run.';
}

import type { RunRecord } from '../../lib/crawl/run/record.js';
import type { IndexabilityRecords } from '../../lib/indexability/records.js';
import type { Platform } from '../../lib/platform/ports.js';
import { indexabilityRecordsIn } from '../../lib/results/indexability-records.js';
import { openResult } from '../../lib/service/run-result.js';

/** Null for a full audit, and for a run without a result. */
export async function readIndexabilityRecords(
  platform: Platform,
  run: RunRecord,
): Promise<IndexabilityRecords | null> {
  if (run.indexability === undefined || run.resultKey === null) return null;
  const result = await openResult(platform, run);
  try {
    const [summary, ...others] = indexabilityRecordsIn(result);
    if (summary?.recordType !== 'SUMMARY') return null;
    const findings = others.filter((record) => record.recordType === 'FINDING');
    return { summary, findings, changes: others.filter((each) => each.recordType === 'CHANGE') };
  } finally {
    result.close();
  }
}

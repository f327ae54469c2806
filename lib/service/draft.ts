// The parts of a crawl's analysis. Each leaves a draft, from which another process can go on.
import type { AuditContext } from '../audit/audit.js';
import { digestsOf } from '../changes/setting-digests.js';
import { storeSettingDigests } from '../changes/store.js';
import { writeBaselineStatuses } from '../crawl/baseline-statuses.js';
import type { Digest, Draft, RunRecord } from '../crawl/run/record.js';
import type { Platform } from '../platform/ports.js';
import { ResultFile } from '../results/result-file.js';
import type { RunInfo, Summary } from '../results/summary.js';
import { writeResultFile } from '../results/write.js';
import { copyTo, type DatabaseSource } from '../sqlite/source.js';
import type { Step } from './analysis-step.js';
import { auditOf } from './audit-of.js';
import { addComparison, baselineOf, type Baseline } from './comparison-at-analysis.js';
import { digestOf } from './digest.js';
import { openResult, resultSourceOf } from './run-result.js';

export function contextOf(baseline: Baseline | null): AuditContext {
  return baseline !== null && 'earlier' in baseline ? { earlier: baseline.earlier } : {};
}

/** For the next crawl. */
export async function storeStatuses(
  platform: Platform,
  runId: string,
  resultKey: string,
): Promise<void> {
  const result = await openResult(platform, { runId, resultKey });
  try {
    await writeBaselineStatuses(platform.blobs, runId, result.pageStatuses());
  } finally {
    result.close();
  }
}

/** Its writer lets go of the audit, so that a comparison has that memory. */
async function checked(
  platform: Platform,
  run: RunRecord,
  baseline: Baseline | null,
  info: () => RunInfo,
) {
  const held = [await auditOf(platform, run, contextOf(baseline))];
  return (path: string): Summary => {
    const audit = held.pop();
    if (audit === undefined) throw new Error('The audit has been written already.');
    return writeResultFile(path, info(), audit);
  };
}

/** Runs the checks and stores the result file, with the comparison if there is time for that. */
export async function draftResult(
  platform: Platform,
  run: RunRecord,
  info: () => RunInfo,
  { resultKey, isLate }: Step,
): Promise<Draft> {
  const { runId } = run;
  const baseline = await baselineOf(platform, run);
  const write = await checked(platform, run, baseline, info);
  let digest: Digest | undefined;
  let owesComparison = false;
  await platform.blobs.putFile(resultKey, (path) => {
    const summary = write(path);
    storeSettingDigests(path, digestsOf(run.settings));
    owesComparison = baseline !== null && isLate();
    if (baseline !== null && !owesComparison) addComparison(path, summary, run, baseline);
    digest = digestOf(summary);
  });
  await storeStatuses(platform, runId, resultKey);
  return { resultKey, digest, owesComparison, published: [] };
}

function copy(source: DatabaseSource, path: string): Summary {
  copyTo(path, source);
  const result = ResultFile.open(path);
  try {
    return result.summary();
  } finally {
    result.close();
  }
}

/** Stores a copy of the draft that has the comparison. Of large files, only that one is on the disk. */
export async function compareDraft(
  platform: Platform,
  run: RunRecord,
  draft: Draft,
  { resultKey }: Step,
): Promise<Draft> {
  const baseline = await baselineOf(platform, run);
  if (baseline === null) return { ...draft, owesComparison: false };
  const source = await resultSourceOf(platform, { runId: run.runId, resultKey: draft.resultKey });
  await platform.blobs.putFile(resultKey, (path) =>
    addComparison(path, copy(source, path), run, baseline),
  );
  return { ...draft, resultKey, owesComparison: false };
}

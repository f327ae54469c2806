import { createHash } from 'node:crypto';
import { compareResults, type Comparison } from '../changes/compare.js';
import { writeComparisonFile } from '../changes/store.js';
import { isSettled, type RunRecord } from '../crawl/run/record.js';
import type { Platform } from '../platform/ports.js';
import { ResultFile } from '../results/result-file.js';
import type { Summary } from '../results/summary.js';
import type { DatabaseSource } from '../sqlite/source.js';
import { Refusal } from './refusal.js';
import { databaseAt, openResult, resultPathOf, resultSourceOf } from './run-result.js';

/** Its result lacks most of what a comparison looks at, which would pass for changes. */
export function notComparable(runId: string): Refusal {
  return new Refusal(
    'conflict',
    `Run ${runId} is an indexability audit, which is compared only with its own baseline. Its records hold the changes.`,
  );
}

export function assertNotOfIndexability({ runId, indexability }: Summary): void {
  if (indexability !== undefined) throw notComparable(runId);
}

/** Compares two result files. `later` is the second one's own summary. */
export function compareFiles(
  beforePath: DatabaseSource,
  afterPath: DatabaseSource,
): Comparison & { later: Summary } {
  const before = ResultFile.open(beforePath);
  try {
    const after = ResultFile.open(afterPath);
    try {
      for (const result of [before, after]) assertNotOfIndexability(result.summary());
      return { ...compareResults(before, after), later: after.summary() };
    } finally {
      after.close();
    }
  } finally {
    before.close();
  }
}

function comparable(run: RunRecord): RunRecord {
  if (run.resultKey !== null) return run;
  const why = isSettled(run) ? 'its analysis failed' : `it is ${run.state}`;
  throw new Refusal('conflict', `Run ${run.runId} has no result to compare: ${why}.`);
}

export function comparablePathOf(platform: Platform, run: RunRecord): Promise<string> {
  return resultPathOf(platform, comparable(run));
}

/** A run that is analysed again gets a new result key, and so a new comparison. */
function comparisonKeyOf(before: RunRecord, after: RunRecord): string {
  const pair = createHash('sha256').update(JSON.stringify([before.resultKey, after.resultKey]));
  return `results/${after.runId}/comparisons/${pair.digest('hex').slice(0, 24)}.sqlite`;
}

/** What `compareRuns` has made before, or else null. The caller closes it. */
export async function keptComparison(
  platform: Platform,
  before: RunRecord,
  after: RunRecord,
): Promise<ResultFile | null> {
  const source = await databaseAt(platform, comparisonKeyOf(before, after));
  return source === null ? null : ResultFile.open(source);
}

/**
 * Compares any two runs. The answer reads like the result of `after` with `before` as its baseline,
 * as far as `summary().changes`, `changes()` and the table `changes` go; its other tables are
 * empty. It is made once and kept with the later run, so paging is cheap. The caller closes it.
 */
export async function compareRuns(
  platform: Platform,
  before: RunRecord,
  after: RunRecord,
): Promise<ResultFile> {
  const kept = await keptComparison(platform, before, after);
  if (kept !== null) return kept;
  const { summary, changes, later } = compareFiles(
    await resultSourceOf(platform, comparable(before)),
    await resultSourceOf(platform, comparable(after)),
  );
  const resultKey = comparisonKeyOf(before, after);
  await platform.blobs.putFile(resultKey, (path) =>
    writeComparisonFile(path, { ...later, changes: summary }, changes),
  );
  return openResult(platform, { runId: after.runId, resultKey });
}

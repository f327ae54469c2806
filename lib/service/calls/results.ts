import { isIndexabilityRun, isSettled, type RunRecord } from '../../crawl/run/record.js';
import { ReadTimeout } from '../../platform/format.js';
import type { Change, ChangeSummary } from '../../results/change-rows.js';
import { queryRows, type Query, type QueryPage } from '../../results/query/query.js';
import { SOURCES, type RowOf, type TableName } from '../../results/query/sources.js';
import type { ResultFile } from '../../results/result-file.js';
import type { Call } from '../accounts/caller.js';
import { compareRuns, keptComparison, notComparable } from '../comparison.js';
import { areTooLargeForARequest, sendOnErrand } from '../errands.js';
import { Refusal } from '../refusal.js';
import { assertNotArchived } from '../retention/archive.js';
import { databaseAt, openResult } from '../run-result.js';
import { ownRun } from './access.js';

export type RunWithResult = RunRecord & { resultKey: string };

/** Results can expire before records do. */
export async function hasResultFile({ platform }: Call, { resultKey }: RunRecord) {
  return resultKey !== null && (await databaseAt(platform, resultKey)) !== null;
}

function whyNoResult(run: RunRecord): string {
  if (run.resultKey !== null) return 'has no result any more: its file has expired or was removed.';
  if (!isSettled(run)) return `has no result yet: it is ${run.state}.`;
  return 'has no result, as its analysis kept failing. Resuming it tries again.';
}

/** A run that is being analysed again keeps its result until the new one is there. */
export async function runWithResult(call: Call, runId: string): Promise<RunWithResult> {
  const run = await ownRun(call, runId);
  const { resultKey } = run;
  assertNotArchived(run);
  if (resultKey !== null && (await hasResultFile(call, run))) return { ...run, resultKey };
  throw new Refusal('conflict', `Run ${runId} ${whyNoResult(run)}`);
}

function inTime(error: unknown, runId: string): unknown {
  if (!(error instanceof ReadTimeout)) return error;
  return new Refusal(
    'conflict',
    `Run ${runId} is large, and this question reads more of it than one request has time for. Narrow the filters, lower the limit or leave out the total; or download result.sqlite.`,
  );
}

/** The file is open only until `read` returns. */
export async function withResult<Answer>(
  call: Call,
  runId: string,
  read: (result: ResultFile, run: RunWithResult) => Answer,
): Promise<Answer> {
  const run = await runWithResult(call, runId);
  const result = await openResult(call.platform, run);
  try {
    return read(result, run);
  } catch (error) {
    throw inTime(error, runId);
  } finally {
    result.close();
  }
}

export function queryResult<Name extends TableName>(
  call: Call,
  runId: string,
  table: Name,
  query: Query<RowOf<Name>>,
): Promise<QueryPage<RowOf<Name>>> {
  return withResult(call, runId, (result, { resultKey }) => {
    const source = SOURCES[table];
    if (!result.holds(source)) {
      throw new Refusal(
        'conflict',
        `The result of run ${runId} is older than the table of ${table}. Analyse the run again.`,
      );
    }
    return queryRows(result.database, source, query, resultKey);
  });
}

async function comparisonOf({ platform }: Call, before: RunRecord, after: RunRecord) {
  if (!areTooLargeForARequest(before, after)) return compareRuns(platform, before, after);
  const kept = await keptComparison(platform, before, after);
  if (kept !== null) return kept;
  const ofProfile = [before, after].find(isIndexabilityRun);
  if (ofProfile !== undefined) throw notComparable(ofProfile.runId);
  throw await sendOnErrand(platform, after.runId, { kind: 'compare', beforeId: before.runId });
}

/** What changed from one run to another, whether or not the one was the other's baseline. */
export async function compareAudits(
  call: Call,
  runIds: { before: string; after: string },
  query: Query<Change>,
): Promise<QueryPage<Change> & { summary: ChangeSummary }> {
  const before = await runWithResult(call, runIds.before);
  const after = await runWithResult(call, runIds.after);
  const comparison = await comparisonOf(call, before, after);
  try {
    const summary = comparison.summary().changes as ChangeSummary;
    const file = before.resultKey + after.resultKey;
    return { summary, ...queryRows(comparison.database, SOURCES.changes, query, file) };
  } catch (error) {
    throw inTime(error, after.runId);
  } finally {
    comparison.close();
  }
}

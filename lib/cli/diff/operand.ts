import { statSync } from 'node:fs';
import path from 'node:path';
import type { RunRecord } from '../../crawl/run/record.js';
import type { Platform } from '../../platform/ports.js';
import { assertResultFile, ResultFileError } from '../../results/file-header.js';
import { assertCanBeBaseline } from '../../service/baseline.js';
import { importBaseline } from '../../service/comparison-at-analysis.js';
import { comparablePathOf } from '../../service/comparison.js';
import { readRun } from '../../service/runs.js';
import { InputError } from '../../settings/parse.js';
import { lastRunId, previousRunId } from '../recent-runs.js';

const RECENT = new Map([
  ['last', lastRunId],
  ['previous', previousRunId],
]);

/** Null for what can only be a run's id. */
export function resultFileAt(typed: string): string | null {
  const found = statSync(typed, { throwIfNoEntry: false });
  // No run's id has a dot or a slash.
  if (found === undefined && !/[./\\]/.test(typed)) return null;
  const file = found?.isDirectory() ? path.join(typed, 'result.sqlite') : typed;
  try {
    assertResultFile(file);
  } catch (cause) {
    throw cause instanceof ResultFileError ? new InputError(cause.message, { cause }) : cause;
  }
  return file;
}

/** `typed` is a run's id, `last` or `previous`. */
export async function runIdNamed({ records }: Platform, typed: string): Promise<string> {
  return (await RECENT.get(typed)?.(records)) ?? typed;
}

/** `typed` is a run's id, `last`, `previous`, a result file, or a folder that `--out` wrote. */
async function operandOf(platform: Platform, typed: string): Promise<RunRecord | string> {
  const file = RECENT.has(typed) ? null : resultFileAt(typed);
  return file ?? readRun(platform, await runIdNamed(platform, typed));
}

export async function resultPathNamed(platform: Platform, typed: string): Promise<string> {
  const operand = await operandOf(platform, typed);
  return typeof operand === 'string' ? operand : comparablePathOf(platform, operand);
}

/** The id of the baseline that `--baseline` names. A file is copied, so `--out` may overwrite it. */
export async function baselineNamed(
  platform: Platform,
  typed: string,
  forRunId: string,
): Promise<string> {
  const operand = await operandOf(platform, typed);
  if (typeof operand === 'string') return importBaseline(platform, operand, forRunId);
  assertCanBeBaseline(operand);
  return operand.runId;
}

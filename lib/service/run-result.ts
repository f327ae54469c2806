import type { RunRecord } from '../crawl/run/record.js';
import { StorageError } from '../platform/format.js';
import type { Platform } from '../platform/ports.js';
import { diagnose } from '../platform/store-fault.js';
import { ResultFile } from '../results/result-file.js';
import { assertNotArchived } from './retention/archive.js';

export type ResultOwner = Pick<RunRecord, 'runId' | 'resultKey' | 'archivedAt'>;

/** The path of a settled run's SQLite result file. */
export async function resultPathOf({ blobs }: Platform, run: ResultOwner): Promise<string> {
  assertNotArchived(run);
  if (run.resultKey === null) {
    throw new StorageError(
      `Run ${run.runId} has no result yet, or its analysis kept failing. Resuming it tries again.`,
    );
  }
  const path = await blobs.readablePath(run.resultKey);
  if (path === null) throw new StorageError(`The result file ${run.resultKey} is missing.`);
  return path;
}

/** For an error that came of reading a result file. Analysing the run again makes a new one. */
export function isResultDamage(error: unknown): boolean {
  const { name, message } = error as Error;
  if (name === 'ResultFileError') return / is (?:damaged|not a Legwork)/.test(message);
  if (name === 'StorageError') return message.startsWith('The result file');
  return diagnose(error)?.kind === 'damaged';
}

export async function openResult(platform: Platform, run: RunRecord): Promise<ResultFile> {
  return ResultFile.open(await resultPathOf(platform, run));
}

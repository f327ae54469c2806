import type { RunRecord } from '../crawl/run/record.js';
import { StorageError } from '../platform/format.js';
import type { Platform } from '../platform/ports.js';
import { diagnose } from '../platform/store-fault.js';
import { ResultFile } from '../results/result-file.js';
import type { DatabaseSource } from '../sqlite/source.js';
import { assertNotArchived } from './retention/archive.js';

export type ResultOwner = Pick<RunRecord, 'runId' | 'resultKey' | 'archivedAt'>;

/** For questions, which need only parts of the file. Null where there is no such blob. */
export function databaseAt({ blobs }: Platform, key: string): Promise<DatabaseSource | null> {
  return blobs.readableDatabase?.(key) ?? blobs.readablePath(key);
}

async function located<Source>(
  run: ResultOwner,
  find: (key: string) => Promise<Source | null>,
): Promise<Source> {
  assertNotArchived(run);
  if (run.resultKey === null) {
    throw new StorageError(
      `Run ${run.runId} has no result yet, or its analysis kept failing. Resuming it tries again.`,
    );
  }
  const source = await find(run.resultKey);
  if (source === null) throw new StorageError(`The result file ${run.resultKey} is missing.`);
  return source;
}

/** For an error that came of reading a result file. Analysing the run again makes a new one. */
export function isResultDamage(error: unknown): boolean {
  const { name, message } = error as Error;
  if (name === 'ResultFileError') return / is (?:damaged|not a Legwork)/.test(message);
  if (name === 'StorageError') return message.startsWith('The result file');
  return diagnose(error)?.kind === 'damaged';
}

/** The path of a settled run's SQLite result file, for reading all of it. */
export function resultPathOf({ blobs }: Platform, run: ResultOwner): Promise<string> {
  return located(run, (key) => blobs.readablePath(key));
}

export function resultSourceOf(platform: Platform, run: ResultOwner): Promise<DatabaseSource> {
  return located(run, (key) => databaseAt(platform, key));
}

export async function openResult(platform: Platform, run: ResultOwner): Promise<ResultFile> {
  return ResultFile.open(await resultSourceOf(platform, run));
}

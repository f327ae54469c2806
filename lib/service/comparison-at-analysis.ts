import { createHash } from 'node:crypto';
import { copyFileSync, createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { EarlierPages } from '../audit/site/earlier.js';
import { earlierPagesOf } from '../changes/earlier-pages.js';
import { storeChanges } from '../changes/store.js';
import { writeBaselineStatuses } from '../crawl/baseline-statuses.js';
import type { RunRecord } from '../crawl/run/record.js';
import { RunStore } from '../crawl/run/store.js';
import { StorageError } from '../platform/format.js';
import type { Platform } from '../platform/ports.js';
import { ResultFile } from '../results/result-file.js';
import type { Summary } from '../results/summary.js';
import { InputError } from '../settings/parse.js';
import type { DatabaseSource } from '../sqlite/source.js';
import { isSoundEnding } from './comparison-baseline.js';
import { assertNotOfIndexability, compareFiles } from './comparison.js';
import { databaseAt } from './run-result.js';

/** A baseline as analysis finds it: readable, or else with a note that says why not. */
export type Baseline = { source: DatabaseSource; earlier: EarlierPages } | { note: string };

/** An imported file's id is `RUN/file-DIGEST`, so it is archived and deleted with that run's result. */
const IMPORTED = '/file-';

function importedKeyOf(id: string): string {
  return `results/${id}/imported.sqlite`;
}

/** Copies a result file into the store, for a run that is about to start. Returns the copy's id. */
export async function importBaseline(
  { blobs }: Platform,
  path: string,
  runId: string,
): Promise<string> {
  const file = ResultFile.open(path);
  try {
    const summary = file.summary();
    assertNotOfIndexability(summary);
    if (!isSoundEnding(summary) || summary.migration !== undefined) {
      const what = summary.migration ? 'a migration check' : `a run that ended ${summary.state}`;
      const reason = summary.stopReason === null ? '' : ` (${summary.stopReason})`;
      throw new InputError(`${path} cannot be a baseline: it is the result of ${what}${reason}.`);
    }
    const hash = createHash('sha256');
    await pipeline(createReadStream(path), hash);
    const id = runId + IMPORTED + hash.digest('hex').slice(0, 24);
    await blobs.putFile(importedKeyOf(id), (copy) => copyFileSync(path, copy));
    await writeBaselineStatuses(blobs, id, file.pageStatuses());
    return id;
  } finally {
    file.close();
  }
}

/** For a run that did not start after all. */
export async function dropImportedBaseline(platform: Platform, runId: string): Promise<void> {
  if ((await new RunStore(platform, runId).read()) !== null) return;
  await platform.blobs.removeAll(`results/${runId}/`);
}

function noteOn(id: string, why: string): { note: string } {
  const what = id.includes(IMPORTED)
    ? "the copy of the baseline's file"
    : `the result of the baseline, run ${id},`;
  return { note: `Nothing was compared: ${what} ${why}.` };
}

function unreadable(id: string, error: unknown): { note: string } {
  // The message may name a path on the server, which is nothing for a report.
  const isTooNew = (error as Error).message.includes('format version');
  return noteOn(id, isTooNew ? 'is from a later release' : 'is damaged');
}

/** Null for a run without one. A failing store is thrown, so that the analysis is tried again. */
export async function baselineOf(platform: Platform, run: RunRecord): Promise<Baseline | null> {
  const id = run.baselineRunId;
  if (id === undefined || run.settings.migration.length > 0) return null;
  const isImported = id.includes(IMPORTED);
  let record: RunRecord | null;
  try {
    record = isImported ? null : await new RunStore(platform, id).read();
  } catch (error) {
    if (error instanceof StorageError) return unreadable(id, error);
    throw error;
  }
  if (record?.archivedAt !== undefined) return noteOn(id, 'is archived');
  const key = isImported ? importedKeyOf(id) : record?.resultKey;
  const source = key ? await databaseAt(platform, key) : null;
  if (source === null) return noteOn(id, 'is gone');
  let file: ResultFile | undefined;
  try {
    file = ResultFile.open(source);
    return { source, earlier: earlierPagesOf(file) };
  } catch (error) {
    if (typeof source !== 'string' && !isDamage(error)) throw error;
    return unreadable(id, error);
  } finally {
    file?.close();
  }
}

function isDamage(error: unknown): boolean {
  const { code = '', name } = error as NodeJS.ErrnoException;
  return (
    /^SQLITE_(?:CORRUPT|NOTADB)/.test(code) || ['ResultFileError', 'SyntaxError'].includes(name)
  );
}

/** Adds the comparison to a run's new result file, or a note where there can be none. */
export function addComparison(path: string, summary: Summary, run: RunRecord, baseline: Baseline) {
  const addNote = ({ note }: { note: string }) =>
    storeChanges(path, { ...summary, notes: [...summary.notes, note] }, []);
  if ('note' in baseline) return addNote(baseline);
  let comparison;
  try {
    comparison = compareFiles(baseline.source, path);
  } catch (error) {
    if (!isDamage(error)) throw error;
    return addNote(unreadable(run.baselineRunId ?? '', error));
  }
  storeChanges(path, { ...summary, changes: comparison.summary }, comparison.changes);
}

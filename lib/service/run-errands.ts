import { isSettled, type RunRecord } from '../crawl/run/record.js';
import { RunStore } from '../crawl/run/store.js';
import type { Platform } from '../platform/ports.js';
import { compareRuns } from './comparison.js';
import { errandAt, errandsPrefixOf, type Errand } from './errands.js';
import { publishSettled } from './publish.js';
import { restoreRun } from './retention/archive.js';

/** One that no longer makes sense is done. */
async function carryOut(platform: Platform, run: RunRecord, errand: Errand): Promise<void> {
  if (errand.kind === 'restore') {
    await restoreRun(platform, run.runId);
    return;
  }
  const { runId, resultKey, archivedAt } = run;
  if (resultKey === null || archivedAt !== undefined) return;
  if (errand.kind !== 'compare') return publishSettled(platform, runId, resultKey);
  const before = await new RunStore(platform, errand.beforeId).read();
  if (!before?.resultKey || before.archivedAt !== undefined) return;
  (await compareRuns(platform, before, run)).close();
}

/**
 * Does one errand that an ended run is owed, and sends for the next. Safe to repeat. It takes the
 * one that was asked for last, so that one which keeps failing holds no later one up.
 */
export async function runErrand(platform: Platform, runId: string): Promise<void> {
  const run = await new RunStore(platform, runId).read();
  if (run === null || !isSettled(run)) return;
  const owed = [];
  for (const key of await platform.blobs.list(errandsPrefixOf(runId))) {
    const stored = await errandAt(platform, key);
    if (stored !== null) owed.push({ key, ...stored });
  }
  const [latest, ...others] = owed.sort((a, b) => b.sentAt - a.sentAt);
  if (latest === undefined) return;
  await carryOut(platform, run, latest.errand);
  await platform.blobs.remove(latest.key);
  if (others.length > 0) await platform.queue.send({ runId, step: 'analysis' });
}

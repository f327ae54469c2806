import type { RunRecord } from '../crawl/run/record.js';
import type { Blobs } from '../platform/ports.js';
import { interimPrefixOf } from './large-analysis/interim.js';

function keysIn({ resultKey, draft, reading }: RunRecord): string[] {
  return [resultKey, draft?.resultKey, reading?.linksKey].filter((key) => typeof key === 'string');
}

/**
 * Removes the blobs that a step of the analysis has made needless. The step is recorded by now, so
 * a removal that fails must not undo it or hold up its alerts: that costs only storage.
 */
export async function removeLeftovers(
  blobs: Blobs,
  before: RunRecord,
  after: RunRecord,
): Promise<void> {
  const kept = keysIn(after);
  const removals = keysIn(before)
    .filter((key) => !kept.includes(key))
    .map((key) => blobs.remove(key));
  await Promise.allSettled(removals);
  // A first step that died has left blobs and no note of them.
  const mayHaveInterim = before.reading !== undefined || after.resultKey === before.resultKey;
  if (after.state !== 'analysing' && mayHaveInterim)
    await blobs.removeAll(interimPrefixOf(after.runId)).catch(() => undefined);
}

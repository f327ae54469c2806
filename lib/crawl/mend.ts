import { isDamage, StorageError, unlessDamaged } from '../platform/format.js';
import type { Blobs, Platform } from '../platform/ports.js';
import { ROUND_FILES_START } from './cluster/round-files.js';
import { FIRST_OWNER, Journal, type Span } from './journal.js';
import { isIndexabilityRun, type RunRecord } from './run/record.js';
import { RunStore } from './run/store.js';
import { Traffic } from './traffic.js';

/** A disk that keeps spoiling what is written must not keep a crawl going for ever. */
const MOST_MENDS = 3;

/** Stands in for a lost snapshot's list. A delta that was never committed holds true answers too. */
async function spansInStore(blobs: Blobs, prefix: string): Promise<Span[]> {
  const counts = new Map([[FIRST_OWNER, 1]]);
  for (const key of await blobs.list(prefix)) {
    if (key.startsWith(prefix + ROUND_FILES_START)) continue;
    const [, owner, index] = /^journals\/[^/]+\/([^/]+)-(\d+)\.json\.gz$/.exec(key) ?? [];
    if (owner !== undefined) counts.set(owner, Math.max(counts.get(owner) ?? 0, Number(index) + 1));
  }
  return [...counts].map(([owner, count]) => ({ owner, count }));
}

/** Reads every delta. `spentMs` grows from leg to leg, so it puts spans in order. */
async function survey(journal: Journal, { owner, count }: Span) {
  const lost: number[] = [];
  let spentMs = Infinity;
  for (let index = 0; index < count; index += 1) {
    const delta = await unlessDamaged(() => journal.delta(owner, index));
    if (delta === null) lost.push(index);
    else spentMs = Math.min(spentMs, delta.traffic.spent.beforeFirstByte);
  }
  return { span: { owner, count, ...(lost.length > 0 && { lost }) }, spentMs };
}

/** Why the run cannot do without what is lost; null when it can. */
function obstacleTo(run: RunRecord, isFirstLost: boolean): string | null {
  const { settings, resultKey, ending, mends = 0 } = run;
  if (resultKey !== null) return 'The run keeps its result, but cannot be analysed again.';
  if (isIndexabilityRun(run)) return 'An indexability audit requests no page twice: start another.';
  if (mends >= MOST_MENDS) return `That has happened ${mends} times before: check the disk.`;
  if (!isFirstLost) return null;
  if (settings.listUrls.length > 0 || settings.migration.length > 0)
    return 'The list of URLs was kept only there: start a new audit.';
  return ending !== null && !['completed', 'partial'].includes(ending.state)
    ? 'Start a new audit.'
    : null;
}

/**
 * For the holder of the lease, who has met `error`. If that came of a damaged or missing blob of
 * the run's journal, it leaves the run due again on what can still be read, so that the crawl
 * requests the rest once more. Otherwise it throws. Null when the lease is lost.
 */
export async function mendJournal(
  platform: Platform,
  run: RunRecord,
  error: unknown,
): Promise<RunRecord | null> {
  const { runId, lease, state, settings } = run;
  const prefix = `journals/${runId}/`;
  if (!isDamage(error) || !error.message.includes(prefix) || lease === null) throw error;
  const store = new RunStore(platform, runId);
  // A successor may have replaced the snapshot while this one stood still.
  if ((await store.read())?.lease?.owner !== lease.owner) return null;

  const journal = new Journal(platform.blobs, runId);
  const known = await unlessDamaged(() => journal.allSpans(run.journal));
  const surveyed = [];
  for (const span of known ?? (await spansInStore(platform.blobs, prefix)))
    surveyed.push(await survey(journal, span));
  const [first, ...later] = surveyed;
  if (known === null) later.sort((a, b) => a.spentMs - b.spentMs || 0);
  const spans = [{ owner: FIRST_OWNER, count: 1 }, ...later.map(({ span }) => span)];
  const isFirstLost = first?.span.lost !== undefined;

  const obstacle = obstacleTo(run, isFirstLost);
  if (obstacle !== null) {
    if (state === 'analysing') await store.apply({ type: 'abandon', owner: lease.owner });
    throw new StorageError(`${error.message} ${obstacle}`, { cause: error });
  }
  // An analysis may not write to the journal. The leg that follows will find the same.
  if (isFirstLost && state !== 'analysing') {
    const list = { key: 'list', kind: 'list', urls: [], rejectedRows: [] };
    await journal.begin({
      traffic: new Traffic(settings).save(0),
      results: [JSON.stringify(list)],
    });
  }
  return store.apply({ type: 'mend', owner: lease.owner, journal: { snapshot: null, spans } });
}

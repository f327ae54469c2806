import type { Blobs, Clock } from '../../platform/ports.js';
import { SECOND, sleep } from '../../platform/time.js';
import { openAccess } from '../access.js';
import { BaselineStatuses } from '../baseline-statuses.js';
import { CrawlHours } from '../crawl-hours.js';
import { CrawlLoop, LeaseGone } from '../crawl-loop.js';
import { Scope } from '../frontier/scope.js';
import { HostShare } from '../host-share/share.js';
import { Isolation } from '../isolation.js';
import { Journal } from '../journal.js';
import type { Engine } from '../leg.js';
import type { RunRecord } from '../run/record.js';
import { openRoundOf, type SliceClaim } from '../run/rounds.js';
import { RunStore } from '../run/store.js';
import { Traffic } from '../traffic.js';
import { RoundFiles, spansOfSlice } from './round-files.js';
import { SliceLog } from './slice-log.js';
import { SliceSource } from './slice-source.js';

/** One iteration of the state machine's Map. */
export interface SliceOrder {
  runId: string;
  roundId: string;
  slice: number;
}

export interface SliceOptions {
  /** Requests still in flight after this long are dropped. Lambda's clock sets it. */
  budgetMs?: number;
  /** With the number of pages that a checkpoint has added. */
  onPages?: (pages: number) => void;
}

/** `not-claimed`: the slice or its round is over. `lost`: that came about meanwhile. */
export type SliceOutcome = 'done' | 'gave-up' | 'not-claimed' | 'lost';

/** How soon the other workers hear that the site has turned one away. */
const SYNC_EVERY_MS = SECOND;
/** A retry gets this long even after the round's time: enough to come to what killed the last try. */
const LEAST_RETRY_MS = 30 * SECOND;

/** The slice as its last checkpoint left it. */
async function restoreSlice(blobs: Blobs, run: RunRecord, { roundId, slice }: SliceClaim) {
  const files = new RoundFiles(blobs, run.runId, roundId);
  const [briefing, tasks] = await Promise.all([files.briefing(), files.tasksOf(slice)]);
  const source = new SliceSource(tasks);
  let { traffic } = briefing;
  const spans = spansOfSlice(run, roundId, slice);
  for await (const delta of new Journal(blobs, run.runId).deltas(spans)) {
    for (const result of delta.results) source.settle(result);
    traffic = delta.traffic;
  }
  const scope = new Scope(run.settings, () => undefined, briefing.scope);
  return { source, scope, traffic: new Traffic(run.settings, traffic) };
}

async function keepInSync(share: HostShare, clock: Clock, signal: AbortSignal): Promise<void> {
  await sleep(clock, SYNC_EVERY_MS, signal);
  for (; !signal.aborted; await sleep(clock, SYNC_EVERY_MS, signal)) await share.sync();
}

/** Fetches and parses one slice of a round, from its last checkpoint on. Only a fault throws. */
export async function crawlSlice(
  { platform, web }: Engine,
  { runId, roundId, slice: index }: SliceOrder,
  { budgetMs = Infinity, onPages }: SliceOptions = {},
): Promise<SliceOutcome> {
  const { clock, blobs } = platform;
  const abandonAt = clock.now() + budgetMs;
  const store = new RunStore(platform, runId);
  const claim = { roundId, slice: index, owner: platform.randomId() };
  const run = await store.apply({ type: 'claim-slice', ...claim });
  const round = run && openRoundOf(run);
  const slice = round?.slices[index];
  if (run === null || round === null || slice === undefined) return 'not-claimed';

  const { settings } = run;
  const [{ source, scope, traffic }, baseline, hours, { connection, session }] = await Promise.all([
    restoreSlice(blobs, run, claim),
    BaselineStatuses.read(blobs, run.baselineRunId),
    CrawlHours.from(settings, clock.now()),
    openAccess(settings, platform.secrets, null),
  ]);
  const client = web.openClient(run.addressPolicy, connection);
  const share = new HostShare(platform, run, traffic, { index, count: round.slices.length });
  const left = new AbortController();

  const crawl = async (): Promise<SliceOutcome> => {
    void keepInSync(share, clock, left.signal);
    const isRetry = slice.claims > 1;
    const effort = () => loop.crawler.effort;
    const log = new SliceLog({ platform, store, runId, claim, traffic, isRetry, effort, onPages });
    const roundLeftMs = (round.startedAt ?? 0) + round.workMs - clock.now();
    const loop: CrawlLoop = new CrawlLoop({
      ...{ settings, clock, client, session, baseline, source, scope, traffic, hours, log },
      earlierRun: null,
      isolation: new Isolation({ ...slice, settings }),
      workMs: Math.max(roundLeftMs, isRetry ? Math.min(round.workMs, LEAST_RETRY_MS) : 0),
      abandonAt,
    });
    if (run.request === null) await loop.run();
    const end = source.isTurnedAway || loop.crawler.lostHost !== null ? 'gave-up' : 'done';
    await log.commit(null, end);
    return end;
  };
  try {
    return await share.during(crawl);
  } catch (error) {
    if (error instanceof LeaseGone) return 'lost';
    throw error;
  } finally {
    left.abort();
    await client.close();
  }
}

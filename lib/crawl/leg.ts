import type { Web } from '../fetch/http.js';
import { isDamage } from '../platform/format.js';
import type { Platform } from '../platform/ports.js';
import { openAccess } from './access.js';
import { BaselineStatuses } from './baseline-statuses.js';
import { trafficAfterRound } from './cluster/merge.js';
import { oneWorkerReason } from './cluster/sizing.js';
import { CrawlHours } from './crawl-hours.js';
import { EarlierRun } from './earlier/earlier-run.js';
import { HostShare } from './host-share/share.js';
import { restoreSample, SampleLeg } from './indexability/leg.js';
import { Journal } from './journal.js';
import { LegLoop, type LegOptions } from './leg-loop.js';
import { mendJournal } from './mend.js';
import { isIndexabilityRun, LEGS_PER_CHAIN, type RunRecord } from './run/record.js';
import { openRoundOf } from './run/rounds.js';
import { RunStore } from './run/store.js';
import { Traffic } from './traffic.js';

export type { LegEvent } from './leg-loop.js';

export interface Engine {
  platform: Platform;
  web: Web;
}

export type LegOutcome =
  /** Another holds the run, or no leg is due. */
  | { kind: 'not-claimed' }
  /** Another has taken the run over. */
  | { kind: 'lost' }
  /** The state machine is to start the workers of the run's round. */
  | { kind: 'fanned-out'; run: RunRecord }
  /** `chain-ended` sends no message: the caller, or else the sweep, starts the next chain. */
  | { kind: 'handed-over' | 'chain-ended' | 'waiting' | 'paused' | 'crawl-ended'; run: RunRecord };

async function handOver({ queue, clock }: Platform, run: RunRecord): Promise<LegOutcome> {
  const { runId, state } = run;
  if (state === 'paused') return { kind: 'paused', run };
  if (openRoundOf(run) !== null) return { kind: 'fanned-out', run };
  if (state === 'analysing') {
    await queue.send({ runId, step: 'analysis' });
    return { kind: 'crawl-ended', run };
  }
  if (state === 'waiting' && (run.dueAt ?? 0) > clock.now()) return { kind: 'waiting', run };
  if (state === 'crawling' && run.leg % LEGS_PER_CHAIN === 1) return { kind: 'chain-ended', run };
  await queue.send({ runId, step: 'leg' });
  return { kind: 'handed-over', run };
}

/** Claims the run, crawls until the leg's time is up, and hands over. Only a fault throws. */
export async function runLeg(
  { platform, web }: Engine,
  runId: string,
  options: LegOptions = {},
): Promise<LegOutcome> {
  const abandonAt = platform.clock.now() + (options.budgetMs ?? Infinity);
  const store = new RunStore(platform, runId);
  const found = await store.read();
  const isRevival = Boolean(found?.lease);
  const owner = platform.randomId();
  const run = await store.apply({
    type: 'claim',
    step: 'leg',
    owner,
    process: platform.processes.self,
    aloneBecause: (found && oneWorkerReason(found, platform)) ?? undefined,
  });
  if (run === null) return { kind: 'not-claimed' };
  if (run.lease?.owner !== owner) return handOver(platform, run);

  const hours = await CrawlHours.from(run.settings, platform.clock.now());
  const unlessLost = async (error: unknown) => {
    // A successor may have replaced the snapshot while this leg stood still.
    if ((await store.read())?.lease?.owner !== owner) return null;
    throw error;
  };
  if (isIndexabilityRun(run)) {
    const sampled = await restoreSample(platform.blobs, run).catch(unlessLost);
    if (sampled === null) return { kind: 'lost' };
    const client = web.openClient(run.addressPolicy);
    const parts = { platform, store, run, owner, client, hours, isRevival, abandonAt, ...sampled };
    const left = await new HostShare(platform, run, sampled.traffic)
      .during(() => new SampleLeg(parts, options).run(), options.signal)
      .finally(() => client.close());
    return left === null ? { kind: 'lost' } : handOver(platform, left);
  }

  const journal = new Journal(platform.blobs, runId);
  const restored = await journal
    .restore(run.settings, run.journal)
    .catch((error: unknown) => mendJournal(platform, run, error));
  if (restored === null) return { kind: 'lost' };
  if ('runId' in restored) return handOver(platform, restored);
  const { frontier, earlier } = restored;
  const merged = await trafficAfterRound(platform.blobs, run)
    .catch(unlessLost)
    .catch((error: unknown) => {
      // Without the round's briefing, the traffic of the last worker to commit has to do.
      if (!isDamage(error)) throw error;
      return undefined;
    });
  if (merged === null) return { kind: 'lost' };
  const traffic = new Traffic(run.settings, merged ?? restored.traffic);
  const isFirst = run.epoch === 1;
  options.onEvent?.({
    type: 'leg-started',
    leg: run.leg,
    isFirst,
    isRevival,
    counts: frontier.counts,
  });

  const earlierRun = await EarlierRun.of(platform, run);
  const baseline = await BaselineStatuses.read(platform.blobs, run.baselineRunId);
  const { connection, session } = await openAccess(run.settings, platform.secrets, run.cookies);
  const client = web.openClient(run.addressPolicy, connection);
  const parts = { platform, store, run, owner, frontier, traffic, session, earlier };
  const setUp = { client, earlierRun, baseline, hours, isRevival, abandonAt };
  const left = await new HostShare(platform, run, traffic)
    .during(() => new LegLoop(parts, setUp, options).run(), options.signal)
    .finally(() => client.close());
  return left === null ? { kind: 'lost' } : handOver(platform, left);
}

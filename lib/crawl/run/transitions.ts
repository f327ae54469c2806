import type { Ending } from '../../facts/ending.js';
import type { RunMessage, Timing } from '../../platform/ports.js';
import { DAY } from '../../platform/time.js';
import { CANCELLED, DEAD, internalError, PAUSE_EXPIRED } from './endings.js';
import { isSettled, type Digest, type Lease, type Round, type RunRecord } from './record.js';
import { afterDeath, afterRoundEvent, takingOverRound, withLegTimeSpent } from './rounds.js';
import type { RoundEvent } from './rounds.js';

/** What a leg commits. */
export interface Checkpoint extends Pick<
  RunRecord,
  'journal' | 'counts' | 'cookies' | 'suspect' | 'pulse'
> {
  /** A request was settled since the last checkpoint. */
  progressed: boolean;
}

export type LegEnd =
  | { kind: 'finished'; ending: Ending }
  /** `ending` applies when no leg is left. */
  | { kind: 'out-of-time'; ending: Ending }
  | { kind: 'wait'; until: number; reason?: RunRecord['waitsFor'] }
  | { kind: 'pause' }
  /** Workers go on with the leg, of whose time it has used `spentMs`. */
  | { kind: 'fan-out'; round: Round; spentMs: number };

type Claimant = Omit<Lease, 'expiresAt'> & Pick<RunRecord, 'aloneBecause'>;

export type RunEvent =
  | RoundEvent
  | ({ type: 'claim'; step: RunMessage['step'] } & Claimant)
  | { type: 'checkpoint'; owner: string; checkpoint: Checkpoint }
  | { type: 'release'; owner: string; checkpoint: Checkpoint; end: LegEnd }
  | ({ type: 'drafted'; owner: string } & Pick<RunRecord, 'draft' | 'reading'>)
  | { type: 'analysed'; owner: string; resultKey: string; digest?: Digest; isPublished?: boolean }
  | { type: 'published'; resultKey: string }
  | { type: 'sweep' }
  | { type: 'ask'; request: 'pause' | 'cancel' }
  | { type: 'resume' }
  /** Whatever drives the run has given up on its crawl, or on its analysis. */
  | { type: 'fail'; message: string }
  | { type: 'abandon'; owner?: string }
  /** A step of this process was stopped by its store. */
  | { type: 'withdraw'; process: string; reason: string }
  /** `journal` names what can still be read. */
  | { type: 'mend'; owner: string; journal: RunRecord['journal'] }
  | { type: 'serve' }
  /** `resultKey` is the one that was packed. */
  | { type: 'archived'; resultKey: string }
  | { type: 'restored' }
  | { type: 'amend' | 'analyse-again'; settings: RunRecord['settings'] };

export interface Circumstances {
  now: number;
  timing: Timing;
  isGone: (process: string) => boolean;
}

/** A page is skipped once this many legs have died while fetching it alone. */
export const DEATHS_TO_SKIP = 2;

const LONGEST_PAUSE_MS = 7 * DAY;

/** A pause at the command line holds no credit, and lasts until someone resumes it. */
export function pauseEndOf({ state, isServed, pausedAt }: RunRecord): number | null {
  if (state !== 'paused' || !isServed || pausedAt === undefined) return null;
  return pausedAt + LONGEST_PAUSE_MS;
}

export function hasLiveLease({ lease }: RunRecord, { now, isGone }: Circumstances): boolean {
  return (
    lease !== null && lease.expiresAt > now && !(lease.process !== null && isGone(lease.process))
  );
}

/** The step that would move the run on, if nothing holds it. */
export function dueStep(run: RunRecord, now: number): RunMessage['step'] | null {
  if (run.state === 'analysing') return 'analysis';
  if (run.state === 'waiting') return (run.dueAt ?? 0) <= now ? 'leg' : null;
  return run.state === 'queued' || run.state === 'crawling' ? 'leg' : null;
}

export function isIdle(run: RunRecord, { now, timing }: Circumstances): boolean {
  return now - run.checkpointAt >= timing.reviveAfterMs;
}

/** Every change to a run record. Returns null when the event does not apply. */
export function transition(run: RunRecord, event: RunEvent, at: Circumstances): RunRecord | null {
  if (event.type === 'serve') return run.isServed ? null : { ...run, isServed: true };
  if (isSettled(run)) return afterSettling(run, event, at);
  const holdsLease = 'owner' in event && run.lease?.owner === event.owner;
  switch (event.type) {
    case 'claim':
      // A claimant whose reply was lost knows its own write.
      if (holdsLease) return run;
      if (hasLiveLease(run, at) || dueStep(run, at.now) !== event.step) return null;
      return event.step === 'leg' ? claimLeg(run, event, at) : claimAnalysis(run, event, at);
    case 'checkpoint':
      return holdsLease ? endIfStalled(commit(run, event.checkpoint, at), at) : null;
    case 'release':
      return holdsLease ? release(commit(run, event.checkpoint, at), event.end, at) : null;
    case 'claim-slice':
    case 'commit-slice':
    case 'end-round':
      return inRound(run, event, at);
    case 'drafted': {
      const { draft, reading } = event;
      if (!holdsLease) return null;
      return { ...run, draft, reading, lease: null, attempts: 0, checkpointAt: at.now };
    }
    case 'analysed': {
      const { resultKey, digest, isPublished } = event;
      const publishedFrom = isPublished ? resultKey : undefined;
      return holdsLease ? settle({ ...run, resultKey, digest, publishedFrom }, at) : null;
    }
    case 'published':
    case 'analyse-again':
    case 'archived':
    case 'restored':
      return null;
    case 'sweep':
      if ((pauseEndOf(run) ?? Infinity) <= at.now) return toAnalysis(run, PAUSE_EXPIRED, at);
      if (run.state !== 'crawling' || run.lease === null || !isIdle(run, at)) return null;
      return endIfHopeless(countStall(run, at), at);
    case 'fail':
      return run.state === 'analysing' ? null : toAnalysis(run, internalError(event.message), at);
    case 'abandon':
      if (hasLiveLease(run, at) && !holdsLease) return null;
      return run.state === 'analysing' ? settle(run, at) : null;
    case 'withdraw':
      if (run.lease?.process !== event.process) return null;
      return { ...giveBack(run), storeFault: event.reason };
    case 'mend':
      return holdsLease ? mend(run, event.journal, at) : null;
    case 'ask':
      if (run.state === 'analysing' || run.request === 'cancel') return null;
      if (hasLiveLease(run, at)) return { ...run, request: event.request };
      return obey({ ...run, request: event.request }, at);
    case 'amend':
      if (run.state === 'analysing' || hasLiveLease(run, at)) return null;
      // A leg whose lease has only lapsed must not go on under the old settings.
      return {
        ...run,
        settings: event.settings,
        lease: run.lease && { ...run.lease, owner: 'none' },
      };
    case 'resume':
      if (run.request === 'pause') return { ...run, request: null };
      return run.state === 'paused' ? { ...run, state: 'queued', checkpointAt: at.now } : null;
  }
}

function afterSettling(run: RunRecord, event: RunEvent, at: Circumstances): RunRecord | null {
  if (run.archivedAt !== undefined) {
    return event.type === 'restored' ? { ...run, archivedAt: undefined, restoredAt: at.now } : null;
  }
  if (event.type === 'archived' || event.type === 'published') {
    if (event.resultKey !== run.resultKey) return null;
    return event.type === 'published'
      ? { ...run, publishedFrom: event.resultKey }
      : { ...run, archivedAt: at.now, publishedFrom: undefined };
  }
  if (event.type === 'analyse-again') return analyseAgain({ ...run, settings: event.settings }, at);
  return event.type === 'resume' && run.resultKey === null ? analyseAgain(run, at) : null;
}

function lease(
  run: RunRecord,
  { owner, process }: Claimant,
  expiresAt: number,
  now: number,
): RunRecord {
  const counted = { epoch: run.epoch + 1, attempts: run.attempts + 1 };
  return {
    ...run,
    ...counted,
    lease: { owner, process, expiresAt },
    checkpointAt: now,
    storeFault: undefined,
  };
}

function claimLeg(found: RunRecord, claimant: Claimant, at: Circumstances): RunRecord {
  const run = endIfHopeless(obey(countStall(found, at), at), at);
  if (dueStep(run, at.now) !== 'leg') return run;
  return {
    ...lease(takingOverRound(run), claimant, at.now + at.timing.leaseMs, at.now),
    state: 'crawling',
    dueAt: null,
    aloneBecause: claimant.aloneBecause,
    suspect: afterDeath(run.suspect),
  };
}

/** Ten times what it takes, as the machine may be busy. */
const ANALYSIS_MS_A_PAGE = 10;

function claimAnalysis(run: RunRecord, claimant: Claimant, at: Circumstances): RunRecord {
  if (run.attempts >= at.timing.maxFruitlessAttempts) return settle(run, at);
  // A process on this machine has no time limit, and its death is seen at once.
  const bySizeMs = claimant.process === null ? 0 : run.counts.pagesDone * ANALYSIS_MS_A_PAGE;
  return lease(run, claimant, at.now + Math.max(at.timing.analysisLeaseMs, bySizeMs), at.now);
}

/** A worker's write keeps the run alive as a leg's does. */
function inRound(run: RunRecord, event: RoundEvent, at: Circumstances): RunRecord | null {
  const changed = afterRoundEvent(run, event, at.now);
  if (changed === null) return null;
  const renewed = renew(changed, event.type === 'commit-slice' && event.span !== null, at);
  return endIfStalled(
    event.type === 'end-round' ? obey({ ...renewed, lease: null }, at) : renewed,
    at,
  );
}

/** A leg has merged any round before it commits. */
function commit(run: RunRecord, { progressed, ...rest }: Checkpoint, at: Circumstances): RunRecord {
  return renew({ ...run, ...rest, round: undefined }, progressed, at);
}

function renew(found: RunRecord, progressed: boolean, at: Circumstances): RunRecord {
  const run = countStall(found, at);
  return {
    ...run,
    ...(progressed && { attempts: 0, stalledMs: 0, owesFirstLook: undefined }),
    lease: run.lease && { ...run.lease, expiresAt: at.now + at.timing.leaseMs },
    checkpointAt: at.now,
  };
}

function release(held: RunRecord, end: LegEnd, at: Circumstances): RunRecord {
  // A leg that ends in good order was no failed attempt, even if it had only waiting to do.
  const run = { ...held, lease: null, attempts: Math.max(0, held.attempts - 1) };
  if (end.kind === 'finished') return toAnalysis(run, end.ending, at);
  if (run.request !== null) return obey(run, at);
  // Nobody asks for the pause: the server is shutting down, or a resume has overtaken it.
  if (end.kind === 'pause') return run.isServed ? { ...run, state: 'queued' } : pause(run, at);
  if (end.kind === 'wait')
    return { ...run, state: 'waiting', dueAt: end.until, waitsFor: end.reason };
  if (end.kind === 'fan-out') {
    const lease = { owner: end.round.id, process: null, expiresAt: at.now + at.timing.leaseMs };
    return { ...withLegTimeSpent(run, end.spentMs), round: end.round, lease };
  }
  if (run.leg >= (run.settings.maxLegs ?? Infinity)) return toAnalysis(run, end.ending, at);
  return endIfStalled({ ...run, leg: run.leg + 1, legSpentMs: undefined }, at);
}

/** As if the claim had not been made. */
function giveBack(run: RunRecord): RunRecord {
  const suspect = run.suspect && { ...run.suspect, isInFlight: false };
  return { ...run, lease: null, attempts: Math.max(0, run.attempts - 1), suspect };
}

/** A run that was cancelled, or given up, makes no more requests: it reports what is left. */
function mend(found: RunRecord, journal: RunRecord['journal'], { now }: Circumstances): RunRecord {
  const mends = (found.mends ?? 0) + 1;
  const run = { ...giveBack(found), journal, mends, reading: undefined, checkpointAt: now };
  const { state = 'completed' } = run.ending ?? {};
  if (state !== 'completed' && state !== 'partial') return run;
  return { ...run, state: 'queued', ending: null };
}

function obey(run: RunRecord, at: Circumstances): RunRecord {
  if (run.request === null) return run;
  if (run.request === 'cancel') return toAnalysis(run, CANCELLED, at);
  return pause(run, at);
}

function pause(run: RunRecord, { now }: Circumstances): RunRecord {
  const pausedAt = run.state === 'paused' ? run.pausedAt : now;
  return { ...run, state: 'paused', pausedAt, lease: null, dueAt: null, request: null };
}

/**
 * The clock runs only under a lease, so not while a run is paused, waiting or queued. It also
 * skips a gap in which the sweep would have come by: the machine was asleep or off.
 */
function countStall(run: RunRecord, { now, timing }: Circumstances): RunRecord {
  const gapMs = now - run.stalledAsOf;
  const wasWatched = gapMs <= timing.reviveAfterMs + 1.5 * timing.sweepEveryMs;
  const addedMs = run.lease !== null && wasWatched ? Math.max(0, gapMs) : 0;
  return { ...run, stalledMs: run.stalledMs + addedMs, stalledAsOf: now };
}

function endIfStalled(run: RunRecord, at: Circumstances): RunRecord {
  return run.stalledMs >= at.timing.deadAfterMs ? toAnalysis(run, DEAD, at) : run;
}

function endIfHopeless(run: RunRecord, at: Circumstances): RunRecord {
  if (dueStep(run, at.now) !== 'leg') return run;
  // When the last leg died on a known page, the next one will skip it, and deserves its turn.
  const hasCulprit = run.suspect?.isInFlight === true && run.suspect.deaths + 1 === DEATHS_TO_SKIP;
  if (hasCulprit) return run;
  return run.attempts >= at.timing.maxFruitlessAttempts
    ? toAnalysis(run, DEAD, at)
    : endIfStalled(run, at);
}

function toAnalysis(run: RunRecord, ending: Ending, { now }: Circumstances): RunRecord {
  const cleared = {
    lease: null,
    dueAt: null,
    request: null,
    suspect: null,
    cookies: null,
    round: undefined,
    attempts: 0,
  };
  return { ...run, ...cleared, state: 'analysing', ending, checkpointAt: now };
}

function settle(run: RunRecord, { now }: Circumstances): RunRecord {
  const state = run.resultKey === null ? 'failed' : (run.ending?.state ?? 'failed');
  const endedAt = run.endedAt ?? now;
  return {
    ...run,
    state,
    lease: null,
    draft: undefined,
    reading: undefined,
    endedAt,
    checkpointAt: now,
  };
}

/** The facts of a settled run are still there. Any result that it has stays until it is replaced. */
function analyseAgain(run: RunRecord, at: Circumstances): RunRecord | null {
  if (run.ending === null) return null;
  return {
    ...toAnalysis(run, run.ending, at),
    endedAt: run.resultKey === null ? null : run.endedAt,
    publishedFrom: undefined,
  };
}

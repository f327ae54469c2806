import { SECOND } from '../../platform/time.js';
import type { Span } from '../journal.js';
import type { Effort } from '../task.js';
import type { Pulse } from '../traffic.js';
import { LEGS_PER_CHAIN, type Round, type RunRecord, type Slice, type Suspect } from './record.js';

export interface SliceClaim {
  roundId: string;
  slice: number;
  owner: string;
}

/** What a worker commits. Each count is of what is new since its last commit. */
export interface SliceCheckpoint extends Pick<Slice, 'suspect' | 'end'> {
  /** Null when no try has ended. */
  span: Span | null;
  pulse: Pulse;
  pages: number;
  checks: number;
  effort: Effort;
}

export type RoundEvent =
  | ({ type: 'claim-slice' } & SliceClaim)
  | ({ type: 'commit-slice' } & SliceClaim & SliceCheckpoint)
  | { type: 'end-round'; roundId: string };

/** The round that holds the run's lease. */
export function openRoundOf({ round, lease }: RunRecord): Round | null {
  return round !== undefined && lease?.owner === round.id ? round : null;
}

export function afterDeath(suspect: Suspect | null): Suspect | null {
  if (!suspect?.isInFlight) return suspect;
  return { ...suspect, deaths: suspect.deaths + 1, isInFlight: false };
}

function isLastLeg({ leg, settings }: RunRecord): boolean {
  return leg >= (settings.maxLegs ?? Infinity);
}

/** For how long a leg, or a round, may start requests. */
export function legTimeOf(run: RunRecord): number {
  return run.settings.legSeconds * SECOND - (isLastLeg(run) ? (run.legSpentMs ?? 0) : 0);
}

/** Rounds use up legs by their time, not by their number, so `maxLegs` means the same in a cluster. */
export function withLegTimeSpent(run: RunRecord, ms: number): RunRecord {
  const legMs = run.settings.legSeconds * SECOND;
  const legSpentMs = (run.legSpentMs ?? 0) + Math.min(ms, legMs);
  if (legSpentMs < legMs || isLastLeg(run)) return { ...run, legSpentMs };
  return { ...run, leg: run.leg + 1, legSpentMs: legSpentMs - legMs };
}

/** A round that was never ended has lost its state machine, which may be down for long. */
export function takingOverRound(run: RunRecord): RunRecord {
  if (run.round === undefined || run.round.isOver) return run;
  return { ...run, aloneUntilLeg: run.leg + LEGS_PER_CHAIN };
}

/** Null when the event comes too late. The lease is the caller's business. */
export function afterRoundEvent(run: RunRecord, event: RoundEvent, now: number): RunRecord | null {
  const round = openRoundOf(run);
  if (round?.id !== event.roundId) return null;
  if (event.type === 'end-round') return ended(run, round, now);

  const slice = round.slices[event.slice];
  if (slice === undefined) return null;
  const { owner } = event;
  const withSlice = (changes: Partial<Slice>): Round => ({
    ...round,
    startedAt: round.startedAt ?? now,
    slices: round.slices.with(event.slice, { ...slice, ...changes }),
  });
  // Each event may come again from a worker that lost the reply to its write.
  if (event.type === 'claim-slice') {
    if (slice.end !== null) return null;
    if (slice.owner === owner) return run;
    const suspect = afterDeath(slice.suspect);
    const counted = { claims: slice.claims + 1, attempts: slice.attempts + 1 };
    return { ...run, round: withSlice({ owner, ...counted, suspect }) };
  }
  if (slice.owner !== owner) return null;
  const { span, suspect, end, pulse, pages, checks, effort } = event;
  const { journal, counts } = run;
  if (journal.spans.some((each) => each.owner === span?.owner)) return run;
  const changed = withSlice({
    suspect,
    end,
    attempts: span === null ? slice.attempts : 0,
    effort: { tries: slice.effort.tries + effort.tries, ms: slice.effort.ms + effort.ms },
    requestsPerSecond: pulse.requestsPerSecond,
  });
  const rates = changed.slices.flatMap(({ requestsPerSecond }) => requestsPerSecond ?? []);
  return {
    ...run,
    journal: span === null ? journal : { ...journal, spans: [...journal.spans, span] },
    counts: {
      pagesDone: counts.pagesDone + pages,
      pagesQueued: Math.max(0, counts.pagesQueued - pages),
      checksDone: counts.checksDone + checks,
      checksQueued: Math.max(0, counts.checksQueued - checks),
    },
    round: changed,
    pulse: {
      ...pulse,
      requestsPerSecond:
        rates.length === 0 ? null : Math.round(100 * rates.reduce((a, b) => a + b)) / 100,
      throttledAnswers: (run.pulse?.throttledAnswers ?? 0) + pulse.throttledAnswers,
    },
  };
}

function ended(found: RunRecord, round: Round, now: number): RunRecord {
  const { slices, startedAt } = round;
  const run = withLegTimeSpent(found, Math.min(round.workMs, now - (startedAt ?? now)));
  const wentWell =
    slices.every(({ end }) => end === 'done') && slices.some(({ effort }) => effort.tries > 0);
  return {
    ...run,
    round: { ...round, isOver: true },
    ...(!wentWell && { aloneUntilLeg: run.leg + 1 }),
  };
}

import { isSettled, LEGS_PER_CHAIN, type RunRecord } from '../../crawl/run/record.js';
import { openRoundOf } from '../../crawl/run/rounds.js';
import { dueStep, hasLiveLease, pauseEndOf } from '../../crawl/run/transitions.js';
import type { Circumstances } from '../../crawl/run/transitions.js';
import { DAY, MINUTE, SECOND } from '../../platform/time.js';

/** A pause, or the gap between two crawl windows, fits in one wait. */
export const LONGEST_WAIT_SECONDS = (8 * DAY) / SECOND;
/** For a leg's hand-over, and its time in the queue. */
const SLACK_MS = 2 * MINUTE;

/** What an execution does next. A wait that times out only has it look at the run again. */
export interface Cue {
  /** `leave` is for an execution whose run another one conducts. */
  next: 'crawl' | 'fan-out' | 'wait' | 'analyse' | 'alert' | 'leave';
  seconds: number;
  /** The end of the window's or the pause's wait, and else 0. */
  until: number;
  /** What `fan-out` starts workers for. */
  round?: { id: string; slices: number[]; isRendered: boolean };
}

export function cueTo(next: Cue['next'], ms = 0, until = 0): Cue {
  const seconds = Math.min(LONGEST_WAIT_SECONDS, Math.max(1, Math.ceil(ms / SECOND)));
  return { next, seconds, until };
}

/** The run's own transitions end its crawl when it is out of legs or pages, or no longer advances. */
export function cueFor(run: RunRecord | null, { now, timing }: Circumstances): Cue {
  if (run === null || isSettled(run)) return cueTo('alert');
  const round = openRoundOf(run);
  if (round !== null) {
    const { id, slices } = round;
    const isRendered = run.settings.render;
    return { ...cueTo('fan-out'), round: { id, slices: [...slices.keys()], isRendered } };
  }
  const step = dueStep(run, now);
  if (step === 'analysis') return cueTo('analyse', timing.analysisLeaseMs + SLACK_MS);
  if (step === 'leg') {
    return cueTo('crawl', LEGS_PER_CHAIN * (run.settings.legSeconds * SECOND + SLACK_MS));
  }
  const until = run.dueAt ?? pauseEndOf(run);
  return until === null ? cueTo('wait', Infinity) : cueTo('wait', until - now, until);
}

/** Within a chain each leg sends for the next. Every other step needs a message from outside. */
export function needsMessage(run: RunRecord, at: Circumstances): boolean {
  if (dueStep(run, at.now) === null || hasLiveLease(run, at)) return false;
  if (run.round !== undefined) return true;
  return run.state !== 'crawling' || run.lease !== null || run.leg % LEGS_PER_CHAIN === 1;
}

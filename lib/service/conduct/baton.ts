import { isSettled, type RunRecord } from '../../crawl/run/record.js';
import { RunStore } from '../../crawl/run/store.js';
import { dueStep } from '../../crawl/run/transitions.js';
import type { Executions } from '../../platform/executions.js';
import type { Platform, RunMessage } from '../../platform/ports.js';
import { MINUTE } from '../../platform/time.js';
import { VersionedRecord } from '../../platform/versioned-record.js';

// No wake-up is lost: an execution leaves its token here and then reads the run, while whoever
// changes the run then looks here for a token. So one of the two sees what the other wrote.

export const BATONS = 'batons';
const FORMAT_VERSION = 1;
/** Longer than the retries of a step take. */
export const GRACE_MS = 60 * MINUTE;

export interface Podium {
  platform: Platform;
  executions: Executions;
}

/** Says which execution conducts a run. Kept apart from the run's record, which legs write often. */
export interface Baton {
  execution: string | null;
  /** By then the execution has been heard of again, or another takes over. */
  expiresAt: number;
  /** Set while it waits. */
  token: string | null;
  /** The last message that was sent for the run, by the run's state at the time. */
  sent: { stamp: string; at: number } | null;
}

const UNHELD: Baton = { execution: null, expiresAt: 0, token: null, sent: null };

export function batonOf({ records }: Platform, runId: string) {
  return new VersionedRecord<Baton>(records, { collection: BATONS, id: runId }, FORMAT_VERSION);
}

export function isHeld(baton: Baton | null, now: number): baton is Baton {
  return baton !== null && baton.expiresAt > now;
}

export function heldBy(baton: Baton | null, execution: string, now: number): Baton {
  return { ...(baton ?? UNHELD), execution, token: null, expiresAt: now + GRACE_MS };
}

/** Hands the run to a new execution, if `mayReplace` allows. The old one leaves at its next step. */
export async function passBaton(
  { platform, executions }: Podium,
  runId: string,
  mayReplace: (baton: Baton | null) => boolean,
): Promise<void> {
  const record = batonOf(platform, runId);
  const name = `${runId}-${platform.randomId().slice(0, 8)}`;
  const passed = await record.update((baton) =>
    mayReplace(baton) ? heldBy(baton, name, platform.clock.now()) : baton,
  );
  if (passed?.execution !== name) return;
  await executions.start(name, runId).catch(async (error: unknown) => {
    await record.update((baton) =>
      baton?.execution === name ? { ...baton, expiresAt: 0 } : baton,
    );
    throw error;
  });
}

/** Has an execution look at the run: the one that waits for it, or else a new one. */
export async function summon(podium: Podium, runId: string): Promise<void> {
  const { platform, executions } = podium;
  const now = platform.clock.now();
  let found = null as Baton | null;
  await batonOf(platform, runId).update((baton) => {
    found = isHeld(baton, now) ? baton : null;
    return found?.token && found.execution ? heldBy(found, found.execution, now) : baton;
  });
  if (found === null) return passBaton(podium, runId, (baton) => !isHeld(baton, now));
  const { token, execution } = found;
  // Between two waits it has no token, and is about to read the run.
  if (token === null || (await executions.wake(token).catch(() => false))) return;
  await passBaton(podium, runId, (baton) => baton?.execution === execution);
}

/** Sends the message that is due, unless an execution or the sweep has only just done so. */
export async function sendOnce(platform: Platform, run: RunRecord): Promise<void> {
  const { runId, state, epoch, checkpointAt } = run;
  const now = platform.clock.now();
  const step = dueStep(run, now);
  if (step === null) return;
  const record = batonOf(platform, runId);
  const sent = { stamp: [state, epoch, checkpointAt].join(), at: now };
  const marked = await record.update((baton) => {
    const last = baton?.sent;
    const isFresh = last?.stamp === sent.stamp && now - last.at < platform.timing.reviveAfterMs;
    return isFresh ? baton : { ...(baton ?? UNHELD), sent };
  });
  if (marked?.sent !== sent) return;
  await platform.queue.send({ runId, step }).catch(async (error: unknown) => {
    await record.update((baton) => baton && { ...baton, sent: null });
    throw error;
  });
}

/** For what starts, resumes or cancels served runs: their messages become calls on the execution. */
export function conducted(podium: Podium): Platform {
  const { platform } = podium;
  const send = async (message: RunMessage) => {
    const { runId, step } = message;
    const run = step === 'analysis' ? await new RunStore(platform, runId).read() : null;
    // About a run that has ended, it asks for connectors, in which no execution has a part.
    await (run !== null && isSettled(run) ? platform.queue.send(message) : summon(podium, runId));
  };
  return { ...platform, queue: { send } };
}

import { isSettled } from '../../crawl/run/record.js';
import { circumstancesOn, RunStore } from '../../crawl/run/store.js';
import { pauseEndOf } from '../../crawl/run/transitions.js';
import { SECOND } from '../../platform/time.js';
import type { Service } from '../accounts/caller.js';
import { notifyAbout } from '../alerts/notify.js';
import { fireSchedule } from '../schedules/fire.js';
import { batonOf, conducted, GRACE_MS, heldBy, isHeld, passBaton } from './baton.js';
import { sendOnce, summon, type Podium } from './baton.js';
import { cueFor, cueTo, needsMessage, type Cue } from './cue.js';

// The steps of the state machine. Each is safe to repeat.

export type Conductor = Service & Podium;

export interface Turn {
  runId: string;
  /** The name of the execution that asks. */
  execution: string;
}

export function fire(conductor: Conductor, trigger: { scheduleId: string; dueAt: number }) {
  // The execution that asks goes on to conduct the run, so no other is called for.
  const platform = { ...conductor.platform, queue: { send: () => Promise.resolve() } };
  return fireSchedule({ ...conductor, platform }, trigger);
}

/** Says whether the execution has the baton now. */
async function takeBaton({ platform }: Podium, { runId, execution }: Turn): Promise<boolean> {
  const now = platform.clock.now();
  const taken = await batonOf(platform, runId).update((baton) =>
    isHeld(baton, now) && baton.execution !== execution ? baton : heldBy(baton, execution, now),
  );
  return taken.execution === execution;
}

async function dropBaton({ platform }: Podium, { runId, execution }: Turn): Promise<void> {
  const record = batonOf(platform, runId);
  if ((await record.read())?.execution === execution) await record.remove();
}

export async function decide(podium: Podium, turn: Turn): Promise<Cue> {
  const { platform } = podium;
  if (!(await takeBaton(podium, turn))) return cueTo('leave');
  const store = new RunStore(platform, turn.runId);
  let run = await store.read();
  if (run !== null && (pauseEndOf(run) ?? Infinity) <= platform.clock.now()) {
    run = (await store.apply({ type: 'sweep' })) ?? (await store.read());
  }
  const cue = cueFor(run, circumstancesOn(platform));
  if (cue.next !== 'alert') return cue;
  await dropBaton(podium, turn);
  // Whoever has just asked for another analysis found the baton held, and left that to us.
  run = await store.read();
  return run === null || isSettled(run) ? cue : decide(podium, turn);
}

/** Begins a wait. It ends at once when the run has moved on since the cue was given. */
export async function attend(podium: Podium, turn: Turn, cue: Cue, token: string): Promise<void> {
  const { platform, executions } = podium;
  const { runId, execution } = turn;
  const expiresAt = platform.clock.now() + cue.seconds * SECOND + GRACE_MS;
  const left = await batonOf(platform, runId).update((baton) =>
    baton?.execution === execution ? { ...baton, token, expiresAt } : baton,
  );
  if (left?.token !== token) {
    await executions.wake(token);
    return;
  }
  const run = await new RunStore(platform, runId).read();
  const at = circumstancesOn(platform);
  const { next, until } = cueFor(run, at);
  if (run === null || next !== cue.next || until !== cue.until) await summon(podium, runId);
  else if (needsMessage(run, at)) await sendOnce(platform, run);
}

/** Once every worker has ended, or used up its tries. The next leg merges what they have stored. */
export async function endRound(
  { platform }: Podium,
  { runId }: Turn,
  roundId: string,
): Promise<void> {
  await new RunStore(platform, runId).apply({ type: 'end-round', roundId });
}

/** Before the execution's history is full. */
export function goOn(podium: Podium, { runId, execution }: Turn): Promise<void> {
  const now = podium.platform.clock.now();
  return passBaton(podium, runId, (baton) => !isHeld(baton, now) || baton.execution === execution);
}

export function notify(conductor: Conductor, { runId }: Turn): Promise<void> {
  return notifyAbout({ ...conductor, platform: conducted(conductor) }, runId);
}

/** The failure path begins here. What was crawled still gets its report, for which the cue waits. */
export async function endRun(podium: Podium, turn: Turn): Promise<Cue> {
  const { platform } = podium;
  if (!(await takeBaton(podium, turn))) return cueTo('leave');
  const message = `A step that drives the run kept failing. The operator finds the cause in the execution ${turn.execution}.`;
  const store = new RunStore(platform, turn.runId);
  const run = (await store.apply({ type: 'fail', message })) ?? (await store.read());
  return cueFor(run, circumstancesOn(platform));
}

/** Ends a run without a report, when not even its analysis can be started. */
export async function abandon({ platform }: Podium, { runId }: Turn): Promise<void> {
  await new RunStore(platform, runId).apply({ type: 'abandon' });
}

/** The end of the failure path. A run that has not ended by now is left to the sweep. */
export async function tellOfFailure(conductor: Conductor, turn: Turn): Promise<void> {
  await dropBaton(conductor, turn);
  await notify(conductor, turn);
}

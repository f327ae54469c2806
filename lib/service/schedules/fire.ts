import { RunStore } from '../../crawl/run/store.js';
import { MINUTE, SECOND, sleep } from '../../platform/time.js';
import { InputError } from '../../settings/parse.js';
import type { Service } from '../accounts/caller.js';
import { freeCredit } from '../accounts/credits.js';
import { tellOwner } from '../alerts/tell-owner.js';
import { newRunId } from '../create-run.js';
import { findProject } from '../projects/projects.js';
import { stopRun } from '../runs.js';
import { endSchedule } from './ending.js';
import { loadCalendar, runsAfter } from './instants.js';
import { objectionTo } from './judge.js';
import { readOutcome, writeOutcome, type Verdict } from './outcomes.js';
import { activeSchedules, scheduleRecord, type Firing, type Schedule } from './record.js';
import { startRunOf } from './request.js';
import { armTrigger } from './trigger.js';

// One write moves a schedule on to its next instant and notes the firing. The note goes only when
// the outcome is in the log, so whoever finds it after a crash finishes the work.

/** A trigger's clock may be this far ahead of ours. */
const EARLY_MS = MINUTE;
/** A start takes less, so a try this old without a run is that of a process that died. */
const STARTING_MS = MINUTE;
const WAIT_MS = 20 * SECOND;
const POLL_MS = 200;
const MOST_TRIES = 8;

/** Returns a run id, which the firing has if this call was the one to begin it. */
async function beginFiring({ platform }: Service, scheduleId: string, dueAt: number) {
  const calendar = await loadCalendar();
  const now = platform.clock.now();
  const runId = newRunId(platform, now);
  await scheduleRecord(platform, scheduleId).update((schedule) => {
    if (schedule?.dueAt !== dueAt || schedule.firing !== null) return schedule;
    const firing = { dueAt, missed: 0, runId, triedAt: now, tries: 1 };
    const cancelled = schedule.cancelled.filter((instant) => instant > now);
    for (const next of runsAfter(calendar, schedule, dueAt)) {
      if (next > now) return { ...schedule, firing, cancelled, dueAt: next };
      firing.missed += 1;
    }
    return { ...schedule, firing, cancelled, dueAt: null };
  });
  return runId;
}

/** Changes the firing, unless another has taken it over or finished it. */
function changeFiring(
  { platform }: Service,
  { id }: Schedule,
  { runId }: Firing,
  change: Partial<Schedule>,
) {
  return scheduleRecord(platform, id).update((schedule) =>
    schedule?.firing?.runId === runId ? { ...schedule, ...change } : schedule,
  );
}

async function startedBy(
  { platform }: Service,
  { runId, missed }: Firing,
): Promise<Verdict | null> {
  if ((await new RunStore(platform, runId).read()) === null) return null;
  const message =
    missed === 0
      ? null
      : `${missed + 1} runs were overdue from here on. Run ${runId} stands in for them.`;
  return { kind: 'started', runId, message };
}

async function tryToStart(service: Service, schedule: Schedule, firing: Firing): Promise<Verdict> {
  const objection = await objectionTo(service, schedule);
  if (objection !== null) {
    if (objection.endsSchedule) await endSchedule(service.platform, schedule.id, objection.reason);
    return { kind: 'skipped', runId: null, message: objection.reason };
  }
  let message = 'Starting it kept failing. The log of the server has the cause.';
  try {
    if (firing.tries <= MOST_TRIES) await startRunOf(service, schedule, firing.runId);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    message = error.message;
  }
  return (await startedBy(service, firing)) ?? { kind: 'refused', runId: null, message };
}

/** A process that stood still was taken for dead, and another try has replaced its own. */
async function wasOvertaken({ platform }: Service, schedule: Schedule, { dueAt, runId }: Firing) {
  if ((await scheduleRecord(platform, schedule.id).read())?.firing?.runId === runId) return false;
  return (await readOutcome(platform, schedule, dueAt))?.runId !== runId;
}

async function tellOfRefusal(
  service: Service,
  schedule: Schedule,
  firing: Firing,
  verdict: Verdict,
) {
  const project = await findProject(service.platform, schedule.account, { id: schedule.projectId });
  if (project === null) return;
  await tellOwner(service, {
    project,
    person: schedule.createdBy,
    key: `${schedule.id}.${firing.dueAt}`,
    subject: 'scheduled audit did not start',
    sentences: [
      `A run of schedule ${schedule.id} was due, and did not start.`,
      verdict.message ?? '',
      schedule.dueAt === null ? 'It was the last.' : 'The next will be tried at its time.',
    ],
  });
}

/** Takes a firing to its end. Says false when another process is at it. */
async function finishFiring(
  service: Service,
  schedule: Schedule,
  ownRunId?: string,
): Promise<boolean> {
  const { platform } = service;
  const { firing } = schedule;
  if (firing === null) return true;
  const logged = await readOutcome(platform, schedule, firing.dueAt);
  let verdict =
    (await startedBy(service, firing)) ?? (logged?.kind === 'cancelled' ? null : logged);
  if (verdict === null && firing.runId !== ownRunId) {
    const now = platform.clock.now();
    if (now - firing.triedAt < STARTING_MS) return false;
    await freeCredit(platform, schedule.account, firing.runId);
    const next = {
      ...firing,
      runId: newRunId(platform, now),
      triedAt: now,
      tries: firing.tries + 1,
    };
    const taken = await changeFiring(service, schedule, firing, { firing: next });
    return taken === null || finishFiring(service, taken, next.runId);
  }
  verdict ??= await tryToStart(service, schedule, firing);
  if (await wasOvertaken(service, schedule, firing)) {
    if (verdict.runId === ownRunId) await stopRun(platform, verdict.runId, 'cancel');
    return true;
  }
  await writeOutcome(platform, schedule, firing.dueAt, verdict);
  if (verdict.kind === 'refused') await tellOfRefusal(service, schedule, firing, verdict);
  const lastRunId = verdict.runId ?? schedule.lastRunId;
  await changeFiring(service, schedule, firing, { firing: null, lastRunId });
  return true;
}

/** Says false when another process is at it. */
async function fire(service: Service, scheduleId: string, dueAt: number | null): Promise<boolean> {
  const { platform } = service;
  const record = scheduleRecord(platform, scheduleId);
  const finish = async (ownRunId?: string) => {
    const schedule = await record.read();
    return schedule === null || finishFiring(service, schedule, ownRunId);
  };
  if (!(await finish())) return false;
  const isDue = dueAt !== null && dueAt <= platform.clock.now() + EARLY_MS;
  if (isDue && !(await finish(await beginFiring(service, scheduleId, dueAt)))) return false;
  await armTrigger(platform, scheduleId);
  return true;
}

/**
 * Starts the run that is due at that instant, once, and sets the next trigger. Gives the same
 * answer however often it is asked: null for a stale trigger, and for a run that was skipped or
 * refused. After an error, ask again; a try that died holds the schedule for a minute.
 */
export async function fireSchedule(
  service: Service,
  { scheduleId, dueAt }: { scheduleId: string; dueAt: number },
): Promise<{ runId: string | null }> {
  const { platform } = service;
  const giveUpAt = platform.clock.now() + WAIT_MS;
  while (!(await fire(service, scheduleId, dueAt))) {
    if (platform.clock.now() >= giveUpAt) {
      throw new Error(`Another process is still starting a run of schedule ${scheduleId}.`);
    }
    await sleep(platform.clock, POLL_MS);
  }
  const schedule = await scheduleRecord(platform, scheduleId).read();
  const outcome = schedule && (await readOutcome(platform, schedule, dueAt));
  return { runId: outcome?.runId ?? null };
}

/**
 * Fires what is overdue, once for each schedule, and mends what a crash left undone. It takes up no
 * further schedule after `until`, or once `signal` has fired. One that fails does not keep the
 * others from their turn.
 */
export async function fireOverdueSchedules(
  service: Service,
  { until = Infinity, signal }: { until?: number; signal?: AbortSignal } = {},
): Promise<Error[]> {
  const { clock } = service.platform;
  const errors: Error[] = [];
  for (const { id, open } of await activeSchedules(service.platform)) {
    if (clock.now() > until || signal?.aborted) break;
    try {
      const { dueAt, armedFor, firing } = open();
      const isAhead = dueAt !== null && dueAt > clock.now();
      if (isAhead && armedFor === dueAt && firing === null) continue;
      await fire(service, id, isAhead ? null : dueAt);
    } catch (error) {
      errors.push(error as Error);
    }
  }
  return errors;
}

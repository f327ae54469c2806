import type { RunRecord, RunState } from '../../crawl/run/record.js';
import { InputError } from '../../settings/parse.js';
import { assertMayWrite, type Call } from '../accounts/caller.js';
import type { ProjectName } from '../projects/project-names.js';
import { Refusal } from '../refusal.js';
import { positionOf } from '../run-index.js';
import { loadCalendar, nextRunAfter, upcomingRuns, type Calendar } from '../schedules/instants.js';
import { outcomesOf, writeOutcome, type Outcome } from '../schedules/outcomes.js';
import { scheduleRecord, schedulesOf, type Owner, type Schedule } from '../schedules/record.js';
import { armTrigger } from '../schedules/trigger.js';
import { visibleProjects } from './access.js';
import { auditsAfter, isUnindexed } from './audits.js';
import { pageOf, type Paged, type PageRequest } from './paging.js';
import { ownerFor, ownSchedule } from './schedules.js';
import { rowOf } from './status.js';

export const MOST_CANCELLED_AT_ONCE = 100;
const MOST_CANCELLED_AHEAD = 1000;

export interface UpcomingRun {
  /** By which it is cancelled. */
  id: string;
  at: string;
  project: string;
  scheduleId: string;
  timeZone: string;
}

/** A run, or an instant of a schedule at which none started. */
export interface LogEntry {
  at: string;
  state: RunState | 'skipped' | 'refused' | 'missed';
  runId: string | null;
  project: string | null;
  scheduleId: string | null;
  message: string | null;
  pagesCrawled: number | null;
  score: number | null;
}

export interface CrawlLog extends Paged<LogEntry> {
  /** The soonest first, and only on the first page. */
  upcoming: UpcomingRun[];
  hasMoreUpcoming: boolean;
}

const isoOf = (at: number) => new Date(at).toISOString();
const idOf = (scheduleId: string, at: number) => `${scheduleId}@${isoOf(at).replace('.000', '')}`;
const nameAmong = (projects: ProjectName[], id: string) =>
  projects.find((project) => project.id === id)?.name;

async function upcomingOf(call: Call, owner: Owner, projects: ProjectName[], most: number) {
  const active = (await schedulesOf(call.platform, owner)).filter(({ dueAt }) => dueAt !== null);
  if (active.length === 0) return [];
  const calendar = await loadCalendar();
  let soonest: UpcomingRun[] = [];
  for (const schedule of active) {
    const { id: scheduleId, recurrence, projectId } = schedule;
    const project = nameAmong(projects, projectId);
    if (project === undefined) continue;
    for (const instant of upcomingRuns(calendar, schedule, call.platform.clock.now())) {
      const at = isoOf(instant);
      if (at >= (soonest[most - 1]?.at ?? '~')) break;
      const run = { id: idOf(scheduleId, instant), at, project, scheduleId };
      soonest = [...soonest, { ...run, timeZone: recurrence.timeZone }]
        .sort((one, other) => Date.parse(one.at) - Date.parse(other.at))
        .slice(0, most);
    }
  }
  return soonest;
}

function entryOfRun(run: RunRecord): LogEntry {
  const { startedAt: at, state, runId, project, pagesCrawled, score, ...row } = rowOf(run);
  const message = row.progress?.message ?? row.stopMessage;
  const scheduleId = run.scheduleId ?? null;
  return { at, state, runId, project, scheduleId, message, pagesCrawled, score };
}

function entryOfOutcome({ kind, dueAt, scheduleId, message }: Outcome, project: string): LogEntry {
  const state = kind === 'started' ? 'missed' : kind;
  const none = { runId: null, pagesCrawled: null, score: null };
  return { at: isoOf(dueAt), state, project, scheduleId, message, ...none };
}

async function* historyOf(call: Call, owner: Owner, projects: ProjectName[], after?: string) {
  const runs = auditsAfter(call, owner.projectId ?? undefined, after);
  let run = await runs.next();
  // A cancelled run enters the history when its time has come.
  const present = positionOf({ createdAt: call.platform.clock.now() + 1, runId: '' });
  const from = after !== undefined && after < present ? after : present;
  const outcomes = isUnindexed(after) ? [] : outcomesOf(call.platform, owner, from);
  for await (const { position, outcome } of outcomes) {
    while (!run.done && !isUnindexed(run.value.position) && run.value.position > position) {
      yield { ...run.value, item: entryOfRun(run.value.item) };
      run = await runs.next();
    }
    const project = nameAmong(projects, outcome.projectId);
    // One that started on time has nothing to add to its run.
    if (project === undefined || outcome.message === null) continue;
    yield { position, item: entryOfOutcome(outcome, project) };
  }
  for (; !run.done; run = await runs.next())
    yield { ...run.value, item: entryOfRun(run.value.item) };
}

/** The next few runs, and the running and past ones from the newest back, scheduled or not. */
export async function readCrawlLog(
  call: Call,
  { project, upcoming: most, ...page }: PageRequest & { project?: string; upcoming: number },
): Promise<CrawlLog> {
  const [owner, projects] = await Promise.all([ownerFor(call, project), visibleProjects(call)]);
  const soonest =
    page.cursor === undefined ? await upcomingOf(call, owner, projects, most + 1) : [];
  return {
    upcoming: soonest.slice(0, most),
    hasMoreUpcoming: soonest.length > most,
    ...(await pageOf(['crawl-log', owner.account, owner.projectId], page, (after) =>
      historyOf(call, owner, projects, after),
    )),
  };
}

function instantsBySchedule(ids: readonly string[]): Map<string, number[]> {
  if (ids.length === 0 || ids.length > MOST_CANCELLED_AT_ONCE) {
    throw new InputError(`Name from 1 to ${MOST_CANCELLED_AT_ONCE} upcoming runs.`);
  }
  const instants = new Map<string, number[]>();
  for (const id of new Set(ids)) {
    const [, scheduleId, time = ''] = /^(\w+)@(\d{4}-[\d:T-]+Z)$/.exec(id) ?? [];
    const instant = Date.parse(time);
    if (scheduleId === undefined || Number.isNaN(instant)) {
      throw new InputError(
        `${JSON.stringify(id)} is not the id of an upcoming run in the crawl log.`,
      );
    }
    instants.set(scheduleId, [...(instants.get(scheduleId) ?? []), instant]);
  }
  return instants;
}

function without(
  calendar: Calendar,
  schedule: Schedule,
  instants: number[],
  now: number,
): Schedule {
  const { id, dueAt } = schedule;
  for (const instant of instants) {
    if (instant === dueAt || schedule.cancelled.includes(instant)) continue;
    const isAhead = dueAt !== null && instant > Math.max(dueAt, now);
    if (isAhead && nextRunAfter(calendar, schedule, instant - 1) === instant) continue;
    throw new Refusal(
      'conflict',
      `${idOf(id, instant)} is no upcoming run. It may have started, or its schedule may have changed.`,
    );
  }
  const changed = { ...schedule, cancelled: [...new Set([...schedule.cancelled, ...instants])] };
  if (changed.cancelled.length > MOST_CANCELLED_AHEAD) {
    throw new InputError(
      `At most ${MOST_CANCELLED_AHEAD} runs of a schedule can be cancelled ahead. Give it a later start instead.`,
    );
  }
  if (dueAt === null || !instants.includes(dueAt)) return changed;
  return { ...changed, dueAt: nextRunAfter(calendar, changed, Math.max(dueAt, now)) };
}

/** One wrong id cancels none. Their schedules go on. Asking again changes nothing. */
export async function cancelUpcomingRuns(call: Call, ids: readonly string[]) {
  const { platform, caller } = call;
  assertMayWrite(caller);
  const calendar = await loadCalendar();
  const checked = [];
  for (const [scheduleId, instants] of instantsBySchedule(ids)) {
    const { schedule } = await ownSchedule(call, scheduleId);
    const change = (current: Schedule | null) =>
      current && without(calendar, current, instants, platform.clock.now());
    change(schedule);
    checked.push({ schedule, instants, change });
  }
  const message = `It was cancelled by ${caller.holder.name}.`;
  for (const { schedule, instants, change } of checked) {
    await scheduleRecord(platform, schedule.id).update(change);
    await armTrigger(platform, schedule.id);
    for (const instant of instants) {
      await writeOutcome(platform, schedule, instant, { kind: 'cancelled', runId: null, message });
    }
  }
  return { cancelled: [...new Set(ids)] };
}

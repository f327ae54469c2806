import { hasSource } from '../../settings/layers.js';
import { InputError } from '../../settings/parse.js';
import { assertMayWrite, type Call } from '../accounts/caller.js';
import { findProject, noSuchProject, type Project } from '../projects/projects.js';
import { Refusal } from '../refusal.js';
import { positionOf } from '../run-index.js';
import { assertWellFormed, withChanges, type ScheduleChanges } from '../schedules/changes.js';
import { endSchedule } from '../schedules/ending.js';
import { loadCalendar } from '../schedules/instants.js';
import { indexEntry, scheduleRecord, schedulesOf, type Schedule } from '../schedules/record.js';
import { assertCanRun, settingsOf } from '../schedules/request.js';
import { armTrigger } from '../schedules/trigger.js';
import { viewOf, type ScheduleView } from '../schedules/view.js';
import { sealSecrets } from '../secrets.js';
import { ownProject, projectAmong, visibleProjects } from './access.js';
import { pageOf, type Paged, type PageRequest } from './paging.js';
import { addProject } from './projects.js';

const MOST_ACTIVE_IN_A_PROJECT = 20;

export type NewSchedule = Omit<ScheduleChanges, 'unset'> &
  Pick<Schedule['recurrence'], 'frequency'>;

export interface ScheduleEdit extends ScheduleChanges {
  /** Its future runs get the project's present settings. */
  takeProjectSettings?: boolean;
}

function noSuchSchedule(id: string): Refusal {
  return new Refusal('not-found', `There is no schedule ${JSON.stringify(id)}.`);
}

/** The one way by which a call reaches a schedule. */
export async function ownSchedule({ platform, caller }: Call, id: string) {
  const schedule = /^sch_\w{1,60}$/.test(id) ? await scheduleRecord(platform, id).read() : null;
  if (schedule?.account !== caller.account) throw noSuchSchedule(id);
  const project = await findProject(platform, caller.account, { id: schedule.projectId });
  if (project === null || (caller.projectId ?? project.id) !== project.id) throw noSuchSchedule(id);
  return { schedule, project };
}

export async function readSchedule(call: Call, id: string): Promise<ScheduleView> {
  const { schedule, project } = await ownSchedule(call, id);
  return viewOf(schedule, project);
}

/** Those of one project, or else all that the caller may see. */
export async function ownerFor(call: Call, project: string | undefined) {
  const { account, projectId } = call.caller;
  return {
    account,
    projectId: project === undefined ? projectId : (await ownProject(call, project)).id,
  };
}

/** The oldest first. */
export async function listSchedules(
  call: Call,
  { project: asked, ...page }: PageRequest & { project?: string },
): Promise<Paged<ScheduleView>> {
  const { platform, caller } = call;
  const schedules = await schedulesOf(platform, await ownerFor(call, asked));
  return pageOf(['schedules', caller.account, asked], page, async function* (after = '') {
    for (const schedule of schedules) {
      const position = positionOf({ createdAt: schedule.createdAt, runId: schedule.id });
      const project =
        position > after &&
        (await findProject(platform, caller.account, { id: schedule.projectId }));
      if (project) yield { position, item: viewOf(schedule, project) };
    }
  });
}

async function assertRoomIn({ platform }: Call, { account, id }: Project): Promise<void> {
  const schedules = await schedulesOf(platform, { account, projectId: id });
  if (schedules.filter(({ dueAt }) => dueAt !== null).length < MOST_ACTIVE_IN_A_PROJECT) return;
  throw new Refusal(
    'conflict',
    `A project has ${MOST_ACTIVE_IN_A_PROJECT} active schedules at most. Cancel one first.`,
  );
}

async function draftOf(call: Call, project: Project | null, asked: NewSchedule): Promise<Schedule> {
  const { platform, caller } = call;
  const projectSettings = project?.settings ?? {};
  const timeZone = asked.settings?.timeZone ?? projectSettings.timeZone ?? 'UTC';
  const blank: Schedule = {
    id: `sch_${platform.randomId()}`,
    account: caller.account,
    projectId: project?.id ?? '',
    createdBy: caller.holder,
    isByProjectKey: caller.projectId !== null,
    createdAt: platform.clock.now(),
    recurrence: { frequency: asked.frequency, startsAt: '', timeZone, months: null },
    projectSettings,
    settings: {},
    indexability: null,
    dueAt: null,
    armedFor: null,
    cancelled: [],
    firing: null,
    lastRunId: null,
    endReason: null,
  };
  const { startsAt = 'now' } = asked;
  return withChanges(await loadCalendar(), blank, { ...asked, startsAt }, blank.createdAt);
}

/** As with an audit, a project that does not exist is created when the request names a site. */
export async function addSchedule(
  call: Call,
  idOrName: string,
  asked: NewSchedule,
): Promise<ScheduleView> {
  const { platform, caller } = call;
  assertMayWrite(caller);
  assertWellFormed(asked);
  const names = await visibleProjects(call);
  const namesSite = hasSource(asked.settings ?? {}) || asked.indexability?.startUrl !== undefined;
  const isNew = projectAmong(names, idOrName) === undefined;
  if (isNew && (!namesSite || caller.projectId !== null)) throw noSuchProject(idOrName, names);
  let project = isNew ? null : await ownProject(call, idOrName);
  let schedule = await draftOf(call, project, asked);
  await assertCanRun(call, schedule);
  if (project === null) {
    project = await addProject(call, { name: idOrName, settings: settingsOf(schedule) });
    schedule = {
      ...schedule,
      projectId: project.id,
      projectSettings: project.settings,
      settings: {},
    };
  }
  await assertRoomIn(call, project);
  schedule.settings = sealSecrets(schedule.settings, platform.secrets);
  await indexEntry(platform, schedule).create({}, { active: false });
  await scheduleRecord(platform, schedule.id).create(schedule);
  await armTrigger(platform, schedule.id);
  return viewOf(schedule, project);
}

/** Runs that have started keep the settings that they have. */
export async function editSchedule(
  call: Call,
  id: string,
  { takeProjectSettings = false, ...changes }: ScheduleEdit,
): Promise<ScheduleView> {
  const { platform } = call;
  assertMayWrite(call.caller);
  const { schedule: found, project } = await ownSchedule(call, id);
  assertWellFormed(changes);
  const calendar = await loadCalendar();
  const edited = (current: Schedule | null): Schedule => {
    if (current === null) throw noSuchSchedule(id);
    if (current.endReason !== null) {
      throw new Refusal(
        'conflict',
        `Schedule ${id} has ended. ${current.endReason} Create another.`,
      );
    }
    const projectSettings = takeProjectSettings ? project.settings : current.projectSettings;
    const next = withChanges(
      calendar,
      { ...current, projectSettings },
      changes,
      platform.clock.now(),
    );
    return { ...next, settings: sealSecrets(next.settings, platform.secrets) };
  };
  const draft = edited(found);
  await assertCanRun(call, draft);
  if (found.dueAt === null && draft.dueAt !== null) await assertRoomIn(call, project);
  const schedule = await scheduleRecord(platform, id).update(edited);
  await armTrigger(platform, id);
  return viewOf(schedule, project);
}

/** Gives the project's present settings to each of its active schedules that can run with them. */
export async function applyProjectSettings(call: Call, project: Project): Promise<void> {
  const owner = { account: project.account, projectId: project.id };
  const problems: string[] = [];
  for (const { id, dueAt } of await schedulesOf(call.platform, owner)) {
    if (dueAt === null) continue;
    await editSchedule(call, id, { takeProjectSettings: true }).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      problems.push(
        `The project is changed, but schedule ${id} keeps its settings. ${error.message}`,
      );
    });
  }
  if (problems.length > 0) throw new Refusal('conflict', problems.join('\n'));
}

/** A run that has started goes on. Asking again changes nothing. */
export async function cancelSchedule(call: Call, id: string): Promise<ScheduleView> {
  assertMayWrite(call.caller);
  await ownSchedule(call, id);
  await endSchedule(call.platform, id, `It was cancelled by ${call.caller.holder.name}.`);
  return readSchedule(call, id);
}

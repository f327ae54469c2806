import { isDeepStrictEqual } from 'node:util';
import type { Person } from '../../crawl/run/record.js';
import type { Platform } from '../../platform/ports.js';
import type { PROFILES, Recurrence } from '../../settings/schedule.js';
import type { SettingsInput } from '../../settings/settings.js';
import type { Project } from '../projects/projects.js';
import { maskSecrets } from '../secrets.js';
import { schedulesOf, type Schedule } from './record.js';
import { settingsOf } from './request.js';

export const SCHEDULE_STATES = ['active', 'finished', 'cancelled'] as const;

export interface ScheduleView extends Recurrence, Pick<Schedule, 'id' | 'projectId' | 'endReason'> {
  project: string;
  state: (typeof SCHEDULE_STATES)[number];
  nextRunAt: string | null;
  lastRunId: string | null;
  profile: (typeof PROFILES)[number];
  indexability: Schedule['indexability'];
  /** What its runs get, with each secret masked. */
  settings: SettingsInput;
  /** The project's settings have changed since the schedule took them. */
  settingsAreOutdated: boolean;
  createdBy: Person;
  createdAt: string;
}

const isoOf = (at: number | null) => (at === null ? null : new Date(at).toISOString());

export function viewOf(schedule: Schedule, project: Project): ScheduleView {
  const { id, recurrence, dueAt, endReason, lastRunId, indexability, createdBy } = schedule;
  const ended = endReason === null ? 'finished' : 'cancelled';
  const asStored = (settings: SettingsInput): unknown => JSON.parse(JSON.stringify(settings));
  return {
    id,
    project: project.name,
    projectId: project.id,
    state: dueAt === null ? ended : 'active',
    endReason,
    ...recurrence,
    nextRunAt: isoOf(dueAt),
    lastRunId,
    profile: indexability === null ? 'audit' : 'indexability',
    indexability,
    settings: maskSecrets(settingsOf(schedule)),
    settingsAreOutdated: !isDeepStrictEqual(
      asStored(schedule.projectSettings),
      asStored(project.settings),
    ),
    createdBy,
    createdAt: new Date(schedule.createdAt).toISOString(),
  };
}

/** When the next of the project's scheduled runs is due. */
export async function nextRunAtOf(platform: Platform, { account, id }: Project) {
  const schedules = await schedulesOf(platform, { account, projectId: id });
  const instants = schedules.flatMap(({ dueAt }) => dueAt ?? []);
  return isoOf(instants.length === 0 ? null : Math.min(...instants));
}

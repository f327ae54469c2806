import type { PageRequest } from '../../service/calls/paging.js';
import type { CrawlLog } from '../../service/calls/schedule-log.js';
import type { NewSchedule, ScheduleEdit } from '../../service/calls/schedules.js';
import { ScheduleFields } from '../../service/schedules/changes.js';
import type { ScheduleView } from '../../service/schedules/view.js';
import { IndexabilitySettings } from '../../settings/indexability.js';
import { addTo } from '../../settings/layers.js';
import { InputError, parseInput } from '../../settings/parse.js';
import { requestFrom } from '../audit-request.js';
import { describeLog, describeSchedule, machineZone } from './view.js';
import type { CommandOptions } from '../session.js';
import { answer, answerJson, counted, tell } from '../terminal.js';

const ENTRIES_A_PAGE = 100;

/** Where schedules are kept: in the data folder, or by a deployment. */
export interface ScheduleDesk {
  /** Null also for a project that does not exist. */
  zoneOf(project: string): Promise<string | null>;
  add(project: string, asked: NewSchedule): Promise<ScheduleView>;
  edit(id: string, changes: ScheduleEdit): Promise<ScheduleView>;
  list(project?: string): Promise<ScheduleView[]>;
  cancel(id: string): Promise<ScheduleView>;
  cancelRuns(ids: string[]): Promise<{ cancelled: string[] }>;
  log(query: PageRequest & { project?: string; upcoming: number }): Promise<CrawlLog>;
}

interface Options extends CommandOptions, Pick<ScheduleEdit, 'takeProjectSettings' | 'unset'> {
  upcoming?: number;
  limit?: number;
}

const FLAGS: Record<string, string> = { startsAt: '--start', timeZone: '--time-zone' };

function fieldsFrom({ frequency, start: startsAt, timeZone, months, profile }: Options) {
  const lasts = typeof months === 'string' && /^\d+$/.test(months) ? Number(months) : months;
  const fields = {
    frequency,
    startsAt,
    timeZone,
    profile,
    months: lasts === 'unlimited' ? null : lasts,
  };
  return parseInput(ScheduleFields, fields, (key) => FLAGS[key] ?? `--${key}`);
}

/** With `--profile indexability`, the URL, `--config` and `--max-pages` are that check's. */
async function settingsFrom(urls: string[], options: Options) {
  const isCheck = options.profile === 'indexability';
  const config = isCheck ? undefined : options.config;
  const request = await requestFrom(urls, { ...options, config, timeZone: undefined });
  const settings = addTo(request.settings, request.additions ?? {});
  if (!isCheck) return { settings };
  const { maxPages, ...others } = settings;
  const { readConfigFile } = await import('../../settings/config-file.js');
  const inFile =
    options.config && (await readConfigFile(options.config, IndexabilitySettings.partial()));
  return { settings: others, indexability: { ...(inFile || {}), ...(maxPages && { maxPages }) } };
}

function show(view: ScheduleView, { json }: Options): void {
  if (json) answerJson(view);
  else answer(describeSchedule(view));
}

export async function add(desk: ScheduleDesk, options: Options, urls: string[]) {
  const { project = '' } = options;
  const { frequency, ...fields } = fieldsFrom(options);
  if (frequency === undefined) {
    throw new InputError('Give --frequency: once, daily, weekly, every-two-weeks or monthly.');
  }
  const given = await settingsFrom(urls, options);
  const timeZone =
    fields.timeZone ?? given.settings.timeZone ?? (await desk.zoneOf(project)) ?? machineZone();
  show(await desk.add(project, { ...fields, ...given, frequency, timeZone }), options);
}

export async function edit(desk: ScheduleDesk, options: Options, id: string) {
  const { takeProjectSettings, unset } = options;
  const changes = { ...fieldsFrom(options), ...(await settingsFrom([], options)) };
  show(await desk.edit(id, { ...changes, takeProjectSettings, unset }), options);
}

export async function list(desk: ScheduleDesk, { project, json }: Options) {
  const views = await desk.list(project);
  if (json) return answerJson(views);
  if (views.length === 0) tell('There are no schedules. `legwork schedule add` makes one.');
  for (const view of views) answer(describeSchedule(view));
}

export async function cancel(desk: ScheduleDesk, options: Options, ids: string[]) {
  const [first = ''] = ids;
  if (ids.length === 1 && !first.includes('@')) return show(await desk.cancel(first), options);
  const done = await desk.cancelRuns(ids);
  if (options.json) answerJson(done);
  else answer(`Cancelled ${counted(done.cancelled.length, 'upcoming run')}.`);
}

export async function log(desk: ScheduleDesk, options: Options) {
  const { project, upcoming = 0, limit = ENTRIES_A_PAGE } = options;
  const pageAfter = (read: number, cursor?: string) =>
    desk.log({ project, upcoming, cursor, limit: Math.min(limit - read, ENTRIES_A_PAGE) });
  const whole = await pageAfter(0);
  while (whole.nextCursor !== null && whole.items.length < limit) {
    const { items, nextCursor } = await pageAfter(whole.items.length, whole.nextCursor);
    Object.assign(whole, { items: [...whole.items, ...items], nextCursor });
  }
  if (options.json) answerJson(whole);
  else answer(describeLog(whole));
}

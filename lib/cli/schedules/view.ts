import type { CrawlLog, LogEntry } from '../../service/calls/schedule-log.js';
import type { ScheduleView } from '../../service/schedules/view.js';
import { TimeZone } from '../../settings/schedule.js';
import { counted } from '../terminal.js';

export function machineZone(): string {
  return TimeZone.safeParse(new Intl.DateTimeFormat().resolvedOptions().timeZone).data ?? 'UTC';
}

/** As `2027-03-01 09:00 Europe/Berlin`. */
export function localTime(iso: string, timeZone = machineZone()): string {
  // Sweden writes dates as ISO 8601 does.
  const shown = new Date(iso).toLocaleString('sv-SE', { timeZone });
  return `${shown.slice(0, 16)} ${timeZone}`;
}

export function describeSchedule(view: ScheduleView): string {
  const { id, project, frequency, startsAt, timeZone, months, nextRunAt, settings } = view;
  const start = `${startsAt.slice(0, 16).replace('T', ' ')} ${timeZone}`;
  const when = frequency === 'once' ? 'once at' : `${frequency.replaceAll('-', ' ')} from`;
  const lasting =
    months === null || frequency === 'once' ? '' : `, for ${counted(months, 'month')}`;
  const { crawlWindows = [], maxPagesPerDay } = settings;
  const lines = [
    `${id}  ${project}: ${view.profile} ${when} ${start}${lasting}`,
    nextRunAt === null
      ? (view.endReason ?? 'No run is left.')
      : `Next run: ${localTime(nextRunAt, timeZone)}`,
    crawlWindows.length > 0 &&
      `Crawls only ${crawlWindows.join('; ')} (${settings.timeZone ?? timeZone})`,
    maxPagesPerDay && `At most ${counted(maxPagesPerDay, 'page')} a day`,
    nextRunAt !== null &&
      view.settingsAreOutdated &&
      `The project's settings have changed. To use them: legwork schedule edit ${id} --take-project-settings`,
  ];
  return lines.filter(Boolean).join('\n  ');
}

function describeEntry({ at, project, state, runId, pagesCrawled, score, message }: LogEntry) {
  const facts = [
    runId,
    pagesCrawled !== null && counted(pagesCrawled, 'page'),
    score !== null && `score ${score}`,
  ];
  const line = `  ${localTime(at)}  ${project ?? '-'}  ${state.padEnd(9)}  ${facts.filter(Boolean).join(', ')}`;
  return message === null ? line : `${line.trimEnd()}\n    ${message.replaceAll('\n', '\n    ')}`;
}

export function describeLog({ upcoming, hasMoreUpcoming, items, nextCursor }: CrawlLog): string {
  return [
    upcoming.length === 0 ? 'No run is upcoming.' : 'Upcoming, the soonest first:',
    ...upcoming.map(
      ({ at, timeZone, project, id }) => `  ${localTime(at, timeZone)}  ${project}  ${id}`,
    ),
    ...(hasMoreUpcoming ? ['  and later ones (--upcoming N)'] : []),
    items.length === 0 ? 'There has been no run.' : 'Running and past, the newest first:',
    ...items.map(describeEntry),
    ...(nextCursor === null ? [] : ['  and earlier ones (--limit N)']),
  ].join('\n');
}

import { api } from '../api/client.js';
import { everyPage } from '../api/every-page.js';
import type { Schedule } from '../api/types.js';

export function schedulesOf(project: string, signal: AbortSignal): Promise<Schedule[]> {
  return everyPage((cursor) =>
    api('GET /schedules', { query: { project, cursor, limit: 100 }, signal }),
  );
}

/** Such as "Mondays at 09:00 (Europe/Berlin)". */
export function recurrenceOf({ frequency, startsAt, timeZone }: Schedule): string {
  // `startsAt` is what the zone's clocks show, so reading it as UTC keeps its weekday.
  const first = new Date(`${startsAt}Z`);
  const weekday = first.toLocaleDateString('en', { weekday: 'long', timeZone: 'UTC' });
  const days = {
    once: `Once, on ${startsAt.slice(0, 10)}`,
    daily: 'Daily',
    weekly: `${weekday}s`,
    'every-two-weeks': `Every second ${weekday}`,
    monthly: `Monthly on day ${first.getUTCDate()}`,
  };
  return `${days[frequency]} at ${startsAt.slice(11, 16)} (${timeZone})`;
}

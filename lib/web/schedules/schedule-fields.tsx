import type { Schedule } from '../api/types.js';
import { binderOf } from '../ui/binder.js';
import { CheckField, SelectField, TextField } from '../ui/field.js';

export const FREQUENCY_NAMES: Record<Schedule['frequency'], string> = {
  once: 'Once',
  daily: 'Daily',
  weekly: 'Weekly',
  'every-two-weeks': 'Every two weeks',
  monthly: 'Monthly',
};
const FREQUENCIES = Object.entries(FREQUENCY_NAMES) as [Schedule['frequency'], string][];
const PROFILES = [
  ['audit', 'Full audit'],
  ['indexability', 'Indexability of the sitemap'],
] as const;

export interface ScheduleDraft extends Pick<Schedule, 'frequency' | 'timeZone' | 'profile'> {
  startsNow: boolean;
  startsAt: string;
  months: string;
}

function tomorrowMorning(): string {
  const now = new Date();
  const sameOnTheClock = Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() + 1, 6);
  return new Date(sameOnTheClock).toISOString().slice(0, 16);
}

/** Without a schedule: weekly from now, in the browser's time zone. */
export function scheduleDraftOf(schedule?: Schedule): ScheduleDraft {
  return {
    frequency: schedule?.frequency ?? 'weekly',
    timeZone: schedule?.timeZone ?? new Intl.DateTimeFormat().resolvedOptions().timeZone,
    profile: schedule?.profile ?? 'audit',
    startsNow: schedule === undefined,
    startsAt: schedule?.startsAt.slice(0, 16) ?? tomorrowMorning(),
    months: String(schedule?.months ?? ''),
  };
}

/** The fields of `POST /schedules`, but for `project`. */
export function scheduleBodyOf({ startsNow, startsAt, months, ...rest }: ScheduleDraft) {
  const hasEnd = months !== '' && rest.frequency !== 'once';
  return {
    ...rest,
    startsAt: startsNow ? 'now' : startsAt,
    months: hasEnd ? Number(months) : null,
  };
}

export function ScheduleFields(props: {
  value: ScheduleDraft;
  onChange: (value: ScheduleDraft) => void;
}) {
  const { value, onChange } = props;
  const bind = binderOf(value, onChange);
  const zones = [...new Set([value.timeZone, 'UTC', ...Intl.supportedValuesOf('timeZone')])].sort();
  return (
    <>
      <div class="columns">
        <SelectField label="How often" options={FREQUENCIES} {...bind('frequency')} />
        <SelectField label="Kind of audit" options={PROFILES} {...bind('profile')} />
      </div>
      <CheckField label="Start the first run now" {...bind('startsNow')} />
      <div class="columns">
        {!value.startsNow && (
          <TextField
            label="First run"
            type="datetime-local"
            required
            hint="Later runs keep its time, and its weekday or day of the month."
            {...bind('startsAt')}
          />
        )}
        <SelectField
          label="Time zone"
          options={zones.map((zone) => [zone, zone.replaceAll('_', ' ')] as const)}
          {...bind('timeZone')}
        />
        {value.frequency !== 'once' && (
          <TextField
            label="For how many months"
            type="number"
            min={1}
            max={1200}
            placeholder="No end"
            {...bind('months')}
          />
        )}
      </div>
    </>
  );
}

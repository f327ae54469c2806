import type { Call } from '../../service/accounts/caller.js';
import { ownProject } from '../../service/calls/access.js';
import { cancelUpcomingRuns, readCrawlLog } from '../../service/calls/schedule-log.js';
import { addSchedule, cancelSchedule, editSchedule } from '../../service/calls/schedules.js';
import { listSchedules, ownSchedule } from '../../service/calls/schedules.js';
import { Refusal } from '../../service/refusal.js';
import { assertCanRun } from '../../service/schedules/request.js';
import type { ScheduleView } from '../../service/schedules/view.js';
import { localCallerLimits } from '../../settings/caller-limits.js';
import { InputError } from '../../settings/parse.js';
import { withLocalCall } from '../local-call.js';
import type { ScheduleDesk } from './commands.js';
import { commandLine, type CommandOptions } from '../session.js';
import { tell } from '../terminal.js';

async function warnOfLimits(call: Call, view: ScheduleView, options: CommandOptions) {
  const { schedule } = await ownSchedule(call, view.id);
  tell(`It fires only while this runs: ${commandLine('serve', options)}`);
  const limits = localCallerLimits('serve', {});
  await assertCanRun({ ...call, limits }, schedule).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    tell(`Without options, the server would refuse its runs. ${error.message}`);
  });
  return view;
}

function deskOf(call: Call, options: CommandOptions): ScheduleDesk {
  const warn = (view: ScheduleView) => warnOfLimits(call, view, options);
  return {
    zoneOf: (project) =>
      ownProject(call, project).then(
        ({ settings }) => settings.timeZone ?? null,
        (error: unknown) => {
          if (error instanceof Refusal) return null;
          throw error;
        },
      ),
    add: (project, asked) => addSchedule(call, project, asked).then(warn),
    edit: (id, changes) => editSchedule(call, id, changes).then(warn),
    list: async (project) => (await listSchedules(call, { project, limit: Infinity })).items,
    cancel: (id) => cancelSchedule(call, id),
    cancelRuns: (ids) => cancelUpcomingRuns(call, ids),
    log: (query) => readCrawlLog(call, query),
  };
}

export function atLocalDesk(options: CommandOptions, work: (desk: ScheduleDesk) => Promise<void>) {
  return withLocalCall(options, (call) => work(deskOf(call, options)));
}

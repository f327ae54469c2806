import { addressEnd, addressStart, type Addressed } from '../../alerts/audience.js';
import { endMessages, startedMessage, type About } from '../../alerts/run-messages.js';
import { isSettled, type RunRecord } from '../../crawl/run/record.js';
import { RunStore } from '../../crawl/run/store.js';
import type { Platform } from '../../platform/ports.js';
import { HOUR, MINUTE } from '../../platform/time.js';
import type { Service } from '../accounts/caller.js';
import { findProject, type Project } from '../projects/projects.js';
import { namedSourcesOf } from '../start.js';
import { audienceOf } from './audience.js';
import { pauseAfter } from './deliver.js';
import { judge } from './judge.js';
import { changeOutbox, outboxRecord, withDeliveries, type Outbox } from './outbox.js';
import { tellsOfSchedules } from './owed.js';
import { linkToReport } from './report-link.js';

/** After these, a result that cannot be read counts as none. */
const MAX_FAULTS = 5;
/** An outbox is written before its run, whose start may then fail. */
const RUN_APPEARS_MS = HOUR;
/** A command gets this long to send the mail itself, with the path of the report that it writes. */
const COMMANDS_TURN_MS = 2 * MINUTE;

export interface Composing {
  isEager?: boolean;
  /** Where a command has written the report. */
  reportFile?: string;
  /** The command has yet to write it. */
  startOnly?: boolean;
}

function aboutRun(project: Project, run: RunRecord, time: number): About {
  const site = namedSourcesOf(run.settings)[0] ?? project.name;
  const at = new Date(time).toISOString();
  return { project: project.name, runId: run.runId, site, at, reportUrl: null };
}

/** Of two processes that write about one event, the first is heard. */
function advance(
  platform: Platform,
  runId: string,
  event: 'start' | 'end',
  addressed: Addressed[],
  more: Partial<Outbox> = {},
) {
  const awaits = event === 'start' ? 'end' : null;
  return changeOutbox(platform, runId, (outbox) =>
    outbox?.awaits === event
      ? withDeliveries({ ...outbox, ...more, awaits }, addressed, platform.clock.now())
      : outbox,
  );
}

async function judgedOrPutOff(platform: Platform, project: Project, run: RunRecord) {
  return judge(platform, project, run).catch(async (error: unknown) => {
    await changeOutbox(platform, run.runId, (outbox) => {
      const count = (outbox?.faults?.count ?? 0) + 1;
      const faults = { count, retryAt: platform.clock.now() + pauseAfter(count) };
      return outbox && { ...outbox, faults };
    });
    throw error;
  });
}

async function composeEnd(
  service: Service,
  project: Project,
  run: RunRecord,
  { faults, reportFile }: Pick<Outbox, 'faults'> & Composing,
) {
  const { platform } = service;
  const { runId, ending, resultKey } = run;
  const isWanted = run.scheduleId ? tellsOfSchedules(project) : project.alerts?.enabled;
  if (!isWanted || ending === null) return advance(platform, runId, 'end', []);

  const hasReport = resultKey !== null && (faults?.count ?? 0) < MAX_FAULTS;
  const judged = hasReport
    ? await judgedOrPutOff(platform, project, run)
    : { summary: null, news: [] };
  const { reportUrl = null, link } = hasReport
    ? await linkToReport(service, project, runId, reportFile)
    : {};
  const about = { ...aboutRun(project, run, run.endedAt ?? platform.clock.now()), reportUrl };
  const messages = endMessages(about, { ending, ...judged });
  const addressed = addressEnd(audienceOf(project, run.startedBy), messages);
  return advance(platform, runId, 'end', addressed, { link, lacksResult: resultKey === null });
}

function mayComposeEnd(
  run: RunRecord,
  { faults }: Outbox,
  now: number,
  { isEager, startOnly }: Composing,
) {
  if (startOnly || !isSettled(run)) return false;
  const isOurs = run.isServed === true || now >= run.checkpointAt + COMMANDS_TURN_MS;
  return isEager === true || (isOurs && now >= (faults?.retryAt ?? 0));
}

/** Puts into a run's outbox what its start and its end call for, as far as they have happened. */
export async function compose(
  service: Service,
  runId: string,
  found: Outbox,
  options: Composing,
): Promise<Outbox | null> {
  const { platform } = service;
  if (found.awaits === null) return found;
  const run = await new RunStore(platform, runId).read();
  const now = platform.clock.now();
  if (run === null && now < found.createdAt + RUN_APPEARS_MS) return found;
  const isEndDue = run !== null && mayComposeEnd(run, found, now, options);
  if (run !== null && found.awaits === 'end' && !isEndDue) return found;
  const project = run && (await findProject(platform, found.account, { id: found.projectId }));
  if (run === null || project === null) {
    await outboxRecord(platform, runId).remove();
    return null;
  }

  let outbox: Outbox | null = found;
  if (found.awaits === 'start') {
    const started = startedMessage(aboutRun(project, run, run.createdAt));
    const addressed = addressStart(audienceOf(project, run.startedBy), started);
    outbox = await advance(platform, runId, 'start', addressed);
  }
  if (outbox?.awaits !== 'end' || !isEndDue) return outbox;
  return composeEnd(service, project, run, { ...options, faults: outbox.faults });
}

import { accountOf, projectIdOf, type RunRecord } from '../../crawl/run/record.js';
import type { Platform } from '../../platform/ports.js';
import type { AlertChanges } from '../../settings/alerts.js';
import { projectRecord } from '../projects/projects.js';
import { changeOutbox, emptyOutbox, type Outbox } from './outbox.js';

/** Nobody watches a schedule, so its failures are mailed until the switch is expressly turned off. */
export function tellsOfSchedules({ alerts }: { alerts?: AlertChanges }): boolean {
  return alerts?.enabled !== false;
}

/** Called before a run is stored, so that no crash can lose what is owed about it. */
export async function expectNotices(
  platform: Platform,
  run: RunRecord,
  awaits: Outbox['awaits'] = 'start',
): Promise<void> {
  const id = projectIdOf(run);
  const project = id === null || run.isSpotCheck ? null : await projectRecord(platform, id).read();
  if (id === null || project === null) return;
  const isWatched = run.scheduleId !== undefined && tellsOfSchedules(project);
  if (!project.alerts?.enabled && !isWatched) return;
  const outbox = emptyOutbox({ account: accountOf(run), id }, platform.clock.now());
  await changeOutbox(platform, run.runId, (current) => current ?? { ...outbox, awaits });
}

/** For a run that is resumed after its analysis kept failing. */
export async function expectResult(platform: Platform, runId: string): Promise<void> {
  await changeOutbox(platform, runId, (outbox) =>
    outbox?.lacksResult ? { ...outbox, awaits: 'end', lacksResult: false } : null,
  );
}

import type { RunRecord } from '../crawl/run/record.js';
import { RunStore } from '../crawl/run/store.js';
import type { Platform } from '../platform/ports.js';
import { canBeBaseline } from './comparison-baseline.js';
import { runsOf, type Project } from './projects/projects.js';
import { Refusal } from './refusal.js';
import { assertNotArchived } from './retention/archive.js';

export function assertCanBeBaseline(run: RunRecord): void {
  assertNotArchived(run);
  if (canBeBaseline(run)) return;
  const reason = run.ending?.stopReason ? ` (${run.ending.stopReason})` : '';
  throw new Refusal(
    'conflict',
    `Run ${run.runId}, which is ${run.state}${reason}, cannot be a baseline. A baseline must be an audit that saw the site: not a re-check, a migration check or an indexability audit, and not blocked, cancelled, dead or failed.`,
  );
}

/** The project's last run that has pages worth building on. */
export async function lastGoodRun(platform: Platform, project: Project): Promise<RunRecord | null> {
  for await (const run of runsOf(platform, project)) {
    if (canBeBaseline(run) && run.archivedAt === undefined) return run;
  }
  return null;
}

/** What a new run of the project builds on, and what it is compared with. */
export async function earlierRunsOf(
  platform: Platform,
  project: Project | null,
): Promise<{ previousRunId?: string; baselineRunId?: string }> {
  if (project === null) return {};
  const previousRunId = (await lastGoodRun(platform, project))?.runId;
  const { pinnedBaseline } = project;
  const pinned = pinnedBaseline ? await new RunStore(platform, pinnedBaseline).read() : null;
  return { previousRunId, baselineRunId: pinned?.runId ?? previousRunId };
}

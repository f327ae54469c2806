import type { RunRecord } from '../../crawl/run/record.js';
import type { Call } from '../accounts/caller.js';
import { runsOf, type Project } from '../projects/projects.js';
import { Refusal } from '../refusal.js';
import { ownProject } from './access.js';

/** A project with nothing but spot checks and failures is not searched to its end. */
const RUNS_LOOKED_AT = 200;

export interface Standing {
  /** The newest audit with a result, however it ended, unless it was cancelled. */
  finished: RunRecord | null;
  /** The newest run, if that is another: one under way, or one that was cancelled. */
  newer: RunRecord | null;
}

/** Takes a project as `access.ts` hands it out. Spot checks and indexability audits do not count. */
export async function standingOf({ platform }: Call, project: Project): Promise<Standing> {
  let newer: RunRecord | null = null;
  let looked = 0;
  for await (const run of runsOf(platform, project)) {
    if (++looked > RUNS_LOOKED_AT) break;
    if (run.isSpotCheck || run.indexability !== undefined) continue;
    const isAudit = run.settings.migration.length === 0 && run.ending?.state !== 'cancelled';
    if (run.resultKey !== null && isAudit) return { finished: run, newer };
    newer ??= run;
  }
  return { finished: null, newer };
}

export async function latestAudit(call: Call, idOrName: string): Promise<RunRecord> {
  const project = await ownProject(call, idOrName);
  const { finished, newer } = await standingOf(call, project);
  if (finished !== null) return finished;
  const other = newer === null ? '' : ` Its run ${newer.runId} is ${newer.state}.`;
  throw new Refusal(
    'conflict',
    `Project ${JSON.stringify(project.name)} has no finished audit.${other}`,
  );
}

import type { RunRecord } from '../../crawl/run/record.js';
import type { Platform } from '../../platform/ports.js';
import { MINUTE } from '../../platform/time.js';
import { findProject, runsOf, type Project } from '../projects/projects.js';
import { everyProjectsConnectors, type Connector } from './record.js';

/** Lambda's limit. */
const LONGEST_ATTEMPT_MS = 15 * MINUTE;

/** The latest `completed` or `partial` crawl of the site, which checks of a few URLs are not. */
export async function latestCrawlOf(
  platform: Platform,
  project: Project,
): Promise<RunRecord | null> {
  for await (const run of runsOf(platform, project)) {
    const isCrawl = !run.isSpotCheck && run.settings.migration.length === 0 && !run.indexability;
    const state = run.resultKey === null ? run.state : run.ending?.state;
    if (isCrawl && (state === 'completed' || state === 'partial')) return run;
  }
  return null;
}

export function isBeingRun({ clock, processes }: Platform, { attempt }: Connector): boolean {
  if (attempt === null || clock.now() - attempt.at > LONGEST_ATTEMPT_MS) return false;
  return attempt.process === null || !processes.isGone(attempt.process);
}

export function isUpToDate({ latest, edition }: Connector, runId: string): boolean {
  return latest?.output.runId === runId && latest.edition === edition;
}

export function isOwed(connector: Connector, runId: string): boolean {
  const { isRequested, definition, latest, failure } = connector;
  const hasMet = latest?.output.runId === runId || failure?.runId === runId;
  return isRequested || (definition.trigger === 'after-crawl' && !hasMet);
}

/** Whoever takes a message for analysis also runs the connectors that the run's project is owed. */
export function sendForConnectors({ queue }: Platform, runId: string): Promise<void> {
  return queue.send({ runId, step: 'analysis' });
}

/** Makes up for a lost message, or a crash between an analysis and its connectors. */
export async function nudgeOwedConnectors(platform: Platform, until: number): Promise<void> {
  for (const { account, projectId, connectors } of await everyProjectsConnectors(platform)) {
    if (platform.clock.now() > until) return;
    const idle = connectors.filter((connector) => !isBeingRun(platform, connector));
    if (!idle.some((connector) => isOwed(connector, ''))) continue;
    const project = await findProject(platform, account, { id: projectId });
    const run = project && (await latestCrawlOf(platform, project));
    if (run && idle.some((connector) => isOwed(connector, run.runId))) {
      await sendForConnectors(platform, run.runId);
    }
  }
}

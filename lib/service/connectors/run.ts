import { accountOf, projectIdOf, type RunRecord } from '../../crawl/run/record.js';
import { RunStore } from '../../crawl/run/store.js';
import { StorageError } from '../../platform/format.js';
import type { Platform } from '../../platform/ports.js';
import { InputError } from '../../settings/parse.js';
import { findProject } from '../projects/projects.js';
import { isBeingRun, isOwed, isUpToDate, latestCrawlOf } from './owed.js';
import { changeConnector, connectorsRecord, folderOf, type Connector } from './record.js';

const MOST_ATTEMPTS = 3;

type Outcome = Pick<Connector, 'latest'> | Pick<Connector, 'failure'>;

async function attempt(platform: Platform, connector: Connector, run: RunRecord, folder: string) {
  const failed = (message: string): Outcome => ({ failure: { runId: run.runId, message } });
  // A second run on the same crawl would hide from a consumer what the first had changed.
  if (isUpToDate(connector, run.runId)) return { failure: null };
  if ((connector.attempt?.count ?? 0) > MOST_ATTEMPTS)
    return failed("It kept stopping before its end. The server's log has the cause.");
  try {
    const { buildOutput } = await import('./build.js');
    const output = await buildOutput(platform, connector, run, folder);
    return { latest: { output, edition: connector.edition, folder } };
  } catch (error) {
    if (error instanceof InputError || error instanceof StorageError) return failed(error.message);
    throw error;
  }
}

/** Says whether this call was the one to run it. */
async function runConnector(platform: Platform, projectId: string, id: string, run: RunRecord) {
  const { blobs, clock, processes } = platform;
  const owner = platform.randomId();
  const change = (how: (connector: Connector) => Connector) =>
    changeConnector(platform, { projectId, id }, how);
  const claimed = await change((connector) => {
    if (!isOwed(connector, run.runId) || isBeingRun(platform, connector)) return connector;
    const count = (connector.attempt?.count ?? 0) + 1;
    return { ...connector, attempt: { owner, process: processes.self, at: clock.now(), count } };
  });
  if (claimed?.attempt?.owner !== owner) return false;
  const { attempt: ours, ranAt } = claimed;
  const asOwner = (how: (connector: Connector) => Partial<Connector>) =>
    change((now) => (now.attempt?.owner === owner ? { ...now, ...how(now) } : now));

  const folder = `${folderOf(projectId, id)}${owner}/`;
  const outcome = await attempt(platform, claimed, run, folder).catch(async (error: unknown) => {
    await asOwner(() => ({ attempt: { ...ours, at: 0 } }));
    throw error;
  });
  const ended = await asOwner((now) => ({
    failure: null,
    ...outcome,
    attempt: null,
    // A request that came meanwhile may be for a newer definition or crawl.
    isRequested: now.isRequested && now.ranAt !== ranAt,
  }));
  const unused = ended?.latest?.folder === folder ? claimed.latest?.folder : folder;
  if (unused !== undefined) await blobs.removeAll(unused);
  return true;
}

/** Runs those connectors of this run's project that were asked for, or that follow every crawl. Safe to repeat. */
export async function runOwedConnectors(platform: Platform, runId: string): Promise<void> {
  const named = await new RunStore(platform, runId).read();
  const projectId = named && projectIdOf(named);
  const stored = projectId === null ? null : await connectorsRecord(platform, projectId).read();
  if (named === null || projectId === null || stored === null) return;
  const project = await findProject(platform, accountOf(named), { id: projectId });
  if (project === null) return;
  for (const { id } of stored.connectors) {
    // A crawl may end while a connector runs, and going back to an older one would remove entities.
    for (;;) {
      const run = await latestCrawlOf(platform, project);
      if (run === null || !(await runConnector(platform, projectId, id, run))) break;
    }
  }
}

import { digestsOf } from '../changes/setting-digests.js';
import { storeSettingDigests } from '../changes/store.js';
import { writeBaselineStatuses } from '../crawl/baseline-statuses.js';
import { mendJournal } from '../crawl/mend.js';
import { isIndexabilityRun, type Digest, type RunRecord } from '../crawl/run/record.js';
import { RunStore } from '../crawl/run/store.js';
import type { Ending } from '../facts/ending.js';
import type { Platform } from '../platform/ports.js';
import type { RunInfo } from '../results/summary.js';
import { writeResultFile } from '../results/write.js';
import { auditOf } from './audit-of.js';
import { addComparison, baselineOf } from './comparison-at-analysis.js';
import { digestOf } from './digest.js';
import { analyseSample } from './indexability/analysis.js';
import { publishOutput } from './publish.js';
import { PUBLISHED_FILES } from './published-files.js';

/** The result file and the list of statuses. */
const BLOBS_WRITTEN = 2;

export type AnalysisOutcome =
  { kind: 'not-claimed' | 'lost' | 'mended' } | { kind: 'settled'; run: RunRecord };

function infoOf(platform: Platform, run: RunRecord, ending: Ending, publish: boolean): RunInfo {
  return {
    runId: run.runId,
    ...ending,
    startUrls: run.settings.startUrls,
    legs: run.leg,
    project: run.project ?? undefined,
    extends: run.reuses?.takes === 'everything' ? run.reuses.runId : undefined,
    startedAt: new Date(run.createdAt).toISOString(),
    endedAt: new Date(run.endedAt ?? platform.clock.now()).toISOString(),
    usage: platform.meter?.bill(run.usage, BLOBS_WRITTEN + (publish ? PUBLISHED_FILES.length : 0)),
  };
}

async function analyseCrawl(
  platform: Platform,
  run: RunRecord,
  { info, owner, publish }: { info: () => RunInfo; owner: string; publish: boolean },
) {
  const { runId } = run;
  const baseline = await baselineOf(platform, run);
  const context = baseline !== null && 'earlier' in baseline ? { earlier: baseline.earlier } : {};
  const audit = await auditOf(platform, run, context);
  const resultKey = `results/${runId}/${owner}.sqlite`;
  let digest: Digest | undefined;
  await platform.blobs.putFile(resultKey, (path) => {
    const summary = writeResultFile(path, info(), audit);
    storeSettingDigests(path, digestsOf(run.settings));
    if (baseline !== null) addComparison(path, summary, run, baseline);
    digest = digestOf(summary);
  });
  try {
    await writeBaselineStatuses(platform.blobs, runId, audit.pages());
    if (publish) await publishOutput(platform, runId, resultKey);
  } catch (error) {
    // On a disk that is nearly full, it would leave the next attempt even less room.
    await platform.blobs.remove(resultKey).catch(() => undefined);
    throw error;
  }
  return { resultKey, digest };
}

/**
 * Leased like a leg, and safe to repeat: writes the result file, then settles the run. `publish`
 * also stores the output files as blobs, for where no command is waiting to write them.
 */
export async function runAnalysis(
  platform: Platform,
  runId: string,
  { publish = false } = {},
): Promise<AnalysisOutcome> {
  const store = new RunStore(platform, runId);
  const owner = platform.randomId();
  const run = await store.apply({
    type: 'claim',
    step: 'analysis',
    owner,
    process: platform.processes.self,
  });
  if (run === null || run.ending === null) return { kind: 'not-claimed' };
  if (run.lease?.owner !== owner) return { kind: 'settled', run };

  const { ending } = run;
  const info = () => infoOf(platform, run, ending, publish);
  const analysing = isIndexabilityRun(run)
    ? analyseSample(platform, run, info(), publish)
    : analyseCrawl(platform, run, { info, owner, publish });
  const made = await analysing.catch((error: unknown) => mendJournal(platform, run, error));
  // Whatever drives the run, or else the sweep, finds its next step due.
  if (made === null || 'runId' in made) return { kind: made === null ? 'lost' : 'mended' };
  const { resultKey, digest } = made;
  const settled = await store.apply({ type: 'analysed', owner, resultKey, digest });
  if (settled === null) return { kind: 'lost' };
  if (run.resultKey !== null) await platform.blobs.remove(run.resultKey);
  return { kind: 'settled', run: settled };
}

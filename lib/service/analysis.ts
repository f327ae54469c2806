import { mendJournal } from '../crawl/mend.js';
import { isIndexabilityRun, type Draft, type RunRecord } from '../crawl/run/record.js';
import { RunStore } from '../crawl/run/store.js';
import type { Ending } from '../facts/ending.js';
import type { Platform } from '../platform/ports.js';
import { MINUTE } from '../platform/time.js';
import type { RunInfo } from '../results/summary.js';
import type { Step } from './analysis-step.js';
import { compareDraft, draftResult } from './draft.js';
import { analyseSample } from './indexability/analysis.js';
import { advanceLarge, type Progress } from './large-analysis/steps.js';
import { removeLeftovers } from './leftovers.js';
import { publishOutput } from './publish.js';
import { PUBLISHED_FILES } from './published-files.js';

/** The result file and the list of statuses. */
const BLOBS_WRITTEN = 2;
/** On Lambda. A part that begins before this has the rest of the 15 minutes. */
export const STEP_MS = 3 * MINUTE;
/** The checks and the result file of so many take some three minutes. */
const MOST_PAGES_IN_ONE_PART = 200_000;

export type AnalysisOutcome =
  { kind: 'not-claimed' | 'lost' | 'mended' | 'handed-on' } | { kind: 'settled'; run: RunRecord };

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

type Advance =
  { isDone: true; draft: Pick<Draft, 'resultKey' | 'digest'> } | ({ isDone: false } & Progress);

/** Does one part at least, and more until it is late. */
async function advance(
  platform: Platform,
  run: RunRecord,
  info: () => RunInfo,
  step: Step & { publish: boolean; isLarge: boolean },
): Promise<Advance> {
  const { publish, isLate, isLarge } = step;
  const { reading } = run;
  const lacksFile = run.draft === undefined || run.draft.owesLinks !== undefined;
  if (lacksFile && (isLarge || reading !== undefined))
    return { isDone: false, ...(await advanceLarge(platform, run, info, step)) };
  let draft = run.draft ?? (await draftResult(platform, run, info, step));
  if (run.draft?.owesComparison) draft = await compareDraft(platform, run, draft, step);
  if (draft.owesComparison || (publish && draft !== run.draft && isLate()))
    return { isDone: false, reading, draft };
  const publishing = { done: draft.published, shouldStop: isLate };
  const published = publish
    ? await publishOutput(platform, run.runId, draft.resultKey, publishing)
    : null;
  return published === null
    ? { isDone: true, draft }
    : { isDone: false, reading, draft: { ...draft, published } };
}

export interface AnalysisOptions {
  /** Also stores the output files as blobs, for where no command is waiting to write them. */
  publish?: boolean;
  /** After this long it begins no further part, and sends a message for the next step instead. */
  stepMs?: number;
  /** With `stepMs`, the checks and the result file of a larger run are divided too. */
  mostPagesInOnePart?: number;
}

/** Leased like a leg, and safe to repeat: writes the result file, then settles the run. */
export async function runAnalysis(
  platform: Platform,
  runId: string,
  {
    publish = false,
    stepMs = Infinity,
    mostPagesInOnePart = MOST_PAGES_IN_ONE_PART,
  }: AnalysisOptions = {},
): Promise<AnalysisOutcome> {
  const { blobs, clock } = platform;
  const store = new RunStore(platform, runId);
  const owner = platform.randomId();
  const lateAt = clock.now() + stepMs;
  const found = await store.read();
  const run = await store.apply({
    type: 'claim',
    step: 'analysis',
    owner,
    process: platform.processes.self,
  });
  if (run === null || run.ending === null) return { kind: 'not-claimed' };
  if (run.lease?.owner !== owner) {
    await removeLeftovers(blobs, found ?? run, run);
    return { kind: 'settled', run };
  }

  const { ending } = run;
  const info = () => infoOf(platform, run, ending, publish);
  const step = {
    owner,
    ms: stepMs,
    isLarge: stepMs !== Infinity && run.counts.pagesDone > mostPagesInOnePart,
    resultKey: `results/${runId}/${owner}.sqlite`,
    isLate: () => clock.now() >= lateAt,
    publish,
  };
  const analysing: Promise<Advance> = isIndexabilityRun(run)
    ? analyseSample(platform, run, info(), publish).then((draft) => ({ draft, isDone: true }))
    : advance(platform, run, info, step).catch(async (error: unknown) => {
        // On a disk that is nearly full, it would leave the next attempt even less room.
        await blobs.remove(step.resultKey).catch(() => undefined);
        throw error;
      });
  const made = await analysing.catch((error: unknown) => mendJournal(platform, run, error));
  // Whatever drives the run, or else the sweep, finds its next step due.
  if (made === null || 'runId' in made) return { kind: made === null ? 'lost' : 'mended' };
  const next = await store.apply(
    made.isDone
      ? {
          type: 'analysed',
          owner,
          resultKey: made.draft.resultKey,
          digest: made.draft.digest,
          isPublished: publish,
        }
      : { type: 'drafted', owner, draft: made.draft, reading: made.reading },
  );
  if (next === null) return { kind: 'lost' };
  if (!made.isDone) await platform.queue.send({ runId, step: 'analysis' });
  await removeLeftovers(blobs, run, next);
  return made.isDone ? { kind: 'settled', run: next } : { kind: 'handed-on' };
}

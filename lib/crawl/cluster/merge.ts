import { FRESH_PACE, type Pace } from '../../fetch/pacer.js';
import type { Blobs } from '../../platform/ports.js';
import { Journal } from '../journal.js';
import type { RunRecord } from '../run/record.js';
import type { TrafficState } from '../traffic.js';
import { RoundFiles, spansOfSlice } from './round-files.js';

// The workers' results need no merging of their own: they are in the journal, and the frontier
// takes them in its one order when a leg restores it. What is left is their traffic.

const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);

/** The slowest pace holds. */
function mergePaces(before: Pace, paces: Pace[]): Pace {
  const slowest = paces.reduce((one, other) => (other.backOffMs > one.backOffMs ? other : one));
  const { throttledAnswers } = before;
  const rates = paces.flatMap(({ workingRate }) => workingRate ?? []);
  return {
    ...slowest,
    nextAt: Math.max(...paces.map(({ nextAt }) => nextAt)),
    throttledAnswers:
      throttledAnswers + sum(paces.map((pace) => pace.throttledAnswers - throttledAnswers)),
    workingRate: rates.length === 0 ? null : Math.min(...rates),
  };
}

/** Each worker began with `before`, and has changed the retries of its own tasks only. */
export function mergeTraffic(before: TrafficState, workers: TrafficState[]): TrafficState {
  if (workers.length === 0) return before;
  const retriesBefore = new Map(before.retries);
  const retries = new Map(before.retries);
  const paces = new Map<string, Pace[]>();
  for (const worker of workers) {
    const left = new Map(worker.retries);
    for (const key of retriesBefore.keys()) if (!left.has(key)) retries.delete(key);
    for (const [key, retry] of left) {
      if (retry.dueAt !== retriesBefore.get(key)?.dueAt) retries.set(key, retry);
    }
    for (const [host, pace] of worker.paces) paces.set(host, [...(paces.get(host) ?? []), pace]);
  }
  const pacesBefore = new Map(before.paces);
  const { throttledAnswers = 0 } = before;
  const turnedAway = workers.map((each) => (each.throttledAnswers ?? 0) - throttledAnswers);
  const spent = { ...before.spent };
  // They spent the same time side by side.
  for (const cause of Object.keys(spent) as (keyof typeof spent)[])
    spent[cause] = Math.round(sum(workers.map((each) => each.spent[cause])) / workers.length);
  return {
    ...before,
    paces: [...paces].map(([host, each]) => [
      host,
      mergePaces(pacesBefore.get(host) ?? FRESH_PACE, each),
    ]),
    retries: [...retries],
    served: [...new Map(workers.flatMap(({ served }) => served))],
    spent,
    throttledAnswers: throttledAnswers + sum(turnedAway),
  };
}

/** Undefined unless the run has a round to merge. */
export async function trafficAfterRound(
  blobs: Blobs,
  run: RunRecord,
): Promise<TrafficState | undefined> {
  const { round, runId } = run;
  if (round === undefined) return undefined;
  const { traffic } = await new RoundFiles(blobs, runId, round.id).briefing();
  const lastSpans = round.slices.flatMap((_, slice) =>
    spansOfSlice(run, round.id, slice).slice(-1),
  );
  const workers: TrafficState[] = [];
  for await (const delta of new Journal(blobs, runId).deltas(lastSpans))
    workers.push(delta.traffic);
  return mergeTraffic(traffic, workers);
}

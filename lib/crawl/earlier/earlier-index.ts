import { gunzipSync, gzipSync } from 'node:zlib';
import { isFromEarlierRelease } from '../../facts/earlier-release.js';
import type { Exchange } from '../../facts/exchange.js';
import { parseVersioned, StorageError } from '../../platform/format.js';
import type { Blobs } from '../../platform/ports.js';
import { urlKey } from '../../scope/url.js';
import type { Journal, Span } from '../journal.js';
import type { TaskResult } from '../task.js';

const FORMAT_VERSION = 1;
/** Reading so many takes a few seconds. A leg that dies loses one part's work at most. */
const DELTAS_A_PART = 50;
/** Fewer are read again by each leg. */
const LEAST_TO_STORE = 10;

export type Takes = 'everything' | 'unmodified';

/** Where a result lies: `delta` counts through the whole journal, and `line` through the delta. */
export interface Place {
  delta: number;
  line: number;
  fetchedAt: number;
}

interface Part {
  results: [key: string, delta: number, line: number, fetchedAt: number][];
  lastmods: [urlKey: string, lastmod: string][];
}

/** Which of an earlier run's results may stand in for a request. */
export interface EarlierIndex {
  /** By task key. */
  places: Map<string, Place>;
  /** By URL key, as its first sitemap gave it. */
  lastmods: Map<string, string>;
}

export interface EarlierSource {
  journal: Journal;
  spans: readonly Span[];
  takes: Takes;
}

function exchangeOf(result: TaskResult): Exchange | null {
  if (result.kind === 'list') return null;
  if (result.kind === 'robots') return result.file.exchange;
  return 'visit' in result ? result.visit.exchange : result.exchange;
}

function note(part: Part, result: TaskResult, [delta, line]: [number, number], takes: Takes): void {
  if (takes === 'unmodified' && result.kind === 'sitemap') {
    for (const { url, lastmod } of result.visit.facts?.entries ?? []) {
      if (lastmod !== undefined) part.lastmods.push([urlKey(url), lastmod]);
    }
  }
  const exchange = exchangeOf(result);
  // What was never really answered deserves a new request.
  if (exchange === null || exchange.throttled || exchange.challenge !== null) return;
  const isWholePage =
    result.kind === 'page' && exchange.status === 200 && exchange.failure === null;
  if (takes === 'unmodified' && (!isWholePage || isFromEarlierRelease(result.visit))) return;
  part.results.push([result.key, delta, line, exchange.fetchedAt]);
}

async function scan({ journal, spans, takes }: EarlierSource, first: number, end: number) {
  const part: Part = { results: [], lastmods: [] };
  for (let delta = first; delta < end; delta++) {
    try {
      for await (const reader of journal.readers(spans, delta, end)) {
        let line = 0;
        for (const result of reader) note(part, result, [delta, line++], takes);
        delta++;
      }
    } catch (error) {
      // What a damaged checkpoint held is requested again.
      if (!(error instanceof StorageError)) throw error;
    }
  }
  return part;
}

/** Null for one that is missing or unreadable: it can be made again. */
async function storedPart(blobs: Blobs, key: string): Promise<Part | null> {
  const bytes = await blobs.get(key);
  if (bytes === null) return null;
  try {
    return parseVersioned(gunzipSync(bytes).toString(), FORMAT_VERSION, key) as Part;
  } catch {
    return null;
  }
}

/** The first leg of `runId` reads the earlier journal through, and stores this for the others. */
export async function earlierIndexOf(
  blobs: Blobs,
  runId: string,
  source: EarlierSource,
): Promise<EarlierIndex> {
  const index: EarlierIndex = { places: new Map(), lastmods: new Map() };
  const deltas = source.spans.reduce((sum, { count }) => sum + count, 0);
  const isStored = deltas >= LEAST_TO_STORE;
  for (let first = 0; first < deltas; first += DELTAS_A_PART) {
    const key = `journals/${runId}/earlier-${first}.index`;
    let part = isStored ? await storedPart(blobs, key) : null;
    if (part === null) {
      part = await scan(source, first, Math.min(deltas, first + DELTAS_A_PART));
      const json = JSON.stringify({ formatVersion: FORMAT_VERSION, ...part });
      if (isStored) await blobs.put(key, gzipSync(json, { level: 1 }));
    }
    for (const [task, delta, line, fetchedAt] of part.results) {
      index.places.set(task, { delta, line, fetchedAt });
    }
    for (const [url, lastmod] of part.lastmods) {
      if (!index.lastmods.has(url)) index.lastmods.set(url, lastmod);
    }
  }
  return index;
}

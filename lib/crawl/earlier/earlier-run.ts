import { unlessDamaged } from '../../platform/format.js';
import type { Platform } from '../../platform/ports.js';
import { urlKey } from '../../scope/url.js';
import {
  earlierIndexOf,
  type EarlierIndex,
  type EarlierSource,
  type Takes,
} from './earlier-index.js';
import { EarlierLines } from './earlier-lines.js';
import { parseResult } from '../delta-json.js';
import { Journal } from '../journal.js';
import type { RunRecord } from '../run/record.js';
import { RunStore } from '../run/store.js';
import type { Task, TaskResult } from '../task.js';

const DAY_MS = 86_400_000;

/** The last moment that a W3C date can mean; NaN for anything else. */
function latestMeaningOf(lastmod: string): number {
  if (/^\d{4}-\d\d-\d\dT.*(?:Z|[+-]\d\d:?\d\d)$/.test(lastmod)) return Date.parse(lastmod);
  // Without a zone, the day ends last at twelve hours behind UTC.
  const day = /^\d{4}-\d\d-\d\d/.exec(lastmod)?.[0];
  return day === undefined ? NaN : Date.parse(day) + 1.5 * DAY_MS;
}

/** An earlier run's results, which stand in for requests: all of them, or those that `lastmod` vouches for. */
export class EarlierRun {
  readonly #takes: Takes;
  readonly #index: EarlierIndex;
  readonly #lines: EarlierLines;
  readonly #needsCookies: boolean;

  private constructor(source: EarlierSource, index: EarlierIndex, needsCookies: boolean) {
    this.#takes = source.takes;
    this.#index = index;
    this.#lines = new EarlierLines(source);
    this.#needsCookies = needsCookies;
  }

  static async of(
    platform: Platform,
    { runId, reuses, settings }: RunRecord,
  ): Promise<EarlierRun | null> {
    const run = reuses && (await new RunStore(platform, reuses.runId).read());
    if (reuses === null || run === null) return null;
    const journal = new Journal(platform.blobs, run.runId);
    const spans = await unlessDamaged(() => journal.allSpans(run.journal));
    if (spans === null) return null;
    const source = { journal, spans, takes: reuses.takes };
    const index = await earlierIndexOf(platform.blobs, runId, source);
    return new EarlierRun(source, index, settings.cookies);
  }

  answers({ key, kind, rank, url, lastmod }: Task): boolean {
    // The earlier run's cookies went when it ended, so the start pages must set them again.
    if (this.#needsCookies && kind === 'page' && rank === 0) return false;
    const kept = this.#index.places.get(key);
    if (kept === undefined || this.#takes === 'everything') return kept !== undefined;
    // A date that has moved means a change, even if the new one lies before the last run too.
    if (lastmod === undefined || (this.#index.lastmods.get(urlKey(url)) ?? lastmod) !== lastmod)
      return false;
    return latestMeaningOf(lastmod) < kept.fetchedAt;
  }

  /** For a task that it `answers`. Undefined when the result has been lost since: it then no longer does. */
  async resultFor({ key }: Task): Promise<TaskResult | undefined> {
    const place = this.#index.places.get(key);
    const json = place && (await this.#lines.take(place));
    const result = json === undefined ? undefined : parseResult(json);
    if (result?.key !== key) {
      this.#index.places.delete(key);
      return undefined;
    }
    if (result.kind === 'page' && this.#takes === 'unmodified') result.visit.carriedOver = true;
    return result;
  }
}

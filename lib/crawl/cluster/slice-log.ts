import type { Platform } from '../../platform/ports.js';
import { LeaseGone, type CrawlLog } from '../crawl-loop.js';
import { Journal } from '../journal.js';
import type { RunRecord, Slice } from '../run/record.js';
import { openRoundOf, type SliceClaim } from '../run/rounds.js';
import type { RunStore } from '../run/store.js';
import type { Effort, TaskResult } from '../task.js';
import type { Traffic } from '../traffic.js';
import { UnsavedResults } from '../unsaved-results.js';
import { spanPrefixOf } from './round-files.js';

export interface SliceLogParts {
  platform: Platform;
  store: RunStore;
  runId: string;
  claim: SliceClaim;
  traffic: Traffic;
  isRetry: boolean;
  effort: () => Effort;
  onPages?: ((pages: number) => void) | undefined;
}

/**
 * A worker's checkpoints. Each is a span of its own in the run's journal, so that the workers'
 * results lie there in about the frontier's order, and few of them wait in memory during the merge.
 */
export class SliceLog implements CrawlLog {
  readonly #parts: SliceLogParts;
  readonly #journal: Journal;
  readonly #unsaved: UnsavedResults;
  #news = { pages: 0, checks: 0 };
  #told: Effort & { throttledAnswers: number };
  #commits = 0;

  constructor(parts: SliceLogParts) {
    const { platform, runId, traffic, isRetry } = parts;
    this.#parts = parts;
    this.#journal = new Journal(platform.blobs, runId);
    this.#unsaved = new UnsavedResults(platform, isRetry);
    const { throttledAnswers } = traffic.takePulse(platform.clock.now());
    this.#told = { tries: 0, ms: 0, throttledAnswers };
  }

  dueAt(): number {
    return this.#unsaved.dueAt;
  }

  noteTry(results: readonly TaskResult[]): void {
    this.#unsaved.noteTry(results);
    for (const { kind } of results) this.#news[kind === 'page' ? 'pages' : 'checks'] += 1;
  }

  async commit(suspect: Slice['suspect'], end: Slice['end'] = null): Promise<RunRecord['request']> {
    const { platform, store, claim, traffic, onPages } = this.#parts;
    const now = platform.clock.now();
    const [results, news, told] = [this.#unsaved.take(), this.#news, this.#told];
    const { tries, ms } = this.#parts.effort();
    const pulse = traffic.takePulse(now);
    this.#news = { pages: 0, checks: 0 };
    this.#told = { tries, ms, throttledAnswers: pulse.throttledAnswers };

    const owner = `${spanPrefixOf(claim.roundId, claim.slice)}${claim.owner}-${this.#commits++}`;
    if (results !== null) {
      const delta = { traffic: traffic.save(now), results };
      await this.#journal.append({ snapshot: null, spans: [] }, owner, delta);
    }
    const run = await store.apply({
      type: 'commit-slice',
      ...claim,
      ...news,
      span: results && { owner, count: 1 },
      effort: { tries: tries - told.tries, ms: ms - told.ms },
      pulse: { ...pulse, throttledAnswers: pulse.throttledAnswers - told.throttledAnswers },
      suspect,
      end,
    });
    if (run === null || openRoundOf(run) === null) throw new LeaseGone(run);
    this.#unsaved.noteCommit();
    if (news.pages > 0) onPages?.(news.pages);
    return run.request;
  }
}

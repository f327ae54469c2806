import type { Ending } from '../facts/ending.js';
import type { HttpClient } from '../fetch/http.js';
import { SECOND } from '../platform/time.js';
import type { BaselineStatuses } from './baseline-statuses.js';
import { Checkpointer, type CheckpointerParts } from './checkpointer.js';
import { FanOut } from './cluster/fan-out.js';
import type { CrawlHours } from './crawl-hours.js';
import { CrawlLoop, LeaseGone } from './crawl-loop.js';
import type { EarlierRun } from './earlier/earlier-run.js';
import { takeFirstLook } from './start/first-look.js';
import type { CrawlCounts } from './frontier/frontier.js';
import { Isolation } from './isolation.js';
import { endingOf } from './run/endings.js';
import type { RunRecord } from './run/record.js';
import { legTimeOf } from './run/rounds.js';
import type { LegEnd } from './run/transitions.js';

export type LegEvent =
  | { type: 'leg-started'; leg: number; isFirst: boolean; isRevival: boolean; counts: CrawlCounts }
  | { type: 'progress' | 'checkpoint'; leg: number; counts: CrawlCounts; isBackingOff?: boolean };

export interface LegOptions {
  /** Requests still in flight after this long go back to the frontier. Lambda's clock sets it. */
  budgetMs?: number;
  /** Checkpoints and pauses the run. */
  signal?: AbortSignal;
  onEvent?: (event: LegEvent) => void;
}

interface LegSetUp {
  client: HttpClient;
  earlierRun: EarlierRun | null;
  baseline: BaselineStatuses | null;
  hours: CrawlHours;
  isRevival: boolean;
  abandonAt: number;
}

/** It renews no lease. */
const FIRST_LOOK_MS = 30 * SECOND;

/** One claim's worth of crawling. */
export class LegLoop {
  readonly #parts: CheckpointerParts;
  readonly #setUp: LegSetUp;
  readonly #options: LegOptions;
  readonly #checkpointer: Checkpointer;
  readonly #fanOut: FanOut;
  readonly #loop: CrawlLoop;

  constructor(parts: CheckpointerParts, setUp: LegSetUp, options: LegOptions) {
    const { platform, run, frontier, traffic, session } = parts;
    this.#parts = parts;
    this.#setUp = setUp;
    this.#options = options;
    const checkpointer = (this.#checkpointer = new Checkpointer(parts, setUp.isRevival));
    // The workers' traffic has been merged, which the first commit must store.
    if (run.round !== undefined) checkpointer.noteTry([]);
    const isolation = new Isolation(run);
    this.#fanOut = new FanOut({ ...parts, earlierRun: setUp.earlierRun });
    this.#loop = new CrawlLoop({
      ...setUp,
      settings: run.settings,
      clock: platform.clock,
      source: frontier,
      scope: frontier.lanes.scope,
      traffic,
      session,
      isolation,
      log: {
        dueAt: () => checkpointer.dueAt,
        noteTry: (results) => checkpointer.noteTry(results),
        commit: (suspect) => this.#commit(suspect),
      },
      workMs: legTimeOf(run),
      signal: options.signal,
      shouldYield: (crawler) => !isolation.isOn && this.#fanOut.isDue(crawler),
      onProgress: ({ waitingFor }) =>
        options.onEvent?.({
          type: 'progress',
          leg: run.leg,
          counts: frontier.counts,
          isBackingOff: waitingFor === 'throttling',
        }),
    });
  }

  /** Returns the record as this leg left it; null when it has lost the run. */
  async run(): Promise<RunRecord | null> {
    let end: LegEnd;
    try {
      const ending = await this.#takeOwedLook();
      end = ending === null ? await this.#crawl() : { kind: 'finished', ending };
    } catch (error) {
      if (!(error instanceof LeaseGone)) throw error;
      return error.run;
    }
    const run = await this.#checkpointer.release(end);
    if (run === null) return null;
    this.#announceCheckpoint(run);
    await Promise.all([this.#checkpointer.dropOldSnapshot(), this.#fanOut.dropOldSlices()]);
    return run;
  }

  /** Returns an ending when there is no crawling from any start URL. */
  async #takeOwedLook(): Promise<Ending | null> {
    const { platform, run, frontier, session, traffic } = this.#parts;
    const { clock } = platform;
    const { hours, abandonAt } = this.#setUp;
    if (!run.owesFirstLook || hours.windowWait(clock.now()) !== null) return null;
    const { signal = new AbortController().signal } = this.#options;
    const { results, ending } = await takeFirstLook(
      { ...this.#setUp, settings: run.settings, session, traffic, clock, signal },
      { until: Math.min(abandonAt, hours.closesAt, clock.now() + FIRST_LOOK_MS) },
    );
    this.#checkpointer.noteTry(results);
    for (const result of results) frontier.settle(result);
    return ending;
  }

  async #crawl(): Promise<LegEnd> {
    const { frontier, run } = this.#parts;
    const { crawler } = this.#loop;
    const stop = await this.#loop.run();
    if (stop.kind === 'wait' || stop.kind === 'pause') return stop;
    if (stop.kind === 'yielded') return this.#fanOut.handOut(crawler);
    const ending = endingOf(frontier, run.settings, crawler.lostHost);
    return { kind: stop.kind === 'over' ? 'finished' : 'out-of-time', ending };
  }

  async #commit(suspect: RunRecord['suspect']): Promise<RunRecord['request']> {
    const run = await this.#checkpointer.commit(suspect);
    if (run?.lease?.owner !== this.#parts.owner) throw new LeaseGone(run);
    this.#announceCheckpoint(run);
    return run.request;
  }

  #announceCheckpoint({ counts }: RunRecord): void {
    this.#options.onEvent?.({ type: 'checkpoint', leg: this.#parts.run.leg, counts });
  }
}

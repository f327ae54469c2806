import { MINUTE, SECOND } from '../platform/time.js';
import type { CrawlHours, Wait } from './crawl-hours.js';
import { Crawler, type CrawlerParts } from './crawler.js';
import { CRASHED_CRAWLER, type Isolation } from './isolation.js';
import type { RunRecord } from './run/record.js';
import type { LegEnd } from './run/transitions.js';
import type { TaskResult } from './task.js';

/** Where a loop's results go. */
export interface CrawlLog {
  /** 0 once enough has gathered to fill a checkpoint. */
  dueAt(): number;
  noteTry(results: readonly TaskResult[]): void;
  /** Returns what a caller has asked of the run. Throws when the loop may not go on. */
  commit(suspect: RunRecord['suspect']): Promise<RunRecord['request']>;
}

export interface CrawlLoopParts extends Omit<CrawlerParts, 'onTry'> {
  hours: CrawlHours;
  isolation: Isolation;
  log: CrawlLog;
  /** For how long requests start. */
  workMs: number;
  /** Requests still in flight then are dropped. */
  abandonAt: number;
  /** Drains the loop, for a pause. */
  signal?: AbortSignal | undefined;
  /** Drains the loop, so that the work can go on elsewhere. */
  shouldYield?: (crawler: Crawler) => boolean;
  onProgress?: (crawler: Crawler) => void;
}

/** `over`: there are no more tasks, or their host is lost. */
export type Stop =
  | { kind: 'over' }
  | { kind: 'out-of-time' }
  | { kind: 'yielded' }
  | Extract<LegEnd, { kind: 'wait' | 'pause' }>;

const GRACE_ON_STOP_MS = 2 * SECOND;
/** A checkpoint that takes longer may be one that finds the lease gone. */
const LONGEST_OVERLAP_MS = SECOND;
/** A longer wait that outlasts the loop is spent outside it. */
const LONGEST_IDLE_MS = MINUTE;

/** Crawls and checkpoints for a bounded time: the frontier in a leg, or a slice of it in a worker. */
export class CrawlLoop {
  readonly crawler: Crawler;
  readonly #parts: CrawlLoopParts;
  readonly #stopStartingAt: number;
  #abandonAt: number;
  #request: RunRecord['request'] = null;
  /** Set once the window is closing, or the day's pages are used. */
  #wait: Wait | null = null;

  constructor(parts: CrawlLoopParts) {
    const { settings, clock, hours, isolation, log, abandonAt, workMs } = parts;
    this.#parts = parts;
    const onTry = (results: TaskResult[]) => {
      log.noteTry(results);
      isolation.noteTry();
    };
    this.crawler = new Crawler({ ...parts, onTry });
    this.#abandonAt = Math.min(abandonAt, hours.closesAt);
    // The last request to start should have its page budget left.
    const leftMs = abandonAt - clock.now();
    const drainMs = Math.min(settings.pageTimeoutSeconds * SECOND, leftMs / 2);
    this.#stopStartingAt = clock.now() + Math.min(workMs, leftMs - drainMs);
  }

  async run(): Promise<Stop> {
    const { signal } = this.#parts;
    signal?.addEventListener('abort', this.crawler.wake);
    const stopWatching = this.#dropRequestsAtClosing();
    try {
      return await this.#crawl();
    } finally {
      stopWatching?.();
      signal?.removeEventListener('abort', this.crawler.wake);
      this.crawler.abandon();
    }
  }

  /** By a timer of its own, as the loop may be in a slow checkpoint then. */
  #dropRequestsAtClosing(): (() => void) | undefined {
    const { clock, hours } = this.#parts;
    const leftMs = hours.closesAt - clock.now();
    if (leftMs === Infinity) return undefined;
    return clock.after(Math.max(0, leftMs), () => this.crawler.abandon());
  }

  async #crawl(): Promise<Stop> {
    const { clock, source, traffic, hours, log, signal, shouldYield, onProgress } = this.#parts;
    const { crawler } = this;
    let isYielding = false;
    for (let isFirstTurn = true; ; isFirstTurn = false) {
      if (source.isOver || crawler.lostHost !== null) return { kind: 'over' };
      const mustStop = this.#request !== null || signal?.aborted === true;
      if (mustStop) this.#abandonAt = Math.min(this.#abandonAt, clock.now() + GRACE_ON_STOP_MS);
      this.#wait ??= hours.windowWait(clock.now());
      // However short its time is, it starts what it can once.
      const isLate = !isFirstTurn && clock.now() >= this.#stopStartingAt;
      const isEnding = mustStop || this.#wait !== null || isLate;
      isYielding ||= !isEnding && shouldYield?.(crawler) === true;

      let wakeAt = this.#abandonAt;
      if (!isEnding && !isYielding) {
        const nextStartAt = await this.#startWhatIsDue();
        const idleUntil = crawler.inFlight === 0 ? nextStartAt : 0;
        if (idleUntil > Math.max(this.#stopStartingAt, clock.now() + LONGEST_IDLE_MS)) {
          if (idleUntil === Infinity) throw new Error('The frontier is stuck: nothing is due.');
          traffic.spend(crawler.waitingFor, idleUntil - clock.now());
          return { kind: 'wait', until: idleUntil };
        }
        wakeAt = Math.min(nextStartAt, this.#stopStartingAt, hours.lastStartAt);
      } else if (crawler.inFlight === 0 || clock.now() >= this.#abandonAt) {
        if (signal?.aborted === true) return { kind: 'pause' };
        // A pause that is withdrawn while the leg drains must not use the leg up.
        if (mustStop) return { kind: 'wait', until: clock.now() };
        if (this.#wait !== null) return { kind: 'wait', ...this.#wait };
        return { kind: isLate ? 'out-of-time' : 'yielded' };
      }

      await crawler.waitUntil(Math.min(wakeAt, log.dueAt()));
      const overdueMs = log.dueAt() === 0 ? 0 : clock.now() - log.dueAt();
      // A process that has stood still must first learn whether it still has the run.
      if (overdueMs >= 0 && (isEnding || isYielding || overdueMs >= LONGEST_OVERLAP_MS))
        await this.#checkpoint();
      else if (overdueMs >= 0) await this.#checkpointWhileCrawling();
      onProgress?.(crawler);
    }
  }

  /** Returns when more may be due. */
  async #startWhatIsDue(): Promise<number> {
    const { crawler } = this;
    const { clock, traffic, hours, isolation } = this.#parts;
    while (isolation.isOn ? crawler.inFlight === 0 : crawler.hasRoom) {
      const task = crawler.take();
      if (typeof task === 'number') return task;
      if (isolation.isCulprit(task)) {
        crawler.skip(task, CRASHED_CRAWLER);
        await this.#checkpoint();
        return 0;
      }
      if (crawler.requestsPage(task)) {
        this.#wait = hours.takePage(traffic, clock.now());
        if (this.#wait !== null) return 0;
      }
      if (isolation.isOn) {
        isolation.watch(task);
        await this.#checkpoint();
      }
      crawler.start(task);
    }
    return Infinity;
  }

  /** There is one every second or two, and the crawl need not stand still for each. */
  async #checkpointWhileCrawling(): Promise<void> {
    const { crawler } = this;
    const { clock, source, hours, isolation, signal } = this.#parts;
    let until = Math.min(clock.now() + LONGEST_OVERLAP_MS, this.#stopStartingAt, hours.lastStartAt);
    const commit = this.#checkpoint();
    const stop = () => {
      until = 0;
      crawler.wake();
    };
    commit.then(stop, stop);
    const mayStart = () =>
      this.#wait === null && crawler.lostHost === null && !isolation.isOn && !signal?.aborted;
    try {
      while (clock.now() < until && !source.isOver && mayStart()) {
        const nextStartAt = await this.#startWhatIsDue();
        await crawler.waitUntil(Math.min(nextStartAt, until));
      }
    } finally {
      await commit;
    }
  }

  async #checkpoint(): Promise<void> {
    const { log, isolation } = this.#parts;
    this.#request = await log.commit(isolation.suspect);
  }
}

/** Unwinds a loop at once. `run` is set when the loop's own commit ended the run. */
export class LeaseGone extends Error {
  readonly run: RunRecord | null;

  constructor(run: RunRecord | null) {
    super('The lease is gone');
    this.run = run;
  }
}

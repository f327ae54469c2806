import type { TimeSpent } from '../facts/crawl.js';
import type { EarlierTry, Exchange } from '../facts/exchange.js';
import type { TryFacts } from '../fetch/exchange.js';
import { FRESH_PACE, Pacer, type Pace } from '../fetch/pacer.js';
import { longestWaitMs, RECHECK_AFTER_MS, retryDelayMs } from '../fetch/retry.js';
import { hostOf } from '../scope/url.js';
import type { Settings } from '../settings/settings.js';
import type { BaselineStatuses } from './baseline-statuses.js';
import { isEssential, type Task } from './task.js';

export type WaitCause = 'speedSetting' | 'throttling' | 'retries' | 'answers';

/** Milliseconds of waiting by cause, and how requests split into latency and body. */
type Spent = Record<WaitCause | 'beforeFirstByte' | 'afterFirstByte', number>;

interface Retry {
  host: string;
  tries: number;
  dueAt: number;
  earlier?: EarlierTry[];
  /** It has been given its one more request for being worse than in the baseline. */
  isRechecked?: boolean;
}

export interface TrafficState {
  /** By host. */
  paces: [string, Pace][];
  /** By task key. */
  retries: [string, Retry][];
  /** By host: the last URL that answered 200. */
  served: [string, string][];
  spent: Spent;
  /** Only under a cap on pages a day. */
  day?: { endsAt: number; pages: number };
  /** How often an internal host has turned a request away as one too many. */
  throttledAnswers?: number;
}

/** How a crawl is going, for those who watch it. */
export interface Pulse {
  /** Since the checkpoint before; null until a second has been measured. */
  requestsPerSecond: number | null;
  /** These three are of internal hosts. */
  isBackingOff: boolean;
  heldUntil: number | null;
  throttledAnswers: number;
}

/** Whatever the speed setting, other people's hosts get no more than this. */
const OTHER_HOSTS_PER_SECOND = 5;
const SHORTEST_MEASURE_MS = 1000;

/** Each host's pace and each task's tries: what a leg must hand on besides its results. */
export class Traffic {
  day: TrafficState['day'];
  readonly #speed: number;
  #workers = 1;
  readonly #internalPacers = new Map<string, Pacer>();
  readonly #savedPaces: Map<string, Pace>;
  readonly #pacers = new Map<string, Pacer>();
  readonly #retries: Map<string, Retry>;
  readonly #served: Map<string, string>;
  readonly #spent: Spent;
  #throttledAnswers: number;
  #measure: { since: number; tries: number } | undefined;
  #requestsPerSecond: number | null = null;

  constructor({ speed }: Settings, saved?: TrafficState) {
    this.#speed = speed === 'max' ? Infinity : speed;
    this.day = saved?.day;
    this.#throttledAnswers = saved?.throttledAnswers ?? 0;
    this.#savedPaces = new Map(saved?.paces);
    this.#retries = new Map(saved?.retries);
    this.#served = new Map(saved?.served);
    const nothing = {
      speedSetting: 0,
      throttling: 0,
      retries: 0,
      answers: 0,
      beforeFirstByte: 0,
      afterFirstByte: 0,
    };
    this.#spent = saved?.spent ?? nothing;
  }

  get timeSpent(): TimeSpent {
    const { speedSetting, throttling, retries, answers, beforeFirstByte, afterFirstByte } =
      this.#spent;
    const pageWeight = Math.round(
      (answers * afterFirstByte) / (beforeFirstByte + afterFirstByte || 1),
    );
    return { speedSetting, hostLatency: answers - pageWeight, pageWeight, throttling, retries };
  }

  /** By host. */
  get internalPacers(): ReadonlyMap<string, Pacer> {
    return this.#internalPacers;
  }

  /** Keeps to one worker's part of each internal host's pace. */
  divideAmong(workers: number): void {
    this.#workers = workers;
    for (const pacer of this.#internalPacers.values()) pacer.workers = workers;
  }

  /** Each call also begins the next measure of the rate. */
  takePulse(now: number): Pulse {
    const { since, tries } = this.#measure ?? { since: now, tries: 0 };
    if (now - since >= SHORTEST_MEASURE_MS) {
      this.#requestsPerSecond = Math.round((100_000 * tries) / (now - since)) / 100;
      this.#measure = { since: now, tries: 0 };
    }
    const pacers = [...this.#internalPacers.values()];
    const heldUntil = pacers.reduce((last, { pace }) => Math.max(last, pace.heldUntil ?? 0), 0);
    return {
      requestsPerSecond: this.#requestsPerSecond,
      isBackingOff: pacers.some((pacer) => pacer.isBackingOff),
      heldUntil: heldUntil > now ? heldUntil : null,
      throttledAnswers: this.#throttledAnswers,
    };
  }

  spend(cause: WaitCause, ms: number): void {
    this.#spent[cause] += Math.round(ms);
  }

  throttlingOf(host: string): Pick<Pace, 'throttledAnswers' | 'workingRate'> {
    const { throttledAnswers, workingRate } =
      this.#pacers.get(host)?.pace ?? this.#savedPaces.get(host) ?? FRESH_PACE;
    return { throttledAnswers, workingRate };
  }

  lastServedOn(host: string): string | undefined {
    return this.#served.get(host);
  }

  /** Tries that fell into an outage do not count. */
  forgiveTriesOn(host: string): void {
    for (const retry of this.#retries.values()) {
      if (retry.host === host) Object.assign(retry, { tries: 0, earlier: undefined });
    }
  }

  pacerFor(url: string, isInternal: boolean): Pacer {
    const host = hostOf(url);
    let pacer = this.#pacers.get(host);
    if (pacer === undefined) {
      const perSecond = Math.min(this.#speed, isInternal ? Infinity : OTHER_HOSTS_PER_SECOND);
      const limits = { gapMs: 1000 / perSecond, longestPauseMs: longestWaitMs(isInternal) };
      pacer = new Pacer(limits, this.#savedPaces.get(host));
      this.#pacers.set(host, pacer);
      if (isInternal) {
        pacer.workers = this.#workers;
        this.#internalPacers.set(host, pacer);
      }
    }
    return pacer;
  }

  /** When a task that has failed may be tried again; undefined for any other. */
  retryDueAt(task: Task): number | undefined {
    return this.#retries.get(task.key)?.dueAt;
  }

  nextTry(task: Task, now: number): TryFacts {
    const { tries = 0, earlier } = this.#retries.get(task.key) ?? {};
    return {
      tries: tries + 1,
      ...(earlier && { earlierTries: earlier }),
      duringBackOff: this.pacerFor(task.url, task.isInternal).isBackingOff,
      fetchedAt: now,
    };
  }

  /** Returns when to try again, or null when the answer stands. */
  afterTry(
    task: Task,
    exchange: Exchange,
    now: number,
    baseline: BaselineStatuses | null = null,
  ): number | null {
    this.pacerFor(task.url, task.isInternal).observe(exchange, now);
    (this.#measure ??= { since: exchange.fetchedAt, tries: 0 }).tries += 1;
    if (task.isInternal && exchange.throttled) this.#throttledAnswers += 1;
    const host = hostOf(task.url);
    if (task.kind === 'page' && exchange.status === 200 && !exchange.failure)
      this.#served.set(host, task.url);
    const latencyMs = exchange.firstByteMs ?? exchange.totalMs;
    this.#spent.beforeFirstByte += latencyMs;
    this.#spent.afterFirstByte += exchange.totalMs - latencyMs;
    let isRechecked = this.#retries.get(task.key)?.isRechecked;
    let delayMs = retryDelayMs(exchange, isEssential(task), now);
    if (delayMs === null && !isRechecked && task.kind === 'page' && baseline?.isWorse(exchange)) {
      isRechecked = true;
      delayMs = RECHECK_AFTER_MS;
    }
    if (delayMs === null) {
      this.#retries.delete(task.key);
      return null;
    }
    const { tries, status, failure, throttled, earlierTries = [] } = exchange;
    const earlier = [...earlierTries, { status, failure, throttled }];
    this.#retries.set(task.key, { host, tries, dueAt: now + delayMs, earlier, isRechecked });
    return now + delayMs;
  }

  save(now: number): TrafficState {
    const paces = new Map(this.#savedPaces);
    for (const [host, { pace }] of this.#pacers) paces.set(host, pace);
    const matters = ({ nextAt, backOffMs, throttledAnswers }: Pace) =>
      nextAt > now || backOffMs > 0 || throttledAnswers > 0;
    return {
      paces: [...paces].filter(([, pace]) => matters(pace)),
      retries: [...this.#retries],
      served: [...this.#served],
      spent: this.#spent,
      ...(this.day && { day: this.day }),
      ...(this.#throttledAnswers > 0 && { throttledAnswers: this.#throttledAnswers }),
    };
  }
}

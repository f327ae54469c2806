import { setMaxListeners } from 'node:events';
import type { Failure } from '../facts/exchange.js';
import type { HttpClient } from '../fetch/http.js';
import type { Session } from '../fetch/session.js';
import type { Clock } from '../platform/ports.js';
import { sleep } from '../platform/time.js';
import type { Settings } from '../settings/settings.js';
import { withoutDoubtful, type BaselineStatuses } from './baseline-statuses.js';
import type { EarlierRun } from './earlier/earlier-run.js';
import type { Scope } from './frontier/scope.js';
import { OutageWatch } from './outages.js';
import { Scheduler, type TaskSource } from './scheduler.js';
import { isEssential, newTask, type Effort, type Task, type TaskResult } from './task.js';
import type { Traffic, WaitCause } from './traffic.js';
import { failedResult, Visitor, type Visit } from './visitor.js';

export interface CrawlerParts {
  settings: Settings;
  clock: Clock;
  client: HttpClient;
  session: Session;
  earlierRun: EarlierRun | null;
  baseline: BaselineStatuses | null;
  source: TaskSource;
  scope: Scope;
  traffic: Traffic;
  /** After each try, with the results that stand; none when the task will be tried again. */
  onTry: (results: TaskResult[]) => void;
}

/** Runs requests side by side and feeds their results to their source. Knows nothing of legs. */
export class Crawler {
  /** The requests that have ended, and their time with that of parsing and rendering. */
  readonly effort: Effort = { tries: 0, ms: 0 };
  readonly #parts: CrawlerParts;
  readonly #scheduler: Scheduler;
  readonly #visitor: Visitor;
  readonly #abandon = new AbortController();
  readonly #outages: OutageWatch;
  #accountedAt: number;
  #inFlight = 0;
  /** The tries in flight whose answer is in, and is only being read. */
  readonly #answered = new Set<Task>();
  #fault: Error | undefined;
  #wake: (() => void) | undefined;
  #missedWake = false;
  #alarm: { time: number; cancel: () => void } | undefined;

  constructor(parts: CrawlerParts) {
    this.#parts = parts;
    const { settings, clock, source, traffic, earlierRun } = parts;
    this.#scheduler = new Scheduler(source, traffic, (task) => earlierRun?.answers(task) ?? false);
    this.#visitor = new Visitor(settings, parts.client, parts.session);
    this.#outages = new OutageWatch({
      clock,
      traffic,
      signal: this.#abandon.signal,
      patienceMs: settings.outageSeconds * 1000,
      probe: async (url) => (await this.#visit(newTask('witness', url, 0, true))).exchange,
    });
    this.#accountedAt = clock.now();
    setMaxListeners(0, this.#abandon.signal);
  }

  get inFlight(): number {
    return this.#inFlight;
  }

  /** Answers that are being read use none of the concurrency, unless more than that many wait. */
  get hasRoom(): boolean {
    const { concurrency } = this.#parts.settings;
    return this.#inFlight - Math.min(this.#answered.size, concurrency) < concurrency;
  }

  /** An internal host that went down and stayed down. */
  get lostHost(): string | null {
    return this.#outages.lostHost;
  }

  get waitingFor(): WaitCause {
    return this.#scheduler.waitingFor;
  }

  /** A task to `start` or `skip` now, or else the time at which there may be one. */
  take(): Task | number {
    return this.#scheduler.take(this.#parts.clock.now());
  }

  /** The most urgent tasks that are neither settled nor in flight. */
  backlog(most: number): Task[] {
    return this.#scheduler.backlog(most);
  }

  requestsPage(task: Task): boolean {
    return task.kind === 'page' && !this.#parts.earlierRun?.answers(task);
  }

  start(task: Task): void {
    this.#inFlight += 1;
    void this.#try(task)
      .catch((error: unknown) => {
        if (!this.#abandon.signal.aborted) this.#fault ??= error as Error;
      })
      .finally(() => {
        this.#inFlight -= 1;
        this.#answered.delete(task);
        this.wake();
      });
  }

  skip(task: Task, failure: Failure): void {
    const { traffic, clock } = this.#parts;
    this.#finish(task, [failedResult(task, failure, traffic.nextTry(task, clock.now()))], null);
  }

  /** Waits until a request ends, `wake` is called or the time comes. */
  async waitUntil(time: number): Promise<void> {
    const { clock, traffic } = this.#parts;
    if (!this.#missedWake) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        this.#setAlarm(time);
      });
      this.#wake = undefined;
    }
    this.#missedWake = false;
    traffic.spend(this.waitingFor, clock.now() - this.#accountedAt);
    this.#accountedAt = clock.now();
    if (this.#fault !== undefined) throw this.#fault;
  }

  readonly wake = (): void => {
    this.#missedWake = true;
    this.#wake?.();
  };

  /** Drops the requests in flight. Their tasks stay open in the frontier. */
  abandon(): void {
    this.#abandon.abort();
    // A wait that is under way still needs its end.
    if (this.#wake === undefined) this.#clearAlarm();
  }

  /** Most waits end early, and the next is for the same time. So the timer is left running. */
  #setAlarm(time: number): void {
    if (this.#alarm?.time === time) return;
    this.#clearAlarm();
    const { clock } = this.#parts;
    const cancel = clock.after(Math.max(0, Math.ceil(time - clock.now())), () => {
      this.#alarm = undefined;
      this.#wake?.();
    });
    this.#alarm = { time, cancel };
  }

  #clearAlarm(): void {
    this.#alarm?.cancel();
    this.#alarm = undefined;
  }

  async #try(task: Task): Promise<void> {
    const { clock, traffic, earlierRun, baseline } = this.#parts;
    if (earlierRun?.answers(task)) {
      const earlier = await earlierRun.resultFor(task);
      // A turn of its own, so that the leg gets to checkpoint between results.
      await sleep(clock, 0);
      if (this.#abandon.signal.aborted) return;
      // One that was lost is requested after all, in its turn.
      return earlier ? this.#finish(task, [earlier], null) : this.#finish(task, [], clock.now());
    }
    const startedAt = clock.now();
    const { exchange, results } = await this.#visit(task);
    this.effort.tries += 1;
    this.effort.ms += clock.now() - startedAt;
    const isExcused = isEssential(task) && (await this.#outages.excuses(exchange));
    if (this.#abandon.signal.aborted) return;
    const retryAt = isExcused
      ? clock.now()
      : traffic.afterTry(task, exchange, clock.now(), baseline);
    this.#finish(task, retryAt === null ? withoutDoubtful(task, results, baseline) : [], retryAt);
  }

  #visit(task: Task): Promise<Visit> {
    const { clock, traffic, scope } = this.#parts;
    const { signal } = this.#abandon;
    return this.#visitor.visit({
      task,
      facts: traffic.nextTry(task, clock.now()),
      signal,
      pagesAhead: this.#parts.source.counts?.pagesQueued,
      onAnswered: this.#freesItsPlaceEarly(task) ? () => this.#noteAnswer(task) : undefined,
      awaitTurn: (url) => {
        const turn = traffic.pacerFor(url, scope.isUsers(url)).book(clock.now());
        return sleep(clock, Math.max(0, turn - clock.now()), signal);
      },
      isInternal: (url) => scope.isInternal(url),
      mayRequest: (url) => scope.mayRequest(url),
      isExcluded: (url) => scope.exclusionOf(url) !== null,
    });
  }

  /** A browser goes on asking the site after the answer, and a concurrency of 1 means in turn. */
  #freesItsPlaceEarly({ kind }: Task): boolean {
    const { render, concurrency } = this.#parts.settings;
    return kind === 'page' && !render && concurrency > 1;
  }

  #noteAnswer(task: Task): void {
    this.#answered.add(task);
    this.wake();
  }

  #finish(task: Task, results: TaskResult[], retryAt: number | null): void {
    this.#scheduler.release(task, retryAt);
    this.#parts.onTry(results);
    for (const result of results) this.#parts.source.settle(result);
  }
}

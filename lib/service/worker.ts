import { runLeg } from '../crawl/leg.js';
import { circumstancesOn, RunStore, unsettledRuns } from '../crawl/run/store.js';
import { dueStep, hasLiveLease } from '../crawl/run/transitions.js';
import { sweep } from '../crawl/sweep.js';
import type { Clock, RunMessage } from '../platform/ports.js';
import { MINUTE, SECOND, sleep } from '../platform/time.js';
import type { Service } from './accounts/caller.js';
import { notifyOwed } from './alerts/notify.js';
import { withdrawAfter } from './faults.js';
import { keepHouse } from './housekeeping.js';
import { readInstallation } from './installation.js';
import { archiveOldRuns } from './retention/old-runs.js';
import { fireOverdueSchedules } from './schedules/fire.js';
import { analyseServedRun } from './served-analysis.js';

/** Counted apart, so that a finished crawl need not wait for others' legs to end. */
const AT_ONCE = { leg: 8, analysis: 3 };
/** Pages and checks. A smaller analysis is over sooner than a process starts. */
const LARGE_FROM = 300;
const LONGEST_REST_MS = MINUTE;
const LOOK_EVERY_MS = 2 * SECOND;
const HOUSEKEEPING_MS = 5 * SECOND;
const REPEAT_FAULT_MS = 10 * MINUTE;

export interface WorkerOptions {
  onError: (error: Error, runId?: string) => void;
  /** Scheduled runs get this service's limits, so only one kind of process should. */
  firesSchedules?: boolean;
  /** Does `analyseServedRun` for a large run, somewhere that leaves this thread free. */
  analyseElsewhere?: (runId: string) => Promise<void>;
}

/** A run whose last step threw. */
interface Setback {
  error: unknown;
  restMs: number;
  until: number;
}

/** A fault that lasts is met at every look, and would fill the log. */
function withoutRepeats(onError: WorkerOptions['onError'], clock: Clock): WorkerOptions['onError'] {
  const toldAt = new Map<string, number>();
  return (error, runId) => {
    const now = clock.now();
    for (const [fault, at] of toldAt) if (now - at >= REPEAT_FAULT_MS) toldAt.delete(fault);
    const fault = `${runId ?? ''} ${String(error)}`;
    if (toldAt.has(fault)) return;
    toldAt.set(fault, now);
    onError(error, runId);
  };
}

/**
 * Does in one process what Lambda and the schedule do on AWS. Messages make it prompt. It also
 * looks at the records, which is how it takes up its runs after a restart or a fault.
 */
export class Worker {
  readonly #service: Service;
  readonly #onError: WorkerOptions['onError'];
  readonly #options: WorkerOptions;
  readonly #stopping = new AbortController();
  readonly #waiting = new Map<string, RunMessage['step']>();
  readonly #working = new Map<string, Promise<void>>();
  readonly #busy = { leg: 0, analysis: 0 };
  readonly #setbacks = new Map<string, Setback>();
  #watching: Promise<void>[] = [];

  constructor(service: Service, options: WorkerOptions) {
    this.#service = service;
    this.#options = options;
    this.#onError = withoutRepeats(options.onError, service.platform.clock);
  }

  /** The receiving end of the queue. */
  readonly receive = ({ runId, step }: RunMessage): void => {
    this.#waiting.set(runId, step);
    this.#startSteps();
  };

  start(): void {
    const { signal } = this.#stopping;
    // Each in a loop of its own, so that a slow site or mail server holds up nothing else.
    this.#watching = [this.#watch(), this.#repeat(() => notifyOwed(this.#service, { signal }))];
    if (!this.#options.firesSchedules) return;
    this.#watching.push(this.#repeat(() => fireOverdueSchedules(this.#service, { signal })));
  }

  /** Each leg checkpoints and leaves its run queued, for the next start. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all([...this.#watching, ...this.#working.values()]);
  }

  #startSteps(): void {
    for (const [runId, step] of this.#waiting) {
      if (this.#stopping.signal.aborted) return;
      if (this.#working.has(runId) || this.#busy[step] >= AT_ONCE[step]) continue;
      this.#waiting.delete(runId);
      this.#busy[step] += 1;
      const work = this.#act(runId, step)
        .then(() => void this.#setbacks.delete(runId))
        .catch((error: unknown) => this.#noteSetback(runId, error))
        .finally(() => {
          this.#busy[step] -= 1;
          this.#working.delete(runId);
          this.#startSteps();
        });
      this.#working.set(runId, work);
    }
  }

  async #act(runId: string, step: RunMessage['step']): Promise<void> {
    if (step === 'analysis') return this.#analyse(runId);
    // A signal of its own, as Node warns of a leak when one has over ten listeners.
    const signal = AbortSignal.any([this.#stopping.signal]);
    const { kind } = await runLeg(this.#service, runId, { signal });
    if (kind === 'chain-ended') this.receive({ runId, step });
  }

  async #analyse(runId: string): Promise<void> {
    const { platform } = this.#service;
    const { analyseElsewhere } = this.#options;
    const run = analyseElsewhere && (await new RunStore(platform, runId).read());
    const isLarge = run && run.counts.pagesDone + run.counts.checksDone >= LARGE_FROM;
    return isLarge ? analyseElsewhere(runId) : analyseServedRun(platform, runId);
  }

  /** The rests grow, or a full disk would have the site asked for the same pages without end. */
  async #noteSetback(runId: string, error: unknown): Promise<void> {
    const { platform } = this.#service;
    this.#onError(error as Error, runId);
    const restMs = Math.min(2 * (this.#setbacks.get(runId)?.restMs ?? SECOND / 4), LONGEST_REST_MS);
    this.#setbacks.set(runId, { error, restMs, until: platform.clock.now() + restMs });
    await withdrawAfter(platform, runId, error);
  }

  async #repeat(chore: () => Promise<Error[]>): Promise<void> {
    const { clock } = this.#service.platform;
    const { signal } = this.#stopping;
    for (; !signal.aborted; await sleep(clock, LOOK_EVERY_MS, signal)) {
      const errors = await chore().catch((error: unknown) => [error as Error]);
      for (const error of errors) this.#onError(error);
    }
  }

  async #watch(): Promise<void> {
    const { clock, timing } = this.#service.platform;
    const { signal } = this.#stopping;
    for (let sweepAt = 0; !signal.aborted; await sleep(clock, LOOK_EVERY_MS, signal)) {
      try {
        await this.#takeUpDueRuns();
        if (clock.now() < sweepAt) continue;
        sweepAt = clock.now() + timing.sweepEveryMs;
        await this.#sweep();
      } catch (error) {
        this.#onError(error as Error);
      }
    }
  }

  async #takeUpDueRuns(): Promise<void> {
    const { platform } = this.#service;
    const unsettled = await unsettledRuns(platform);
    for (const runId of this.#setbacks.keys())
      if (!unsettled.some(({ id }) => id === runId)) this.#setbacks.delete(runId);
    for (const stored of unsettled) {
      if (this.#working.has(stored.id)) continue;
      let run;
      try {
        run = new RunStore(platform, stored.id).adopt(stored);
      } catch {
        // The sweep reports a record that cannot be read.
        continue;
      }
      const at = circumstancesOn(platform);
      const setback = this.#setbacks.get(run.runId);
      if (setback !== undefined && at.now < setback.until) continue;
      // The record may have been out of reach at the time.
      if (setback !== undefined && run.lease !== null)
        await withdrawAfter(platform, run.runId, setback.error);
      const step = run.isServed && !hasLiveLease(run, at) ? dueStep(run, at.now) : null;
      if (step !== null) this.receive({ runId: run.runId, step });
    }
  }

  async #sweep(): Promise<void> {
    const { platform } = this.#service;
    // A run that a command left behind waits for `legwork resume`.
    for (const [runId, verdict] of await sweep(platform, ({ isServed }) => isServed === true)) {
      if (verdict instanceof Error) this.#onError(verdict, runId);
    }
    for (const error of await keepHouse(platform, HOUSEKEEPING_MS)) this.#onError(error);
    const { archiveAfterMonths: months } = await readInstallation(platform);
    const until = platform.clock.now() + HOUSEKEEPING_MS;
    for (const error of await archiveOldRuns(platform, { months, until })) this.#onError(error);
  }
}

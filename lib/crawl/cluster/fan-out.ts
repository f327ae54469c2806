import { SECOND } from '../../platform/time.js';
import type { CheckpointerParts } from '../checkpointer.js';
import type { Crawler } from '../crawler.js';
import type { EarlierRun } from '../earlier/earlier-run.js';
import type { Slice } from '../run/record.js';
import { legTimeOf, withLegTimeSpent } from '../run/rounds.js';
import type { LegEnd } from '../run/transitions.js';
import type { Effort, Task } from '../task.js';
import { RoundFiles } from './round-files.js';
import { asksForCluster, capacityOf, whyOneWorker, workersFor } from './sizing.js';

interface FanOutParts extends CheckpointerParts {
  earlierRun: EarlierRun | null;
}

const LOOK_EVERY_MS = SECOND / 2;
const TRIES_TO_MEASURE = 8;
/** A round must save more time than its hand-over and its merge take, which grows with the frontier. */
const ROUND_MS = 2 * SECOND;
const ROUND_MS_A_KNOWN_URL = 0.01;
const LEAST_TASKS_A_SLICE = 16;
/** More than is likely to be done, so that time ends a round, and for all workers at once. */
const SURPLUS = 1.25;
/** Bounds the memory of a merge, where the others' results may all wait for one late slice. */
const MOST_TASKS_A_ROUND = 20_000;

const NEW_SLICE: Slice = {
  owner: null,
  claims: 0,
  attempts: 0,
  suspect: null,
  effort: { tries: 0, ms: 0 },
  requestsPerSecond: null,
  end: null,
};

/** Tells when a leg cannot keep up with its speed, and then deals its backlog out to workers. */
export class FanOut {
  readonly #parts: FanOutParts;
  readonly #startedAt: number;
  readonly #mostWorkers: number;
  #lookAt = 0;
  #plan = { workers: 1, tasks: 0 };

  constructor(parts: FanOutParts) {
    const { run, platform } = parts;
    this.#parts = parts;
    this.#startedAt = platform.clock.now();
    const mayFanOut =
      asksForCluster(run) && whyOneWorker(run) === null && run.leg >= (run.aloneUntilLeg ?? 0);
    this.#mostWorkers = mayFanOut ? (platform.maxWorkers ?? 1) : 1;
  }

  isDue(crawler: Crawler): boolean {
    if (this.#mostWorkers < 2) return false;
    const { run, platform } = this.#parts;
    const { settings } = run;
    const now = platform.clock.now();
    const effort = this.#effortSoFar(crawler);
    if (now < this.#lookAt || effort.tries < TRIES_TO_MEASURE) return false;
    this.#lookAt = now + LOOK_EVERY_MS;

    const capacity = capacityOf(settings, effort);
    const needed = workersFor(settings, capacity, this.#mostWorkers);
    if (needed < 2) return false;
    const rateOf = (workers: number) =>
      Math.min(workers * capacity, settings.speed === 'max' ? Infinity : settings.speed);
    const workSeconds = this.#workMs() / SECOND;
    const fitting = Math.ceil(SURPLUS * rateOf(needed) * workSeconds);
    const tasks = Math.min(MOST_TASKS_A_ROUND, Math.max(0, fitting));
    const backlog = crawler.backlog(tasks);
    const workers = Math.min(needed, Math.floor(backlog.length / LEAST_TASKS_A_SLICE));
    if (workers < 2 || !backlog.every(this.#isForWorkers)) return false;
    const done = Math.min(backlog.length, rateOf(workers) * workSeconds);
    this.#plan = { workers, tasks };
    const { pagesDone, pagesQueued } = this.#parts.frontier.counts;
    const costMs = ROUND_MS + (pagesDone + pagesQueued) * ROUND_MS_A_KNOWN_URL;
    return (done / capacity - done / rateOf(workers)) * SECOND >= costMs;
  }

  /** Once the leg has drained. */
  async handOut(crawler: Crawler): Promise<LegEnd> {
    const { platform, run, frontier, traffic } = this.#parts;
    const { workers, tasks } = this.#plan;
    const backlog = crawler.backlog(tasks).filter(this.#isForWorkers);
    // Dealt in turn, so that the workers move through the frontier's order side by side.
    const slices = Array.from({ length: workers }, (_, slice) =>
      backlog.filter((_task, place) => place % workers === slice),
    );
    const { scope } = frontier.lanes;
    const { hosts, files } = scope.save();
    const briefing = {
      scope: { hosts, origins: [], files: files.filter(({ origin }) => scope.isInternal(origin)) },
      traffic: traffic.save(platform.clock.now()),
    };
    const id = platform.randomId();
    await new RoundFiles(platform.blobs, run.runId, id).write(briefing, slices);
    return {
      kind: 'fan-out',
      round: { id, slices: slices.map(() => NEW_SLICE), workMs: this.#workMs(), startedAt: null },
      spentMs: this.#spentMs(),
    };
  }

  /** Only after a release has been committed. Any that stay cost only space. */
  async dropOldSlices(): Promise<void> {
    const { platform, run } = this.#parts;
    if (run.round === undefined) return;
    const files = new RoundFiles(platform.blobs, run.runId, run.round.id);
    await files.remove(run.round).catch(() => undefined);
  }

  /** Any other task holds the frontier up, needs no request, or goes to a host that wants fewer. */
  readonly #isForWorkers = (task: Task): boolean => {
    const { traffic, earlierRun } = this.#parts;
    const { kind, rank, url, isInternal } = task;
    if (!isInternal || !((kind === 'page' && rank > 0) || kind === 'resource')) return false;
    return !traffic.pacerFor(url, true).isBackingOff && !earlierRun?.answers(task);
  };

  /** With that of the round before, so that the next can follow at once. */
  #effortSoFar({ effort }: Crawler): Effort {
    return (this.#parts.run.round?.slices ?? []).reduce(
      (sum, slice) => ({ tries: sum.tries + slice.effort.tries, ms: sum.ms + slice.effort.ms }),
      effort,
    );
  }

  #spentMs(): number {
    return this.#parts.platform.clock.now() - this.#startedAt;
  }

  #workMs(): number {
    return legTimeOf(withLegTimeSpent(this.#parts.run, this.#spentMs()));
  }
}

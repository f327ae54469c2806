import type { Pacer } from '../fetch/pacer.js';
import { hostOf } from '../scope/url.js';
import type { Frontier } from './frontier/frontier.js';
import { RankedQueue } from './ranked-queue.js';
import type { Task } from './task.js';
import type { Traffic, WaitCause } from './traffic.js';

/** The frontier, or a worker's slice of it. */
export type TaskSource = Pick<
  Frontier,
  'isOver' | 'takeOffers' | 'isSettled' | 'mayStart' | 'settle'
> &
  Partial<Pick<Frontier, 'counts'>>;

interface HostLine {
  pacer: Pacer;
  fresh: RankedQueue<Task>;
  retries: { task: Task; dueAt: number }[];
  inFlight: number;
  maxInFlight: number;
}

/** A large site links to so many hosts that looking at all, for each request, would be quadratic. */
const READY_HOSTS_COMPARED = 100;
const IN_FLIGHT_ON_ANOTHER_HOST = 2;

/** Picks the next request: the most urgent task whose host is ready for one. */
export class Scheduler {
  /** What the last `take` that gave no task is waiting for. */
  waitingFor: WaitCause = 'answers';
  readonly #source: TaskSource;
  readonly #needsNoRequest: (task: Task) => boolean;
  readonly #traffic: Traffic;
  readonly #lines = new Map<string, HostLine>();
  /** In flight, or waiting for a retry. */
  readonly #taken = new Set<string>();

  constructor(source: TaskSource, traffic: Traffic, needsNoRequest: (task: Task) => boolean) {
    this.#needsNoRequest = needsNoRequest;
    this.#source = source;
    this.#traffic = traffic;
  }

  /** A task to start now, or else the time at which there may be one. */
  take(now: number): Task | number {
    for (const task of this.#source.takeOffers()) this.#add(task);
    let best: { task: Task; line: HostLine } | undefined;
    let soonest = Infinity;
    let ready = 0;
    this.waitingFor = 'answers';
    for (const [host, line] of this.#lines) {
      if (line.inFlight >= line.maxInFlight) continue;
      const fresh = line.fresh.first(this.#isWanted);
      const [retry] = line.retries;
      if (fresh === undefined && retry === undefined && line.inFlight === 0)
        this.#lines.delete(host);
      const startable = fresh !== undefined && this.#source.mayStart(fresh) ? fresh : undefined;
      const task = retry !== undefined && retry.dueAt <= now ? retry.task : startable;
      const turnAt =
        task !== undefined && this.#needsNoRequest(task) ? now : line.pacer.pace.nextAt;
      const readyAt = Math.max(turnAt, task ? now : (retry?.dueAt ?? Infinity));
      if (task !== undefined && readyAt <= now) {
        if (best === undefined || task.rank < best.task.rank) best = { task, line };
        if (++ready === READY_HOSTS_COMPARED) break;
      } else if (readyAt < soonest) {
        soonest = readyAt;
        this.waitingFor = line.pacer.isBackingOff
          ? 'throttling'
          : task
            ? 'speedSetting'
            : 'retries';
      }
    }
    if (best === undefined) return soonest;

    const { task, line } = best;
    if (line.retries[0]?.task === task) line.retries.shift();
    line.inFlight += 1;
    this.waitingFor = 'answers';
    if (!this.#needsNoRequest(task)) line.pacer.book(now);
    this.#taken.add(task.key);
    return task;
  }

  /** The most urgent tasks that are neither settled nor in flight, in order. */
  backlog(most: number): Task[] {
    for (const task of this.#source.takeOffers()) this.#add(task);
    const found = new Map<string, Task>();
    for (const { fresh, retries } of this.#lines.values()) {
      for (const { task } of retries) found.set(task.key, task);
      const full = found.size + most;
      for (const task of fresh) {
        if (found.size >= full) break;
        if (!found.has(task.key) && this.#isWanted(task)) found.set(task.key, task);
      }
    }
    return [...found.values()].sort((a, b) => a.rank - b.rank).slice(0, most);
  }

  /** Ends a try. `retryAt` puts the task back for another. */
  release(task: Task, retryAt: number | null): void {
    this.#lineOf(task).inFlight -= 1;
    if (retryAt === null) this.#taken.delete(task.key);
    else this.#delay(task, retryAt);
  }

  readonly #isWanted = (task: Task) => !this.#taken.has(task.key) && !this.#source.isSettled(task);

  #add(task: Task): void {
    if (!this.#isWanted(task)) return;
    const dueAt = this.#traffic.retryDueAt(task);
    if (dueAt === undefined) this.#lineOf(task).fresh.push(task.rank, task);
    else this.#delay(task, dueAt);
  }

  #delay(task: Task, dueAt: number): void {
    const { retries } = this.#lineOf(task);
    this.#taken.add(task.key);
    retries.splice(retries.findLastIndex((retry) => retry.dueAt <= dueAt) + 1, 0, { task, dueAt });
  }

  #lineOf({ url, isInternal }: Task): HostLine {
    const host = hostOf(url);
    const line = this.#lines.get(host) ?? {
      pacer: this.#traffic.pacerFor(url, isInternal),
      fresh: new RankedQueue<Task>(),
      retries: [],
      inFlight: 0,
      maxInFlight: isInternal ? Infinity : IN_FLIGHT_ON_ANOTHER_HOST,
    };
    this.#lines.set(host, line);
    return line;
  }
}

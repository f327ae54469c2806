import type { TaskSource } from '../scheduler.js';
import type { Task, TaskResult } from '../task.js';

/** The leg that follows decides, in the frontier's order, whether that ends the run. */
const THROTTLED_BEFORE_GIVING_UP = 5;

/** A worker's stand-in for the frontier: a fixed list of tasks, to which results add nothing. */
export class SliceSource implements TaskSource {
  readonly #open: Map<string, Task>;
  #isOffered = false;
  #throttledInARow = 0;

  constructor(tasks: readonly Task[]) {
    this.#open = new Map(tasks.map((task) => [task.key, task]));
  }

  get isOver(): boolean {
    return this.#open.size === 0 || this.isTurnedAway;
  }

  get isTurnedAway(): boolean {
    return this.#throttledInARow >= THROTTLED_BEFORE_GIVING_UP;
  }

  takeOffers(): Task[] {
    if (this.#isOffered) return [];
    this.#isOffered = true;
    return [...this.#open.values()];
  }

  isSettled({ key }: Task): boolean {
    return !this.#open.has(key);
  }

  mayStart(): boolean {
    return true;
  }

  settle(result: TaskResult): void {
    this.#open.delete(result.key);
    const answered = 'visit' in result ? result.visit : result;
    const isThrottled = 'exchange' in answered && answered.exchange.throttled;
    this.#throttledInARow = isThrottled ? this.#throttledInARow + 1 : 0;
  }
}

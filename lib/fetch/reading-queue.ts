// When answers that have arrived are read.

/** undici takes this many turns to write a request on a connection that has just been freed. */
const TURNS_TO_WRITE = 2;

/**
 * Lets waiters go one at a time, with turns of the event loop between them. A request is written
 * only between turns, so answers that were all parsed in one would hold back every next request.
 */
export class ReadingQueue {
  readonly #waiting: (() => void)[] = [];
  #idleTurns = 0;

  next(): Promise<void> {
    // This waiter's own next request is still to be written.
    this.#idleTurns = 0;
    return new Promise((resolve) => {
      if (this.#waiting.push(resolve) === 1) setImmediate(this.#take);
    });
  }

  readonly #take = (): void => {
    if (this.#idleTurns++ === TURNS_TO_WRITE) {
      this.#idleTurns = 0;
      this.#waiting.shift()?.();
    }
    if (this.#waiting.length > 0) setImmediate(this.#take);
  };
}

const TURNS_TO_GATHER = 4;

/**
 * Lets all go at once who have come within a few turns of the event loop. They then take each
 * stage of their work one after another, while its code is in the processor's cache.
 */
export class Gathering {
  #gathered: Promise<void> | undefined;

  join(): Promise<void> {
    return (this.#gathered ??= new Promise((resolve) => {
      const turn = (left: number) => {
        if (left > 0) return void setImmediate(turn, left - 1);
        this.#gathered = undefined;
        resolve();
      };
      turn(TURNS_TO_GATHER);
    }));
  }
}

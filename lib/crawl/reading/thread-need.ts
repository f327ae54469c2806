/** What a thread costs in starting and warming up is about a third of this. */
export const WORTH_A_THREAD_MS = 3000;
const WINDOW_MS = 1000;
/** Below this, the crawl is waiting for the site or for a core, and a thread would wait too. */
const BUSY_SHARE = 0.8;
const PARSING_SHARE = 0.25;

export interface Moment {
  wallMs: number;
  /** Of the whole process. */
  cpuMs: number;
}

function present(): Moment {
  const { user, system } = process.cpuUsage();
  return { wallMs: performance.now(), cpuMs: (user + system) / 1000 };
}

/** Watches the parsing on the main thread, and says when one more thread would shorten the crawl. */
export class ThreadNeed {
  readonly #now: () => Moment;
  #since: Moment;
  #pages = 0;
  #parsingMs = 0;
  #sinceLastThreadMs = 0;

  constructor(now = present) {
    this.#now = now;
    this.#since = now();
  }

  /** After each page that the main thread has parsed. */
  wantsThread(parsingMs: number, pagesAhead: number): boolean {
    this.#pages += 1;
    this.#parsingMs += parsingMs;
    this.#sinceLastThreadMs += parsingMs;
    const now = this.#now();
    const wallMs = now.wallMs - this.#since.wallMs;
    if (wallMs < WINDOW_MS) return false;
    const pays =
      // The first pages are slow only because the parser is cold, and say little about the rest.
      this.#sinceLastThreadMs >= WORTH_A_THREAD_MS &&
      now.cpuMs - this.#since.cpuMs >= BUSY_SHARE * wallMs &&
      this.#parsingMs >= PARSING_SHARE * wallMs &&
      (pagesAhead * this.#parsingMs) / this.#pages >= WORTH_A_THREAD_MS;
    this.#since = now;
    this.#pages = this.#parsingMs = 0;
    if (pays) this.#sinceLastThreadMs = 0;
    return pays;
  }
}

/** What a thread costs in starting and warming up is about a third of this. */
export const WORTH_A_THREAD_MS = 3000;
const WINDOW_MS = 1000;
/** Below this, the crawl is waiting for the site or for a core, and a thread would wait too. */
const BUSY_SHARE = 0.8;
const PARSING_SHARE = 0.25;

export interface Meters {
  wallMs(): number;
  /** Of the whole process. */
  cpuMs(): number;
}

const PROCESS_METERS: Meters = {
  wallMs: () => performance.now(),
  cpuMs() {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1000;
  },
};

/** Watches the parsing on the main thread, and says when one more thread would shorten the crawl. */
export class ThreadNeed {
  readonly #meters: Meters;
  #since: { wallMs: number; cpuMs: number };
  #pages = 0;
  #parsingMs = 0;
  #sinceLastThreadMs = 0;

  constructor(meters = PROCESS_METERS) {
    this.#meters = meters;
    this.#since = { wallMs: meters.wallMs(), cpuMs: meters.cpuMs() };
  }

  /** After each page that the main thread has parsed. */
  wantsThread(parsingMs: number, pagesAhead: number): boolean {
    this.#pages += 1;
    this.#parsingMs += parsingMs;
    this.#sinceLastThreadMs += parsingMs;
    const wallMs = this.#meters.wallMs() - this.#since.wallMs;
    if (wallMs < WINDOW_MS) return false;
    const now = { wallMs: this.#meters.wallMs(), cpuMs: this.#meters.cpuMs() };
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

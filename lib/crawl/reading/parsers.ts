import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import type { DocumentFacts } from '../../facts/document.js';
import { readDocument } from '../../parse/document.js';
import type { PageResponse } from '../../parse/dom/page.js';
import { InputError } from '../../settings/parse.js';
import { ThreadNeed } from './thread-need.js';
import { Thread } from './thread.js';

/** With more, the main thread cannot fetch and store pages as fast as they are parsed. */
const MOST_THREADS_UNASKED = 3;
const MOST_THREADS = 16;
/** Past this many pages for each thread, the main thread parses too. */
const FULL_LOAD = 12;
const CRASHES_BEFORE_GIVING_UP = 3;

export interface ParsersPlan {
  /** Null where there is none, as in a Lambda's bundle. */
  script: URL | null;
  /** A number is that many from the first page on. */
  threads: number | 'auto';
  cores: number;
}

export function threadsAskedFor(value = ''): ParsersPlan['threads'] {
  if (value === '' || value === 'auto') return 'auto';
  if (/^\d+$/.test(value) && Number(value) <= MOST_THREADS) return Number(value);
  throw new InputError(
    `LEGWORK_THREADS must be auto or a whole number from 0 to ${MOST_THREADS}, not "${value}".`,
  );
}

/** Parses pages, on the main thread or on others. The facts are the same. */
export class Parsers {
  readonly #plan: ParsersPlan;
  readonly #need: Pick<ThreadNeed, 'wantsThread'>;
  readonly #threads = new Set<Thread>();
  #crashes = 0;

  constructor(plan: ParsersPlan, need: Pick<ThreadNeed, 'wantsThread'> = new ThreadNeed()) {
    this.#plan = plan;
    this.#need = need;
  }

  get threadCount(): number {
    return this.#threads.size;
  }

  /** `pagesAhead` is how many more the crawl knows of. */
  async read(page: PageResponse, pagesAhead = 0): Promise<DocumentFacts> {
    return (await this.#freeThread()?.read(page)) ?? this.#readHere(page, pagesAhead);
  }

  #freeThread(): Thread | undefined {
    const { threads } = this.#plan;
    const isForced = threads !== 'auto';
    while (isForced && this.#threads.size < threads && this.#start());
    let best: Thread | undefined;
    for (const thread of this.#threads) {
      const isFree = isForced || (thread.isReady && thread.load < FULL_LOAD);
      if (isFree && thread.load < (best?.load ?? Infinity)) best = thread;
    }
    return best;
  }

  #readHere(page: PageResponse, pagesAhead: number): DocumentFacts {
    const { threads, cores } = this.#plan;
    const startedAt = performance.now();
    const facts = readDocument(page);
    const hasRoom =
      threads === 'auto' && this.#threads.size < Math.min(cores - 1, MOST_THREADS_UNASKED);
    if (hasRoom && this.#need.wantsThread(performance.now() - startedAt, pagesAhead)) this.#start();
    return facts;
  }

  #start(): boolean {
    const { script } = this.#plan;
    if (script === null || this.#crashes >= CRASHES_BEFORE_GIVING_UP) return false;
    try {
      const thread = new Thread(script, (hasCrashed) => {
        this.#threads.delete(thread);
        if (hasCrashed) this.#crashes += 1;
      });
      this.#threads.add(thread);
    } catch {
      // Such as under Node's permission model.
      this.#crashes += 1;
    }
    return true;
  }
}

/** Beside this module, or beside the bundle of the command that holds it. */
function threadScript(): URL | null {
  const names = ['./parsing-thread.js', './parsing-thread.mjs'];
  return names.map((name) => new URL(name, import.meta.url)).find((url) => existsSync(url)) ?? null;
}

let shared: Parsers | undefined;

/** The cores are the process's, so all its runs and legs share the threads. */
export function parsersOfProcess(): Parsers {
  return (shared ??= new Parsers({
    script: threadScript(),
    threads: threadsAskedFor(process.env.LEGWORK_THREADS),
    cores: availableParallelism(),
  }));
}

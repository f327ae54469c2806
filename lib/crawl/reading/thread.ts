import { Worker } from 'node:worker_threads';
import type { DocumentFacts } from '../../facts/document.js';
import type { PageResponse } from '../../parse/dom/page.js';
import { withUnpackedLinks, type PackedDocument } from '../packed-links.js';

/** A thread that has had nothing to do for this long gives its memory back. */
const IDLE_MS = 10_000;
const YOUNG_GENERATION_MB = 24;

/** One worker thread that parses pages. It keeps the process alive only while it has some. */
export class Thread {
  /** It has loaded its code, so a page will not have to wait for that. */
  isReady = false;
  readonly #worker: Worker;
  readonly #waiting: ((facts: DocumentFacts | null) => void)[] = [];
  readonly #idle: NodeJS.Timeout;

  /** `onEnd` is called once, as soon as the thread takes no more pages. */
  constructor(script: URL, onEnd: (hasCrashed: boolean) => void) {
    let hasEnded = false;
    const end = (hasCrashed: boolean) => {
      if (hasEnded) return;
      hasEnded = true;
      clearTimeout(this.#idle);
      onEnd(hasCrashed);
      for (const settle of this.#waiting.splice(0)) settle(null);
      void this.#worker.terminate();
    };
    const resourceLimits = { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB };
    // The host's own flags, such as a preloaded module, are not meant for this script.
    this.#worker = new Worker(script, { execArgv: [], resourceLimits })
      .on('message', (json: string | null) => this.#take(json))
      .on('error', () => end(true))
      .on('exit', () => end(true));
    this.#worker.unref();
    this.#idle = setTimeout(() => this.load === 0 && end(false), IDLE_MS).unref();
  }

  get load(): number {
    return this.#waiting.length;
  }

  /** Null when the thread ends first. It gets a copy of the body, so the page is not lost then. */
  read({ url, headers, body }: PageResponse): Promise<DocumentFacts | null> {
    return new Promise((resolve) => {
      const copy = new Uint8Array(body);
      this.#worker.postMessage({ url, headers, body: copy }, [copy.buffer]);
      if (this.#waiting.push(resolve) === 1) this.#worker.ref();
    });
  }

  #take(json: string | null): void {
    this.isReady = true;
    if (json !== null)
      this.#waiting.shift()?.(withUnpackedLinks(JSON.parse(json) as PackedDocument));
    if (this.load > 0) return;
    this.#worker.unref();
    this.#idle.refresh();
  }
}

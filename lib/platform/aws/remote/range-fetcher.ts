import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { ReadTimeout, StorageError } from '../../format.js';

export const MOST_RANGE_BYTES = 8 * 2 ** 20;
const TRIES = 3;
const TRY_MS = 20_000;
const NO_ANSWER = -1;
const PARTIAL_CONTENT = 206;

// A text, as a bundled handler has no file that a thread could load.
const THREAD = `
const { parentPort, workerData: { bytes } } = require('node:worker_threads');
parentPort.on('message', async ({ url, start, length, ms, status }) => {
  let outcome = ${NO_ANSWER};
  try {
    const headers = { range: 'bytes=' + start + '-' + (start + length - 1) };
    const reply = await fetch(url, { headers, signal: AbortSignal.timeout(ms) });
    if (reply.status === ${PARTIAL_CONTENT}) {
      const body = new Uint8Array(await reply.arrayBuffer());
      if (body.length === length) {
        if (Atomics.load(status, 0) === 0) bytes.set(body);
        outcome = reply.status;
      }
    } else {
      outcome = reply.status;
      await reply.body?.cancel();
    }
  } catch {}
  Atomics.store(status, 0, outcome);
  Atomics.notify(status, 0);
});`;

export interface RemoteObject {
  key: string;
  /** Signed, so that the thread needs no SDK. */
  url: string;
  /** When to give up reading it. */
  deadline: number;
  onRequest: () => void;
}

/** Fetches parts of objects and blocks meanwhile, as SQLite cannot wait in any other way. */
export class RangeFetcher {
  readonly #bytes = new Uint8Array(new SharedArrayBuffer(MOST_RANGE_BYTES));
  // Without its parent's flags, which may say that it is a module.
  readonly #thread = new Worker(THREAD, {
    eval: true,
    execArgv: [],
    workerData: { bytes: this.#bytes },
  });

  static async start(): Promise<RangeFetcher> {
    const fetcher = new RangeFetcher();
    await once(fetcher.#thread, 'online');
    fetcher.#thread.unref();
    return fetcher;
  }

  /** The bytes hold until the next call. */
  fetch(
    { key, url, deadline, onRequest }: RemoteObject,
    start: number,
    length: number,
  ): Uint8Array {
    for (let tries = 1; ; tries++) {
      const ms = Math.floor(Math.min(TRY_MS, deadline - Date.now()));
      if (ms <= 0) throw new ReadTimeout(`There was not enough time to read ${key}.`);
      onRequest();
      const status = new Int32Array(new SharedArrayBuffer(4));
      this.#thread.postMessage({ url, start, length, ms, status });
      Atomics.wait(status, 0, 0, ms);
      // Tells a late answer that it is not wanted.
      const outcome = Atomics.exchange(status, 0, NO_ANSWER);
      if (outcome === PARTIAL_CONTENT) return this.#bytes.subarray(0, length);
      if (outcome === 404) throw new StorageError(`The result file ${key} is missing.`);
      if (tries < TRIES || Date.now() >= deadline) continue;
      throw new Error(
        `S3 gave ${outcome > 0 ? `status ${outcome}` : 'no answer'} for a part of ${key}.`,
      );
    }
  }
}

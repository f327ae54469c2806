import type { Failure } from '../facts/exchange.js';
import type { ResponseHeaders } from '../parse/headers/headers.js';
import { unwatchAbort, watchAbort } from './abort-watch.js';
import { BodyReader } from './body.js';
import { describeFailure } from './failure.js';
import type { HttpOutcome, HttpRequest, ResponseHead } from './http.js';
import type { StallWatch } from './stall-watch.js';

export interface TransferEnd {
  /** Null when the request's signal fired. */
  outcome: HttpOutcome | null;
  /** What the transport reported, if that is how it ended. */
  error?: Error;
}

/** One request, from a transport's events to exactly one outcome, within its budgets. */
export class Transfer {
  readonly #request: HttpRequest;
  readonly #stalls: StallWatch;
  readonly #settle: (end: TransferEnd) => void;
  readonly #startedAt = performance.now();
  #timer: NodeJS.Timeout;
  #drop: (() => void) | undefined;
  #reader: BodyReader | undefined;
  #head: ResponseHead | null = null;
  #error: Error | undefined;
  #sentAt = 0;
  #firstByteMs: number | null = null;
  #countLimit = Infinity;
  #transferBytes = 0;
  #onTheWire = true;
  #over = false;

  constructor(request: HttpRequest, stalls: StallWatch, settle: (end: TransferEnd) => void) {
    this.#request = request;
    this.#stalls = stalls;
    this.#settle = settle;
    this.#timer = this.#timeOutAt(Math.min(request.answerTimeoutMs ?? Infinity, request.timeoutMs));
    watchAbort(request.signal, this.#giveUp);
  }

  /** The connection is open. `drop` closes it. */
  sent(drop: () => void): void {
    this.#drop = drop;
    this.#sentAt = performance.now();
    if (this.#over) drop();
  }

  head(status: number, headers: ResponseHeaders): void {
    // Such as 103 Early Hints: the real answer follows.
    if (status < 200 || this.#over) return;
    const waitedMs = Math.round(performance.now() - this.#sentAt);
    this.#firstByteMs = this.#stalls.hasStalledSince(this.#sentAt) ? null : waitedMs;
    this.#head = { status, headers };
    const { mode, maxBytes } = this.#request.planBody(this.#head);
    if (mode === 'count') {
      this.#countLimit = maxBytes;
      return;
    }
    this.#reader = new BodyReader(headers['content-encoding'] ?? [], maxBytes, {
      done: (body, overLimit) => this.#finish({ body, overLimit }),
      undecodable: (detail) => this.#failWith({ kind: 'undecodable', detail }),
    });
  }

  data(chunk: Buffer): void {
    if (this.#over) return;
    this.#transferBytes += chunk.length;
    if (this.#transferBytes > this.#countLimit) this.#finish({ overLimit: true });
    else this.#reader?.write(chunk);
  }

  end(): void {
    this.#onTheWire = false;
    if (this.#over) return;
    if (this.#reader === undefined) this.#finish({});
    else this.#reader.end();
  }

  fail(error: Error): void {
    if (!this.#onTheWire) return;
    this.#onTheWire = false;
    this.#error = error;
    this.#failWith(describeFailure(error, this.#head !== null));
  }

  #timeOutAt(budgetMs: number): NodeJS.Timeout {
    const expire = () => {
      if (this.#head !== null && budgetMs < this.#request.timeoutMs) {
        this.#timer = this.#timeOutAt(this.#request.timeoutMs);
        return;
      }
      const what = this.#head === null ? 'no answer' : 'the body had not ended';
      this.#failWith({ kind: 'timeout', detail: `${what} within ${budgetMs / 1000} s` });
    };
    return setTimeout(expire, Math.max(0, this.#startedAt + budgetMs - performance.now()));
  }

  #failWith(failure: Failure): void {
    if (!this.#over) this.#finish({ failure, body: this.#reader?.kept() ?? null });
  }

  #finish(ending: Partial<HttpOutcome>): void {
    this.#close({
      head: this.#head,
      failure: null,
      body: null,
      overLimit: false,
      transferBytes: this.#transferBytes,
      firstByteMs: this.#firstByteMs,
      totalMs: Math.round(performance.now() - this.#startedAt),
      ...ending,
    });
  }

  readonly #giveUp = () => this.#close(null);

  #close(outcome: HttpOutcome | null): void {
    if (this.#over) return;
    this.#over = true;
    clearTimeout(this.#timer);
    unwatchAbort(this.#request.signal, this.#giveUp);
    this.#reader?.release();
    // Later, as the transport may be in the middle of parsing, and the body's end may be in this chunk.
    if (this.#onTheWire) {
      queueMicrotask(() => {
        if (this.#onTheWire) this.#drop?.();
      });
    }
    this.#settle({ outcome, error: this.#error });
  }
}

import type { Exchange } from '../facts/exchange.js';
import { retryAfterMs } from './retry.js';

/** Plain data, so that it goes into a checkpoint. */
export interface Pace {
  /** No request starts before this time. */
  nextAt: number;
  /** The gap between requests that back-off asks for; 0 when there is none. */
  backOffMs: number;
  slowedAt: number;
  recentLatencyMs: number | null;
  usualLatencyMs: number | null;
  latencySamples: number;
  throttledAnswers: number;
  workingRate: number | null;
  /** When the host last turned a request away as one too many. */
  refusedAt?: number;
  /** The end of the latest Retry-After. */
  heldUntil?: number;
}

export const FRESH_PACE: Readonly<Pace> = {
  nextAt: 0,
  backOffMs: 0,
  slowedAt: 0,
  recentLatencyMs: null,
  usualLatencyMs: null,
  latencySamples: 0,
  throttledAnswers: 0,
  workingRate: null,
};

const FIRST_BACK_OFF_MS = 100;
const MAX_BACK_OFF_MS = 5000;
// A bare 503, or a URL that is refused again, is as often one broken page as a strained server.
const MAX_BACK_OFF_IN_DOUBT_MS = 1200;
const RECOVERY = 0.8;
const RECOVERED_BELOW_MS = 5;
const LATENCY_MARGIN_MS = 250;
// The first answers are robots.txt, sitemaps and a cached home page, all quicker than the site.
const WARM_UP_SAMPLES = 12;
// Timers fire late; catching up this much keeps high speeds honest without allowing a burst.
const CATCH_UP_MS = 10;

/** One host's pace: slow down at once, recover by steps, and only on good answers. */
export class Pacer {
  readonly pace: Pace;
  /** How many workers make the run's requests to this host. Each leaves that many gaps. */
  workers = 1;
  #gapMs: number;
  readonly #longestPauseMs: number;

  constructor(limits: { gapMs: number; longestPauseMs: number }, saved: Pace = FRESH_PACE) {
    this.#gapMs = limits.gapMs;
    this.#longestPauseMs = limits.longestPauseMs;
    this.pace = { ...saved };
  }

  get isBackingOff(): boolean {
    return this.pace.backOffMs > 0;
  }

  /** Books the next free moment for a request, and returns it. */
  book(now: number): number {
    const startAt = Math.max(this.pace.nextAt, now - CATCH_UP_MS);
    this.pace.nextAt = startAt + this.workers * this.#currentGapMs();
    return startAt;
  }

  /** Takes up the run's portion of a rate that is shared. */
  keepTo(perSecond: number, from: number): void {
    this.#gapMs = 1000 / perSecond;
    this.#pauseUntil(from);
  }

  /** Backs off as another does whom the host has turned away. */
  heed(refusal: { at: number; backOffMs: number; heldUntil: number }, now: number): void {
    const { pace } = this;
    if (refusal.heldUntil > now) this.#holdUntil(refusal.heldUntil);
    if (refusal.at === pace.refusedAt || refusal.backOffMs <= pace.backOffMs) return;
    pace.backOffMs = refusal.backOffMs;
    pace.slowedAt = now;
  }

  observe(exchange: Exchange, now: number): void {
    const { status, firstByteMs, fetchedAt } = exchange;
    if (exchange.challenge !== null) return;
    if (exchange.throttled) {
      this.pace.throttledAnswers += 1;
      this.pace.refusedAt = now;
      const ceilingMs = exchange.tries === 1 ? MAX_BACK_OFF_MS : MAX_BACK_OFF_IN_DOUBT_MS;
      this.#slowDown(ceilingMs, fetchedAt, now);
      const asked = retryAfterMs(exchange, now) ?? 0;
      if (asked > 0 && asked <= this.#longestPauseMs) this.#holdUntil(now + asked);
    } else if (status === 503) {
      this.#slowDown(MAX_BACK_OFF_IN_DOUBT_MS, fetchedAt, now);
    } else if (status !== null && status < 500 && firstByteMs !== null) {
      this.#observeLatency(firstByteMs, fetchedAt, now);
    }
  }

  #observeLatency(latencyMs: number, sentAt: number, now: number): void {
    const { pace } = this;
    const recent = 0.7 * (pace.recentLatencyMs ?? latencyMs) + 0.3 * latencyMs;
    // The usual latency drifts up, so that a slower section of a site is not strain for ever.
    const drifted = 0.98 * (pace.usualLatencyMs ?? recent) + 0.02 * recent;
    const usual = pace.latencySamples++ < WARM_UP_SAMPLES ? recent : Math.min(recent, drifted);
    pace.recentLatencyMs = recent;
    pace.usualLatencyMs = usual;
    const strainedAbove = Math.max(2 * usual, usual + LATENCY_MARGIN_MS);
    if (recent > strainedAbove && latencyMs > strainedAbove) {
      // A gap as long as the latency means one request at a time, which is slow enough.
      this.#slowDown(Math.min(recent, MAX_BACK_OFF_MS), sentAt, now);
    } else if (this.isBackingOff && sentAt >= pace.slowedAt) {
      this.#recover();
    }
  }

  #slowDown(ceilingMs: number, sentAt: number, now: number): void {
    const { pace } = this;
    // Requests that were already under way know nothing of the last slowing.
    if (sentAt < pace.slowedAt) return;
    const doubled = Math.max(2 * this.#currentGapMs(), FIRST_BACK_OFF_MS);
    pace.backOffMs = Math.max(pace.backOffMs, Math.min(doubled, ceilingMs));
    pace.slowedAt = now;
    this.#pauseUntil(now + pace.backOffMs);
  }

  #recover(): void {
    const { pace } = this;
    if (pace.throttledAnswers > 0) {
      const rate = Math.round(100_000 / this.#currentGapMs()) / 100;
      pace.workingRate = Math.min(pace.workingRate ?? Infinity, rate);
    }
    pace.backOffMs *= RECOVERY;
    if (pace.backOffMs <= Math.max(this.#gapMs, RECOVERED_BELOW_MS)) pace.backOffMs = 0;
  }

  #holdUntil(time: number): void {
    this.pace.heldUntil = Math.max(this.pace.heldUntil ?? 0, time);
    this.#pauseUntil(time);
  }

  #pauseUntil(time: number): void {
    this.pace.nextAt = Math.max(this.pace.nextAt, time);
  }

  #currentGapMs(): number {
    return Math.max(this.#gapMs, this.pace.backOffMs);
  }
}

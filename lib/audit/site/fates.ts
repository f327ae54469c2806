import type { CrawlOutline, SkipReason } from '../../facts/crawl.js';
import type { Exchange, Failure } from '../../facts/exchange.js';
import { hostOf, urlKey } from '../../scope/url.js';
import type { Page } from './page.js';

export type UnknownReason =
  'challenge' | 'throttled' | 'locked-out' | 'private-address' | 'crashed-crawler';

/** What became of one URL, before any redirect. Only `answered` and `failed` speak of the site. */
export type Fate =
  | { kind: 'answered'; exchange: Exchange; status: number }
  | { kind: 'failed'; exchange: Exchange; failure: Failure }
  | { kind: 'unknown'; exchange: Exchange; reason: UnknownReason }
  | { kind: 'skipped'; exchange: null; reason: SkipReason };

export function isRefusal(status: number | null): boolean {
  return status === 401 || status === 403;
}

export function isGone(status: number | null): boolean {
  return status === 404 || status === 410;
}

export function isServerError(status: number | null): boolean {
  return status !== null && status >= 500 && status <= 599;
}

/** Looks a URL up in whichever role it was requested: page first, then target, then sitemap or feed. */
export class Fates {
  readonly #pageAt: (url: string) => Page | undefined;
  readonly #besidePages = new Map<string, Exchange>();
  readonly #skips = new Map<string, SkipReason>();
  readonly #lockedOutHosts: Set<string>;

  constructor(outline: CrawlOutline, pageAt: (url: string) => Page | undefined) {
    this.#pageAt = pageAt;
    // A later entry replaces an earlier one, so the roles go in from last choice to first.
    for (const { url, visit, skip } of [...outline.feeds, ...outline.sitemaps]) {
      this.#note(url, visit?.exchange, skip);
    }
    for (const skipped of outline.skipped) this.#note(skipped.url, null, skipped);
    for (const { url, exchange, skip } of outline.targets) this.#note(url, exchange, skip);
    const lockedOut = outline.hostFacts.filter(({ lockout }) => lockout !== null);
    this.#lockedOutHosts = new Set(lockedOut.map(({ host }) => host));
  }

  of(url: string): Fate {
    const exchange = this.#pageAt(url)?.exchange ?? this.#besidePages.get(urlKey(url));
    if (exchange !== undefined) return this.judge(exchange);
    return {
      kind: 'skipped',
      exchange: null,
      reason: this.#skips.get(urlKey(url)) ?? 'not-reached',
    };
  }

  /** A URL's own status, before any redirect; null when it says nothing of the URL. */
  statusOf(url: string): number | null {
    const fate = this.of(url);
    return fate.kind === 'unknown' ? null : (fate.exchange?.status ?? null);
  }

  judge(exchange: Exchange): Fate {
    const { url, status, failure, challenge, throttled } = exchange;
    if (challenge !== null) return { kind: 'unknown', exchange, reason: 'challenge' };
    if (throttled) return { kind: 'unknown', exchange, reason: 'throttled' };
    if (failure?.kind === 'private-address' || failure?.kind === 'crashed-crawler') {
      return { kind: 'unknown', exchange, reason: failure.kind };
    }
    if (failure !== null) return { kind: 'failed', exchange, failure };
    if (status === null) return { kind: 'skipped', exchange: null, reason: 'not-reached' };
    if (isRefusal(status) && this.#lockedOutHosts.has(hostOf(url))) {
      return { kind: 'unknown', exchange, reason: 'locked-out' };
    }
    return { kind: 'answered', exchange, status };
  }

  #note(url: string, exchange: Exchange | null | undefined, skip: { reason: SkipReason } | null) {
    if (exchange) this.#besidePages.set(urlKey(url), exchange);
    else if (skip !== null) this.#skips.set(urlKey(url), skip.reason);
  }
}

import type { PageSource, Skip, Trap } from '../../facts/crawl.js';
import { MAX_REDIRECT_HOPS } from '../../facts/exchange.js';
import { identityFor } from '../../scope/rewrite.js';
import type { Candidate } from '../../scope/trap-signs.js';
import { TrapWatch, type TrapWatchState } from '../../scope/traps.js';
import { hasCredentials, originOf } from '../../scope/url.js';
import type { Settings } from '../../settings/settings.js';
import type { Scope } from './scope.js';
import { UrlMap } from './url-map.js';

/** Something names an internal URL as a page. */
export interface Mention {
  url: string;
  foundOn: string | null;
  source: PageSource;
  /** Clicks from a start URL. A sitemap that the crawl found by itself counts as one click. */
  level: number;
  /** Redirects that lead here from the nearest URL that something else names. */
  hops?: number;
  /** A start URL, or where one redirects. */
  isStart?: boolean;
  /** Named by the user, or by a list, sitemap or feed of the user's. */
  isGiven?: boolean;
  /** In the user's list, or where such a URL redirects. */
  isListed?: boolean;
  /** Why this mention does not count, although another might. */
  unfollowed?: Skip | null;
  /** When the page that names it was fetched. */
  seenAt?: number;
  lastmod?: string;
}

export interface GateState {
  sampledOrigins: string[];
  firstMet: [string, string][];
  segmentCounts: [string, number][];
  traps: TrapWatchState;
}

/** Null for what a list, feed or sitemap names: that is finite, whatever it looks like. */
function trapCandidateOf({ url, foundOn, level, seenAt }: Mention): Candidate | null {
  return seenAt === undefined
    ? null
    : { url, foundOn, level, year: new Date(seenAt).getUTCFullYear() };
}

/** Whether a URL may become a page, the page limit aside. The first refusal wins. */
export class Gate {
  readonly #settings: Settings;
  readonly #scope: Scope;
  readonly #identityOf: ((url: string) => string) | null;
  readonly #traps: TrapWatch;
  readonly #sampledOrigins: Set<string>;
  readonly #firstMet: Map<string, string>;
  readonly #segmentCounts: Map<string, number>;

  constructor(settings: Settings, scope: Scope, saved?: GateState) {
    this.#settings = settings;
    this.#scope = scope;
    this.#identityOf = identityFor(settings);
    this.#traps = new TrapWatch(settings.traps, saved?.traps);
    this.#sampledOrigins = new Set(saved?.sampledOrigins);
    this.#firstMet = new UrlMap(saved?.firstMet);
    this.#segmentCounts = new Map(saved?.segmentCounts);
  }

  /** A URL that passes is counted, so ask only until one mention of it has. */
  refusalOf(mention: Mention): Skip | null {
    const { url, source, isStart = false } = mention;
    if (hasCredentials(url)) return { reason: 'credentials' };
    const isExempt = isStart || source === 'pinned';
    const { rules } = this.#scope;
    const byRules = isExempt
      ? rules.addedExclusionOf(url)
      : rules.refusalOf(url, mention.isListed ?? false);
    if (byRules !== null) return byRules;
    const byRobots = this.#scope.refusalOf(url);
    if (byRobots?.reason === 'robots-disallowed') return byRobots;
    const byPath = this.refusalOfPath(mention);
    if (byPath !== null) return byPath;
    if (byRobots !== null && !this.#maySample(url, isStart)) return byRobots;
    const asTwin = this.#refusalAsTwin(mention);
    return isExempt ? null : (asTwin ?? this.#refusalAsTrap(mention));
  }

  /** What is wrong with the way to a URL, rather than with the URL. */
  refusalOfPath({ unfollowed, level, hops = 0 }: Mention): Skip | null {
    const { maxDepth } = this.#settings;
    if (unfollowed) return unfollowed;
    if (maxDepth === 'given' && level > 0) return { reason: 'not-given' };
    if (typeof maxDepth === 'number' && level > maxDepth) return { reason: 'max-depth' };
    return hops > MAX_REDIRECT_HOPS ? { reason: 'max-redirects' } : null;
  }

  /** Counts a page that is being admitted toward its segment, unless that is full. */
  takeSegmentPlace(url: string, isExempt: boolean): Skip | null {
    const segment = this.#scope.rules.segmentOf(url);
    if (segment === null) return null;
    const count = this.#segmentCounts.get(segment.name) ?? 0;
    if (!isExempt && count >= (segment.maxPages ?? Infinity)) {
      return {
        reason: 'segment-cap',
        setting: 'segments',
        detail: `${segment.name}: ${String(segment.maxPages)}`,
      };
    }
    this.#segmentCounts.set(segment.name, count + 1);
    return null;
  }

  returnSegmentPlace(url: string): void {
    const name = this.#scope.rules.segmentOf(url)?.name;
    if (name !== undefined) this.#segmentCounts.set(name, (this.#segmentCounts.get(name) ?? 1) - 1);
  }

  /** A URL that only redirects cannot stand in for its twins. */
  forgetTwin(url: string): void {
    const identity = this.#identityOf?.(url);
    if (identity !== undefined && this.#firstMet.get(identity) === url)
      this.#firstMet.delete(identity);
  }

  noteNofollow(mention: Mention): void {
    const candidate = trapCandidateOf(mention);
    if (candidate !== null) this.#traps.noteNofollow(candidate);
  }

  traps(): Trap[] {
    return this.#traps.traps();
  }

  save(): GateState {
    return {
      sampledOrigins: [...this.#sampledOrigins],
      firstMet: [...this.#firstMet],
      segmentCounts: [...this.#segmentCounts],
      traps: this.#traps.save(),
    };
  }

  /** Without robots.txt an origin is closed, but one request tells whether all of it is down. */
  #maySample(url: string, isStart: boolean): boolean {
    const origin = originOf(url);
    const isFirst = !this.#sampledOrigins.has(origin);
    this.#sampledOrigins.add(origin);
    return isStart || (isFirst && this.#scope.seemsDown(url));
  }

  #refusalAsTwin({ url }: Mention): Skip | null {
    if (this.#identityOf === null) return null;
    const identity = this.#identityOf(url);
    const first = this.#firstMet.get(identity);
    if (first === undefined) this.#firstMet.set(identity, url);
    if (first === undefined || first === url) return null;
    return { reason: 'same-page', setting: 'ignoreParams', sameAs: first };
  }

  #refusalAsTrap(mention: Mention): Skip | null {
    const candidate = trapCandidateOf(mention);
    return candidate && this.#traps.refusalOf(candidate);
  }
}

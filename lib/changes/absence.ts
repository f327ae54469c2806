import type { SkipReason } from '../facts/crawl.js';
import { originOf } from '../scope/url.js';
import { isPlainToSee, type RunView, type Standing } from './run-view.js';
import { URL_RULES } from './setting-digests.js';

/** The site's own ways to keep a crawler from a URL, and the settings that override each. */
const BARS: Partial<Record<SkipReason, string[]>> = {
  'robots-disallowed': ['obeyRobots', 'robotsTxt', 'userAgent'],
  nofollow: ['followNofollow'],
};

export function robotsKeyOf(key: string): string {
  return `${originOf(key)}/robots.txt`;
}

/**
 * Tells why a URL of one run is not in the other: because the site did not offer it then, or
 * because that run did not get so far. It follows the trail by which the URL was found, back to
 * something that the other run read too. That page or sitemap did not name the next step.
 */
export class Absence {
  readonly #own: RunView;
  readonly #other: RunView;
  readonly #differing: ReadonlySet<string>;
  readonly #hasSameRules: boolean;
  readonly #otherSoughtSitemaps: boolean;
  readonly #verdicts = new Map<string, boolean>();
  #isCovered: boolean | undefined;

  constructor(own: RunView, other: RunView, differing: ReadonlySet<string>) {
    this.#own = own;
    this.#other = other;
    this.#differing = differing;
    this.#hasSameRules = !URL_RULES.some((name) => differing.has(name));
    this.#otherSoughtSitemaps = other.some(({ role }) => role === 'sitemap');
  }

  /** The other run would have requested this URL as this one did, had the site offered it. */
  isRealFor(key: string): boolean {
    const trail: string[] = [];
    let verdict = this.#lacks(key) ? undefined : false;
    for (let step = key; verdict === undefined;) {
      verdict = this.#verdicts.get(step);
      if (verdict !== undefined) break;
      // Until the trail has an end; one that runs in a circle has none.
      this.#verdicts.set(step, false);
      trail.push(step);
      const namer = this.#namerOf(step);
      if (namer === null) verdict = false;
      else if (this.#lacks(namer)) step = namer;
      else verdict = this.#otherRead(namer);
    }
    for (const step of trail) this.#verdicts.set(step, verdict);
    return verdict;
  }

  /** The other run read every page and sitemap that this one did, or the site lacked it. */
  get isCovered(): boolean {
    return (this.#isCovered ??= !this.#own.some((standing, key) => {
      const isSource = standing.page !== null || standing.role === 'sitemap';
      return isSource && isPlainToSee(standing) && !this.#otherRead(key) && !this.isRealFor(key);
    }));
  }

  isBarredBySite({ skippedFor }: Standing): boolean {
    const overrides = skippedFor === null ? undefined : BARS[skippedFor];
    return overrides?.every((name) => !this.#differing.has(name)) ?? false;
  }

  #lacks(key: string): boolean {
    const theirs = this.#other.at(key);
    if (theirs === undefined || this.isBarredBySite(theirs)) return true;
    // A status check, as of a canonical, does not make a URL a page.
    const isOnlyChecked = theirs.role === 'other' && theirs.skippedFor === null;
    return isOnlyChecked && this.#hasSameRules && Boolean(this.#own.at(key)?.page);
  }

  #otherRead(key: string): boolean {
    const theirs = this.#other.at(key);
    if (theirs === undefined || !isPlainToSee(theirs)) return false;
    return theirs.page !== null || !this.#own.at(key)?.page;
  }

  #namerOf(key: string): string | null {
    const own = this.#own.at(key);
    if (own?.role !== 'sitemap') return own?.foundOn ?? null;
    if (!this.#otherSoughtSitemaps) return null;
    // /sitemap.xml is guessed where robots.txt names none.
    const isGuess = own.foundOn === null && key === `${originOf(key)}/sitemap.xml`;
    return isGuess ? robotsKeyOf(key) : own.foundOn;
  }
}

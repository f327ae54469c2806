import type { PageSource, Skip, TargetKind } from '../../facts/crawl.js';
import { rewriterFor, rewritesUrls, type Rewritten } from '../../scope/rewrite.js';
import { originOf, urlKey } from '../../scope/url.js';
import type { Settings } from '../../settings/settings.js';
import type { Mention } from './gate.js';
import type { Leads } from './leads.js';
import type { PageEntry } from './page-entry.js';
import type { PageLane } from './page-lane.js';
import type { Scope } from './scope.js';
import type { TargetLane } from './target-lane.js';

const NOFOLLOW: Skip = { reason: 'nofollow' };
const OUTSIDE_REGIONS: Skip = { reason: 'outside-regions', setting: 'linkRegions' };

/** Sends each URL that something names to its lane, rewritten as the user asked. */
export class Follower {
  readonly #settings: Settings;
  readonly #scope: Scope;
  readonly #pages: PageLane;
  readonly #targets: TargetLane;
  readonly #rewrite: (url: string) => Rewritten;
  readonly #rewrites: boolean;

  constructor(settings: Settings, lanes: { scope: Scope; pages: PageLane; targets: TargetLane }) {
    this.#settings = settings;
    this.#scope = lanes.scope;
    this.#pages = lanes.pages;
    this.#targets = lanes.targets;
    this.#rewrite = rewriterFor(settings);
    this.#rewrites = rewritesUrls(settings);
  }

  /** Whether robots.txt is known for all of these. Each one that is missing is asked for at once. */
  canJudgeAll(urls: readonly string[]): boolean {
    const scope = this.#scope;
    let can = true;
    let lastOrigin = '';
    for (const url of urls) {
      // Only a rewrite can make one URL of an origin differ from another here.
      const origin = originOf(url);
      if (origin === lastOrigin && !this.#rewrites) continue;
      lastOrigin = origin;
      if (!scope.isInternal(url)) continue;
      const { url: rewritten } = this.#rewrite(url);
      if (!scope.canJudge(url)) can = false;
      if (rewritten !== url && scope.isInternal(rewritten) && !scope.canJudge(rewritten))
        can = false;
    }
    return can;
  }

  canFollow({ redirectTo, links, canonicals, alternates }: Leads): boolean {
    const { crawlCanonicals, crawlHreflang } = this.#settings;
    const others = redirectTo === null ? [] : [redirectTo];
    const canJudgeLinks = this.canJudgeAll(links);
    const annotated = others.concat(
      crawlCanonicals ? canonicals : [],
      crawlHreflang ? alternates : [],
    );
    return this.canJudgeAll(annotated) && canJudgeLinks;
  }

  /** For what a sitemap, feed or list names. */
  takeNamed(mention: Mention): void {
    if (this.#scope.isInternal(mention.url)) return this.#takeInternal(mention);
    this.#pages.skip(
      mention,
      this.#scope.hosts.denialOf(mention.url) ?? { reason: 'out-of-scope' },
    );
  }

  follow(page: PageEntry, leads: Leads): void {
    const { url: foundOn, level, hops, isStart, isListed, listedAlternates = [] } = page;
    page.listedAlternates &&= undefined;
    const seenAt = leads.fetchedAt;
    const onward = leads.redirectTo ?? (isListed ? leads.refreshTo : undefined);
    if (onward !== undefined) {
      this.#take({
        url: onward,
        foundOn,
        source: 'redirect',
        level,
        hops: hops + 1,
        isStart,
        isListed,
        seenAt,
      });
    }
    const byRule = this.#scope.rules.linkRefusalOf(foundOn);
    const take = (url: string, source: PageSource, unfollowed: Skip | null) =>
      this.#take({ url, foundOn, source, level: level + 1, unfollowed, seenAt });
    const [nofollow, outside] = [new Set(leads.unfollowed), new Set(leads.outsideRegions)];
    const isIdle = (url: string) =>
      !this.#rewrites && this.#scope.isInternal(url) && this.#pages.takeIdleLink(url, level + 1);
    leads.links.forEach((url, at) => {
      if (isIdle(url)) return;
      take(
        url,
        'link',
        byRule ?? (outside.has(at) ? OUTSIDE_REGIONS : nofollow.has(at) ? NOFOLLOW : null),
      );
    });
    for (const { url, kind } of leads.resources) this.#targets.mention(url, kind, foundOn);

    const alternates = [...leads.alternates, ...(leads.status === 200 ? listedAlternates : [])];
    const annotations = [
      ['canonical', leads.canonicals, this.#settings.crawlCanonicals],
      ['hreflang', alternates, this.#settings.crawlHreflang],
    ] as const;
    for (const [kind, urls, isCrawled] of annotations) {
      for (const url of urls.filter((url) => urlKey(url) !== urlKey(foundOn))) {
        if (isCrawled && this.#scope.isInternal(url)) take(url, kind, byRule);
        this.#check(url, kind, foundOn);
      }
    }
  }

  #check(url: string, kind: TargetKind, foundOn: string | null): void {
    if (foundOn !== null && this.#pages.find(url)?.fate !== 'done')
      this.#targets.mention(url, kind, foundOn);
  }

  #take(mention: Mention): void {
    const { url, foundOn, unfollowed } = mention;
    if (this.#scope.isInternal(url)) this.#takeInternal(mention);
    else if (foundOn === null) return;
    else
      this.#targets.mention(url, 'external', foundOn, {
        refusal: unfollowed === OUTSIDE_REGIONS ? unfollowed : null,
      });
  }

  #takeInternal(written: Mention): void {
    const mention = this.#rewritten(written);
    const { url, foundOn, source } = mention;
    if (!this.#scope.isInternal(url)) return this.#pages.skip(mention, { reason: 'out-of-scope' });
    const fate = this.#pages.mention(mention);
    if (typeof fate === 'string') return;
    // The page that stands in for a twin gains its sources, and maybe a shorter path.
    if (fate.reason === 'same-page' && fate.sameAs !== undefined)
      this.#pages.mention({ ...mention, url: fate.sameAs });
    const isToCheck = fate.reason === 'not-given' && source === 'link' && !mention.unfollowed;
    if (isToCheck && this.#settings.linkAnalysis) this.#check(url, 'internal', foundOn);
  }

  #rewritten(mention: Mention): Mention {
    const { source, foundOn, isStart } = mention;
    if (isStart === true || source === 'pinned') return mention;
    const { url, by } = this.#rewrite(mention.url);
    // A server that redirects to what the rules would undo serves the page only there.
    const leadsBack = source === 'redirect' && foundOn !== null && urlKey(url) === urlKey(foundOn);
    if (by.length === 0 || leadsBack) return mention;
    this.#pages.skip(mention, { reason: 'rewritten', setting: by.join(', '), sameAs: url });
    return { ...mention, url };
  }
}

import type { SitemapVisit, Skip, SkippedUrl } from '../../facts/crawl.js';
import { stagingMapFor } from '../../scope/rewrite.js';
import { hostOf, originOf, urlKey, withoutWww } from '../../scope/url.js';
import type { Settings } from '../../settings/settings.js';
import { robotsUrlOf, taskKey, type UrlListResult } from '../task.js';
import type { Follower } from './follower.js';
import type { Leads } from './leads.js';
import type { PageLane } from './page-lane.js';
import type { Scope } from './scope.js';
import { sitemapLeadsOf, type SitemapLane, type SitemapLeads } from './sitemap-lane.js';

type StartAnswer = 'redirect' | 'final' | 'none';

export interface SourcesState {
  startAnswers: [string, StartAnswer][];
  earlySitemaps: [string, SitemapLeads][];
  list: string[] | null;
  rejectedRows: SkippedUrl[];
}

interface Parts {
  scope: Scope;
  pages: PageLane;
  sitemaps: SitemapLane;
  follower: Follower;
}

/** Brings in what names pages before any link does: start URLs, sitemaps, feeds, pins and the list. */
export class Sources {
  readonly #settings: Settings;
  readonly #parts: Parts;
  readonly #toStaging: (url: string) => string;
  readonly #startAnswers: Map<string, StartAnswer>;
  readonly #earlySitemaps: Map<string, SitemapLeads>;
  /** Null until the journal's first result has brought it. */
  #list: string[] | null;
  #rejectedRows: SkippedUrl[];

  constructor(settings: Settings, parts: Parts, saved?: SourcesState) {
    this.#settings = settings;
    this.#parts = parts;
    this.#toStaging = stagingMapFor(settings) ?? ((url) => url);
    this.#startAnswers = new Map(saved?.startAnswers);
    this.#earlySitemaps = new Map(saved?.earlySitemaps);
    this.#list = saved?.list ?? null;
    this.#rejectedRows = saved?.rejectedRows ?? [];
    parts.scope.rules.startAlsoAt(this.#answeredStarts());
  }

  get rejectedRows(): readonly SkippedUrl[] {
    return this.#rejectedRows;
  }

  takeList({ urls, rejectedRows, migration }: UrlListResult): void {
    this.#list = urls.map(this.#toStaging);
    this.#rejectedRows = rejectedRows;
    if (migration === undefined) return;
    const named = migration.flatMap(({ from, to }) => [from, to ?? from]);
    for (const url of named.concat(this.#settings.newSite ?? [])) {
      this.#parts.scope.hosts.takeIn(this.#toStaging(url));
    }
  }

  admitStartUrls(): boolean {
    const { startUrls } = this.#settings;
    if (this.#list === null || !this.#parts.follower.canJudgeAll(startUrls)) return false;
    for (const url of startUrls) {
      this.#parts.follower.takeNamed({
        url,
        foundOn: null,
        source: 'start',
        level: 0,
        isStart: true,
        isGiven: true,
      });
    }
    return true;
  }

  noteStartAnswer(url: string, { redirectTo, status }: Leads): void {
    const ending = status === null ? 'none' : 'final';
    this.#startAnswers.set(urlKey(url), redirectTo === null ? ending : 'redirect');
    this.#parts.scope.rules.startAlsoAt(this.#answeredStarts());
  }

  /** Why robots.txt keeps the crawl from a start URL. One that gave no answer is a finding instead. */
  startRefusal(): Skip | null {
    const answering = this.#startEnds().filter(
      (url) => this.#startAnswers.get(urlKey(url)) !== 'none',
    );
    return (
      answering.map((url) => this.#parts.scope.refusalOf(url)).find((skip) => skip !== null) ?? null
    );
  }

  nameSitemaps(): void {
    const { sitemapUrls, feedUrls, sitemaps: discovers, maxDepth } = this.#settings;
    const { sitemaps, scope } = this.#parts;
    const given = { namedBy: 'user', foundOn: null, isGiven: true } as const;
    for (const url of sitemapUrls) sitemaps.mention({ ...given, url, source: 'sitemap' });
    for (const url of feedUrls) sitemaps.mention({ ...given, url, source: 'feed' });
    if (!discovers || maxDepth === 'given') return;

    const found = { source: 'sitemap', isGiven: false } as const;
    for (const origin of new Set(this.#startEnds().map(originOf))) {
      const named = scope.sitemapsNamedAt(origin).map(this.#toStaging);
      for (const url of named)
        sitemaps.mention({ ...found, url, namedBy: 'robots', foundOn: robotsUrlOf(origin) });
      if (named.length > 0 || sitemapUrls.length > 0) continue;
      sitemaps.mention({ ...found, url: `${origin}/sitemap.xml`, namedBy: 'guess', foundOn: null });
    }
  }

  hasSitemap(url: string): boolean {
    return this.#earlySitemaps.has(taskKey('sitemap', url)) || this.#parts.sitemaps.hasRead(url);
  }

  settleSitemap(key: string, visit: SitemapVisit): void {
    if (!this.#parts.sitemaps.isFull) this.#earlySitemaps.set(key, sitemapLeadsOf(visit));
  }

  /** Takes in the next sitemap or feed, if its result has come. */
  takeSitemap(): boolean {
    const { sitemaps, scope, follower } = this.#parts;
    const file = sitemaps.head();
    if (file === undefined) return false;
    const key = taskKey('sitemap', file.url);
    const leads = this.#earlySitemaps.get(key);
    if (leads === undefined) return false;
    const [first] = leads.pages;
    if (first !== undefined && scope.hosts.named.length === 0) scope.hosts.takeIn(first.url);
    const named = leads.pages.flatMap(({ url, alternates = [] }) =>
      this.#settings.crawlHreflang ? [url, ...alternates] : url,
    );
    if (!follower.canJudgeAll(named)) return false;

    this.#earlySitemaps.delete(key);
    sitemaps.finish(file, leads);
    if (sitemaps.isFull) this.#earlySitemaps.clear();
    const { url: foundOn, source, isGiven } = file;
    const trustsLastmod = this.#settings.trustLastmod && source === 'sitemap';
    for (const { url, lastmod } of leads.pages) {
      const level = isGiven ? 0 : 1;
      follower.takeNamed({
        url,
        foundOn,
        source,
        level,
        isGiven,
        lastmod: trustsLastmod ? lastmod : undefined,
      });
    }
    this.#noteAlternates(leads);
    return true;
  }

  /** Takes in the pins and the list, once the sitemaps are read. Safe to repeat. */
  takeGivenUrls(): boolean {
    const { sitemaps, scope, follower } = this.#parts;
    if (!sitemaps.isDone) return false;
    const pinned = this.#settings.pinnedUrls.map(this.#toStaging);
    const list = this.#list ?? [];
    if (pinned[0] !== undefined && scope.hosts.named.length === 0) scope.hosts.takeIn(pinned[0]);
    if (this.#settings.startUrls.length === 0) {
      // A list often mixes a site's two names.
      const sites = new Set(scope.hosts.named.map(withoutWww));
      for (const url of list) if (sites.has(withoutWww(hostOf(url)))) scope.hosts.takeIn(url);
    }
    if (!follower.canJudgeAll([...pinned, ...list])) return false;
    const given = { foundOn: null, level: 0, isGiven: true };
    for (const url of pinned) follower.takeNamed({ ...given, url, source: 'pinned' });
    for (const url of list) follower.takeNamed({ ...given, url, source: 'list', isListed: true });
    this.#list = [];
    return true;
  }

  save(): SourcesState {
    return {
      startAnswers: [...this.#startAnswers],
      earlySitemaps: [...this.#earlySitemaps],
      list: this.#list,
      rejectedRows: this.#rejectedRows,
    };
  }

  /** They wait for their page, so that a run of ten pages does not check a whole sitemap's. */
  #noteAlternates(leads: SitemapLeads): void {
    const { pages } = this.#parts;
    for (const { url, alternates = [] } of leads.pages) {
      const unlisted = alternates.filter((alternate) => pages.find(alternate) === undefined);
      const entry = unlisted.length === 0 ? undefined : pages.find(url);
      if (entry !== undefined) entry.listedAlternates ??= unlisted;
    }
  }

  #answeredStarts(): string[] {
    return [...this.#startAnswers].flatMap(([url, answer]) => (answer === 'final' ? url : []));
  }

  /** Where each start URL ended up, after its redirects. */
  #startEnds(): string[] {
    const urls = this.#parts.pages.startEntries().map(({ url }) => url);
    return urls.filter((url) => this.#startAnswers.get(urlKey(url)) !== 'redirect');
  }
}

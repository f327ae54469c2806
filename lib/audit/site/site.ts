import type { CrawlOutline, PageSource, Target } from '../../facts/crawl.js';
import { isRedirectStatus, type Exchange } from '../../facts/exchange.js';
import { hostOf, isHttpUrl, originOf, urlKey, withoutWww } from '../../scope/url.js';
import type { Settings } from '../../settings/settings.js';
import { followRedirects, type Chain } from './chain.js';
import type { EarlierPages } from './earlier-pages.js';
import { Fates } from './fates.js';
import { isLink, type LinkGraph } from './link-graph.js';
import { OutsideNetwork } from './outside-network.js';
import { canonicalElsewhere, type HtmlPage, type Page } from './page.js';
import { Referrers } from './referrers.js';
import { RobotsRules } from './robots-rules.js';
import { Series } from './series.js';
import { Sitemaps } from './sitemaps.js';
import { SkippedPages } from './skipped-pages.js';
import type { UrlTable } from './url-table.js';

export type NotIndexable =
  'unread' | 'redirect' | 'status' | 'not-html' | 'noindex' | 'robots-disallowed' | 'canonicalised';

export interface SiteParts {
  outline: CrawlOutline;
  settings: Settings;
  urls: UrlTable;
  graph: LinkGraph;
  /** In crawl order. */
  pages: readonly Page[];
  /** Absent without a baseline. */
  earlier?: EarlierPages | undefined;
}

const USERS_SOURCES: ReadonlySet<PageSource> = new Set(['start', 'pinned', 'list', 'feed']);

/** Cloudflare serves this path itself, for e-mail masking and the like. It is not the site's. */
export function isCdnPlaceholder(url: string): boolean {
  return url.startsWith('/cdn-cgi/', url.indexOf('/', url.indexOf('//') + 2));
}

/** A finished crawl, as the checks see it. */
export class Site implements SiteParts {
  readonly outline: CrawlOutline;
  readonly settings: Settings;
  readonly urls: UrlTable;
  readonly graph: LinkGraph;
  readonly pages: readonly Page[];
  readonly earlier: EarlierPages | undefined;
  readonly fates: Fates;
  readonly robots: RobotsRules;
  readonly sitemaps: Sitemaps;
  readonly series: Series;
  readonly skippedPages: SkippedPages;
  /** The mentions that can give a finding: none on an unaudited page, and no internal link without link analysis. */
  readonly referrers: Referrers;
  readonly allReferrers: Referrers;
  readonly outside: OutsideNetwork;
  /** Every request, in any role: pages in crawl order, then targets, sitemaps, feeds and robots.txt. */
  readonly exchanges: readonly Exchange[];
  readonly auditedPages: readonly Page[];
  /** The pages that were read as HTML and answered 200, audited or not: for what is true of a host. */
  readonly servedPages: readonly HtmlPage[];
  /** Those of them that are audited, indexable or not. */
  readonly htmlPages: readonly HtmlPage[];
  /** The indexable pages whose title, description and headings can be judged from their source. */
  readonly contentPages: readonly HtmlPage[];
  readonly #hosts: Set<string>;
  readonly #siteNames: Set<string>;
  readonly #startKeys: Set<string>;
  readonly #notIndexable: (NotIndexable | null)[];
  #lastInternalRoot: string | null = null;
  #firstOnHost: Map<string, string> | undefined;
  #targets: Map<string, Target> | undefined;
  #redirectSources: Map<string, string[]> | undefined;

  constructor({ outline, settings, urls, graph, pages, earlier }: SiteParts) {
    this.outline = outline;
    this.settings = settings;
    this.urls = urls;
    this.graph = graph;
    this.pages = pages;
    this.earlier = earlier;
    this.#hosts = new Set(outline.hosts);
    this.#siteNames = new Set(outline.hosts.map(withoutWww));
    this.#startKeys = new Set(outline.startUrls.map(urlKey));
    this.exchanges = [
      ...pages.map(({ exchange }) => exchange),
      ...outline.targets.flatMap(({ exchange }) => exchange ?? []),
      ...[...outline.sitemaps, ...outline.feeds].flatMap(({ visit }) => visit?.exchange ?? []),
      ...outline.robots.map(({ exchange }) => exchange),
    ];
    this.fates = new Fates(outline, this.pageAt);
    this.robots = new RobotsRules(
      outline.robots,
      (origin) => settings.staging.setAsideBlocks && this.isInternal(`${origin}/`),
    );
    this.sitemaps = new Sitemaps(outline.sitemaps, this.fates);
    this.series = new Series(pages, this.pageAt);
    this.skippedPages = new SkippedPages(outline.skipped);
    this.auditedPages = pages.filter(({ audited }) => audited);
    this.allReferrers = new Referrers(urls, graph);
    const judgesAll = settings.linkAnalysis && this.auditedPages.length === pages.length;
    this.referrers = judgesAll ? this.allReferrers : new Referrers(urls, graph, this.#isJudged);
    this.outside = new OutsideNetwork(this.exchanges, this.isInternal);
    this.#notIndexable = pages.map((page) => this.#judgeIndexability(page));
    this.servedPages = pages.filter(
      (page): page is HtmlPage =>
        page.html !== null && page.exchange.status === 200 && !isCdnPlaceholder(page.url),
    );
    this.htmlPages = this.servedPages.filter(({ audited }) => audited);
    this.contentPages = this.htmlPages.filter(
      (page) => this.isIndexable(page) && showsOwnContent(page),
    );
  }

  readonly isInternal = (url: string): boolean => {
    if (this.#lastInternalRoot !== null && url.startsWith(this.#lastInternalRoot)) return true;
    if (!isHttpUrl(url) || !this.#hosts.has(hostOf(url))) return false;
    this.#lastInternalRoot = `${originOf(url)}/`;
    return true;
  };

  readonly pageAt = (url: string): Page | undefined => {
    const id = this.urls.find(url);
    return id === undefined ? undefined : this.pages[id];
  };

  readonly #isJudged = (edge: number): boolean => {
    const { graph, urls, pages, settings } = this;
    if (pages[graph.source(edge)]?.audited !== true) return false;
    if (settings.linkAnalysis || !isLink(graph.traits(edge))) return true;
    return !this.isInternal(urls.url(graph.target(edge)));
  };

  /** Internal, or differing from an internal host only by a leading www. */
  isSameSite(url: string): boolean {
    return isHttpUrl(url) && this.#siteNames.has(withoutWww(hostOf(url)));
  }

  isStartUrl(url: string): boolean {
    return this.#startKeys.has(urlKey(url));
  }

  /** A start URL, or a page that is pinned or in the user's list or feed. */
  isAskedFor(url: string): boolean {
    const sources = this.pageAt(url)?.sources ?? [];
    return this.isStartUrl(url) || sources.some((source) => USERS_SOURCES.has(source));
  }

  /**
   * Whether a bad answer from this URL is worth a finding: it is audited or was asked for, or an
   * audited page leads there.
   */
  matters(url: string): boolean {
    if (this.pageAt(url)?.audited === true) return true;
    const targets = (this.#targets ??= new Map(
      this.outline.targets.map((each) => [urlKey(each.url), each]),
    ));
    return this.waysInto(url).some((way) => {
      if (this.isAskedFor(way) || this.referrers.some(way)) return true;
      const page = this.pageAt(way);
      if (page !== undefined) return page.audited;
      const target = targets.get(urlKey(way));
      return target?.isHop === false && !this.isUnaudited(target.foundOn);
    });
  }

  /** A page that was only read for its links. */
  isUnaudited(url: string): boolean {
    return this.pageAt(url)?.audited === false;
  }

  isIndexable(page: Page): boolean {
    return this.notIndexableBecause(page) === null;
  }

  notIndexableBecause(page: Page): NotIndexable | null {
    return this.#notIndexable[page.id] ?? null;
  }

  follow(url: string): Chain {
    return followRedirects(
      url,
      (hop) => this.fates.of(hop),
      (hop) => this.pageAt(hop) !== undefined,
    );
  }

  /** The URL, and each one whose redirects pass through it. */
  waysInto(url: string): string[] {
    this.#redirectSources ??= this.#indexRedirectSources();
    return [url, ...(this.#redirectSources.get(urlKey(url)) ?? [])];
  }

  /** The URLs of a page's hreflang alternates, from the page itself and from a sitemap. */
  alternatesOf(page: Page): string[] {
    const listed = this.sitemaps.listingOf(page.url)?.entry.alternates ?? [];
    return [...page.alternates.map(({ id }) => this.urls.url(id)), ...listed.map(({ url }) => url)];
  }

  /** The URL under which a finding about a whole host is filed, in the scheme that serves it. */
  rootOf(host: string): string {
    if (this.#firstOnHost === undefined) {
      const first = (this.#firstOnHost = new Map<string, string>());
      for (const list of [this.servedPages, this.exchanges]) {
        for (const { url } of list) if (!first.has(hostOf(url))) first.set(hostOf(url), url);
      }
    }
    const served = this.#firstOnHost.get(host);
    return served === undefined ? `https://${host}/` : `${originOf(served)}/`;
  }

  #judgeIndexability(page: Page): NotIndexable | null {
    const fate = this.fates.judge(page.exchange);
    if (fate.kind !== 'answered') return 'unread';
    if (isRedirectStatus(fate.status)) return 'redirect';
    if (fate.status !== 200) return 'status';
    if (page.noindex !== null) return 'noindex';
    if (page.html === null) return 'not-html';
    if (this.robots.barringGooglebot(page.url) !== null) return 'robots-disallowed';
    return canonicalElsewhere(page) === null ? null : 'canonicalised';
  }

  #indexRedirectSources(): Map<string, string[]> {
    const sources = new Map<string, string[]>();
    for (const { url, redirectTo } of this.exchanges) {
      if (redirectTo === null) continue;
      for (const hop of this.follow(url).hops.slice(1)) {
        const known = sources.get(urlKey(hop.url));
        if (known === undefined) sources.set(urlKey(hop.url), [url]);
        else known.push(url);
      }
    }
    return sources;
  }
}

/** Not an app shell, an instant refresh or script redirect, or a piece of markup for another page to load. */
function showsOwnContent({ html, refresh, render }: HtmlPage): boolean {
  if (render?.outcome === 'redirected') return false;
  if (html.looksLikeAppShell || refresh?.delaySeconds === 0) return false;
  return !html.isSnippet || Boolean(html.title);
}

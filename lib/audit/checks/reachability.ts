import type { PageSource } from '../../facts/crawl.js';
import type { Check } from '../check.js';
import { isSoft404 } from '../site/content.js';
import { NO_PATH, walkLinks } from '../site/depth.js';
import { groupedBy } from '../site/grouping.js';
import { isLanguageHome } from '../site/language-urls.js';
import { isLink } from '../site/link-graph.js';
import { oncePerSite } from '../site/once-per-site.js';
import { canonicalElsewhere, type Page } from '../site/page.js';
import {
  depthsByAnyLink,
  linkStrengths,
  nearestBlindSpot,
  sawEveryLink,
  UNLINKED,
  WEAKLY_LINKED,
} from '../site/reach.js';
import { MAX_EXAMPLES } from '../site/referrers.js';
import type { Site } from '../site/site.js';

const LISTINGS: ReadonlySet<PageSource> = new Set(['sitemap', 'feed', 'list'] as const);
const WHOLE_CRAWL =
  'Only after a crawl that saw every link: none that a limit, `include`, `exclude`, `linkRegions` or a trap cut short, and none in which a linked page failed or was an app shell.';

/** The pages of which it can be said that a link to them is missing. */
const judgedPages = oncePerSite((site) =>
  sawEveryLink(site)
    ? site.htmlPages.filter((page) => site.isIndexable(page) && page.refresh?.delaySeconds !== 0)
    : [],
);

const isReached = (site: Site, { id }: Page) => depthsByAnyLink(site)[id] !== NO_PATH;

/** For each page without a link: the linked pages that name it as their canonical. */
const duplicatesOfUnlinked = oncePerSite((site) =>
  groupedBy(site.servedPages, (page) => {
    const canonical = canonicalElsewhere(page);
    const target = canonical === null ? undefined : site.pageAt(canonical);
    return target && linkStrengths(site)[target.id] === UNLINKED && isReached(site, page)
      ? target.id
      : null;
  }),
);

const orphanPage: Check = {
  code: 'ORPHAN_PAGE',
  group: 'architecture',
  severity: 'warning',
  nature: 'fault',
  title: 'No path of links leads to the page',
  why: 'Visitors cannot browse to it, and search engines give little weight to a page that its own site does not link to.',
  fix: 'Link to it from a related page. If it is no longer wanted, redirect or remove it and take it out of the sitemap.',
  fires: `An indexable page from a sitemap, feed or list cannot be reached from a start URL by links and redirects. Links from other orphans do not help. Not where CANONICAL_TARGET_UNLINKED fires. ${WHOLE_CRAWL}`,
  *find(site) {
    for (const page of judgedPages(site)) {
      if (isReached(site, page) || duplicatesOfUnlinked(site).has(page.id)) continue;
      const sources = page.sources.filter((source) => LISTINGS.has(source));
      if (sources.length === 0) continue;
      const sitemap = site.sitemaps.listingOf(page.url)?.sitemap;
      yield {
        url: page.url,
        evidence: { sources, ...(sitemap === undefined ? null : { sitemap }) },
      };
    }
  },
};

const pageWeaklyLinked: Check = {
  code: 'PAGE_WEAKLY_LINKED',
  group: 'architecture',
  severity: 'warning',
  nature: 'fault',
  title: 'Only links that carry no weight lead to the page',
  why: 'Search engines discount nofollow links, and in time stop following those on pages that they do not index.',
  fix: 'Add an ordinary link from an indexable page, or make the listing that links to it indexable.',
  fires: `Every link that ends on an indexable page is nofollow, or is on a noindex page or on a duplicate of another crawled page. Start URLs and orphans do not count. ${WHOLE_CRAWL}`,
  *find(site) {
    for (const page of judgedPages(site)) {
      if (linkStrengths(site)[page.id] !== WEAKLY_LINKED || !isReached(site, page)) continue;
      const ways = [...site.waysInto(page.url), ...site.skippedPages.aliasesOf(page.url)];
      yield { url: page.url, evidence: site.allReferrers.evidence(ways, isLink) };
    }
  },
};

const canonicalTargetUnlinked: Check = {
  code: 'CANONICAL_TARGET_UNLINKED',
  group: 'architecture',
  severity: 'warning',
  nature: 'fault',
  title: 'Only duplicates of the page are linked',
  why: 'All links point away from the URL that should be indexed, so search engines may overrule the canonical.',
  fix: 'Make listings and menus link to the canonical URL.',
  fires: `An indexable page is the canonical of linked pages, and no link ends on it. It must have been crawled, as it is from a sitemap or with \`crawlCanonicals\`. Start URLs do not count. ${WHOLE_CRAWL}`,
  *find(site) {
    for (const { id, url } of judgedPages(site)) {
      const duplicates = duplicatesOfUnlinked(site).get(id);
      if (duplicates === undefined) continue;
      const examples = duplicates.slice(0, MAX_EXAMPLES).map((page) => page.url);
      yield { url, evidence: { duplicates: examples, duplicateCount: duplicates.length } };
    }
  },
};

function isHome(url: string): boolean {
  const parsed = new URL(url);
  return isLanguageHome(parsed) || /^\/(?:index\.\w+)?$/.test(parsed.pathname + parsed.search);
}

const pageTooDeep: Check = {
  code: 'PAGE_TOO_DEEP',
  group: 'architecture',
  severity: 'notice',
  nature: 'fault',
  title: 'Page is many clicks from the home page',
  why: 'Search engines visit deep pages less often and take them to matter less.',
  fix: 'Link to it from a category, hub or related page nearer the home page.',
  fires:
    'The shortest path of followed links from the home page to an indexable page is longer than `thresholds.clickDepth`. Redirects add nothing. Not for later pages of a series, in a crawl that began elsewhere, or when a page whose links were not seen could offer a path within the limit.',
  *find(site) {
    const limit = site.settings.thresholds.clickDepth;
    if (!site.settings.linkAnalysis) return;
    const { depths, previous } = walkLinks(
      site,
      [site.outline.startUrls.filter(isHome)],
      'followed links',
    );
    if (nearestBlindSpot(site, depths) < limit) return;
    for (const page of site.htmlPages) {
      const depth = depths[page.id] ?? NO_PATH;
      if (depth <= limit || !site.isIndexable(page) || site.series.isLaterPage(page)) continue;
      yield {
        url: page.url,
        evidence: { depth, limit, reachedFrom: site.urls.url(previous[page.id] ?? NO_PATH) },
      };
    }
  },
};

const pageDeadEnd: Check = {
  code: 'PAGE_DEAD_END',
  group: 'architecture',
  severity: 'notice',
  nature: 'fault',
  title: 'Page links to no other page of the site',
  why: 'A visitor who arrives from a search has no way on, and the page passes no weight to the rest of the site.',
  fix: 'Add the site’s navigation, or links to related pages. If it is not meant to be a landing page, make it noindex.',
  fires:
    'An indexable page has no link to another URL of the site, followed or not. Not for the content of a frame, an app shell, a snippet, a page that refreshes to another, a soft 404, or a site of one page.',
  *find(site) {
    const { graph, urls, settings, servedPages, allReferrers } = site;
    if (!settings.linkAnalysis || servedPages.length < 2) return;
    const isOwn = (url: string) => {
      if (site.isSameSite(url)) return true;
      const fate = site.fates.of(url);
      return fate.kind === 'skipped' && fate.reason === 'denied-domain';
    };
    const leadsOn = (page: number) => {
      const { first, end } = graph.edgesFrom(page);
      for (let edge = first; edge < end; edge++) {
        const target = graph.target(edge);
        if (target !== page && isLink(graph.traits(edge)) && isOwn(urls.url(target))) return true;
      }
      return false;
    };
    for (const page of site.contentPages) {
      if (page.refresh !== null || leadsOn(page.id)) continue;
      const ways = site.waysInto(page.url);
      if (
        ways.some((way) => allReferrers.some(way, ({ use }) => use === 'frame')) ||
        isSoft404(site, page)
      )
        continue;
      yield { url: page.url, evidence: allReferrers.evidence(ways, isLink) };
    }
  },
};

export const REACHABILITY_CHECKS = [
  orphanPage,
  pageWeaklyLinked,
  canonicalTargetUnlinked,
  pageTooDeep,
  pageDeadEnd,
];

import type { Skip, SkipReason } from '../../facts/crawl.js';
import { isHtmlType } from '../../facts/exchange.js';
import { NO_PATH, walkLinks } from './depth.js';
import { namesDownload } from './downloads.js';
import { isServerError } from './fates.js';
import { isLink } from './link-graph.js';
import { oncePerSite } from './once-per-site.js';
import { landings, NO_PAGE } from './onward.js';
import { canonicalElsewhere, type Page } from './page.js';
import type { Site } from './site.js';

const LIMITS: ReadonlySet<SkipReason> = new Set([
  'not-reached',
  'max-pages',
  'max-depth',
  'segment-cap',
] as const);
/** Behind these lies a page that stands in, or nothing that a search engine would follow. */
const HIDE_NOTHING: ReadonlySet<SkipReason> = new Set([
  'rewritten',
  'same-page',
  'nofollow',
  'credentials',
  'max-redirects',
  'denied-domain',
  'out-of-scope',
] as const);

/** From the start URLs, by URL id. */
export const depthsByFollowedLinks = oncePerSite(
  (site) => walkLinks(site, [site.outline.startUrls], 'followed links').depths,
);
export const depthsByAnyLink = oncePerSite((site) => {
  const isNofollow = ({ nofollow }: { nofollow: boolean }) => nofollow;
  return site.graph.hasAny(isNofollow) || site.pages.some(isNofollow)
    ? walkLinks(site, [site.outline.startUrls], 'all links').depths
    : depthsByFollowedLinks(site);
});

function skipHidesLinks(site: Site, url: string, { reason, setting }: Skip): boolean {
  if (HIDE_NOTHING.has(reason) || namesDownload(url)) return false;
  if (site.robots.barringGooglebot(url) !== null) return false;
  // The prefilled segments keep out carts and logins, which are no way into a site.
  return reason !== 'excluded' || setting !== 'excludedSegments';
}

function pageHidesLinks(site: Site, { exchange, html }: Page): boolean {
  const fate = site.fates.judge(exchange);
  if (fate.kind === 'answered')
    return (
      isServerError(fate.status) ||
      html?.looksLikeAppShell === true ||
      html?.markup?.cuts?.includes('links') === true
    );
  return (
    exchange.status !== 200 || exchange.contentType === null || isHtmlType(exchange.contentType)
  );
}

/** The fewest clicks to an internal URL whose links the crawl did not see; Infinity when it saw all. */
export function nearestBlindSpot(site: Site, depths: Int32Array): number {
  let nearest = Infinity;
  const note = (id: number | undefined, hidesLinks: () => boolean) => {
    const depth = depths[id ?? NO_PAGE] ?? NO_PATH;
    if (depth !== NO_PATH && depth < nearest && hidesLinks()) nearest = depth;
  };
  for (const page of site.pages) note(page.id, () => pageHidesLinks(site, page));
  for (const skip of site.outline.skipped) {
    note(site.urls.find(skip.url), () => skipHidesLinks(site, skip.url, skip));
  }
  return nearest;
}

/** Whether a link that the crawl did not find is known not to exist. */
export function sawEveryLink(site: Site): boolean {
  const { settings, outline, pages, urls } = site;
  const { linkAnalysis, maxDepth, strategy, include, linkRegions } = settings;
  if (!linkAnalysis || maxDepth === 'given' || strategy !== 'all') return false;
  if (include.length > 0 || linkRegions.length > 0) return false;
  if (outline.skipped.some(({ reason }) => LIMITS.has(reason))) return false;
  const ends = landings(site);
  const isRead = (url: string) => Boolean(pages[ends[urls.find(url) ?? NO_PAGE] ?? NO_PAGE]?.html);
  return (
    outline.startUrls.some(isRead) && nearestBlindSpot(site, depthsByAnyLink(site)) === Infinity
  );
}

export const UNLINKED = 0;
export const WEAKLY_LINKED = 1;
export const WELL_LINKED = 2;

/** A canonical that was not read may well carry the same links as its duplicate. */
function isWeakSource(site: Site, page: Page): boolean {
  if (page.nofollow || page.noindex !== null) return true;
  const canonical = canonicalElsewhere(page);
  return canonical !== null && Boolean(site.pageAt(canonical)?.html);
}

/** By page id: the best link from another page that ends on it. A start URL needs none. */
export const linkStrengths = oncePerSite((site) => {
  const { pages, graph, urls } = site;
  const ends = landings(site);
  const strengths = new Uint8Array(pages.length);
  const raise = (source: number, urlId: number | undefined, strength: number) => {
    const target = ends[urlId ?? NO_PAGE] ?? NO_PAGE;
    if (target !== source && strength > (strengths[target] ?? WELL_LINKED))
      strengths[target] = strength;
  };
  for (const url of site.outline.startUrls) raise(NO_PAGE, urls.find(url), WELL_LINKED);
  for (const page of pages) {
    const isWeak = isWeakSource(site, page);
    const { first, end } = graph.edgesFrom(page.id);
    for (let edge = first; edge < end; edge++) {
      const traits = graph.traits(edge);
      const strength = isWeak || traits.nofollow ? WEAKLY_LINKED : WELL_LINKED;
      if (isLink(traits)) raise(page.id, graph.target(edge), strength);
    }
    if (page.refresh !== null) raise(page.id, urls.find(page.refresh.url), WELL_LINKED);
  }
  return strengths;
});

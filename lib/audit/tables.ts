import { isExtraKind, type Target } from '../facts/crawl.js';
import type { Exchange } from '../facts/exchange.js';
import { renderFieldsOf } from './render-rows.js';
import type { PageRow, ResourceRow, RobotsRow, SitemapUrlRow, WaypointRow } from './rows.js';
import type { ChainEnd } from './site/chain.js';
import { wordCountOf } from './site/content.js';
import { NO_PATH, type ClickPaths } from './site/depth.js';
import { fingerprintOf, lastmodOf } from './site/earlier.js';
import { isLink } from './site/link-graph.js';
import { pageRanks } from './site/page-rank.js';
import type { Site } from './site/site.js';

const RANK_DIGITS = 6;

const REDIRECT_ERRORS: Partial<Record<ChainEnd['kind'], string>> = {
  loop: 'redirect-loop',
  endless: 'too-many-redirects',
  nowhere: 'invalid-redirect',
};

function errorOf(site: Site, exchange: Exchange): string | null {
  const fate = site.fates.judge(exchange);
  return fate.kind === 'unknown' ? fate.reason : (exchange.failure?.kind ?? null);
}

function urlBefore(site: Site, { previous }: ClickPaths, id: number): string | null {
  const before = previous[id] ?? NO_PATH;
  return before === NO_PATH ? null : site.urls.url(before);
}

export function* pageRows(site: Site, paths: ClickPaths): Generator<PageRow> {
  const { fates, urls, settings, allReferrers, skippedPages } = site;
  const ranks = settings.linkAnalysis ? pageRanks(site) : null;
  for (const page of site.pages) {
    const { id, url, exchange, html, canonical, pdf, extraction } = page;
    const depth = paths.depths[id] ?? NO_PATH;
    yield {
      url,
      status: exchange.status,
      error: errorOf(site, exchange),
      errorDetail: exchange.challenge ?? exchange.failure?.detail ?? null,
      depth: depth === NO_PATH ? null : depth,
      reachedFrom: urlBefore(site, paths, id),
      contentType: exchange.contentType,
      redirectTo: exchange.redirectTo,
      title: html?.title ?? pdf?.title ?? null,
      metaDescription: html?.descriptions[0] ?? null,
      h1: html?.h1 ?? [],
      canonical,
      canonicalStatus: canonical === null ? null : fates.statusOf(canonical),
      hreflang: page.alternates.map((alternate) => {
        const url = urls.url(alternate.id);
        return { hreflang: alternate.hreflang, url, status: fates.statusOf(url) };
      }),
      indexable: site.isIndexable(page),
      notIndexableBecause: site.notIndexableBecause(page),
      inlinks: settings.linkAnalysis
        ? allReferrers.countWith(url, skippedPages.aliasesOf(url), isLink)
        : null,
      pageRank: ranks === null ? null : Number((ranks[id] ?? 0).toPrecision(RANK_DIGITS)),
      wordCount: wordCountOf(page),
      fingerprint: fingerprintOf(site, page),
      inSitemap: site.sitemaps.lists(url),
      lastmod: lastmodOf(site, page),
      sources: page.sources,
      foundOn: page.foundOn,
      segment: page.segment,
      audited: page.audited,
      notAuditedBecause: page.notAuditedBecause,
      carriedOver: page.carriedOver,
      // How much of a failed body arrived is chance, and not the page's size.
      bytes: exchange.failure === null ? exchange.bytes : null,
      responseMs: page.carriedOver ? null : exchange.firstByteMs,
      extracted: extraction?.values ?? {},
      matches: extraction?.matches ?? {},
      extractionProblems: extraction?.problems ?? null,
      pdf: pdf ?? null,
      ...renderFieldsOf(page),
    };
  }
}

export function* waypointRows(site: Site, paths: ClickPaths): Generator<WaypointRow> {
  const done = new Set<number>();
  const isWaypoint = (id: number) => id >= site.pages.length && !done.has(id);
  const before = (id: number) => paths.previous[id] ?? NO_PATH;
  for (const page of site.pages) {
    for (let id = before(page.id); isWaypoint(id); id = before(id)) {
      done.add(id);
      yield { url: site.urls.url(id), reachedFrom: urlBefore(site, paths, id) };
    }
  }
}

/** Null for a URL that only canonicals, hreflang annotations, internal links, media or icons name. */
function resourceKindOf(site: Site, { url, kind }: Target): ResourceRow['kind'] | null {
  if (isExtraKind(kind)) return null;
  if (kind !== 'canonical' && kind !== 'hreflang' && kind !== 'internal') return kind;
  const isExternal = !site.isInternal(url);
  const use = site.allReferrers.firstTraits(url, (traits) => isExternal || !isLink(traits))?.use;
  return use === 'a' || use === 'frame' ? 'external' : (use ?? null);
}

export function* resourceRows(site: Site): Generator<ResourceRow> {
  const anyUse = () => true;
  for (const target of site.outline.targets) {
    const kind = target.isHop ? null : resourceKindOf(site, target);
    if (kind === null) continue;
    const { url, foundOn } = target;
    const { hops, finalUrl, end } = site.follow(url);
    yield {
      url,
      kind,
      status: end.exchange?.status ?? null,
      error:
        end.exchange === null ? (REDIRECT_ERRORS[end.kind] ?? null) : errorOf(site, end.exchange),
      unchecked: end.kind === 'skipped' ? end.reason : null,
      bytes: end.exchange?.transferBytes ?? null,
      finalUrl: hops.length > 1 ? finalUrl : null,
      foundOn,
      // Where an internal redirect leaves the scope, the pages link to that redirect instead.
      usedBy:
        site.allReferrers.count(url, anyUse) ||
        site.allReferrers.evidence(site.waysInto(url), anyUse).linkedFromCount,
    };
  }
}

export function* robotsRows(site: Site): Generator<RobotsRow> {
  for (const { origin, state, text, exchange } of site.outline.robots) {
    if (!site.isInternal(`${origin}/`)) continue;
    // A challenge page says nothing of the file behind it.
    const isRead = state === 'read' && exchange.challenge === null;
    yield {
      origin,
      state: exchange.challenge === null ? state : 'unreachable',
      status: exchange.status,
      text: isRead ? Buffer.from(text, 'latin1').toString() : '',
    };
  }
}

export function* sitemapUrlRows(site: Site): Generator<SitemapUrlRow> {
  for (const { entry, sitemap } of site.sitemaps.listings()) {
    yield { url: entry.url, sitemap, lastmod: entry.lastmod ?? null };
  }
}

import { urlKey } from '../../scope/url.js';
import { contentHashOf, isSoft404, mainContentOf, wordCountOf } from './content.js';
import { unexcusedIn, type Duplicate } from './duplicates.js';
import { repeatsAmong } from './grouping.js';
import { isLink } from './link-graph.js';
import { closestNeighbours } from './near-duplicates.js';
import type { HtmlPage, Page } from './page.js';
import type { Site } from './site.js';
import { variantKey } from './url-variants.js';

function pagesWithText(site: Site, counts: (page: HtmlPage) => boolean): HtmlPage[] {
  return site.contentPages.filter(
    (page) => counts(page) && Boolean(wordCountOf(page)) && !isSoft404(site, page),
  );
}

/** The alternates in the page's own language. One in another language ought to be a translation. */
function regionalAlternatesOf(site: Site, page: Page): string[] {
  const annotations = [
    ...page.alternates.map(({ hreflang, id }) => ({ hreflang, url: site.urls.url(id) })),
    ...(site.sitemaps.listingOf(page.url)?.entry.alternates ?? []),
  ].map(({ hreflang, url }) => ({ url, language: hreflang.toLowerCase().split(/[-_]/)[0] }));
  const own = new Set(
    annotations
      .filter(({ url }) => urlKey(url) === urlKey(page.url))
      .map(({ language }) => language),
  );
  own.delete('x');
  const translations = new Set(
    annotations.filter(({ language }) => language !== 'x').map(({ url }) => url),
  );
  return annotations
    .filter(({ url, language }) => own.size === 0 || own.has(language) || !translations.has(url))
    .map(({ url }) => url);
}

function mostLinkedOf(site: Site, group: readonly HtmlPage[]): string | null {
  let most: { url: string | null; inlinks: number } = { url: null, inlinks: 0 };
  for (const { url } of site.settings.linkAnalysis ? group : []) {
    const inlinks = site.allReferrers.count(url, isLink);
    if (inlinks > most.inlinks) most = { url, inlinks };
  }
  return most.url;
}

export function* exactDuplicatesOf(
  site: Site,
): Generator<Duplicate & { mostLinked: string | null }> {
  const least = site.settings.thresholds.duplicateWords;
  const excuses = {
    kinOf: ({ url }: Page) => variantKey(url),
    alternatesOf: (page: Page) => regionalAlternatesOf(site, page),
  };
  const pages = pagesWithText(site, (page) => (wordCountOf(page) ?? 0) >= least);
  for (const group of repeatsAmong(pages, contentHashOf)) {
    const mostLinked = mostLinkedOf(site, group);
    for (const duplicate of unexcusedIn(site, group, excuses)) yield { ...duplicate, mostLinked };
  }
}

export interface NearDuplicate {
  page: HtmlPage;
  closest: HtmlPage;
  similarity: number;
}

export function* nearDuplicatesOf(site: Site): Generator<NearDuplicate> {
  const { nearDuplicateWords, nearDuplicateSimilarity } = site.settings.thresholds;
  const isComparable = (page: Page) => {
    const content = mainContentOf(page);
    if (content === null || content.words < nearDuplicateWords) return false;
    // Where no element marks the main content, a body that is mostly links is mostly menus.
    return content.source !== 'body' || content.linkedWords * 2 <= content.words;
  };
  const alternateIds = new Map<Page, Set<number | undefined>>();
  const names = (page: Page, other: Page) => {
    let ids = alternateIds.get(page);
    if (ids === undefined) {
      const urls = site.alternatesOf(page);
      if (urls.length === 0) return false;
      alternateIds.set(page, (ids = new Set(urls.map((url) => site.pageAt(url)?.id))));
    }
    return ids.has(other.id);
  };
  const mayPair = (one: Page | undefined, other: Page | undefined) =>
    one !== undefined &&
    other !== undefined &&
    site.series.idOf(one) !== site.series.idOf(other) &&
    !names(one, other) &&
    !names(other, one);

  // The first of each set of exact copies stands for them all.
  const pages = pagesWithText(site, isComparable);
  const copies = new Map(repeatsAmong(pages, contentHashOf).map((group) => [group[0], group]));
  const later = new Set([...copies.values()].flatMap((group) => group.slice(1)));
  const firsts = pages.filter((page) => !later.has(page));
  const texts = firsts.map((page) => mainContentOf(page) ?? { words: 0 });
  const neighbours = closestNeighbours(texts, nearDuplicateSimilarity, (one, other) =>
    mayPair(firsts[one], firsts[other]),
  );
  for (const [at, first] of firsts.entries()) {
    const neighbour = neighbours.get(at);
    const closest = neighbour && firsts[neighbour.index];
    if (neighbour === undefined || closest === undefined) continue;
    for (const page of copies.get(first) ?? [first]) {
      if (mayPair(page, closest)) yield { page, closest, similarity: neighbour.similarity };
    }
  }
}

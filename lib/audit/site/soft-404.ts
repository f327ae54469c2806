import type { MainContent } from '../../facts/markup.js';
import { compareSketches, roundedShare } from '../../parse/content/sketch.js';
import { originOf } from '../../scope/url.js';
import { segmentsOf, visibleH1 } from './headlines.js';
import { isNotFoundPhrase } from './not-found-phrases.js';
import { oncePerSite } from './once-per-site.js';
import type { Page, PageHtml } from './page.js';
import type { Site } from './site.js';

export type Soft404Sign =
  | { sign: 'empty' }
  | { sign: 'phrase'; phrase: string; words: number }
  | { sign: 'like-missing-page'; probe: string; similarity: number; words: number };

interface MissingPage {
  url: string;
  content: MainContent;
  title: string | null;
}

/** Fewer words, such as "Loading" or a bare menu, say nothing about what kind of page it is. */
const TELLING_WORDS = 5;

const missingPages = new WeakMap<Site, Map<string, MissingPage>>();

/** The words of an article's or a reference entry's headline, as in "404 Not Found: how to fix it". */
const ABOUT_ERRORS =
  /\b(?:how to|what is|what it means|what does|explained|guide|causes|fix|fixing|status codes?)\b/i;

export function notFoundHeadline(html: PageHtml): string | undefined {
  const headlines = [html.title ?? '', ...visibleH1(html)];
  if (headlines.some((headline) => ABOUT_ERRORS.test(headline.split('|')[0] ?? '')))
    return undefined;
  return headlines.find((headline) =>
    // A bare number further on may be a model, a room or a page.
    segmentsOf(headline).some(
      (segment, at) => (at === 0 || segment !== '404') && isNotFoundPhrase(segment, html.lang),
    ),
  );
}

/** What each origin shows for a made-up URL, unless that is one of its real pages. */
function missingPagesOf(site: Site): Map<string, MissingPage> {
  let byOrigin = missingPages.get(site);
  if (byOrigin !== undefined) return byOrigin;
  missingPages.set(site, (byOrigin = new Map<string, MissingPage>()));
  for (const { kind, url, root, hops, document } of site.outline.probes ?? []) {
    const html = document?.html;
    if (kind !== 'missing-url' || !html?.markup || html.looksLikeAppShell) continue;
    const missing = { url, content: html.markup.content, title: html.title };
    const homes = [root, ...site.outline.startUrls].map((home) =>
      site.pageAt(site.follow(home).finalUrl),
    );
    const isHome = homes.some(
      (home) =>
        home?.html && likenessTo(missing, home.html) >= site.settings.thresholds.soft404Similarity,
    );
    // A redirect may lead to a search or login page as well as to an error page.
    const isLinkedPage =
      hops.length > 1 && site.pageAt(hops.at(-1)?.url ?? '')?.sources.includes('link') === true;
    if (!isHome && !isLinkedPage) byOrigin.set(originOf(root), missing);
  }
  return byOrigin;
}

function likenessTo({ content, title }: MissingPage, html: PageHtml): number {
  const own = html.markup?.content;
  if (own?.sketch === undefined || content.sketch === undefined) return 0;
  const isTelling = own.words - own.linkedWords >= TELLING_WORDS || title === html.title;
  return isTelling ? compareSketches(own.sketch, content.sketch).similarity : 0;
}

/** Why an indexable page looks like an error page, or null when it does not. */
export function soft404SignOf(site: Site, page: Page): Soft404Sign | null {
  const { html } = page;
  if (!html?.markup || html.looksLikeAppShell || page.refresh !== null) return null;
  if (!site.isIndexable(page)) return null;
  if (html.markup.isBlank) return { sign: 'empty' };
  const { words } = html.markup.content;
  if (words >= site.settings.thresholds.soft404Words) return null;
  const phrase = notFoundHeadline(html);
  if (phrase !== undefined) return { sign: 'phrase', phrase, words };
  const missing = missingPagesOf(site).get(originOf(page.url));
  const similarity = missing === undefined ? 0 : likenessTo(missing, html);
  if (missing === undefined || similarity < site.settings.thresholds.soft404Similarity) return null;
  return {
    sign: 'like-missing-page',
    probe: missing.url,
    similarity: roundedShare(similarity),
    words,
  };
}

const soft404Ids = oncePerSite(
  (site) => new Set(site.pages.filter((page) => soft404SignOf(site, page)).map(({ id }) => id)),
);

export function isSoft404(site: Site, page: Page): boolean {
  return soft404Ids(site).has(page.id);
}

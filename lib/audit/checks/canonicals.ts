import { hostOf, urlKey } from '../../scope/url.js';
import type { Check } from '../check.js';
import { contentHashOf, similarityOf } from '../site/content.js';
import { groupedBy } from '../site/grouping.js';
import { isHomeUrl, isVariantOfHome, withoutQuery } from '../site/home-urls.js';
import { isJudgedAsListed } from '../site/listed-urls.js';
import { canonicalElsewhere, type Page } from '../site/page.js';
import { oncePerSite } from '../site/once-per-site.js';
import { MAX_EXAMPLES } from '../site/referrers.js';
import type { Site } from '../site/site.js';
import { CANONICAL_MARKUP_CHECKS } from './canonical-markup.js';
import { CANONICAL_TARGET_CHECKS, whenCanonicalised } from './canonical-targets.js';
import { pageCheck } from './page-check.js';

/** A path can have any number of queries, so near copies are sought among its first few only. */
const MAX_VARIANTS_COMPARED = 20;

const pathKeyOf = ({ url }: Page) => urlKey(withoutQuery(url));

function namesUnlikeHome(site: Site, page: Page): boolean {
  const canonical = canonicalElsewhere(page);
  if (canonical === null || page.noindex !== null || page.html?.looksLikeAppShell) return false;
  if (!isHomeUrl(site, canonical) || isVariantOfHome(site, page.url)) return false;
  const home = site.pageAt(site.follow(canonical).finalUrl);
  const similarity = home === undefined ? null : similarityOf(page, home);
  return similarity !== null && similarity < site.settings.thresholds.homeSimilarity;
}

const sentToHome = oncePerSite((site) => {
  const unlike = site.htmlPages.filter((page) => namesUnlikeHome(site, page));
  const byHost = [...groupedBy(unlike, ({ url }) => hostOf(url))].filter(
    ([, pages]) => new Set(pages.map(pathKeyOf)).size >= site.settings.thresholds.canonicalsToHome,
  );
  return { byHost, pages: new Set<Page>(byHost.flatMap(([, pages]) => pages)) };
});

const canonicalManyToHome: Check = {
  code: 'CANONICAL_MANY_TO_HOME',
  group: 'canonicals',
  severity: 'error',
  nature: 'fault',
  title: 'Many pages name the home page as canonical',
  why: 'Each of them calls itself a copy of the home page, and so asks to be left out of search results. A fixed URL in a shared template is the usual cause.',
  fix: "Make the template write each page's own URL.",
  fires:
    'At least `thresholds.canonicalsToHome` pages with different paths name the home page, and their main content is less like it than `thresholds.homeSimilarity`. One finding a host. Other URLs of the home page, noindex pages and empty shells for scripts do not count.',
  *find(site) {
    for (const [host, pages] of sentToHome(site).byHost) {
      const examples = pages.slice(0, MAX_EXAMPLES).map(({ url }) => url);
      const canonical = pages[0].canonical;
      yield { url: site.rootOf(host), evidence: { canonical, urlCount: pages.length, examples } };
    }
  },
};

const canonicalMissing: Check = {
  code: 'CANONICAL_MISSING',
  group: 'canonicals',
  severity: 'notice',
  nature: 'fault',
  title: 'Page with query variants has no canonical',
  why: 'The same content is served under several URLs and none is preferred, so search engines choose one and links to the others may count for less.',
  fix: 'Add a canonical that names the URL without the needless parameters.',
  fires:
    'A content page has no canonical, and another has the same path, a different query and main content at least as similar as `thresholds.queryVariantSimilarity`. A page without such a twin needs no canonical.',
  *find(site) {
    const { queryVariantSimilarity } = site.settings.thresholds;
    const varied = new Set(site.contentPages.filter(({ url }) => url.includes('?')).map(pathKeyOf));
    if (varied.size === 0) return;
    const candidates = site.contentPages.filter(
      (page) => varied.has(pathKeyOf(page)) && contentHashOf(page) !== null,
    );
    for (const variants of groupedBy(candidates, pathKeyOf).values()) {
      const copies = groupedBy(variants, contentHashOf);
      const first = variants.slice(0, MAX_VARIANTS_COMPARED);
      for (const page of variants) {
        if (page.canonicals.length > 0) continue;
        const twins = new Set([
          ...(copies.get(contentHashOf(page) ?? '') ?? []).slice(0, MAX_EXAMPLES + 1),
          ...first.filter((other) => (similarityOf(page, other) ?? 0) >= queryVariantSimilarity),
        ]);
        twins.delete(page);
        const others = [...twins].slice(0, MAX_EXAMPLES).map(({ url }) => url);
        if (others.length > 0) yield { url: page.url, evidence: { others } };
      }
    }
  },
};

const FAULT_CHECKS = [...CANONICAL_MARKUP_CHECKS, ...CANONICAL_TARGET_CHECKS];

/** The codes of the checks that object to the canonical that a page declares. */
export function canonicalProblemsOf(site: Site, page: Page): string[] {
  const codes = FAULT_CHECKS.filter((check) => check.judge(site, page)).map(({ code }) => code);
  if (sentToHome(site).pages.has(page)) codes.push(canonicalManyToHome.code);
  const canonical = canonicalElsewhere(page);
  if (canonical !== null && isJudgedAsListed(site, page.url)) {
    const isSameSite = site.isSameSite(canonical);
    codes.push(isSameSite ? 'SITEMAP_URL_CANONICAL_MISMATCH' : 'SITEMAP_URL_CANONICAL_OFFSITE');
  }
  return codes;
}

const pageCanonicalised = pageCheck({
  code: 'PAGE_CANONICALISED',
  group: 'canonicals',
  severity: 'notice',
  nature: 'inventory',
  title: 'Page names another as its canonical',
  why: 'Search engines are asked to show the other URL instead. That is right for a duplicate, so this is a list to confirm.',
  fix: 'If the page should be found under its own URL, make it its own canonical. Otherwise do nothing.',
  fires:
    "A 200 page's canonical is another URL of the same site, and no other check of canonicals reports the page.",
  judge: whenCanonicalised((site, page, canonical) =>
    site.isSameSite(canonical) && canonicalProblemsOf(site, page).length === 0 ? {} : null,
  ),
});

export const CANONICAL_CHECKS = [
  ...FAULT_CHECKS,
  canonicalManyToHome,
  canonicalMissing,
  pageCanonicalised,
];

import { MAX_PROFILE_HOPS, WITHHELD_URL } from '../../facts/indexability.js';
import { hasCredentials, isHttpUrl, originOf } from '../../scope/url.js';
import type { Check, Hit } from '../check.js';
import { chainEvidence, profileChallengeOf } from '../evidence.js';
import { finalStatus, type Chain } from '../site/chain.js';
import { isJudgedAsListed } from '../site/listed-urls.js';
import { endsMissing } from '../site/missing.js';
import { oncePerSite } from '../site/once-per-site.js';
import { canonicalElsewhere } from '../site/page.js';
import { ruleEvidence } from '../site/robots-rules.js';
import type { Site } from '../site/site.js';

const NOT_JUDGED = -1;

/** For each listing, its id in the URL table, or one past them. */
const listedIds = oncePerSite((site) =>
  Int32Array.from(site.sitemaps.listings(), ({ entry: { url } }) =>
    isJudgedAsListed(site, url) ? (site.urls.find(url) ?? site.urls.size) : NOT_JUDGED,
  ),
);

/** The listed URLs that the user wants audited, as the sitemaps spell them, with their pages if crawled. */
function* listedUrls(site: Site) {
  const ids = listedIds(site);
  let at = 0;
  for (const { entry, sitemap } of site.sitemaps.listings()) {
    const id = ids[at++] ?? NOT_JUDGED;
    if (id !== NOT_JUDGED) yield { url: entry.url, sitemap, page: site.pages[id] };
  }
}

function* canonicalisedListings(site: Site, isSameSite: boolean): Generator<Hit> {
  for (const { url, sitemap, page } of listedUrls(site)) {
    const canonical = page === undefined ? null : canonicalElsewhere(page);
    if (canonical === null || site.isSameSite(canonical) !== isSameSite) continue;
    yield { url, evidence: { canonical, sitemap } };
  }
}

function hazardOf(site: Site, from: string, to: string): string | null {
  if (to === WITHHELD_URL) return 'withheld-url';
  if (!isHttpUrl(to)) return 'other-scheme';
  if (hasCredentials(to)) return 'credentials';
  const fate = site.fates.of(to);
  if (fate.kind === 'unknown' && fate.reason === 'private-address') return 'private-address';
  if (!site.isInternal(to)) return 'out-of-scope';
  if (from.startsWith('https:') && to.startsWith('http:')) return 'https-to-http';
  return site.robots.barringCrawler(to) === null ? null : 'robots-disallowed';
}

/** The indexability profile follows less than a full audit does. */
function profileHazardOf(site: Site, from: string, to: string, hop: number): string | null {
  if (site.outline.sample === undefined) return null;
  if (originOf(from) !== originOf(to)) return 'other-origin';
  return hop > MAX_PROFILE_HOPS ? 'too-many-hops' : null;
}

function firstHazard(site: Site, { hops }: Chain): { problem: string; unsafeHop: string } | null {
  for (const [index, { url }] of hops.entries()) {
    const from = hops[index - 1];
    if (from === undefined) continue;
    const problem = hazardOf(site, from.url, url) ?? profileHazardOf(site, from.url, url, index);
    if (problem !== null) return { problem, unsafeHop: url };
  }
  return null;
}

function* redirectingListings(site: Site) {
  for (const { url, sitemap } of listedUrls(site)) {
    // Where another spelling was requested, the redirect may be to the listed one.
    if (site.fates.of(url).exchange?.url !== url) continue;
    const chain = site.follow(url);
    if (chain.hops.length === 1) continue;
    yield { url, hazard: firstHazard(site, chain), evidence: { ...chainEvidence(chain), sitemap } };
  }
}

const sitemapUrlNoindex: Check = {
  code: 'SITEMAP_URL_NOINDEX',
  group: 'sitemaps',
  severity: 'error',
  nature: 'fault',
  title: 'Sitemap lists a noindex page',
  why: 'The sitemap asks for the page to be indexed and the page forbids it. The page wins.',
  fix: 'Remove noindex if the page should be found; otherwise take it out of the sitemap.',
  fires:
    'A listed URL itself answers 200 and says `noindex` or `none` to all robots or to Googlebot. In a staging audit it is a PAGE_NOINDEX, unless it is set aside.',
  *find(site) {
    if (site.settings.staging.setAsideBlocks) return;
    for (const { url, sitemap, page } of listedUrls(site)) {
      if (!page?.noindex || site.sitemaps.isSitemapFile(url)) continue;
      yield { url, evidence: { source: page.noindex.source, sitemap } };
    }
  },
};

const sitemapUrlCanonicalMismatch: Check = {
  code: 'SITEMAP_URL_CANONICAL_MISMATCH',
  group: 'sitemaps',
  severity: 'warning',
  nature: 'fault',
  title: 'Sitemap lists a page whose canonical is another URL',
  why: 'The sitemap and the page disagree about which URL to index, so search engines may pick either.',
  fix: 'List the canonical URL in the sitemap, or correct the canonical if that is the wrong one.',
  fires:
    'A listed URL answers 200 and its canonical is another URL of the same site. Scheme, www, case, trailing slash and query all make a difference.',
  find: (site) => canonicalisedListings(site, true),
};

const sitemapUrlCanonicalOffsite: Check = {
  code: 'SITEMAP_URL_CANONICAL_OFFSITE',
  group: 'sitemaps',
  severity: 'warning',
  nature: 'fault',
  title: 'Sitemap lists a page whose canonical is on another site',
  why: 'The page hands its place in search results to another host, often a test site or a former domain.',
  fix: 'Correct the host in the canonical. If the page really is a copy, take it out of the sitemap.',
  fires:
    'A listed URL answers 200 and its canonical is on a host that is out of scope and differs by more than www.',
  find: (site) => canonicalisedListings(site, false),
};

const sitemapUrlDisallowedByRobots: Check = {
  code: 'SITEMAP_URL_DISALLOWED_BY_ROBOTS',
  group: 'sitemaps',
  severity: 'error',
  nature: 'fault',
  title: 'Sitemap lists a URL that robots.txt bars',
  why: 'The sitemap invites crawlers to a page that robots.txt forbids them to read.',
  fix: 'Narrow the rule quoted if the page should be found; otherwise take it out of the sitemap.',
  fires: 'A listed URL is disallowed for this crawler. A notice when Googlebot may fetch it.',
  *find(site) {
    for (const { url, sitemap } of listedUrls(site)) {
      const rule = site.robots.barringCrawler(url);
      if (rule === null) continue;
      const googlebotBarred = site.robots.barringGooglebot(url) !== null;
      const evidence = { ...ruleEvidence(rule), googlebotBarred, sitemap };
      yield { url, severity: googlebotBarred ? 'error' : 'notice', evidence };
    }
  },
};

const sitemapUrlDisallowedForGooglebot: Check = {
  code: 'SITEMAP_URL_DISALLOWED_FOR_GOOGLEBOT',
  group: 'sitemaps',
  severity: 'error',
  nature: 'fault',
  title: 'Sitemap lists a URL that is barred to Googlebot',
  why: 'Other crawlers may read the page and Google may not, which is easy to overlook.',
  fix: 'Narrow the rule quoted if the page should be found; otherwise take it out of the sitemap.',
  fires: 'A listed URL is allowed for this crawler and disallowed for Googlebot.',
  *find(site) {
    for (const { url, sitemap } of listedUrls(site)) {
      const rule = site.robots.barringGooglebot(url);
      if (rule === null || site.robots.barringCrawler(url) !== null) continue;
      yield { url, evidence: { ...ruleEvidence(rule), sitemap } };
    }
  },
};

const sitemapUrlRedirects: Check = {
  code: 'SITEMAP_URL_REDIRECTS',
  group: 'sitemaps',
  severity: 'warning',
  nature: 'fault',
  title: 'Sitemap lists a URL that redirects',
  why: 'A sitemap should name the URLs to index, and one that redirects will not be indexed.',
  fix: 'List the final URL instead.',
  fires: 'A listed URL answers with a redirect, and no hop is unsafe.',
  *find(site) {
    for (const { url, hazard, evidence } of redirectingListings(site)) {
      if (hazard === null) yield { url, evidence };
    }
  },
};

const sitemapUrlUnsafeRedirect: Check = {
  code: 'SITEMAP_URL_UNSAFE_REDIRECT',
  group: 'sitemaps',
  severity: 'warning',
  nature: 'fault',
  title: 'Sitemap lists a URL that redirects somewhere it should not',
  why: 'The redirect leaves the site, drops encryption or ends where crawlers may not go, so the listed URL brings this site no indexed page.',
  fix: 'Repair the redirect, or take the URL out of the sitemap.',
  fires:
    "A listed URL's redirects go to a host or port out of scope, from https to http, to another scheme, to a URL with credentials, to a private address or to a disallowed URL. In the indexability profile also to any other origin, to a URL with an @, or a fourth time.",
  *find(site) {
    for (const { url, hazard, evidence } of redirectingListings(site)) {
      if (hazard !== null) yield { url, evidence: { ...hazard, ...evidence } };
    }
  },
};

const sitemapUrlErrorStatus: Check = {
  code: 'SITEMAP_URL_ERROR_STATUS',
  group: 'sitemaps',
  severity: 'error',
  nature: 'fault',
  title: 'Sitemap lists a URL that answers with an error',
  why: 'The URL cannot be indexed, and crawlers spend their visits on it instead of on working pages.',
  fix: 'Restore the page, or take it out of the sitemap.',
  fires:
    'A listed URL ends in a 4xx or a lasting 5xx, 401 and 403 included. Throttled, challenged and unrequested URLs do not count, except that a challenge does in the indexability profile.',
  *find(site) {
    for (const { url, sitemap } of listedUrls(site)) {
      const chain = site.follow(url);
      const status = finalStatus(chain) ?? 0;
      const isError = site.isInternal(chain.finalUrl)
        ? status >= 400 && status <= 599
        : endsMissing(site, chain);
      const challenged = profileChallengeOf(site, chain);
      if (isError || challenged !== null)
        yield { url, evidence: { ...chainEvidence(chain), ...challenged, sitemap } };
    }
  },
};

export const SITEMAP_URL_CHECKS = [
  sitemapUrlNoindex,
  sitemapUrlCanonicalMismatch,
  sitemapUrlCanonicalOffsite,
  sitemapUrlDisallowedByRobots,
  sitemapUrlDisallowedForGooglebot,
  sitemapUrlRedirects,
  sitemapUrlUnsafeRedirect,
  sitemapUrlErrorStatus,
];

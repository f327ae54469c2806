import { isHtmlType, type Exchange, type FailureKind } from '../../facts/exchange.js';
import type { Check } from '../check.js';
import { chainEvidence, linksLeadingTo } from '../evidence.js';
import { isRefusal, isServerError } from '../site/fates.js';
import { isAnchor, isLink } from '../site/link-graph.js';
import { isOldUrl } from '../site/migration.js';
import { endsMissing } from '../site/missing.js';
import type { Site } from '../site/site.js';
import { contentTypeWrong, intermittentErrors } from './answers.js';
import { faviconMissing, hostVariantNotRedirected, missingUrlAnswersOk } from './probed.js';

const OVER_BUDGET: ReadonlySet<FailureKind> = new Set(['timeout', 'too-large']);

/** In a run of given URLs, the other pages that they link to only get a status check. */
function checkedLinks(site: Site) {
  if (site.settings.maxDepth !== 'given') return [];
  return site.outline.targets.flatMap(({ url, exchange }) => {
    if (exchange === null || !site.isInternal(url) || site.pageAt(url)) return [];
    return site.waysInto(url).some((way) => site.referrers.some(way, isAnchor))
      ? { url, exchange }
      : [];
  });
}

function* answeredPages(site: Site) {
  for (const { url, exchange } of [...site.pages, ...checkedLinks(site)]) {
    const fate = site.fates.judge(exchange);
    if (fate.kind === 'answered' && site.matters(url)) yield { url, ...fate };
  }
}

function* failedPages(site: Site, requests: readonly { url: string; exchange: Exchange }[]) {
  for (const { url, exchange } of requests) {
    const fate = site.fates.judge(exchange);
    if (fate.kind === 'failed' && site.matters(url)) yield { url, ...fate };
  }
}

function isDownload({ contentType }: Exchange): boolean {
  return contentType !== null && !isHtmlType(contentType);
}

/** A site that marks every link to a page nofollow already keeps crawlers away from it. */
function isOnlyLinkedNofollow(site: Site, url: string): boolean {
  const ways = site.waysInto(url);
  const { allReferrers: referrers, pages } = site;
  const isInvited = (way: string) =>
    site.isAskedFor(way) ||
    referrers.some(
      way,
      (traits, source) => isLink(traits) && !traits.nofollow && !pages[source]?.nofollow,
    );
  return !ways.some(isInvited) && ways.some((way) => referrers.some(way, isLink));
}

const pageServerError: Check = {
  code: 'PAGE_SERVER_ERROR',
  group: 'response',
  severity: 'error',
  nature: 'fault',
  title: 'Page answers with a server error',
  why: 'Visitors get an error page. Search engines drop a URL that keeps failing, and crawl the whole site more slowly when many do.',
  fix: 'Look the request up in the server log and repair the cause. If the page is gone for good, answer 404 or 410 and remove the links to it.',
  fires:
    'An internal URL still answers 5xx after its retries. Bot challenges and a 503 with Retry-After do not count.',
  *find(site) {
    for (const { url, status } of answeredPages(site)) {
      if (isServerError(status)) yield { url, evidence: { status, ...linksLeadingTo(site, url) } };
    }
  },
};

const pageUnreachable: Check = {
  code: 'PAGE_UNREACHABLE',
  group: 'response',
  severity: 'error',
  nature: 'fault',
  title: 'Page gives no usable answer',
  why: 'Neither a browser nor a search engine can load the page.',
  fix: 'Go by the kind of failure: check the DNS record, the TLS set-up, the firewall, or whatever ends or compresses the response.',
  fires:
    'Every try at an internal URL fails in DNS, the connection, TLS or the body. Timeouts, refused certificates (TLS_CERTIFICATE_INVALID) and requests that the crawler itself declined do not count.',
  *find(site) {
    for (const { url, failure } of failedPages(site, [...site.pages, ...checkedLinks(site)])) {
      if (OVER_BUDGET.has(failure.kind) || failure.certificateFault !== undefined) continue;
      const { kind, detail } = failure;
      yield { url, evidence: { failure: kind, detail, ...linksLeadingTo(site, url) } };
    }
  },
};

const pageNotFound: Check = {
  code: 'PAGE_NOT_FOUND',
  group: 'response',
  severity: 'error',
  nature: 'fault',
  title: 'URL to audit does not exist',
  why: 'The audit was given an address that the server does not know.',
  fix: 'Check the address for a typing mistake. If the page has moved, redirect the old address to the new one.',
  fires:
    'A start URL, a pinned one, or one from a list or feed ends in a 4xx other than 401, 403, 407, 408 and 429. When an audited page links to it and link analysis is on, it is a BROKEN_INTERNAL_LINK instead. Not for the old URLs of a migration check.',
  *find(site) {
    for (const { url, sources, exchange } of site.pages) {
      if (exchange.status === 200) continue;
      if (!site.isAskedFor(url) || site.referrers.some(url, isAnchor)) continue;
      if (isOldUrl(site, url)) continue;
      const chain = site.follow(url);
      const named = site.isStartUrl(url) ? null : { sources };
      if (endsMissing(site, chain)) yield { url, evidence: { ...chainEvidence(chain), ...named } };
    }
  },
};

const pageAccessDenied: Check = {
  code: 'PAGE_ACCESS_DENIED',
  group: 'response',
  severity: 'warning',
  nature: 'fault',
  title: 'Page refuses access',
  why: 'Search engines do not log in, so they cannot index the page, and visitors who follow a link to it are turned away.',
  fix: 'If the page is public, lift the restriction. If it is private, remove the public links to it or mark them rel="nofollow".',
  fires:
    'An internal URL answers 401 or 403. Not when every link to it is nofollow, nor when the site has blocked the crawler.',
  *find(site) {
    for (const { url, status, exchange } of answeredPages(site)) {
      if (!isRefusal(status) || isOnlyLinkedNofollow(site, url)) continue;
      const scheme = /^\s*([\w-]+)/.exec(exchange.headers['www-authenticate'] ?? '')?.[1];
      const asked = scheme === undefined ? null : { authScheme: scheme };
      yield { url, evidence: { status, ...asked, ...linksLeadingTo(site, url) } };
    }
  },
};

const pageTimedOut: Check = {
  code: 'PAGE_TIMED_OUT',
  group: 'response',
  severity: 'warning',
  nature: 'fault',
  title: 'Page did not finish loading',
  why: 'Visitors and search engines give up on a page this slow. Its content and its links were not audited.',
  fix: 'Find what holds the response up, such as a slow query or a stream that never closes. To audit the page as it is, raise --page-timeout.',
  fires: 'An internal page passes the time budget (`pageTimeoutSeconds`) on both tries.',
  *find(site) {
    const budgetSeconds = site.settings.pageTimeoutSeconds;
    for (const { url, failure, exchange } of failedPages(site, site.pages)) {
      // A run whose start URL is silent fails with a message of its own, after one shorter try.
      if (failure.kind !== 'timeout' || isDownload(exchange)) continue;
      if (exchange.status === null && site.pages.length === 1 && site.isStartUrl(url)) continue;
      const headersArrived = exchange.status !== null;
      yield { url, evidence: { budgetSeconds, headersArrived, ...linksLeadingTo(site, url) } };
    }
  },
};

const pageTooLarge: Check = {
  code: 'PAGE_TOO_LARGE',
  group: 'response',
  severity: 'warning',
  nature: 'fault',
  title: 'Page is too large to read',
  why: 'HTML of this size is slow to load, and search engines read only its beginning. Its content and its links were not audited.',
  fix: 'Split the page, or move inlined data and images into files. To audit the page as it is, raise --max-page-bytes.',
  fires:
    'Internal HTML passes the byte budget (`maxPageBytes`) after decompression. Downloads do not count.',
  *find(site) {
    const budgetBytes = site.settings.maxPageBytes;
    for (const { url, failure, exchange } of failedPages(site, site.auditedPages)) {
      if (failure.kind !== 'too-large' || !isHtmlType(exchange.contentType)) continue;
      // How far the last chunk overshot the budget is chance.
      const bytesRead = Math.min(exchange.bytes ?? budgetBytes, budgetBytes);
      yield { url, evidence: { budgetBytes, bytesRead, ...linksLeadingTo(site, url) } };
    }
  },
};

export const RESPONSE_CHECKS = [
  pageServerError,
  pageUnreachable,
  pageNotFound,
  pageAccessDenied,
  pageTimedOut,
  pageTooLarge,
  missingUrlAnswersOk,
  hostVariantNotRedirected,
  contentTypeWrong,
  intermittentErrors,
  faviconMissing,
];

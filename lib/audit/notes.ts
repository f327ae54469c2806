import type { SitemapFile, SkippedUrl } from '../facts/crawl.js';
import { hostOf } from '../scope/url.js';
import { firstFew, quoted } from './evidence.js';
import { limitNotes } from './limit-notes.js';
import { renderNotes } from './render-rows.js';
import type { NoindexHost } from './site/noindex-hosts.js';
import type { Site } from './site/site.js';
import { Sitemaps, type SitemapRequest } from './site/sitemaps.js';

function* listNotes(notUrls: readonly SkippedUrl[]): Generator<string> {
  if (notUrls.length === 0) return;
  const rows =
    notUrls.length === 1
      ? '1 row of the list is not a URL'
      : `${notUrls.length} rows of the list are not URLs`;
  const places = notUrls.flatMap(({ foundOn }) => foundOn ?? []);
  yield places.length === 0 ? `${rows}.` : `${rows}: ${firstFew(places, '; ')}.`;
}

function* scopeNotes({ outline }: Site): Generator<string> {
  const outside = outline.skipped.filter(({ reason }) => reason === 'out-of-scope');
  if (outside.length === 0) return;
  const urls =
    outside.length === 1
      ? '1 URL that a source names is'
      : `${outside.length} URLs that the sources name are`;
  const hosts = [...new Set(outside.map(({ url }) => hostOf(url)))];
  yield `${urls} outside the scope, on ${firstFew(hosts)}. To crawl such a host, add it to allowedDomains.`;
}

/** The end of a sentence that begins with the feed; null when all is well. */
function troubleWith({ chain: { end }, facts }: SitemapRequest): string | null {
  const unread = (why: string) => `could not be read: ${why}`;
  if (end.kind === 'skipped') return `was not requested (${end.reason})`;
  if (end.kind === 'unknown') return unread(end.reason);
  if (end.kind === 'failed') return unread(end.failure.kind);
  if (end.kind !== 'answered') return unread('its redirects lead to no file');
  if (facts === null) return unread(`it answered ${end.status}`);
  if (facts.format === 'html') return unread('it is a web page');
  if (facts.cutShort) return 'was read only in part: it is too large';
  if (facts.fault === null) return facts.entries.length === 0 ? 'has no items' : null;
  const fault = quoted(facts.fault.message).replace(/\.$/, '');
  return facts.entries.length === 0 ? unread(fault) : `was read only in part: ${fault}`;
}

function* feedNotes(feeds: readonly SitemapFile[], { fates }: Site): Generator<string> {
  // A feed is fetched as a sitemap is, so its redirects are followed in the same way.
  for (const request of new Sitemaps(feeds, fates).requests) {
    const trouble = troubleWith(request);
    if (trouble !== null) yield `The feed ${request.file.url} ${trouble}.`;
  }
}

function* stagingNotes(site: Site, noindexSetAside: readonly NoindexHost[]): Generator<string> {
  const advice = 'Remove it before the site goes live.';
  for (const { host, noindexPages, pageCount } of noindexSetAside) {
    yield `The site-wide noindex on ${host} (${noindexPages.length} of ${pageCount} pages) was set aside. ${advice}`;
  }
  for (const [origin, { line, text }] of site.robots.setAside) {
    yield `The rule "${quoted(text)}" on line ${line} of ${origin}/robots.txt was set aside. ${advice}`;
  }
  if (site.settings.robotsTxt !== null) {
    yield 'A draft stood in for robots.txt, so what this audit says of robots.txt is not about the live file.';
  }
}

/** What a reader must know about the run that is no finding about the site. */
export function notesOn(
  site: Site,
  notUrls: readonly SkippedUrl[],
  noindexSetAside: readonly NoindexHost[],
): string[] {
  return [
    ...renderNotes(site),
    ...listNotes(notUrls),
    ...scopeNotes(site),
    ...feedNotes(site.outline.feeds, site),
    ...limitNotes(site),
    ...stagingNotes(site, noindexSetAside),
  ];
}

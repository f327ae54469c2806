import { isAnchor, type EdgeTraits } from './link-graph.js';
import { oncePerSite } from './once-per-site.js';
import type { Site } from './site.js';

/** These are names, which must keep their spelling, rather than addresses. */
const IDENTIFIER =
  /^http:\/\/(?:(?:www\.)?(?:schema\.org|purl\.org|xmlns\.com|ogp\.me)\/|www\.w3\.org\/\d{4}\/|[^?]*(?:\/(?:xml)?ns(?:\/|$)|\/namespaces?\/|\.(?:dtd|xsd)$))/;

export function isAnchorOnHttpsPage(site: Site): (traits: EdgeTraits, source: number) => boolean {
  return (traits, source) => isAnchor(traits) && site.urls.url(source).startsWith('https:');
}

const httpsPages = oncePerSite(({ pages }) => ({
  exist: pages.some(({ url }) => url.startsWith('https:')),
}));

/** Whether INTERNAL_LINK_TO_HTTP reports the URL. */
export function isLinkedOverHttp(site: Site, url: string): boolean {
  if (!httpsPages(site).exist) return false;
  if (!url.startsWith('http:') || !site.isInternal(url) || IDENTIFIER.test(url)) return false;
  return site.referrers.some(url, isAnchorOnHttpsPage(site));
}

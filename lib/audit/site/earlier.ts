import { hash } from 'node:crypto';
import { urlKey } from '../../scope/url.js';
import { mainContentOf } from './content.js';
import { isLink } from './link-graph.js';
import { oncePerSite } from './once-per-site.js';
import type { Page } from './page.js';
import type { Site } from './site.js';

export type { EarlierPages } from './earlier-pages.js';

const FINGERPRINT_LENGTH = 16;

/** The URLs' keys in order, and each id's place among them. Pages then sort numbers, not texts. */
const keyOrder = oncePerSite(({ urls }) => {
  const keys = Array.from({ length: urls.size }, (_, id) => urlKey(urls.url(id))).sort();
  const places = new Int32Array(urls.size);
  keys.forEach((key, place) => (places[urls.findKey(key) ?? -1] = place));
  return { keys, places };
});

/** Changes with a page's main content and with the set of URLs it links to. Null when unknown. */
export function fingerprintOf(site: Site, page: Page): string | null {
  const content = mainContentOf(page);
  if (content === null) return null;
  const { graph } = site;
  const { keys, places } = keyOrder(site);
  const { first, end } = graph.edgesFrom(page.id);
  const targets = new Int32Array(end - first);
  let count = 0;
  for (let edge = first; edge < end; edge++) {
    if (isLink(graph.traits(edge))) targets[count++] = places[graph.target(edge)] ?? 0;
  }
  targets.subarray(0, count).sort();
  const lines = [content.hash];
  for (let at = 0; at < count; at++) {
    if (at === 0 || targets[at] !== targets[at - 1]) lines.push(keys[targets[at] ?? 0] ?? '');
  }
  return hash('sha256', lines.join('\n'), 'base64url').slice(0, FINGERPRINT_LENGTH);
}

/** As the first sitemap that lists the page writes it. */
export function lastmodOf(site: Site, page: Page): string | null {
  return site.sitemaps.listingOf(page.url)?.entry.lastmod ?? null;
}

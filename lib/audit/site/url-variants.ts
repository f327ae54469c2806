import { urlKey, withoutWww } from '../../scope/url.js';

const INDEX_FILE = /\/(?:index|default)\.(?:html?|shtml|xhtml|php|aspx?|jsp|cfm)$/;

/**
 * The same text for URLs that differ only by path case, a trailing or doubled slash, an index file
 * name, a leading www, the scheme or the order of their parameters.
 */
export function variantKey(url: string): string {
  const { host, pathname, search } = new URL(urlKey(url));
  const path = pathname
    .toLowerCase()
    .replace(/\/{2,}/g, '/')
    .replace(INDEX_FILE, '')
    .replace(/\/$/, '');
  return `${withoutWww(host)}${path}?${search.slice(1).split('&').sort().join('&')}`;
}

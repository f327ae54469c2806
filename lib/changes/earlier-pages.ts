import type { EarlierPages } from '../audit/site/earlier.js';
import type { ResultFile } from '../results/result-file.js';
import { narrowed, PAGES } from '../results/schema.js';
import { streamRows } from '../results/select.js';
import { urlKey } from '../scope/url.js';

/** What checks may know of the baseline. Only pages that a sitemap dated are of use to them. */
export function earlierPagesOf({ database }: ResultFile): EarlierPages {
  const pages = new Map<string, ReturnType<EarlierPages['at']>>();
  const undated = { lastmod: null, fingerprint: null };
  const table = narrowed(PAGES, ['url', 'lastmod', 'fingerprint']);
  for (const { url, ...page } of streamRows(database, table)) {
    pages.set(urlKey(url), page.lastmod === null ? undated : page);
  }
  return { at: (url) => pages.get(urlKey(url)) ?? null };
}

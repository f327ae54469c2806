import type { EarlierPages } from '../audit/site/earlier.js';
import type { ResultFile } from '../results/result-file.js';
import { narrowed, PAGES } from '../results/schema.js';
import { streamRows } from '../results/select.js';
import { urlKey } from '../scope/url.js';

const DATES_SHARED = 10_000;

/** What checks may know of the baseline. Only pages that a sitemap dated are of use to them. */
export function earlierPagesOf({ database }: ResultFile): EarlierPages {
  const pages = new Map<string, ReturnType<EarlierPages['at']>>();
  const undated = { lastmod: null, fingerprint: null };
  // Many pages share a date, which is then held once.
  const dates = new Map<string, string>();
  const table = narrowed(PAGES, ['url', 'lastmod', 'fingerprint']);
  for (const { url, lastmod, fingerprint } of streamRows(database, table)) {
    if (lastmod !== null && !dates.has(lastmod) && dates.size < DATES_SHARED)
      dates.set(lastmod, lastmod);
    const page =
      lastmod === null ? undated : { lastmod: dates.get(lastmod) ?? lastmod, fingerprint };
    pages.set(urlKey(url), page);
  }
  return { at: (url) => pages.get(urlKey(url)) ?? null };
}

import { z } from 'zod';
import { SITEMAP_MAX_BYTES } from '../facts/sitemap.js';
import { flag, listOf, optionalText, whole } from './fields.js';
import { StartUrl } from './start-url.js';

const DEPTH_ERROR = { error: 'must be a whole number of 0 or more, "all" or "given"' };

const FEWEST_SITEMAP_ENTRIES = 500_000;
const SITEMAP_ENTRIES_OF_A_WHOLE_SITE = 2_000_000;

/** Each entry stays in memory, and a large shop's sitemaps list fifty million. */
export function defaultSitemapEntries(maxPages: number | null): number {
  return maxPages === null
    ? SITEMAP_ENTRIES_OF_A_WHOLE_SITE
    : Math.max(FEWEST_SITEMAP_ENTRIES, 2 * maxPages);
}

export const SOURCE_SETTINGS = {
  startUrls: listOf(StartUrl, 'Where the crawl starts. Without a scheme, https.'),
  sitemapUrls: listOf(StartUrl, 'Sitemaps to read: XML, index, gzip or plain text.'),
  feedUrls: listOf(StartUrl, 'RSS or Atom feeds whose items are crawled.'),
  listUrls: listOf(StartUrl, 'URLs to crawl.'),
  listFile: optionalText('A file of URLs to crawl: CSV, TSV, text or xlsx.'),
  listColumn: optionalText(
    "The list file's column, by header or number. Found by itself when null.",
  ),
  pinnedUrls: listOf(
    StartUrl,
    'Crawled first, whatever the rules say. They count toward the page limit.',
  ),
  maxDepth: z
    .union(
      [z.int(DEPTH_ERROR).min(0, DEPTH_ERROR), z.enum(['all', 'given']), z.null()],
      DEPTH_ERROR,
    )
    .optional()
    .describe(
      'Levels of links to follow, where the start is 0; `all`; or `given` for only the URLs that the sources name. The default is `all` with a start URL, and `given` without.',
    ),
  maxPages: whole(1)
    .nullable()
    .default(null)
    .describe('The most internal URLs to request as pages, redirect hops included.'),
  sitemaps: flag(
    true,
    "Also read the sitemaps that a start URL's robots.txt names, or else /sitemap.xml.",
  ),
  maxSitemaps: whole(1).default(1000).describe('The most sitemap and feed files to read.'),
  maxSitemapEntries: whole(1)
    .nullable()
    .default(null)
    .describe(
      'No further sitemap or feed is read once they have listed this many entries. Four hreflang alternates count as one. By default twice `maxPages` and at least 500,000, or 2,000,000 without a page limit.',
    ),
  maxSitemapBytes: whole(1)
    .max(SITEMAP_MAX_BYTES, { error: `must be at most ${SITEMAP_MAX_BYTES}, the protocol's limit` })
    .default(SITEMAP_MAX_BYTES)
    .describe('How much of one sitemap is read, after decompression.'),
  trustLastmod: flag(
    false,
    "Carry a page over from the project's last run, without a request, when its sitemap says that it has not changed.",
  ),
};

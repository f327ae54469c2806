export type SitemapFormat = 'urlset' | 'index' | 'rss' | 'atom' | 'text' | 'html' | 'unknown';

export interface SitemapFault {
  kind: 'malformed' | 'wrong-root' | 'corrupt-gzip' | 'dtd';
  message: string;
  line: number | null;
  column: number | null;
}

export interface SitemapEntry {
  /** An absolute http(s) URL without fragment. */
  url: string;
  lastmod?: string;
  /** As written, the address is longer than the protocol allows. */
  isTooLong?: true;
  /** `href` is kept where it is no absolute URL. An empty one has the entry's own `url`. */
  alternates?: { hreflang: string; url: string; href?: string }[];
}

export interface SitemapFacts {
  /** `html`: the body is a web page, so no sitemap and no fault either. */
  format: SitemapFormat;
  /** Pages, or for an index, sitemaps. In file order, also those around a fault. */
  entries: SitemapEntry[];
  /** Entries whose address is missing or is no absolute http(s) URL. */
  invalidEntries: { count: number; examples: string[] };
  /** How many url or sitemap elements (or lines, or items) were met, valid or not. */
  entryCount: number;
  fault: SitemapFault | null;
  /** Declares the Google News namespace. */
  isNews: boolean;
  /** Bytes read, after every decompression. */
  bytes: number;
  /** Reading stopped at the limit of bytes or of entries, before the file's end. That is no fault of its XML. */
  cutShort: boolean;
}

/** The limits of the sitemap protocol, for one file. */
export const SITEMAP_MAX_ENTRIES = 50_000;
export const SITEMAP_MAX_BYTES = 52_428_800;
export const SITEMAP_MAX_ADDRESS_LENGTH = 2047;

import type { CrawledPage } from '../../facts/crawl.js';
import type { Canonical, Refresh, RobotsDirective } from '../../facts/document.js';
import type { Exchange } from '../../facts/exchange.js';
import type { ExtractionFacts, PdfFacts } from '../../facts/extraction.js';
import type { HreflangFault } from '../../facts/markup.js';
import type { RenderFacts } from '../../facts/render.js';
import { urlKey } from '../../scope/url.js';
import type { PageHtml } from './page-html.js';
import type { StructuredDataDigest } from './structured-data/digest.js';
import { isSameUrl } from './url-table.js';

export type { PageHtml };

/** What is kept of a visit. Its links and resources are in the link graph. */
export interface Page extends CrawledPage {
  /** Its place in the crawl, and its id in the URL table. */
  id: number;
  /** False for a page that was only read for its links. */
  audited: boolean;
  carriedOver: boolean;
  exchange: Exchange;
  /** Null unless HTML was read to its end. */
  html: PageHtml | null;
  canonicals: readonly Canonical[];
  /** The one canonical in force; null when there is none, or they conflict. */
  canonical: string | null;
  directives: readonly RobotsDirective[];
  /** The rules that make a 200 response noindex. */
  noindex: RobotsDirective | null;
  /** Its robots rules make all its links nofollow. */
  nofollow: boolean;
  refresh: Refresh | null;
  /** Each with its id in the URL table. */
  alternates: readonly { hreflang: string; id: number; place?: 'header' }[];
  hreflangFaults: readonly HreflangFault[];
  structuredData: StructuredDataDigest | null;
  pdf?: PdfFacts;
  extraction?: ExtractionFacts;
  /** Only for a page that went to the browser. */
  render?: RenderFacts;
  /** The same page without its noindex and nofollow. */
  unblocked(): Page;
}

export type HtmlPage = Page & { html: PageHtml };

/** The valid canonicals of the head and the headers, one for each distinct URL. */
export function canonicalsInForce(canonicals: readonly Canonical[]): Map<string, string> {
  const byKey = new Map<string, string>();
  for (const { place, url } of canonicals) {
    if (place !== 'body' && url !== null && !byKey.has(urlKey(url))) byKey.set(urlKey(url), url);
  }
  return byKey;
}

/** The canonical of a 200 response, when that is another URL. */
export function canonicalElsewhere({ url, exchange, canonical }: Page): string | null {
  if (exchange.status !== 200 || canonical === null) return null;
  return isSameUrl(url, canonical) ? null : canonical;
}

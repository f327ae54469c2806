import { outlineOf, sitemapResultKeys } from '../crawl/frontier/outline.js';
import type { DeltaReader } from '../crawl/delta-json.js';
import { Journal, type Span } from '../crawl/journal.js';
import type { RunRecord } from '../crawl/run/record.js';
import { Traffic } from '../crawl/traffic.js';
import type { CrawlOutline, PageVisit, SitemapVisit } from '../facts/crawl.js';
import type { Platform } from '../platform/ports.js';
import { urlKey } from '../scope/url.js';

/** What a crawl has stored. */
export interface StoredCrawl {
  outline: CrawlOutline;
  /** One for each page of the outline, in the order in which the answers came. */
  visits: () => AsyncGenerator<PageVisit>;
  /** The same, delta by delta. From a later one on, it may repeat a page of those before. */
  visitsByDelta: (first: number) => AsyncGenerator<Iterable<PageVisit>>;
}

/** A journal's first deltas are kept once read, unless they are more than this. */
const MAX_OPENING = 4;

interface PageSource {
  journal: Journal;
  spans: Span[];
  /** The first deltas, where they have been read already. */
  opening: DeltaReader[];
  /** The URL keys of the pages whose second visit counts. */
  revisited: ReadonlySet<string>;
}

/** Apart from the frontier, which is so not held while the pages stream. */
function storedCrawl(outline: CrawlOutline, source: PageSource): StoredCrawl {
  const { journal, spans, opening, revisited } = source;
  async function* deltas(first: number) {
    const { length } = opening;
    yield* opening.splice(0).slice(first);
    yield* journal.readers(spans, Math.max(first, length));
  }
  function* visitsIn(delta: DeltaReader, wanted: Set<string>) {
    for (const result of delta) {
      if (result.kind !== 'page' && result.kind !== 'cookie-page') continue;
      // Not the stored key, which an earlier release spelt otherwise after a stray percent sign.
      const key = urlKey(result.visit.exchange.url);
      const counts = revisited.has(key) === (result.kind === 'cookie-page');
      if (counts && wanted.delete(key)) yield result.visit;
    }
  }
  async function* visitsByDelta(first: number) {
    const wanted = new Set(outline.pages.map(({ url }) => urlKey(url)));
    for await (const delta of deltas(first)) yield visitsIn(delta, wanted);
  }
  async function* visits() {
    for await (const ofDelta of visitsByDelta(0)) yield* ofDelta;
  }
  return { outline, visits, visitsByDelta };
}

export async function openStoredCrawl({ blobs }: Platform, run: RunRecord): Promise<StoredCrawl> {
  const journal = new Journal(blobs, run.runId);
  const { frontier, traffic, earlier } = await journal.restore(run.settings, run.journal);
  const { lanes } = frontier;
  const spans = [...earlier, ...run.journal.spans];

  // The outline needs the sitemaps before the pages can stream in. They come first in a journal.
  const sitemaps = new Map<string, SitemapVisit>();
  const missing = sitemapResultKeys(lanes);
  const opening: DeltaReader[] = [];
  for await (const delta of journal.readers(missing.size > 0 ? spans : [])) {
    if (opening.length < MAX_OPENING) opening.push(delta);
    for (const result of delta) {
      if (result.kind === 'sitemap' && missing.delete(result.key))
        sitemaps.set(result.key, result.visit);
      if (missing.size === 0) break;
    }
    if (missing.size === 0) break;
  }

  const outline = outlineOf(lanes, run.settings, new Traffic(run.settings, traffic), sitemaps);
  return storedCrawl(outline, { journal, spans, opening, revisited: lanes.secondLooks.revisited });
}

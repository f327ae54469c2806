// The links that a result lists, as pairs of numbers. URLs count from 1: the pages in crawl order,
// and then the other targets in the order in which links name them.
import type { LinkRow } from './rows.js';
import { isLink, type EdgeTraits, type SavedGraph } from './site/link-graph.js';
import { oncePerSite } from './site/once-per-site.js';
import type { Site } from './site/site.js';

export interface LinkedUrl extends Pick<LinkRow, 'internal' | 'status'> {
  url: string;
}

export interface LinkNumbers {
  urlCount: number;
  /** By id in the URL table. 0 where no link to the URL is listed. */
  ofTarget: Int32Array;
}

export interface LinkList {
  graph: Pick<
    SavedGraph,
    'firstEdge' | 'endEdge' | 'target' | 'text' | 'texts' | 'traits' | 'traitSets'
  >;
  numbers: LinkNumbers;
}

type LinkVisitor = (source: number, target: number, text: string, traits: EdgeTraits) => void;

/** In crawl order, and then in page order. */
export function forEachLink({ graph, numbers: { ofTarget } }: LinkList, visit: LinkVisitor): void {
  const { firstEdge, endEdge, target, text, texts, traits } = graph;
  const ofLinks = graph.traitSets.map((each) => (isLink(each) ? each : undefined));
  for (let page = 0; page < firstEdge.length; page++) {
    const end = endEdge[page] ?? 0;
    for (let edge = firstEdge[page] ?? 0; edge < end; edge++) {
      const own = ofLinks[traits[edge] ?? 0];
      const number = ofTarget[target[edge] ?? 0] ?? 0;
      if (own !== undefined && number !== 0)
        visit(page + 1, number, texts[text[edge] ?? 0] ?? '', own);
    }
  }
}

function isBlocked({ fates, skippedPages }: Site, url: string): boolean {
  const fate = fates.of(url);
  if (fate.kind !== 'skipped') return false;
  return [fate.reason, skippedPages.at(url)?.reason].includes('robots-disallowed');
}

function isListed(site: Site, url: string): boolean {
  const { linkAnalysis, listBlockedLinks } = site.settings;
  return (linkAnalysis || !site.isInternal(url)) && (listBlockedLinks || !isBlocked(site, url));
}

/** With the ids of the targets that are no pages, by number. */
const numbering = oncePerSite((site): { numbers: LinkNumbers; others: number[] } => {
  const { urls, pages } = site;
  const { firstEdge, endEdge, target, traits, traitSets } = site.graph.save();
  const areLinks = traitSets.map(isLink);
  const ofTarget = new Int32Array(urls.size);
  const isJudged = new Uint8Array(urls.size);
  const others: number[] = [];
  for (let page = 0; page < pages.length; page++) {
    const end = endEdge[page] ?? 0;
    for (let edge = firstEdge[page] ?? 0; edge < end; edge++) {
      const id = target[edge] ?? 0;
      if (isJudged[id] === 1 || !areLinks[traits[edge] ?? 0]) continue;
      isJudged[id] = 1;
      if (!isListed(site, urls.url(id))) continue;
      ofTarget[id] = id < pages.length ? id + 1 : pages.length + others.push(id);
    }
  }
  return { numbers: { urlCount: pages.length + others.length, ofTarget }, others };
});

export function linkListOf(site: Site): LinkList {
  return { graph: site.graph.save(), numbers: numbering(site).numbers };
}

/** By number. */
export function* linkedUrls(site: Site): Generator<LinkedUrl> {
  const { numbers, others } = numbering(site);
  const asTarget = (url: string) => ({
    url,
    internal: site.isInternal(url),
    status: site.fates.statusOf(url),
  });
  for (const { id, url, exchange } of site.pages) {
    yield numbers.ofTarget[id] === 0
      ? { url, internal: true, status: exchange.status }
      : asTarget(url);
  }
  for (const id of others) yield asTarget(site.urls.url(id));
}

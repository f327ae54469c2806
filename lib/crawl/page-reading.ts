import type { PageVisit } from '../facts/crawl.js';
import type { DocumentFacts } from '../facts/document.js';
import { isHtmlType, isSuccessStatus } from '../facts/exchange.js';
import { PLANS } from '../fetch/body-plans.js';
import { readDocument } from '../parse/document.js';
import type { PageResponse } from '../parse/dom/page.js';
import { isPdf, mayBePdf } from '../parse/headers/pdf-type.js';
import type { Settings } from '../settings/settings.js';
import { parsersOfProcess } from './reading/parsers.js';
import type { Answer, Try } from './requester.js';

/** How much of the response to a request for a page is read. */
export function pagePlanFor(url: string, { maxPageBytes, fileTypes }: Settings) {
  const readsPdfs = fileTypes.includes('pdf');
  return PLANS.page(maxPageBytes, ({ headers }) => readsPdfs && mayBePdf(url, headers));
}

/** Turns the response to a request for a page into its facts. */
export async function readPage(
  { exchange, outcome }: Answer,
  settings: Settings,
  { signal, pagesAhead }: Partial<Pick<Try, 'signal' | 'pagesAhead'>> = {},
): Promise<PageVisit> {
  const { maxPageBytes } = settings;
  const { head, body } = outcome;
  const isUsable = exchange.challenge === null && isSuccessStatus(exchange.status);
  if (head === null || !isUsable) return { exchange, document: null };
  if (!isHtmlType(exchange.contentType)) {
    // Only its first bytes may have been wanted.
    const sized = outcome.overLimit ? { ...exchange, bytes: null } : exchange;
    const visit = {
      exchange: sized,
      document: readDocument({ url: exchange.url, headers: head.headers, body: null }),
    };
    if (!settings.fileTypes.includes('pdf') || !isPdf(exchange.url, head.headers, body))
      return visit;
    const { withPdf } = await import('./pdf-reading.js');
    return withPdf(visit, { exchange, outcome: { ...outcome, head } }, settings, signal);
  }
  if (outcome.overLimit) {
    const detail = `the page is larger than ${maxPageBytes} bytes`;
    return { exchange: { ...exchange, failure: { kind: 'too-large', detail } }, document: null };
  }
  if (exchange.failure !== null || body === null) return { exchange, document: null };

  return {
    exchange,
    ...(await readHtml({ url: exchange.url, headers: head.headers, body }, settings, pagesAhead)),
  };
}

/** The facts of an HTML body, whether a server sent it or a browser rendered it. */
export async function readHtml(
  page: PageResponse,
  settings: Settings,
  pagesAhead?: number,
): Promise<{ document: DocumentFacts; outsideRegions?: number[] }> {
  const { mainContentSelector, linkRegions, extractions, matches } = settings;
  let document = await parsersOfProcess().read(page, pagesAhead);
  // Selectors need a DOM, whose code is loaded only for the runs that use one.
  if (mainContentSelector !== null) {
    const { withSelectedContent } = await import('../parse/dom/main-content.js');
    document = withSelectedContent(document, page, mainContentSelector);
  }
  if (extractions.length > 0 || matches.length > 0) {
    const { extractFromHtml } = await import('../parse/extract/page.js');
    document.extraction = extractFromHtml(page, settings);
  }
  if (settings.purpose === 'content') {
    document.body = (await import('../parse/dom/page.js')).sourceOf(page);
  }
  if (linkRegions.length === 0) return { document };
  const { linksInRegions, noteCutTree } = await import('../parse/dom/regions.js');
  const inside = linksInRegions(page, linkRegions, () => noteCutTree(document));
  return {
    document,
    outsideRegions: document.linkTargets.flatMap((url, at) => (inside.has(url) ? [] : at)),
  };
}

/** Nothing is followed from a probe, and its answer stays in the frontier's snapshots. */
export function withoutReferences(document: DocumentFacts): DocumentFacts {
  const html = document.html && { ...document.html, ids: [] };
  return {
    ...document,
    linkTargets: [],
    links: [],
    resources: [],
    html,
    extraction: undefined,
    body: undefined,
  };
}

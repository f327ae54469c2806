import type { CrawlOutline, PageVisit, SkippedUrl } from '../facts/crawl.js';
import type { Settings } from '../settings/settings.js';
import type { Audit } from './analysis.js';
import { CHECKS } from './catalogue.js';
import type { Check } from './check.js';
import { extractionNotes, extractionSummaryOf, pdfSummaryOf, searchTextsOf } from './extraction.js';
import { checkedRows, skippedRows } from './fate-tables.js';
import { configured, runChecks } from './findings.js';
import { causesOf } from './fixes/causes.js';
import { assignFixes } from './fixes/fixes.js';
import { notesOn } from './notes.js';
import type { CheckInfo } from './rows.js';
import { scoreOf } from './score.js';
import { clickPaths } from './site/depth.js';
import type { EarlierPages } from './site/earlier.js';
import { toPage } from './site/kept-page.js';
import { LinkGraph } from './site/link-graph.js';
import { migrationRows } from './site/migration.js';
import { noindexHosts, withoutNoindex } from './site/noindex-hosts.js';
import type { Page } from './site/page.js';
import { trapsWorthTelling } from './site/real-traps.js';
import { renderSummaryOf } from './site/rendering.js';
import { stopSharing } from './site/sharing.js';
import { canonicalRows, hreflangRows } from './site/signal-tables.js';
import { Site } from './site/site.js';
import { UrlTable } from './site/url-table.js';
import { slownessOf } from './slowness.js';
import {
  linkRows,
  pageRows,
  resourceRows,
  robotsRows,
  sitemapUrlRows,
  waypointRows,
} from './tables.js';

function infoOf({ code, group, severity, title, why, fix, nature }: CheckInfo): CheckInfo {
  return { code, group, severity, title, why, fix, nature };
}

function labelOf({ startUrls, hosts }: CrawlOutline, settings: Settings): string {
  const { sitemapUrls, feedUrls, listUrls, pinnedUrls } = settings;
  const [label] = [startUrls, hosts, sitemapUrls, feedUrls, listUrls, pinnedUrls].flatMap((each) =>
    each.slice(0, 1),
  );
  return label ?? 'a list of URLs';
}

/** What the checks may know beyond the crawl itself. It is handed to `Site` as it is. */
export interface AuditContext {
  earlier?: EarlierPages;
}

/** Analyses a crawl. The result does not depend on the order in which the pages are added. */
export class AuditBuilder {
  #outline: CrawlOutline;
  /** These hold any text, so the outline that the checks see is without them. */
  readonly #notUrls: SkippedUrl[];
  readonly #settings: Settings;
  readonly #context: AuditContext;
  readonly #urls: UrlTable;
  readonly #graph: LinkGraph;
  readonly #pages: (Page | null)[];

  constructor(outline: CrawlOutline, settings: Settings, context: AuditContext = {}) {
    const { pages, targets, sitemaps } = outline;
    const skipped = outline.skipped.filter(({ reason }) => reason !== 'not-a-url');
    this.#notUrls = outline.skipped.filter(({ reason }) => reason === 'not-a-url');
    this.#outline = { ...outline, skipped };
    this.#settings = settings;
    this.#context = context;
    this.#urls = new UrlTable(
      [...pages, ...targets, ...skipped, ...sitemaps].map(({ url }) => url),
    );
    for (const { visit } of sitemaps) {
      for (const entry of visit?.facts?.entries ?? []) entry.url = this.#urls.asHeld(entry.url);
    }
    this.#graph = new LinkGraph(this.#urls, pages.length);
    this.#pages = pages.map(() => null);
  }

  /** Call once for each page of the outline. */
  addPage(visit: PageVisit): void {
    const { url } = visit.exchange;
    const id = this.#urls.find(url) ?? -1;
    const listed = this.#outline.pages[id];
    if (listed === undefined) throw new Error(`${url} is not a page of this crawl`);
    if (this.#pages[id] !== null) throw new Error(`${url} was added twice`);
    this.#pages[id] = toPage(id, listed, visit, this.#urls);
    if (visit.document !== null) this.#graph.addPage(id, visit.document);
  }

  finish(chosen: readonly Check[] = CHECKS): Audit {
    const pages = this.#pages.map((page, id) => {
      if (page === null) throw new Error(`${this.#urls.url(id)} was never added`);
      return page;
    });
    // A page says all that the outline said of it.
    this.#outline = { ...this.#outline, pages };
    this.#graph.seal();
    stopSharing(this.#urls);
    const [outline, settings] = [this.#outline, this.#settings];
    const parts = { ...this.#context, outline, settings, urls: this.#urls, graph: this.#graph };
    const asServed = new Site({ ...parts, pages });
    const setAside = settings.staging.setAsideBlocks ? noindexHosts(asServed) : [];
    const site =
      setAside.length === 0
        ? asServed
        : new Site({ ...parts, pages: withoutNoindex(pages, setAside) });
    const checks = chosen.map((check) => configured(check, settings));
    const { batches, muted } = runChecks(checks, site);
    const paths = clickPaths(site);
    const causes = causesOf(batches);
    const fixes = assignFixes(causes, site, paths);
    const [extraction, pdfs] = [extractionSummaryOf(site), pdfSummaryOf(site)];
    return {
      score: scoreOf(causes, site),
      checks: checks.map(infoOf),
      findings: batches.flatMap(({ findings }) => findings),
      fixes,
      muted,
      overview: {
        site: labelOf(outline, settings),
        segmentNames: settings.segments.map(({ name }) => name),
        traps: trapsWorthTelling(site),
        notes: [...notesOn(site, this.#notUrls, setAside), ...extractionNotes(extraction, pdfs)],
        ...(settings.render && { rendering: renderSummaryOf(site) }),
        timeSpent: outline.timeSpent,
        slowness: slownessOf(outline, settings.render),
        ...(extraction && { extraction }),
        ...(pdfs && { pdfs }),
      },
      pages: () => pageRows(site, paths),
      links: () => linkRows(site),
      resources: () => resourceRows(site),
      skipped: () => skippedRows(site, this.#notUrls),
      checked: () => checkedRows(site),
      waypoints: () => waypointRows(site, paths),
      robots: () => robotsRows(site),
      sitemapUrls: () => sitemapUrlRows(site),
      hreflang: () => hreflangRows(site),
      canonicals: () => canonicalRows(site),
      migration: () => migrationRows(site),
      search: searchTextsOf(site),
    };
  }
}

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
import { linkedUrls, linkListOf } from './link-list.js';
import { notesOn } from './notes.js';
import type { CheckInfo } from './rows.js';
import { scoreOf } from './score.js';
import { clickPaths } from './site/depth.js';
import type { EarlierPages } from './site/earlier.js';
import { toPage } from './site/kept-page.js';
import { LinkGraph, type SavedGraph } from './site/link-graph.js';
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
import { pageRows, resourceRows, robotsRows, sitemapUrlRows, waypointRows } from './tables.js';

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

/** All that `addLinks` has gathered, as plain data. It fits only the same outline. */
export interface SavedLinks {
  unlistedUrls: string[];
  urlsDigest: string;
  graph: SavedGraph;
  isAdded: Uint8Array;
}

/** Another release may number the same crawl's URLs otherwise. */
export class LinksDoNotFit extends Error {
  override name = 'LinksDoNotFit';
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
  /** By page. */
  readonly #hasLinks: Uint8Array;

  constructor(
    outline: CrawlOutline,
    settings: Settings,
    context: AuditContext = {},
    saved?: SavedLinks,
  ) {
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
    for (const url of saved?.unlistedUrls ?? []) this.#urls.intern(url);
    if (saved !== undefined && saved.urlsDigest !== this.#urls.digest())
      throw new LinksDoNotFit('The stored links are those of other URLs.');
    this.#graph = new LinkGraph(this.#urls, pages.length, saved?.graph);
    this.#hasLinks = saved?.isAdded.slice() ?? new Uint8Array(pages.length);
    this.#pages = pages.map(() => null);
  }

  /** Call once for each page of the outline, or else both of its halves. */
  addPage(visit: PageVisit): void {
    this.addFacts(visit);
    this.addLinks(visit);
  }

  /** All but its links, resources and ids. */
  addFacts(visit: PageVisit): void {
    const { id, listed } = this.#placeOf(visit);
    if (this.#pages[id] !== null) throw new Error(`${listed.url} was added twice`);
    this.#pages[id] = toPage(id, listed, visit, this.#urls);
  }

  /** False, and nothing is added, if it has that page's links already. */
  addLinks(visit: PageVisit): boolean {
    const { id } = this.#placeOf(visit);
    if (this.#hasLinks[id] === 1) return false;
    this.#hasLinks[id] = 1;
    if (visit.document !== null) this.#graph.addPage(id, visit.document);
    return true;
  }

  saveLinks(): SavedLinks {
    return {
      unlistedUrls: this.#urls.unlisted(),
      urlsDigest: this.#urls.digest(),
      graph: this.#graph.save(),
      isAdded: this.#hasLinks,
    };
  }

  #placeOf({ exchange: { url } }: PageVisit) {
    const id = this.#urls.find(url) ?? -1;
    const listed = this.#outline.pages[id];
    if (listed === undefined) throw new Error(`${url} is not a page of this crawl`);
    return { id, listed };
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
      links: () => linkListOf(site),
      linkedUrls: () => linkedUrls(site),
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

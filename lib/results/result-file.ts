import type { MigrationRow } from '../audit/migration-row.js';
import type {
  CheckedRow,
  CheckInfo,
  Finding,
  Fix,
  LinkRow,
  MutedFinding,
  PageRow,
  Referrer,
  ResourceRow,
  RobotsRow,
  Severity,
  SitemapUrlRow,
  SkippedRow,
  WaypointRow,
} from '../audit/rows.js';
import type { CanonicalRow, HreflangRow } from '../audit/site/signal-tables.js';
import type { SkipReason } from '../facts/crawl.js';
import { urlKey } from '../scope/url.js';
import { Database } from '../sqlite/database.js';
import { nameOf, type DatabaseSource } from '../sqlite/source.js';
import type { Change, ChangeKind } from './change-rows.js';
import { assertResultFile } from './file-header.js';
import { readLinks } from './link-table.js';
import { fillInAdditions } from './older-files.js';
import {
  CANONICALS,
  CHANGES,
  CHECKED,
  CHECKS,
  FINDINGS,
  FIXES,
  HREFLANG,
  MIGRATION,
  MUTED,
  narrowed,
  PAGES,
  RESOURCES,
  ROBOTS,
  SITEMAP_URLS,
  SKIPPED,
  WAYPOINTS,
  type Table,
} from './schema.js';
import { selectJson, selectRows, streamRows } from './select.js';
import type { Summary } from './summary.js';

export { ResultFileError } from './file-header.js';

export type SeverityCounts = Record<Severity, number>;

/** The findings that share a code or a URL: their counts, and the codes among them. */
export interface FindingCounts extends SeverityCounts {
  codes: string[];
}

/** The first few of many. */
export interface Sample<Item> {
  items: Item[];
  total: number;
}

const SUMMARY_WITHOUT_FIXES = { findingsMuted: 0, fixCount: 0, topFixes: [] };

/** A finished run's result file, read-only. Rows come in the order in which they were written. */
export class ResultFile {
  #connection: Database | null;
  readonly #absentTables: Set<string>;
  readonly source: DatabaseSource;
  readonly path: string;

  private constructor(source: DatabaseSource) {
    const database = Database.openImmutable(source);
    this.source = source;
    this.path = nameOf(source);
    this.#connection = database;
    try {
      this.#absentTables = fillInAdditions(database);
    } catch (error) {
      database.close();
      throw error;
    }
  }

  /** Throws a `ResultFileError` unless `path` is a result file that this version can read. */
  static open(path: DatabaseSource): ResultFile {
    assertResultFile(path);
    return new ResultFile(path);
  }

  summary(): Summary {
    const stored = selectJson(this.database, 'SELECT json FROM summary', []) as Summary;
    return this.holds(FIXES) ? stored : { ...stored, ...SUMMARY_WITHOUT_FIXES };
  }

  /** False for a table that was added after the file was written: empty then means unknown. */
  holds({ name }: { name: string }): boolean {
    return !this.#absentTables.has(name);
  }

  checks(): CheckInfo[] {
    return [...streamRows(this.database, CHECKS)];
  }

  pages(): Generator<PageRow> {
    return streamRows(this.database, PAGES);
  }

  pageStatuses(): Generator<Pick<PageRow, 'url' | 'status' | 'error'>> {
    return streamRows(this.database, narrowed(PAGES, ['url', 'status', 'error']));
  }

  /** Those that were audited, with what a sitemap says of them. */
  *indexablePages(): Generator<Pick<PageRow, 'url' | 'lastmod'>> {
    const table = narrowed(PAGES, ['url', 'lastmod', 'indexable', 'audited']);
    for (const { url, lastmod, indexable, audited } of streamRows(this.database, table)) {
      if (indexable && audited) yield { url, lastmod };
    }
  }

  findings(): Generator<Finding> {
    return streamRows(this.database, FINDINGS);
  }

  /** By rank. */
  fixes(): Generator<Fix> {
    return streamRows(this.database, FIXES);
  }

  muted(): Generator<MutedFinding> {
    return streamRows(this.database, MUTED);
  }

  hreflang(): Generator<HreflangRow> {
    return streamRows(this.database, HREFLANG);
  }

  canonicals(): Generator<CanonicalRow> {
    return streamRows(this.database, CANONICALS);
  }

  robots(): RobotsRow[] {
    return [...streamRows(this.database, ROBOTS)];
  }

  /** Each URL that the sitemaps list, once, in their order, crawled or not. */
  sitemapUrls(): Generator<SitemapUrlRow> {
    return streamRows(this.database, SITEMAP_URLS);
  }

  /** Since the baseline, by kind. */
  changes(): Generator<Change> {
    return streamRows(this.database, CHANGES);
  }

  /** The first changes of one kind. */
  changesOf(kind: ChangeKind, limit: number): Change[] {
    return selectRows(this.database, CHANGES, 'WHERE kind = ? ORDER BY id LIMIT ?', [kind, limit]);
  }

  migration(): Generator<MigrationRow> {
    return streamRows(this.database, MIGRATION);
  }

  /** `failing`: only those whose target redirects or answers with an error. */
  links(which: 'all' | 'failing' = 'all'): Generator<LinkRow> {
    return readLinks(this.database, which);
  }

  resources(): Generator<ResourceRow> {
    return streamRows(this.database, RESOURCES);
  }

  skipped(): Generator<SkippedRow> {
    return streamRows(this.database, SKIPPED);
  }

  // These find a URL in any spelling of its percent-encoding.

  pageAt(url: string): PageRow | null {
    return this.#rowsAt(PAGES, url)[0] ?? null;
  }

  checkedAt(url: string): CheckedRow | null {
    return this.#rowsAt(CHECKED, url)[0] ?? null;
  }

  skippedAt(url: string): SkippedRow | null {
    return this.#rowsAt(SKIPPED, url).find(({ reason }) => reason !== 'not-a-url') ?? null;
  }

  waypointAt(url: string): WaypointRow | null {
    return this.#rowsAt(WAYPOINTS, url)[0] ?? null;
  }

  findingsAt(url: string): Finding[] {
    return this.#rowsAt(FINDINGS, url);
  }

  mutedAt(url: string): MutedFinding[] {
    return this.#rowsAt(MUTED, url);
  }

  firstFixes(limit: number): Fix[] {
    return selectRows(this.database, FIXES, 'ORDER BY id LIMIT ?', [limit]);
  }

  /** The first URLs with one kind of change in one check's findings. */
  changedUrls(kind: ChangeKind, code: string, limit: number): string[] {
    const sql = 'SELECT url FROM changes WHERE kind = ? AND code = ? ORDER BY id LIMIT ?';
    return this.database.all<{ url: string }>(sql, [kind, code, limit]).map(({ url }) => url);
  }

  /** The first findings of one check. */
  findingsOf(code: string, limit: number): Finding[] {
    const clauses = 'WHERE code = ? ORDER BY id LIMIT ?';
    return selectRows(this.database, FINDINGS, clauses, [code, limit]);
  }

  /** For each check that fired, its findings by severity. */
  findingCountsByCode(): Map<string, FindingCounts> {
    return this.#findingCounts('code', '', []);
  }

  /** For those of the first `limit` pages that have findings, their counts by URL. */
  findingCountsByPage(limit: number): Map<string, FindingCounts> {
    const where = 'WHERE url IN (SELECT url FROM pages WHERE id <= ?)';
    return this.#findingCounts('url', where, [limit]);
  }

  /** The other pages that link to `url`, in crawl order, each with its first link's text. */
  linksTo(url: string, limit: number): Sample<Referrer> {
    const sql = `
      WITH target AS (SELECT id FROM urls WHERE url = ?1),
      inlinks AS NOT MATERIALIZED (
        SELECT id, source_id FROM link_ids
        WHERE target_id = (SELECT id FROM target) AND source_id <> target_id
      )
      SELECT json_object(
        'items', json_group_array(json_object(
          'url', (SELECT url FROM urls WHERE id = earliest.source_id),
          'text', (SELECT text FROM link_ids WHERE id = earliest.link_id)
        )),
        'total', (SELECT count(DISTINCT source_id) FROM inlinks)
      ) AS json
      FROM (
        SELECT source_id, min(id) AS link_id FROM inlinks
        GROUP BY source_id ORDER BY source_id LIMIT ?2
      ) AS earliest`;
    return selectJson(this.database, sql, [url, limit]) as Sample<Referrer>;
  }

  pagesWithError(error: string, limit: number): Sample<PageRow> {
    const clauses = 'WHERE error = ? ORDER BY id LIMIT ?';
    const count = 'SELECT count(*) AS total FROM pages WHERE error = ?';
    return {
      items: selectRows(this.database, PAGES, clauses, [error, limit]),
      total: this.database.all<{ total: number }>(count, [error])[0]?.total ?? 0,
    };
  }

  /** The first URLs skipped for one reason. */
  skippedFor(reason: SkipReason, limit: number): SkippedRow[] {
    const clauses = 'WHERE reason = ? ORDER BY id LIMIT ?';
    return selectRows(this.database, SKIPPED, clauses, [reason, limit]);
  }

  skippedCounts(): { reason: SkipReason; kind: SkippedRow['kind']; count: number }[] {
    return this.database.all(`
      SELECT reason, kind, count(*) AS count FROM skipped
      GROUP BY reason, kind ORDER BY count DESC, reason, kind`);
  }

  /** How many pages have each value, in rising order with null first. Times are whole ms. */
  pageCountsBy(field: 'status' | 'depth' | 'responseMs'): ValueCount[] {
    const value = { status: 'status', depth: 'depth', responseMs: 'CAST(response_ms AS INTEGER)' };
    return this.database.all(`
      SELECT ${value[field]} AS value, count(*) AS count FROM pages GROUP BY 1 ORDER BY 1`);
  }

  close(): void {
    this.#connection?.close();
    this.#connection = null;
  }

  /** For Legwork's own queries. The tables are the contract; this wrapper is not. */
  get database(): Database {
    if (this.#connection === null) throw new Error('The result file is closed.');
    return this.#connection;
  }

  #rowsAt<Row extends { url: string }>(table: Table<Row>, url: string): Row[] {
    const spellings = 'SELECT ?1 UNION SELECT url FROM spellings WHERE url_key = ?1';
    const clauses = `WHERE url IN (${spellings}) ORDER BY id`;
    return selectRows(this.database, table, clauses, [urlKey(url)]);
  }

  #findingCounts(key: 'code' | 'url', where: string, values: number[]): Map<string, FindingCounts> {
    const sql = `
      SELECT json_group_array(json_array(key, codes, error, warning, notice)) AS json FROM (
        SELECT ${key} AS key, group_concat(DISTINCT code) AS codes, sum(severity = 'error') AS error,
          sum(severity = 'warning') AS warning, sum(severity = 'notice') AS notice
        FROM findings ${where} GROUP BY ${key})`;
    const rows = selectJson(this.database, sql, values) as [
      string,
      string,
      number,
      number,
      number,
    ][];
    return new Map(
      rows.map(([key, codes, error, warning, notice]) => [
        key,
        { error, warning, notice, codes: codes.split(',').sort() },
      ]),
    );
  }
}

export interface ValueCount {
  value: number | null;
  count: number;
}

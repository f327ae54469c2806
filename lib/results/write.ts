import { rmSync } from 'node:fs';
import type { Audit } from '../audit/analysis.js';
import type { LinkList } from '../audit/link-list.js';
import { urlKey } from '../scope/url.js';
import { bulkLoad, DRAFT_PRAGMAS, type BulkLoad } from '../sqlite/bulk-load.js';
import { Database } from '../sqlite/database.js';
import { CREATE_INDEXES, CREATE_LINKS, CREATE_TABLES } from './definitions.js';
import { indexEveryField } from './field-indexes.js';
import { loadRows, storableJson } from './insert.js';
import { writeLinkKinds } from './link-kinds.js';
import { loadLinkedUrls, loadLinks } from './link-writer.js';
import {
  APPLICATION_ID,
  CANONICALS,
  CHECKED,
  CHECKS,
  FINDINGS,
  FIXES,
  FORMAT_VERSION,
  HREFLANG,
  MIGRATION,
  MUTED,
  PAGES,
  RESOURCES,
  ROBOTS,
  SITEMAP_URLS,
  SKIPPED,
  SPELLINGS,
  WAYPOINTS,
} from './schema.js';
import { writeSearchIndex } from './search-index.js';
import type { RunInfo, Summary } from './summary.js';
import { Tally } from './tally.js';

const QUERIED = [
  PAGES,
  FINDINGS,
  FIXES,
  MUTED,
  RESOURCES,
  SKIPPED,
  HREFLANG,
  CANONICALS,
  MIGRATION,
];

/** Writes a run's result file, in place of any file at `path`. Its folder must exist. */
export function writeResultFile(path: string, run: RunInfo, audit: Audit): Summary {
  const summary = beginResultFile(path, run, audit);
  finishResultFile(path, audit.links());
  return summary;
}

function inTransaction(path: string, write: (database: Database) => void, afterwards = ''): void {
  const database = Database.open(path);
  try {
    database.exec(`${DRAFT_PRAGMAS} BEGIN`);
    write(database);
    database.exec(`COMMIT; ${afterwards}`);
  } finally {
    database.close();
  }
}

/** The half that needs the audit: all but the links and the indexes. It is no result yet. */
export function beginResultFile(path: string, run: RunInfo, audit: Audit): Summary {
  rmSync(path, { force: true });
  const tally = new Tally(audit);
  bulkLoad(path, CREATE_TABLES, (into) => loadAudit(into, audit, tally));
  const json = storableJson(tally.summary(run));
  inTransaction(path, (database) => {
    if (audit.search !== undefined) writeSearchIndex(database, audit.search);
    database.run('INSERT INTO summary (json) VALUES (?)', [json]);
  });
  return JSON.parse(json) as Summary;
}

/** Last, so that a file cut short by a crash is never taken for a result. */
const SEAL = `
  BEGIN;
  PRAGMA user_version = ${FORMAT_VERSION};
  PRAGMA application_id = ${APPLICATION_ID};
  COMMIT`;

export function finishResultFile(path: string, links: LinkList): void {
  bulkLoad(path, CREATE_LINKS, (into) => loadLinks(into, links));
  writeLinkKinds(path);
  const index = (database: Database) => {
    database.exec(CREATE_INDEXES);
    indexEveryField(database, QUERIED);
  };
  inTransaction(path, index, SEAL);
}

function loadAudit(into: BulkLoad, audit: Audit, tally: Tally): void {
  const oddlySpelt = new Set<string>();
  const noteSpelling = ({ url }: { url: string }) => {
    if (urlKey(url) !== url) oddlySpelt.add(url);
  };
  loadRows(into, CHECKS, audit.checks);
  loadRows(into, FINDINGS, audit.findings, (finding) => {
    tally.finding(finding);
    noteSpelling(finding);
  });
  loadRows(into, FIXES, audit.fixes, (fix) => tally.fix(fix));
  loadRows(into, MUTED, audit.muted, (finding) => {
    tally.muted();
    noteSpelling(finding);
  });
  loadRows(into, PAGES, audit.pages(), (page) => {
    tally.page(page);
    noteSpelling(page);
  });
  loadRows(into, RESOURCES, audit.resources(), (resource) => tally.resource(resource));
  loadRows(into, SKIPPED, audit.skipped(), (skipped) => {
    tally.skipped(skipped);
    if (skipped.reason !== 'not-a-url') noteSpelling(skipped);
  });
  loadRows(into, CHECKED, audit.checked(), noteSpelling);
  loadRows(into, WAYPOINTS, audit.waypoints(), noteSpelling);
  loadRows(into, HREFLANG, audit.hreflang());
  loadRows(into, CANONICALS, audit.canonicals());
  loadRows(into, MIGRATION, audit.migration(), (row) => tally.oldUrl(row));
  loadRows(into, ROBOTS, audit.robots());
  loadRows(into, SITEMAP_URLS, audit.sitemapUrls());
  loadRows(
    into,
    SPELLINGS,
    [...oddlySpelt].map((url) => ({ urlKey: urlKey(url), url })),
  );
  loadLinkedUrls(into, audit.linkedUrls());
}

import { rmSync } from 'node:fs';
import type { Audit } from '../audit/analysis.js';
import { urlKey } from '../scope/url.js';
import { bulkLoad, DRAFT_PRAGMAS, type BulkLoad } from '../sqlite/bulk-load.js';
import { Database } from '../sqlite/database.js';
import { CREATE_INDEXES, CREATE_TABLES } from './definitions.js';
import { indexEveryField } from './field-indexes.js';
import { loadRows, storableJson } from './insert.js';
import { writeLinkKinds } from './link-kinds.js';
import { LinkWriter } from './link-writer.js';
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
  rmSync(path, { force: true });
  const tally = new Tally(audit);
  bulkLoad(path, CREATE_TABLES, (into) => loadAudit(into, audit, tally));
  writeLinkKinds(path);
  const json = storableJson(tally.summary(run));
  const database = Database.open(path);
  try {
    database.exec(`${DRAFT_PRAGMAS} BEGIN`);
    if (audit.search !== undefined) writeSearchIndex(database, audit.search);
    database.run('INSERT INTO summary (json) VALUES (?)', [json]);
    database.exec(CREATE_INDEXES);
    indexEveryField(database, QUERIED);
    database.exec('COMMIT');
    // Last, so that a file cut short by a crash is never taken for a result.
    database.exec(`
      BEGIN;
      PRAGMA user_version = ${FORMAT_VERSION};
      PRAGMA application_id = ${APPLICATION_ID};
      COMMIT`);
    return JSON.parse(json) as Summary;
  } finally {
    database.close();
  }
}

function loadAudit(into: BulkLoad, audit: Audit, tally: Tally): void {
  const links = new LinkWriter();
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
    links.addPage(page);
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
  links.write(into, audit.links());
}

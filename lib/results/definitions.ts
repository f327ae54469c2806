// The SQL that makes a result file's tables, views and indexes.
import { columnsOf, TABLES, type AnyTable, type ColumnType } from './schema.js';

const SQL_TYPES: Record<ColumnType, string> = {
  text: 'TEXT',
  integer: 'INTEGER',
  real: 'REAL',
  boolean: 'INTEGER',
  json: 'TEXT',
};

/** What follows `CREATE TABLE`. */
export function definitionOf(table: AnyTable): string {
  const columns = columnsOf(table).map(({ name, type }) => `  ${name} ${SQL_TYPES[type]}`);
  return `${table.name} (\n  id INTEGER PRIMARY KEY,\n${columns.join(',\n')}\n)`;
}

export const CREATE_TABLES = `
CREATE TABLE summary (json TEXT);
${TABLES.map((table) => `CREATE TABLE ${definitionOf(table)};`).join('\n')}
CREATE TABLE urls (
  id INTEGER PRIMARY KEY,
  url TEXT,
  internal INTEGER,
  status INTEGER
);
`;

/** With the two indexes that are loaded like tables. */
export const CREATE_LINKS = `
CREATE TABLE link_ids (
  id INTEGER PRIMARY KEY,
  source_id INTEGER, -- urls.id
  target_id INTEGER, -- urls.id
  text TEXT,
  rel TEXT,
  region TEXT
);
CREATE INDEX links_by_source ON link_ids (source_id);
CREATE INDEX links_by_target ON link_ids (target_id, source_id);
CREATE VIEW links AS
  SELECT link.id, source.url AS source, target.url AS target,
    link.text, link.rel, link.region, target.internal, target.status
  FROM link_ids AS link
  JOIN urls AS source ON source.id = link.source_id
  JOIN urls AS target ON target.id = link.target_id;
`;

/** Built once the rows are in, which is faster than keeping them up to date. */
export const CREATE_INDEXES = `
CREATE INDEX pages_by_url ON pages (url);
CREATE INDEX pages_by_error ON pages (error) WHERE error IS NOT NULL;
CREATE INDEX pages_by_status ON pages (status);
CREATE INDEX pages_by_depth ON pages (depth);
CREATE INDEX pages_by_inlinks ON pages (inlinks);
CREATE INDEX pages_by_rank ON pages (page_rank);
CREATE INDEX pages_by_segment ON pages (segment) WHERE segment IS NOT NULL;
CREATE INDEX findings_by_severity ON findings (severity);
CREATE INDEX findings_by_fix ON findings (fix_id);
CREATE INDEX findings_by_segment ON findings (segment) WHERE segment IS NOT NULL;
CREATE INDEX changes_by_kind ON changes (kind);
CREATE INDEX changes_by_code ON changes (code);
CREATE INDEX changes_by_url ON changes (url);
CREATE INDEX hreflang_by_page ON hreflang (page);
CREATE INDEX canonicals_by_page ON canonicals (page);
CREATE INDEX muted_by_url ON muted (url);
CREATE INDEX sitemap_urls_by_url ON sitemap_urls (url);
CREATE INDEX findings_by_code ON findings (code);
CREATE INDEX findings_by_url ON findings (url, severity, code);
CREATE INDEX pages_by_redirect ON pages (redirect_to) WHERE redirect_to IS NOT NULL;
CREATE INDEX canonicals_with_problems ON canonicals (id) WHERE problems <> '[]';
CREATE INDEX hreflang_with_problems ON hreflang (id) WHERE problems <> '[]';
CREATE INDEX resources_by_url ON resources (url);
CREATE INDEX pages_by_indexable ON pages (indexable);
CREATE INDEX pages_by_exclusion ON pages (not_indexable_because)
  WHERE not_indexable_because IS NOT NULL;
CREATE INDEX pages_by_time ON pages (response_ms);
CREATE INDEX pages_by_words ON pages (word_count);
CREATE INDEX resources_by_status ON resources (status);
CREATE INDEX resources_by_kind ON resources (kind);
CREATE INDEX hreflang_by_target ON hreflang (target);
CREATE INDEX canonicals_by_target ON canonicals (target);
CREATE INDEX canonicals_by_kind ON canonicals (kind);
CREATE INDEX muted_by_code ON muted (code);
CREATE INDEX migration_by_verdict ON migration (verdict);
CREATE INDEX urls_by_status ON urls (status);
CREATE INDEX skipped_by_url ON skipped (url);
CREATE INDEX skipped_by_reason ON skipped (reason);
CREATE INDEX checked_by_url ON checked (url);
CREATE INDEX waypoints_by_url ON waypoints (url);
CREATE INDEX spellings_by_key ON spellings (url_key);
CREATE INDEX urls_by_url ON urls (url);
`;

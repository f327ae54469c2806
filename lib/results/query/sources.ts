import type { LinkRow } from '../../audit/rows.js';
import { CANONICALS, CHANGES, CHECKS, FINDINGS, FIXES, HREFLANG, MIGRATION } from '../schema.js';
import { MUTED, PAGES, RESOURCES, SKIPPED, type Table } from '../schema.js';

/** A table, or a join that reads like one. */
export interface Source<Row> extends Table<Row> {
  from?: string;
  /** The table that has a row for each of the join's. */
  stored?: string;
  /** By column: the same join, led by the index that gives that order. */
  fromSortedBy?: Record<string, string | undefined>;
  /** The column that gives the stored order, where that is not `id`. */
  order?: string;
  /** For fields of `urls`: the indexed column through which a filter on them reaches the rows. */
  through?: Partial<Record<keyof Row, { id: string; column: string }>>;
}

/** CROSS JOIN keeps the first table the outer loop, and so the rows in the order of its index. */
const linksLedBy = (tables: string) => `(
  SELECT link.id, source_id, target_id, source.url AS source, target.url AS target,
    link.text, link.rel, link.region, target.internal, target.status
  FROM ${tables} WHERE source.id = link.source_id AND target.id = link.target_id)`;

const LINKS: Source<LinkRow> = {
  name: 'links',
  fields: {
    source: 'text',
    target: 'text',
    text: 'text',
    rel: 'text',
    region: 'text',
    internal: 'boolean',
    status: 'integer',
  },
  stored: 'link_ids',
  from: linksLedBy('link_ids AS link CROSS JOIN urls AS source CROSS JOIN urls AS target'),
  fromSortedBy: {
    source: linksLedBy('urls AS source CROSS JOIN link_ids AS link CROSS JOIN urls AS target'),
    target: linksLedBy('urls AS target CROSS JOIN link_ids AS link CROSS JOIN urls AS source'),
  },
  order: 'source_id',
  through: {
    source: { id: 'source_id', column: 'url' },
    target: { id: 'target_id', column: 'url' },
    status: { id: 'target_id', column: 'status' },
  },
};

const BY_NAME = {
  pages: PAGES,
  findings: FINDINGS,
  fixes: FIXES,
  links: LINKS,
  skipped: SKIPPED,
  resources: RESOURCES,
  hreflang: HREFLANG,
  canonicals: CANONICALS,
  muted: MUTED,
  changes: CHANGES,
  migration: MIGRATION,
  checks: CHECKS,
};

export type TableName = keyof typeof BY_NAME;
export type RowOf<Name extends TableName> =
  (typeof BY_NAME)[Name] extends Table<infer Row> ? Row : never;

/** The tables that callers may query. */
export const SOURCES: { [Name in TableName]: Source<RowOf<Name>> } = BY_NAME;
export const TABLE_NAMES = Object.keys(SOURCES) as TableName[];

/** They are found in any spelling of their percent-encoding. */
export const URL_FIELDS: ReadonlySet<string> = new Set(['url', 'page', 'source', 'target']);

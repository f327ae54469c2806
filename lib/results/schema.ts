import type { MigrationRow } from '../audit/migration-row.js';
import type {
  CheckedRow,
  CheckInfo,
  Finding,
  Fix,
  MutedFinding,
  PageRow,
  ResourceRow,
  RobotsRow,
  SitemapUrlRow,
  SkippedRow,
  WaypointRow,
} from '../audit/rows.js';
import type { CanonicalRow, HreflangRow } from '../audit/site/signal-tables.js';
import type { Change, SettingDigest } from './change-rows.js';

/** In `PRAGMA user_version`, and in every exported file. Raise it when a reader would break. */
export const FORMAT_VERSION = 1;
/** In `PRAGMA application_id`: "LGWK". */
export const APPLICATION_ID = 0x4c47574b;

/** `boolean` is stored as 0 or 1, and `json` as text that SQLite's JSON functions read. */
export type ColumnType = 'text' | 'integer' | 'real' | 'boolean' | 'json';

/** A table with a column for each field of `Row`, and an `id` that counts rows from 1. */
export interface Table<Row> {
  name: string;
  fields: Record<keyof Row, ColumnType>;
}

export const CHECKS: Table<CheckInfo> = {
  name: 'checks',
  fields: {
    code: 'text',
    group: 'text',
    severity: 'text',
    title: 'text',
    why: 'text',
    fix: 'text',
    nature: 'text',
  },
};

export const PAGES: Table<PageRow> = {
  name: 'pages',
  fields: {
    url: 'text',
    status: 'integer',
    error: 'text',
    errorDetail: 'text',
    depth: 'integer',
    reachedFrom: 'text',
    contentType: 'text',
    redirectTo: 'text',
    title: 'text',
    metaDescription: 'text',
    h1: 'json',
    canonical: 'text',
    canonicalStatus: 'integer',
    hreflang: 'json',
    indexable: 'boolean',
    notIndexableBecause: 'text',
    inlinks: 'integer',
    pageRank: 'real',
    wordCount: 'integer',
    fingerprint: 'text',
    inSitemap: 'boolean',
    lastmod: 'text',
    sources: 'json',
    foundOn: 'text',
    segment: 'text',
    audited: 'boolean',
    notAuditedBecause: 'text',
    carriedOver: 'boolean',
    bytes: 'integer',
    responseMs: 'real',
    extracted: 'json',
    matches: 'json',
    extractionProblems: 'json',
    pdf: 'json',
    rendering: 'text',
    source: 'json',
  },
};

const FINDING_FIELDS = {
  code: 'text',
  severity: 'text',
  url: 'text',
  segment: 'text',
  evidence: 'json',
} as const;

export const FINDINGS: Table<Finding> = {
  name: 'findings',
  fields: { ...FINDING_FIELDS, fixId: 'integer' },
};

export const MUTED: Table<MutedFinding> = {
  name: 'muted',
  fields: { ...FINDING_FIELDS, reason: 'text' },
};

export const FIXES: Table<Fix> = {
  name: 'fixes',
  fields: {
    fixId: 'integer',
    code: 'text',
    title: 'text',
    severity: 'text',
    nature: 'text',
    kind: 'text',
    where: 'text',
    url: 'text',
    pattern: 'text',
    region: 'text',
    codes: 'json',
    findings: 'integer',
    pages: 'integer',
    priority: 'real',
    examples: 'json',
  },
};

export const ROBOTS: Table<RobotsRow> = {
  name: 'robots',
  fields: { origin: 'text', state: 'text', status: 'integer', text: 'text' },
};

export const SITEMAP_URLS: Table<SitemapUrlRow> = {
  name: 'sitemap_urls',
  fields: { url: 'text', sitemap: 'text', lastmod: 'text' },
};

export const RESOURCES: Table<ResourceRow> = {
  name: 'resources',
  fields: {
    url: 'text',
    kind: 'text',
    status: 'integer',
    error: 'text',
    unchecked: 'text',
    bytes: 'integer',
    finalUrl: 'text',
    foundOn: 'text',
    usedBy: 'integer',
  },
};

export const SKIPPED: Table<SkippedRow> = {
  name: 'skipped',
  fields: {
    url: 'text',
    reason: 'text',
    foundOn: 'text',
    kind: 'text',
    detail: 'text',
    setting: 'text',
    sameAs: 'text',
  },
};

export const CHECKED: Table<CheckedRow> = {
  name: 'checked',
  fields: {
    url: 'text',
    kind: 'text',
    status: 'integer',
    redirectTo: 'text',
    foundOn: 'text',
    skip: 'json',
  },
};

export const WAYPOINTS: Table<WaypointRow> = {
  name: 'waypoints',
  fields: { url: 'text', reachedFrom: 'text' },
};

const TARGET_FIELDS = {
  target: 'text',
  targetStatus: 'integer',
  targetIndexable: 'boolean',
  targetNotIndexableBecause: 'text',
} as const;

export const HREFLANG: Table<HreflangRow> = {
  name: 'hreflang',
  fields: {
    page: 'text',
    hreflang: 'text',
    declaredIn: 'text',
    ...TARGET_FIELDS,
    linksBack: 'boolean',
    problems: 'json',
  },
};

export const CANONICALS: Table<CanonicalRow> = {
  name: 'canonicals',
  fields: {
    page: 'text',
    kind: 'text',
    declaredIn: 'json',
    ...TARGET_FIELDS,
    targetCanonical: 'text',
    problems: 'json',
  },
};

export const CHANGES: Table<Change> = {
  name: 'changes',
  fields: {
    kind: 'text',
    url: 'text',
    code: 'text',
    severity: 'text',
    name: 'text',
    before: 'json',
    after: 'json',
    reason: 'text',
  },
};

export const MIGRATION: Table<MigrationRow> = {
  name: 'migration',
  fields: {
    url: 'text',
    verdict: 'text',
    reason: 'text',
    intendedUrl: 'text',
    markedRemoved: 'boolean',
    finalUrl: 'text',
    finalStatus: 'integer',
    hops: 'json',
  },
};

export const SETTING_DIGESTS: Table<SettingDigest> = {
  name: 'setting_digests',
  fields: { name: 'text', digest: 'text' },
};

/** The few URLs that are not spelt as their `urlKey`, so that any spelling finds them. */
export const SPELLINGS: Table<{ urlKey: string; url: string }> = {
  name: 'spellings',
  fields: { urlKey: 'text', url: 'text' },
};

export interface Column<Row> {
  field: keyof Row & string;
  name: string;
  type: ColumnType;
}

/** These fields are SQL keywords, which every query would have to quote. */
const RENAMED: Record<string, string> = {
  group: 'check_group',
  where: 'place',
  before: 'value_before',
  after: 'value_after',
};

function columnName(field: string): string {
  return RENAMED[field] ?? field.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
}

export function columnsOf<Row>(table: Table<Row>): Column<Row>[] {
  const fields = Object.keys(table.fields) as (keyof Row & string)[];
  return fields.map((field) => ({ field, name: columnName(field), type: table.fields[field] }));
}

/** The same table with fewer columns, which is quicker to read. */
export function narrowed<Row, Field extends keyof Row>(
  { name, fields }: Table<Row>,
  wanted: readonly Field[],
): Table<Pick<Row, Field>> {
  const kept = Object.fromEntries(wanted.map((field) => [field, fields[field]]));
  return { name, fields: kept as Table<Pick<Row, Field>>['fields'] };
}

/** A table of any kind of row. */
export type AnyTable = Table<Record<string, unknown>>;

export const TABLES: readonly AnyTable[] = [
  CHECKS,
  PAGES,
  FINDINGS,
  FIXES,
  MUTED,
  RESOURCES,
  SKIPPED,
  CHECKED,
  WAYPOINTS,
  ROBOTS,
  SITEMAP_URLS,
  HREFLANG,
  CANONICALS,
  CHANGES,
  MIGRATION,
  SETTING_DIGESTS,
  SPELLINGS,
];

import type { ResultFile } from '../results/result-file.js';
import { CHANGE_COLUMNS, MIGRATION_COLUMNS } from './change-columns.js';
import {
  CANONICAL_COLUMNS,
  findingColumns,
  fixColumns,
  HREFLANG_COLUMNS,
  LINK_COLUMNS,
  mutedColumns,
  PAGE_COLUMNS,
  RESOURCE_COLUMNS,
  SKIPPED_COLUMNS,
  type Columns,
} from './columns.js';
import { csvLines, type Cell } from './csv.js';
import { extractionColumns } from './extraction-columns.js';

/** Rows of one kind as cells. They are read anew at each call. */
export interface Topic {
  header: readonly string[];
  rows: () => Generator<Cell[]>;
}

function topic<Row>(columns: Columns<Row>, read: () => Iterable<Row>) {
  const cells = Object.values(columns);
  return {
    header: Object.keys(columns),
    *rows() {
      for (const row of read()) yield cells.map((cell) => cell(row));
    },
    csv: () => csvLines(columns, read()),
  };
}

/** What the CSV files and the workbook's sheets hold. */
export function topicsOf(result: ResultFile) {
  const checks = new Map(result.checks().map((check) => [check.code, check]));
  return {
    fixes: topic(fixColumns(checks), () => result.fixes()),
    findings: topic(findingColumns(checks), () => result.findings()),
    muted: topic(mutedColumns(checks), () => result.muted()),
    pages: topic({ ...PAGE_COLUMNS, ...extractionColumns(result.summary()) }, () => result.pages()),
    failingLinks: topic(LINK_COLUMNS, () => result.links('failing')),
    resources: topic(RESOURCE_COLUMNS, () => result.resources()),
    skipped: topic(SKIPPED_COLUMNS, () => result.skipped()),
    hreflang: topic(HREFLANG_COLUMNS, () => result.hreflang()),
    canonicals: topic(CANONICAL_COLUMNS, () => result.canonicals()),
    changes: topic(CHANGE_COLUMNS, () => result.changes()),
    migration: topic(MIGRATION_COLUMNS, () => result.migration()),
  };
}

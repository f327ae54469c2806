import type { MigrationRow } from '../../audit/migration-row.js';
import type * as Rows from '../../audit/rows.js';
import type { CanonicalRow, HreflangRow } from '../../audit/site/signal-tables.js';
import type { Breakdown } from '../../results/breakdown.js';
import type { Change } from '../../results/change-rows.js';
import type { IndexabilityRecord } from '../../results/indexability-records.js';
import type { Redirect } from '../../results/redirects.js';
import type { SearchHit } from '../../results/search-index.js';
import type { Section } from '../../results/structure.js';
import type { StoredFile } from '../../service/calls/downloads.js';
import type { UrlAnswer } from '../../service/calls/explain.js';
import type { ExploredPage } from '../../service/calls/exploring.js';
import { send, type Line } from '../api/client.js';

export interface Listed<Row> {
  items: Row[];
  nextCursor: string | null;
  total?: number;
}

/** The API's schemas leave evidence and codes open. The shared components take the exact rows. */
export interface RowsOf {
  pages: ExploredPage;
  findings: Rows.Finding;
  fixes: Rows.Fix;
  muted: Rows.MutedFinding;
  links: Rows.LinkRow;
  resources: Rows.ResourceRow;
  skipped: Rows.SkippedRow;
  checks: Rows.CheckInfo;
  canonicals: CanonicalRow;
  hreflang: HreflangRow;
  redirects: Redirect;
  changes: Change;
  migration: MigrationRow;
  records: IndexabilityRecord;
  search: SearchHit;
}

export type Answers = { [Name in keyof RowsOf]: Listed<RowsOf[Name]> } & {
  breakdown: Breakdown;
  structure: Section;
  explain: UrlAnswer;
  files: { items: StoredFile[] };
};

/** `GET /audits/{runId}/NAME`. */
export async function readResult<Name extends keyof Answers>(
  runId: string,
  name: Name,
  query: object,
  signal?: AbortSignal,
): Promise<Answers[Name]> {
  const line = `GET /audits/{runId}/${name}` as Line;
  return (await (await send(line, { params: { runId }, query, signal })).json()) as Answers[Name];
}

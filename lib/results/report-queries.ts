// What the report asks of the tables that it shows only in part.
import type { MutedFinding } from '../audit/rows.js';
import type { ResultFile, Sample } from './result-file.js';
import { MUTED, type Table } from './schema.js';
import { selectRows } from './select.js';

export interface MutedGroup extends Sample<MutedFinding> {
  code: string;
  reason: string;
}

export interface SignalSample<Row> extends Sample<Row> {
  withProblems: number;
}

/** By check and reason, the largest first. */
export function mutedGroups({ database }: ResultFile, groups: number, each: number): MutedGroup[] {
  const sql = `
    SELECT code, reason, count(*) AS total, min(id) AS first FROM muted
    GROUP BY code, reason ORDER BY total DESC, first LIMIT ?`;
  const clauses = 'WHERE id >= ? AND code = ? AND reason = ? ORDER BY id LIMIT ?';
  return database
    .all<{ code: string; reason: string; total: number; first: number }>(sql, [groups])
    .map(({ code, reason, total, first }) => {
      const items = selectRows(database, MUTED, clauses, [
        first,
        code,
        reason,
        Math.min(each, total),
      ]);
      return { code, reason, total, items };
    });
}

/** The first rows of the hreflang or the canonical table: those with problems, then those that name another page. */
export function signalSample<Row extends { problems: string[] }>(
  { database }: ResultFile,
  table: Table<Row>,
  limit: number,
): SignalSample<Row> {
  const [counts = { total: 0, withProblems: 0 }] = database.all<{
    total: number;
    withProblems: number;
  }>(`SELECT count(*) AS total, count(nullif(problems, '[]')) AS withProblems FROM ${table.name}`);
  const clauses = "ORDER BY problems = '[]', page IS target, id LIMIT ?";
  return { ...counts, items: selectRows(database, table, clauses, [limit]) };
}

/** How many pages share the site's PageRank. */
export function rankedPageCount({ database }: ResultFile): number {
  const sql = 'SELECT count(*) AS total FROM pages WHERE page_rank > 0';
  return database.all<{ total: number }>(sql)[0]?.total ?? 0;
}

/** The first page with a 2xx status, if it is among the first `pages`. */
export function firstServedUrl({ database }: ResultFile, pages: number): string | undefined {
  const sql =
    'SELECT url FROM pages WHERE id <= ? AND +status BETWEEN 200 AND 299 ORDER BY id LIMIT 1';
  return database.all<{ url: string }>(sql, [pages])[0]?.url;
}

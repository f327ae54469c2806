// What the writer of side tables and the queries on them agree on.
import type { Database, SqlValue } from '../../sqlite/database.js';

/** A quicker way to the ids of a filter's rows, in a result that has the table. */
export interface Side {
  table: string;
  ids: string;
  values: SqlValue[];
}

/** Filters look into these. Of other lists and objects they ask only whether they are empty. */
const KEPT_WHOLE = new Set([
  'h1',
  'sources',
  'pdf',
  'codes',
  'examples',
  'problems',
  'declared_in',
]);

export function isKeptWhole(column: string): boolean {
  return KEPT_WHOLE.has(column);
}

export function sideTableOf(table: string, subject: string): string {
  return `side_${table}_${subject}`;
}

export const HEALTH_TABLE = sideTableOf('pages', 'health');

export function isEmptySql(column: string): string {
  return `coalesce(${column}, '[]') IN ('[]', '{}', 'null')`;
}

/** For a condition that holds for no row that the side table lacks. */
export function sideIn(table: string, { sql, values }: { sql: string; values: SqlValue[] }): Side {
  return { table, ids: `SELECT id FROM ${table} WHERE ${sql}`, values };
}

export function hasTable(database: Database, name: string): boolean {
  return database.all('SELECT 1 FROM pragma_table_info(?) LIMIT 1', [name]).length > 0;
}

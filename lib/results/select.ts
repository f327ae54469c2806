import type { TableScan } from '../sqlite/btree/table-scan.js';
import type { Database, SqlValue } from '../sqlite/database.js';
import { columnsOf, type Column, type Table } from './schema.js';

const ROWS_PER_BATCH = 250;
const JSON_DIGITS = 15;

/** Runs a query that yields one row with a column `json`. libsql is slow to hand over many rows. */
export function selectJson(database: Database, sql: string, values: readonly SqlValue[]): unknown {
  const [row] = database.all<{ json: string }>(sql, values);
  return row === undefined ? null : JSON.parse(row.json);
}

/** Ids count rows from 1, so this reads none of them. */
export function rowCountOf(database: Database, table: string): number {
  const [row] = database.all<{ last: number | null }>(`SELECT max(id) AS last FROM ${table}`);
  return row?.last ?? 0;
}

/** The first and last id of each batch of a table. */
export function* idRanges(
  database: Database,
  table: string,
  size: number,
): Generator<[number, number]> {
  const last = rowCountOf(database, table);
  for (let first = 1; first <= last; first += size) yield [first, first + size - 1];
}

function jsonMember<Row>({ field, name, type }: Column<Row>): string {
  if (type === 'json') return `'${field}', json(${name})`;
  if (type === 'boolean') {
    return `'${field}', json(CASE ${name} WHEN 1 THEN 'true' WHEN 0 THEN 'false' END)`;
  }
  return `'${field}', ${name}`;
}

/** `clauses` follow the table's name. They are our own SQL; anything else goes in `values`. */
export function selectRows<Row>(
  database: Database,
  table: Table<Row>,
  clauses: string,
  values: readonly SqlValue[] = [],
): Row[] {
  const sql = `
    SELECT json_group_array(json_object(${columnsOf(table).map(jsonMember).join()})) AS json
    FROM (SELECT * FROM ${table.name} ${clauses})`;
  return selectJson(database, sql, values) as Row[];
}

/** The rows that meet our own SQL `condition`, in stored order, with one batch in memory at a time. */
export function* streamRowsWhere<Row>(
  database: Database,
  table: Table<Row>,
  condition: string,
): Generator<Row> {
  const clauses = `WHERE id BETWEEN ? AND ? AND (${condition}) ORDER BY id`;
  for (const range of idRanges(database, table.name, ROWS_PER_BATCH)) {
    yield* selectRows(database, table, clauses, range);
  }
}

export interface ScannedColumn<Row> extends Column<Row> {
  /** Among the stored columns. One that an older file lacks lies past them, and so is null. */
  place: number;
}

/** Null for a table that the file lacks. */
export function scanOf<Row>(database: Database, table: Table<Row>) {
  const stored = storedColumnsOf(database, table.name);
  const columns = columnsOf(table).map((column): ScannedColumn<Row> => {
    const place = stored.indexOf(column.name);
    return { ...column, place: place === -1 ? stored.length : place };
  });
  const scan = database.scan(table.name, Math.max(...columns.map(({ place }) => place)) + 1);
  return scan && { scan, columns };
}

export function storedColumnsOf(database: Database, table: string): string[] {
  const sql = "SELECT json_group_array(name) AS json FROM pragma_table_info(?, 'main')";
  return selectJson(database, sql, [table]) as string[];
}

/** As SQLite's JSON has it, so that a row is the same whichever way it is read. */
export function roundedAsInJson(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(JSON_DIGITS));
}

function parsed(json: string): unknown {
  if (json.length > 4) return JSON.parse(json);
  // Most are empty, and JSON.parse is slow to start.
  return json === 'null' ? null : json === '[]' ? [] : json === '{}' ? {} : JSON.parse(json);
}

function rowAt<Row>(scan: TableScan, columns: readonly ScannedColumn<Row>[], blank: object): Row {
  const row: Record<string, unknown> = { ...blank };
  for (const { field, type, place } of columns) {
    const value = scan.value(place);
    if (value === null) continue;
    if (typeof value === 'string') row[field] = type === 'json' ? parsed(value) : value;
    else row[field] = type === 'boolean' ? value === 1 : roundedAsInJson(value);
  }
  return row as Row;
}

/** Every row, in stored order, one at a time. */
export function* streamRows<Row>(database: Database, table: Table<Row>): Generator<Row> {
  const found = scanOf(database, table);
  if (found === null) return;
  const { scan, columns } = found;
  // Rows that are copies of one parsed object share a compact shape.
  const blank = JSON.parse(`{${columns.map(({ field }) => `"${field}":null`).join()}}`) as object;
  while (scan.next()) yield rowAt(scan, columns, blank);
}

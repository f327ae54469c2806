import type { BulkLoad } from '../sqlite/bulk-load.js';
import type { Database, SqlValue } from '../sqlite/database.js';
import { columnsOf, type ColumnType, type Table } from './schema.js';

const ROWS_PER_STATEMENT = 200;

/** SQLite ends a text at a NUL. Lone surrogates become U+FFFD by themselves, when bound. */
export function storableText(text: string): string {
  return text.includes('\0') ? text.replaceAll('\0', '\uFFFD') : text;
}

// An escaped backslash is matched too, so that what follows it is not taken for an escape.
const UNSTORABLE_ESCAPE = /\\(?:\\|u0000|ud[89a-f][0-9a-f]{2})/g;

/** JSON can escape a NUL or a lone surrogate, but SQL that extracts one gets broken text. */
export function storableJson(value: unknown): string {
  if (value === null) return 'null';
  const json = JSON.stringify(value);
  if (!json.includes('\\u')) return json;
  return json.replace(UNSTORABLE_ESCAPE, (escape) => (escape === '\\\\' ? escape : '\uFFFD'));
}

/** Inserts many rows with each statement, as a call into libsql costs more than a row does. */
export class BatchInsert {
  readonly #database: Database;
  readonly #columns: readonly string[];
  readonly #table: string;
  readonly #rowsAtOnce: number;
  #fullBatch: string | undefined;
  #values: SqlValue[] = [];

  constructor(
    database: Database,
    table: string,
    columns: readonly string[],
    rowsAtOnce = ROWS_PER_STATEMENT,
  ) {
    this.#database = database;
    this.#table = table;
    this.#columns = columns;
    this.#rowsAtOnce = rowsAtOnce;
  }

  add(...row: SqlValue[]): void {
    if (this.#values.push(...row) < this.#rowsAtOnce * this.#columns.length) return;
    this.#database.run((this.#fullBatch ??= this.#statement(this.#rowsAtOnce)), this.#values);
    this.#values = [];
  }

  finish(): void {
    if (this.#values.length === 0) return;
    this.#database.run(this.#statement(this.#values.length / this.#columns.length), this.#values);
    this.#values = [];
  }

  #statement(rows: number): string {
    const row = `(${this.#columns.map(() => '?').join()})`;
    const values = Array<string>(rows).fill(row).join();
    return `INSERT INTO ${this.#table} (${this.#columns.join()}) VALUES ${values}`;
  }
}

function storable(value: unknown, type: ColumnType): SqlValue {
  if (type === 'json') return storableJson(value);
  if (typeof value === 'boolean') return value ? 1 : 0;
  if (typeof value === 'string') return storableText(value);
  return typeof value === 'number' ? value : null;
}

/** Adds rows to a table of an open database. */
export function insertRows<Row>(database: Database, table: Table<Row>, rows: Iterable<Row>): void {
  const columns = columnsOf(table);
  const names = columns.map(({ name }) => name);
  const insert = new BatchInsert(database, table.name, names);
  for (const row of rows) {
    insert.add(...columns.map(({ field, type }) => storable(row[field], type)));
  }
  insert.finish();
}

/** Fills a table of a new file. `observe` sees each row, so that the rows need to be made only once. */
export function loadRows<Row>(
  into: BulkLoad,
  table: Table<Row>,
  rows: Iterable<Row>,
  observe?: (row: Row) => void,
): void {
  const columns = columnsOf(table);
  into.table(table.name, (loader) => {
    for (const row of rows) {
      observe?.(row);
      for (const { field, type } of columns) {
        const value = row[field];
        if (type === 'json') loader.text(storableJson(value));
        else if (typeof value === 'string') loader.text(value);
        else if (typeof value === 'number') loader.number(value);
        else if (typeof value === 'boolean') loader.number(value ? 1 : 0);
        else loader.null();
      }
      loader.endRow();
    }
  });
}

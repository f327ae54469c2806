import { pathToFileURL } from 'node:url';
import Libsql from 'libsql';
import { PageReader } from './btree/page-reader.js';
import { TableScan } from './btree/table-scan.js';
import { openBytes, type Connection, type DatabaseSource, type SqlValue } from './source.js';

export type { SqlValue } from './source.js';

function connect(location: string): Connection {
  const libsql = new Libsql(location);
  const statements = new Map<string, Libsql.Statement>();
  const prepared = (sql: string) => {
    let statement = statements.get(sql);
    if (statement === undefined) statements.set(sql, (statement = libsql.prepare(sql)));
    return statement;
  };
  return {
    exec: (sql) => void libsql.exec(sql),
    run: (sql, values) => prepared(sql).run(values).changes,
    all: (sql, values) => prepared(sql).all(values),
    close() {
      statements.clear();
      libsql.close();
    },
  };
}

/** The one wrapper around libsql, which keeps its traps out of the rest of the code. */
export class Database {
  readonly #connection: Connection;
  readonly #pages: PageReader | undefined;

  private constructor(connection: Connection, pages?: PageReader) {
    this.#connection = connection;
    this.#pages = pages;
  }

  static open(path: string): Database {
    return new Database(connect(path));
  }

  /** For a file that nothing will write again. libsql ignores its own `readonly` option. */
  static openImmutable(source: DatabaseSource): Database {
    const connection =
      typeof source === 'string'
        ? connect(`${pathToFileURL(source).href}?mode=ro&immutable=1`)
        : source.connect();
    return new Database(connection, new PageReader(openBytes(source)));
  }

  exec(sql: string): void {
    this.#connection.exec(sql);
  }

  /** Returns how many rows changed. */
  run(sql: string, values: readonly SqlValue[] = []): number {
    return this.#connection.run(sql, values);
  }

  all<Row>(sql: string, values: readonly SqlValue[] = []): Row[] {
    return this.#connection.all(sql, values) as Row[];
  }

  /** Reads a stored table's first columns without SQL. Null if there is no such table. */
  scan(table: string, columns: number): TableScan | null {
    if (this.#pages === undefined) throw new Error('Only an immutable database can be scanned.');
    const sql = "SELECT rootpage FROM main.sqlite_schema WHERE type = 'table' AND name = ?";
    const [found] = this.all<{ rootpage: number }>(sql, [table]);
    return found === undefined ? null : new TableScan(this.#pages, found.rootpage, columns);
  }

  close(): void {
    this.#pages?.close();
    this.#connection.close();
  }
}

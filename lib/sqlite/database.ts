import { pathToFileURL } from 'node:url';
import Libsql from 'libsql';
import { PageReader } from './btree/page-reader.js';
import { TableScan } from './btree/table-scan.js';

/** No booleans: binding one aborts the process inside libsql. */
export type SqlValue = string | number | null;

/** The one wrapper around libsql, which keeps its traps out of the rest of the code. */
export class Database {
  readonly #connection: Libsql.Database;
  readonly #statements = new Map<string, Libsql.Statement>();
  readonly #pages: PageReader | undefined;

  private constructor(location: string, pages?: PageReader) {
    this.#connection = new Libsql(location);
    this.#pages = pages;
  }

  static open(path: string): Database {
    return new Database(path);
  }

  /** For a file that nothing will write again. libsql ignores its own `readonly` option. */
  static openImmutable(path: string): Database {
    return new Database(`${pathToFileURL(path).href}?mode=ro&immutable=1`, new PageReader(path));
  }

  exec(sql: string): void {
    this.#connection.exec(sql);
  }

  /** Returns how many rows changed. */
  run(sql: string, values: readonly SqlValue[] = []): number {
    return this.#prepared(sql).run(values).changes;
  }

  all<Row>(sql: string, values: readonly SqlValue[] = []): Row[] {
    return this.#prepared(sql).all(values) as Row[];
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
    this.#statements.clear();
    this.#connection.close();
  }

  #prepared(sql: string): Libsql.Statement {
    let statement = this.#statements.get(sql);
    if (statement === undefined) {
      statement = this.#connection.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }
}

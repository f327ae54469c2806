import type { Database } from '../sqlite/database.js';
import { columnsOf, type AnyTable } from './schema.js';
import { rowCountOf } from './select.js';
import { writeSideTables } from './side-tables.js';

/** A table of up to this many rows is read whole in less time than its indexes take to make. */
export const FEW_ROWS = 5000;

/** The columns with which an index begins. */
export function indexedColumnsOf(database: Database, table: string): Set<string> {
  const sql = `
    SELECT (SELECT name FROM pragma_index_info(list.name) WHERE seqno = 0) AS name
    FROM pragma_index_list(?) AS list`;
  return new Set(database.all<{ name: string }>(sql, [table]).map(({ name }) => name));
}

/**
 * Callers may filter and sort by any field. In a large table, each single value gets an index, and
 * each list or object a side table.
 */
export function indexEveryField(database: Database, tables: readonly AnyTable[]): void {
  for (const table of tables) {
    if (rowCountOf(database, table.name) <= FEW_ROWS) continue;
    const indexed = indexedColumnsOf(database, table.name);
    for (const { name, type } of columnsOf(table)) {
      if (type === 'json' || indexed.has(name)) continue;
      database.exec(`CREATE INDEX ${table.name}_on_${name} ON ${table.name} (${name})`);
    }
    writeSideTables(database, table);
  }
}

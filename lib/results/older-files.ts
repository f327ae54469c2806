import type { Database } from '../sqlite/database.js';
import { definitionOf } from './definitions.js';
import { columnsOf, TABLES } from './schema.js';
import { storedColumnsOf } from './select.js';

/**
 * Gives a file the tables and columns that were added after it was written, empty and null, so
 * that no query has to ask. They are temporary objects, which SQLite looks up first; the file is
 * not touched. Returns the names of the tables that the file lacks.
 */
export function fillInAdditions(database: Database): Set<string> {
  const absent = new Set<string>();
  const statements: string[] = [];
  for (const table of TABLES) {
    const stored = storedColumnsOf(database, table.name);
    const added = columnsOf(table).filter(({ name }) => !stored.includes(name));
    if (stored.length === 0) {
      absent.add(table.name);
      statements.push(`CREATE TEMP TABLE ${definitionOf(table)}`);
    } else if (added.length > 0) {
      const nulls = added.map(({ name }) => `NULL AS ${name}`).join();
      statements.push(
        `CREATE TEMP VIEW ${table.name} AS SELECT *, ${nulls} FROM main.${table.name}`,
      );
    }
  }
  if (statements.length > 0) database.exec(`PRAGMA temp_store = memory; ${statements.join(';')}`);
  return absent;
}

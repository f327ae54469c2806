// Narrow tables beside a large one, for the filters that no index on a column answers.
import type { Database } from '../sqlite/database.js';
import { HEALTH_SQL } from './query/page-filter.js';
import { HEALTH_TABLE, isEmptySql, isKeptWhole, sideTableOf } from './query/sides.js';
import { columnsOf, PAGES, type AnyTable } from './schema.js';

/** Objects by the names of rules. Each name's values lie together, to be read without the others. */
const BY_RULE = ['extracted', 'matches'];

function write(database: Database, name: string, columns: readonly string[], rows: string): void {
  database.exec(`
    DROP TABLE IF EXISTS ${name};
    CREATE TABLE ${name} (${columns.join(', ')});
    INSERT INTO ${name} ${rows}`);
}

function writeByRule(database: Database, column: string): void {
  const name = sideTableOf(PAGES.name, `${column}_rule`);
  const rows = `
    SELECT key, pages.id, json_object(key, ${column} -> ('$."' || key || '"'))
    FROM ${sideTableOf(PAGES.name, column)} AS filled
    CROSS JOIN pages ON pages.id = filled.id, json_each(${column}) ORDER BY key, pages.id`;
  write(database, name, ['rule TEXT', 'page_id INTEGER', `${column} TEXT`], rows);
  database.exec(`CREATE INDEX ${name}_on_rule ON ${name} (rule)`);
}

/** For each list or object, the rows in which it is not empty. Pages need their findings indexed. */
export function writeSideTables(database: Database, table: AnyTable): void {
  const id = 'id INTEGER PRIMARY KEY';
  for (const { name, type } of columnsOf(table)) {
    if (type !== 'json') continue;
    const kept = isKeptWhole(name) ? [name] : [];
    const rows = `SELECT ${['id', ...kept].join()} FROM ${table.name} WHERE NOT ${isEmptySql(name)}`;
    const columns = [id, ...kept.map((column) => `${column} TEXT`)];
    write(database, sideTableOf(table.name, name), columns, rows);
  }
  if (table.name !== PAGES.name) return;
  for (const column of BY_RULE) writeByRule(database, column);
  write(database, HEALTH_TABLE, [id, 'health TEXT'], `SELECT id, ${HEALTH_SQL} FROM pages`);
}

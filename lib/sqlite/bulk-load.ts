import { IndexLoader } from './btree/index-loader.js';
import { PageFile } from './btree/page-file.js';
import { TableLoader } from './btree/table-loader.js';
import { Database } from './database.js';

/** Each table and index can be filled once. */
export interface BulkLoad {
  table(name: string, fill: (rows: TableLoader) => void): void;
  index(name: string, fill: (entries: IndexLoader) => void): void;
}

/** For a file that is written afresh if anything fails. Large sorts spill to disk. */
export const DRAFT_PRAGMAS =
  'PRAGMA journal_mode = off; PRAGMA synchronous = off; PRAGMA temp_store = file;';

function create(path: string, schema: string): Record<string, number | undefined> {
  const database = Database.open(path);
  try {
    database.exec(`${DRAFT_PRAGMAS} BEGIN; ${schema} COMMIT`);
    const sql = 'SELECT json_group_object(name, rootpage) AS json FROM sqlite_schema';
    return JSON.parse(database.all<{ json: string }>(sql)[0]?.json ?? '{}') as Record<
      string,
      number
    >;
  } finally {
    database.close();
  }
}

/** Makes a new database with `schema`, and lets `load` fill it. SQLite reads it like any other. */
export function bulkLoad(path: string, schema: string, load: (into: BulkLoad) => void): void {
  const roots = create(path, schema);
  const rootOf = (name: string) => {
    const root = roots[name];
    if (root === undefined) throw new Error(`The schema has no ${name}.`);
    return root;
  };
  const file = new PageFile(path);
  try {
    load({
      table(name, fill) {
        const rows = new TableLoader(file, rootOf(name));
        fill(rows);
        rows.finish();
      },
      index(name, fill) {
        const entries = new IndexLoader(file, rootOf(name));
        fill(entries);
        entries.finish();
      },
    });
    file.finish();
  } finally {
    file.close();
  }
}

import type { Change, SettingDigest } from '../results/change-rows.js';
import { definitionOf } from '../results/definitions.js';
import { indexEveryField } from '../results/field-indexes.js';
import { insertRows, storableJson } from '../results/insert.js';
import { APPLICATION_ID, CHANGES, FORMAT_VERSION, SETTING_DIGESTS } from '../results/schema.js';
import type { Summary } from '../results/summary.js';
import { DRAFT_PRAGMAS } from '../sqlite/bulk-load.js';
import { Database } from '../sqlite/database.js';

/** Only for a draft, which is thrown away if this fails. */
export function amendResult(path: string, write: (database: Database) => void): void {
  const database = Database.open(path);
  try {
    database.exec(`${DRAFT_PRAGMAS} BEGIN`);
    write(database);
    database.exec('COMMIT');
  } finally {
    database.close();
  }
}

export function storeSettingDigests(path: string, digests: readonly SettingDigest[]): void {
  amendResult(path, (database) => insertRows(database, SETTING_DIGESTS, digests));
}

/** Puts the changes and the summary that tells of them into a run's new result file. */
export function storeChanges(path: string, summary: Summary, changes: Iterable<Change>): void {
  amendResult(path, (database) => {
    insertRows(database, CHANGES, changes);
    indexEveryField(database, [CHANGES]);
    database.run('UPDATE summary SET json = ?', [storableJson(summary)]);
  });
}

/** A result file that holds nothing but a summary and changes. */
export function writeComparisonFile(
  path: string,
  summary: Summary,
  changes: Iterable<Change>,
): void {
  amendResult(path, (database) => {
    database.exec(`
      CREATE TABLE summary (json TEXT);
      INSERT INTO summary (json) VALUES (NULL);
      CREATE TABLE ${definitionOf(CHANGES)};
      CREATE INDEX changes_by_kind ON changes (kind);
      PRAGMA user_version = ${FORMAT_VERSION};
      PRAGMA application_id = ${APPLICATION_ID}`);
  });
  storeChanges(path, summary, changes);
}

import type { SearchTexts } from '../audit/extraction.js';
import type { PageRow } from '../audit/rows.js';
import { Terms } from '../search/terms.js';
import type { Language } from '../settings/extraction.js';
import { InputError } from '../settings/parse.js';
import type { Database } from '../sqlite/database.js';
import { BatchInsert } from './insert.js';
import { markOf, type Among, type QueryPage } from './query/query.js';

// The ascii tokenizer only splits at the spaces between our terms. A row's id is its page's.
const CREATE_INDEX = `
CREATE TABLE search_settings (language TEXT);
CREATE VIRTUAL TABLE search_index USING fts5(
  title, description, h1, h2, content = '', tokenize = 'ascii'
)`;
const COLUMNS = ['title', 'description', 'h1', 'h2'] as const;
const WEIGHTS = '10, 3, 6, 2';
/** Each statement leaves a segment of the index, to be merged with the others. */
const PAGES_A_STATEMENT = 4000;
const MAX_TERMS = 20;

export interface Search {
  words: string;
  /** Only the pages that have every word. */
  all?: boolean;
  among?: Among;
  limit: number;
  cursor?: string;
}

export interface SearchHit extends Pick<PageRow, 'url' | 'title' | 'metaDescription'> {
  /** How many of the terms it has. */
  termsFound: number;
  /** BM25. It compares only within one search. */
  score: number;
}

export interface SearchAnswer extends QueryPage<SearchHit> {
  total: number;
  language: Language;
  /** The words, as they were stemmed. */
  terms: string[];
}

export function writeSearchIndex(database: Database, { language, texts }: SearchTexts): void {
  database.exec(CREATE_INDEX);
  database.run('INSERT INTO search_settings VALUES (?)', [language]);
  const terms = new Terms(language);
  const insert = new BatchInsert(
    database,
    'search_index',
    ['rowid', ...COLUMNS],
    PAGES_A_STATEMENT,
  );
  for (const page of texts()) {
    insert.add(page.place + 1, ...COLUMNS.map((column) => terms.of(page[column]).join(' ')));
  }
  insert.finish();
}

function languageOf(database: Database): Language | undefined {
  const tables = database.all("SELECT 1 FROM sqlite_schema WHERE name = 'search_settings'");
  if (tables.length === 0) return undefined;
  return database.all<{ language: Language }>('SELECT language FROM search_settings')[0]?.language;
}

function termsOf(words: string, language: Language): string[] {
  const terms = [...new Set(new Terms(language).of(words))];
  if (terms.length === 0) throw new InputError('The search has no word, only signs or spaces.');
  if (terms.length > MAX_TERMS) throw new InputError(`A search has at most ${MAX_TERMS} words.`);
  return terms;
}

function offsetOf(cursor: string | undefined, mark: string): number {
  if (cursor === undefined) return 0;
  const digits = cursor.startsWith(mark) ? cursor.slice(mark.length) : '';
  if (/^\d{1,9}$/.test(digits)) return Number(digits);
  throw new InputError(
    'cursor: is not a `nextCursor` of this search. Keep its words; after a new analysis, begin again.',
  );
}

/**
 * The pages with the most terms first, and among those the best by BM25. Null for a file without
 * an index. `file` names the result, whose cursors are no good for another.
 */
export function searchPages(database: Database, search: Search, file = ''): SearchAnswer | null {
  const language = languageOf(database);
  if (language === undefined) return null;
  const { words, all = false, among, limit, cursor } = search;
  const terms = termsOf(words, language);
  // A term has no quote in it, so in quotes it cannot be syntax.
  const phrases = terms.map((term) => `"${term}"`);
  const query = phrases.join(all ? ' AND ' : ' OR ');
  const mark = markOf([file, query, among?.filter]);
  const offset = offsetOf(cursor, mark);

  const matching = 'FROM search_index WHERE search_index MATCH ?';
  const hits = among ? `${matching} AND +rowid IN (${among.ids.sql})` : matching;
  const values = [query, ...(among?.ids.values ?? [])];
  const found = phrases.map(() => `(rowid IN (SELECT rowid ${matching}))`).join(' + ');
  const order = 'ORDER BY termsFound DESC, score DESC, page';
  const items = database.all<SearchHit>(
    `SELECT url, title, meta_description AS metaDescription, termsFound, score FROM (
       SELECT rowid AS page, ${found} AS termsFound, -bm25(search_index, ${WEIGHTS}) AS score
       ${hits} ${order} LIMIT ? OFFSET ?
     ) JOIN pages ON pages.id = page ${order}`,
    [...phrases, ...values, limit, offset],
  );
  const [{ total } = { total: 0 }] = database.all<{ total: number }>(
    `SELECT count(*) AS total ${hits}`,
    values,
  );
  const shown = offset + items.length;
  return { items, total, nextCursor: shown < total ? `${mark}${shown}` : null, language, terms };
}

import { NOT_A_URL, readCell } from './cell.js';
import { findLayout, headerNames, type Layout } from './column.js';
import { UrlListError } from './error.js';
import { excerpt } from './excerpt.js';
import { withoutGzip } from './gzip.js';
import { filledCells, isComment, type Row, type Table } from './row.js';
import { readTextTable } from './text-table.js';
import { NEEDS_BASE, readUrls } from './urls.js';

export { UrlListError };

export interface UrlList {
  /** Serialised, without fragment, in the file's order, each once. */
  urls: string[];
  /** Every row that is neither blank nor the header, and gave no URL. */
  rejected: { line: number; text: string; problem: string }[];
  /** How the file was read, in sentences. */
  note: string;
}

export interface UrlListOptions {
  /** The start URL, which completes paths. */
  base?: string;
  /** A header name, or a number from 1. */
  column?: string;
}

interface Source {
  table: Table;
  description: string;
}

const ZIP = '504b0304';
const COMPOUND_FILE = 'd0cf11e0';
const MAX_NAMES_SHOWN = 20;

const quote = (text: string) => JSON.stringify(excerpt(text));

export async function openSources(file: Buffer, { column }: UrlListOptions): Promise<Source[]> {
  const bytes = withoutGzip(file);
  const signature = bytes.toString('hex', 0, 4);
  if (signature === COMPOUND_FILE) {
    throw new UrlListError(
      'The list is an old .xls file, or a workbook with a password. Save it as plain xlsx or CSV.',
    );
  }
  if (signature !== ZIP) return [readTextTable(bytes, /^\s*\d+\s*$/.test(column ?? ''))];
  const { readWorkbook } = await import('./xlsx.js');
  return (await readWorkbook(bytes)).map(({ name, table }) => ({
    table,
    description: `Read the sheet ${quote(name)}.`,
  }));
}

function describeLayout({ column, header, chosenBy, counts }: Layout): string[] {
  const sentences = header === undefined ? [] : [`Line ${header.line} is the header.`];
  if (counts.length === 1) return sentences;
  const name = header?.cells[column];
  const reason = { caller: 'as asked', name: 'by its name', count: 'as it has the most' }[chosenBy];
  const others = counts.filter((count, index) => count > 0 && index !== column).length;
  sentences.push(
    `URLs are from column ${column + 1}${name ? ` (${quote(name)})` : ''}, ${reason}.`,
  );
  if (others === 1) sentences.push('1 other column has URLs too.');
  if (others > 1) sentences.push(`${others} other columns have URLs too.`);
  return sentences;
}

/** Why a row is not data, whatever its cell holds. */
function problemOfRow(row: Row, { column, header }: Layout): string | null {
  if (isComment(row)) return 'a comment';
  if (header !== undefined && row.line < header.line && filledCells(row) < filledCells(header)) {
    return 'a title above the header';
  }
  return row.cells[column] ? null : `column ${column + 1} is empty`;
}

function readSource({ table, description }: Source, layout: Layout, base?: string): UrlList {
  const rows = table.rows.filter((row) => row !== layout.header);
  const problems = rows.map((row) => problemOfRow(row, layout));
  const cells = rows.map((row, index) => (problems[index] ? '' : (row.cells[layout.column] ?? '')));
  const urls = new Set<string>();
  const rejected: UrlList['rejected'] = [];
  const readings = readUrls(cells, base);
  for (const [index, row] of rows.entries()) {
    const reading = readings[index] ?? { problem: NOT_A_URL };
    if ('url' in reading) {
      urls.add(reading.url);
    } else {
      const problem = problems[index] ?? reading.problem;
      rejected.push({ line: row.line, text: excerpt(table.textOf(row)), problem });
    }
  }

  const note = [description, ...describeLayout(layout)];
  const duplicates = rows.length - rejected.length - urls.size;
  if (duplicates > 0) note.push(`${duplicates} duplicate${duplicates > 1 ? 's' : ''} removed.`);
  return { urls: [...urls], rejected, note: note.join(' ') };
}

function unknownColumn(sources: readonly Source[], column: string): UrlListError {
  const rows = sources.flatMap(({ table }) => table.rows);
  const width = rows.reduce((widest, { cells }) => Math.max(widest, cells.length), 1);
  const names = new Set(sources.flatMap(({ table }) => headerNames(table.rows)));
  const shown = [...names].slice(0, MAX_NAMES_SHOWN).map(quote).join(', ');
  return new UrlListError(
    `The list has no column ${quote(column)}. Give a number from 1 to ${width}` +
      (shown === '' ? '.' : `, or a name: ${shown}.`),
  );
}

function noUrl(
  sources: readonly Source[],
  lists: readonly UrlList[],
  { base, column }: UrlListOptions,
): UrlListError {
  const opening = `The list holds no URL${column === undefined ? '' : ` in column ${quote(column)}`}`;
  const rows = sources.flatMap(({ table }) => table.rows);
  if (rows.length === 0) return new UrlListError(`${opening}: it is empty.`);
  if (/^<[?!a-z]/i.test(rows[0]?.cells[0] ?? '')) {
    return new UrlListError(`${opening}: it is XML or HTML. Give a sitemap or feed by its URL.`);
  }
  const hasPath = (row: Row) => row.cells.some((cell) => readCell(cell).kind === 'path');
  if (base === undefined && column === undefined && rows.some(hasPath)) {
    return new UrlListError(`${opening}, only paths: ${NEEDS_BASE}.`);
  }
  const rejected = lists.flatMap((list) => list.rejected);
  const example = rejected.find(({ problem }) => problem !== NOT_A_URL) ?? rejected[0];
  if (example === undefined) return new UrlListError(`${opening}.`);
  const { line, text, problem } = example;
  return new UrlListError(`${opening}. Line ${line}, ${JSON.stringify(text)}: ${problem}.`);
}

/** Reads a list of URLs from CSV, TSV, plain text or xlsx, gzipped or not, which it tells apart by the bytes. */
export async function readUrlList(bytes: Buffer, options: UrlListOptions = {}): Promise<UrlList> {
  const { base, column } = options;
  const sources = await openSources(bytes, options);
  const lists: UrlList[] = [];
  for (const source of sources) {
    const layout = findLayout(source.table.rows, base !== undefined, column);
    if (layout === null) continue;
    const list = readSource(source, layout, base);
    // A sheet of notes or search queries may mention the site without being the list.
    const isList = layout.chosenBy !== 'count' || list.urls.length >= list.rejected.length;
    if (list.urls.length > 0 && isList) return list;
    lists.push(list);
  }
  const list = lists.find(({ urls }) => urls.length > 0);
  if (list !== undefined) return list;
  const isEmpty = sources.every(({ table }) => table.rows.length === 0);
  if (column !== undefined && lists.length === 0 && !isEmpty) throw unknownColumn(sources, column);
  throw noUrl(sources, lists, options);
}

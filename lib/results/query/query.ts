import { createHash } from 'node:crypto';
import type { PageRow } from '../../audit/rows.js';
import { InputError } from '../../settings/parse.js';
import type { Database } from '../../sqlite/database.js';
import {
  allOf,
  columnOf,
  fieldClausesOf,
  type Clause,
  type CompoundClause,
  type FieldClause,
  type Where,
} from './conditions.js';
import { finderOf } from './finder.js';
import type { Place } from './link-search.js';
import { planFor } from './plan.js';
import { SOURCES, type Source } from './sources.js';

/** Half of what a Lambda may answer with. A page with more ends early. */
const BYTES_A_PAGE = 3_000_000;

export interface Query<Row> {
  where?: Where<Row>;
  /** Our own SQL, which must hold too. */
  also?: CompoundClause;
  /** The same, in parts that an index may answer. */
  alsoFields?: readonly FieldClause[];
  /** A field, with `-` before it for the greatest first. Rows without a value come last. */
  sort?: string;
  limit: number;
  cursor?: string;
  /** Also counts every row that matches. */
  total?: boolean;
}

type Filters<Row> = Pick<Query<Row>, 'where' | 'also' | 'alsoFields'>;

export interface QueryPage<Row> {
  items: Row[];
  nextCursor: string | null;
  total?: number;
}

/** A cursor is a row's id, with a mark of the list that it is a place in. */
export function markOf(list: unknown): string {
  return createHash('sha256').update(JSON.stringify(list)).digest('base64url').slice(0, 6);
}

function lastRowOf(database: Database, from: string, column: string, mark: string, cursor: string) {
  const id = cursor.startsWith(mark) ? /^\d{1,15}$/.exec(cursor.slice(mark.length))?.[0] : null;
  const sql = `SELECT id, ${column} AS value FROM ${from} WHERE id = ?`;
  const [row] = id ? database.all<Place>(sql, [Number(id)]) : [];
  if (row !== undefined) return row;
  throw new InputError(
    'cursor: is not a `nextCursor` of this list. Keep the filters and the order of the first page; after a new analysis, begin again.',
  );
}

function sortColumnOf<Row>(source: Source<Row>, sort: string | undefined): string | undefined {
  if (sort === undefined) return source.order;
  const { name, field, type } = columnOf(source, sort.replace(/^-/, ''));
  if (type === 'json') throw new InputError(`sort: ${field} is no single value.`);
  return name;
}

/** A query's conditions in parts, and as the one clause that marks its cursors. */
function conditionsOf<Row>(
  database: Database,
  source: Source<Row>,
  { where = {}, also, alsoFields = [] }: Filters<Row>,
): { fields: FieldClause[]; filter: Clause } {
  const asked = fieldClausesOf(database, source, where);
  const fields = [...asked, ...alsoFields];
  if (also !== undefined && also.sql !== allOf([]).sql) {
    fields.push(...(also.parts ?? [{ ...also, column: '' }]));
  }
  // Cursors outlive a release, so this text must stay as it is, redundant terms included.
  return { fields, filter: allOf([allOf(asked), ...(also ? [also] : []), ...alsoFields]) };
}

export interface Among {
  /** Names them in cursors. */
  filter: Clause;
  /** Selects their ids. */
  ids: Clause;
}

/** The pages that match, for a search among them. */
export function pagesAmong(database: Database, filters: Filters<PageRow>): Among {
  const { fields, filter } = conditionsOf(database, SOURCES.pages, filters);
  const { rows, total } = planFor(database, SOURCES.pages, fields, undefined);
  const { from, where } = typeof total === 'number' ? rows : total;
  return { filter, ids: { ...where, sql: `SELECT id FROM ${from} WHERE ${where.sql}` } };
}

/** One page of a table. `file` names the result, whose cursors are no good for another. */
export function queryRows<Row>(
  database: Database,
  source: Source<Row>,
  query: Query<Row>,
  file = '',
): QueryPage<Row> {
  const from = source.from ?? source.name;
  const { sort, limit, cursor, total = false } = query;
  const { fields, filter } = conditionsOf(database, source, query);
  const column = sortColumnOf(source, sort);
  const mark = markOf([file, source.name, sort, filter]);
  const last =
    cursor === undefined ? null : lastRowOf(database, from, column ?? 'id', mark, cursor);

  const isDescending = sort?.startsWith('-') ?? false;
  const finder = finderOf(database, source, fields, { column, isDescending, last });
  const rows = finder.first(limit + 1);

  const items: Row[] = [];
  let [bytes, lastId] = [0, 0];
  for (const { id, ...item } of rows.slice(0, limit)) {
    bytes += Buffer.byteLength(JSON.stringify(item));
    if (bytes > BYTES_A_PAGE && items.length > 0) break;
    items.push(item as Row);
    lastId = id;
  }
  const page = { items, nextCursor: rows.length > items.length ? `${mark}${lastId}` : null };
  if (!total) return page;
  const isAll = cursor === undefined && page.nextCursor === null;
  return { ...page, total: isAll ? items.length : finder.total() };
}

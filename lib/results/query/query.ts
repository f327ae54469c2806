import { createHash } from 'node:crypto';
import { InputError } from '../../settings/parse.js';
import type { Database, SqlValue } from '../../sqlite/database.js';
import type { Table } from '../schema.js';
import { selectRows } from '../select.js';
import {
  allOf,
  columnOf,
  fieldClausesOf,
  type Clause,
  type FieldClause,
  type Where,
} from './conditions.js';
import { planFor, type Plan } from './plan.js';
import type { Source } from './sources.js';

/** Half of what a Lambda may answer with. A page with more ends early. */
const BYTES_A_PAGE = 3_000_000;

export interface Query<Row> {
  where?: Where<Row>;
  /** Our own SQL, which must hold too. */
  also?: Clause;
  /** The same, in parts that an index may answer. */
  alsoFields?: readonly FieldClause[];
  /** A field, with `-` before it for the greatest first. Rows without a value come last. */
  sort?: string;
  limit: number;
  cursor?: string;
  /** Also counts every row that matches. */
  total?: boolean;
}

export interface QueryPage<Row> {
  items: Row[];
  nextCursor: string | null;
  total?: number;
}

/** A run of rows that one index gives in order. */
interface Stretch extends Clause {
  orderBy: string;
}

function stretchesOf(
  column: string | undefined,
  isDescending: boolean,
  last: { id: number; value: SqlValue } | null,
): Stretch[] {
  const [beyond, direction] = isDescending ? ['<', 'DESC'] : ['>', 'ASC'];
  const byId = (sql: string, ...values: SqlValue[]): Stretch => ({
    sql: last === null ? sql : `${sql} AND id ${beyond} ?`,
    values: last === null ? values : [...values, last.id],
    orderBy: `id ${direction}`,
  });
  if (column === undefined) return [byId('1')];
  if (last?.value === null) return [byId(`${column} IS NULL`)];
  const orderBy = `${column} ${direction}, id ${direction}`;
  const empty = { sql: `${column} IS NULL`, values: [], orderBy: `id ${direction}` };
  if (last === null) return [{ sql: `${column} IS NOT NULL`, values: [], orderBy }, empty];
  const further = { sql: `${column} ${beyond} ?`, values: [last.value], orderBy };
  return [byId(`${column} = ?`, last.value), further, empty];
}

/** A cursor is a row's id, with a mark of the list that it is a place in. */
export function markOf(list: unknown): string {
  return createHash('sha256').update(JSON.stringify(list)).digest('base64url').slice(0, 6);
}

function lastRowOf(database: Database, from: string, column: string, mark: string, cursor: string) {
  const id = cursor.startsWith(mark) ? /^\d{1,15}$/.exec(cursor.slice(mark.length))?.[0] : null;
  const sql = `SELECT id, ${column} AS value FROM ${from} WHERE id = ?`;
  const [row] = id ? database.all<{ id: number; value: SqlValue }>(sql, [Number(id)]) : [];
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

function totalOf(database: Database, { total }: Plan): number {
  if (typeof total === 'number') return total;
  const count = `SELECT count(*) AS total FROM ${total.from} WHERE ${total.where.sql}`;
  return database.all<{ total: number }>(count, total.where.values)[0]?.total ?? 0;
}

/** One page of a table. `file` names the result, whose cursors are no good for another. */
export function queryRows<Row>(
  database: Database,
  source: Source<Row>,
  { where = {}, also, alsoFields = [], sort, limit, cursor, total = false }: Query<Row>,
  file = '',
): QueryPage<Row> {
  const from = source.from ?? source.name;
  const asked = fieldClausesOf(database, source, where);
  const fields = [...asked, ...alsoFields];
  if (also !== undefined && also.sql !== allOf([]).sql) fields.push({ ...also, column: '' });
  const column = sortColumnOf(source, sort);
  // Cursors outlive a release, so this text must stay as it is, redundant terms included.
  const filter = allOf([allOf(asked), ...(also ? [also] : []), ...alsoFields]);
  const mark = markOf([file, source.name, sort, filter]);
  const last =
    cursor === undefined ? null : lastRowOf(database, from, column ?? 'id', mark, cursor);

  const plan = planFor(database, source, fields, column);
  const table = { name: plan.rows.from, fields: { ...source.fields, id: 'integer' } };
  const rows: (Row & { id: number })[] = [];
  for (const stretch of stretchesOf(column, sort?.startsWith('-') ?? false, last)) {
    if (rows.length > limit) break;
    const { sql, values } = allOf([plan.rows.where, stretch]);
    const clauses = `WHERE ${sql} ORDER BY ${stretch.orderBy} LIMIT ?`;
    const wanted = [...values, limit + 1 - rows.length];
    rows.push(...selectRows(database, table as Table<Row & { id: number }>, clauses, wanted));
  }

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
  return { ...page, total: isAll ? items.length : totalOf(database, plan) };
}

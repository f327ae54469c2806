import type { Database, SqlValue } from '../../sqlite/database.js';
import type { Table } from '../schema.js';
import { selectRows } from '../select.js';
import { allOf, type Clause, type FieldClause } from './conditions.js';
import { LinkSearch, type Order, type Place } from './link-search.js';
import { needsLinkKinds, planFor, unindexed, type Plan, type Selection } from './plan.js';
import type { Source } from './sources.js';

/** So many links are read in order first, as that is the quickest way to a page of common ones. */
const LINKS_TRIED = 20_000;

/** A run of rows that one index gives in order. */
interface Stretch extends Clause {
  orderBy: string;
}

function stretchesOf(
  column: string | undefined,
  isDescending: boolean,
  last: Place | null,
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

function totalOf(database: Database, { total }: Plan): number {
  if (typeof total === 'number') return total;
  const count = `SELECT count(*) AS total FROM ${total.from} WHERE ${total.where.sql}`;
  return database.all<{ total: number }>(count, total.where.values)[0]?.total ?? 0;
}

/** How to get the first rows in an order, and how many there are in all. */
interface Finder<Row> {
  first(count: number): (Row & { id: number })[];
  total(): number;
}

type Sorting = Omit<Order, 'column'> & { column: string | undefined };

function withId<Row>({ fields }: Source<Row>, from: string) {
  return { name: from, fields: { ...fields, id: 'integer' } } as Table<Row & { id: number }>;
}

function firstRows<Row>(
  database: Database,
  source: Source<Row>,
  { from, where }: Selection,
  { column, isDescending, last }: Sorting,
  count: number,
): (Row & { id: number })[] {
  const rows: (Row & { id: number })[] = [];
  for (const stretch of stretchesOf(column, isDescending, last)) {
    if (rows.length === count) break;
    const { sql, values } = allOf([where, stretch]);
    const clauses = `WHERE ${sql} ORDER BY ${stretch.orderBy} LIMIT ?`;
    const wanted = [...values, count - rows.length];
    rows.push(...selectRows(database, withId(source, from), clauses, wanted));
  }
  return rows;
}

function byKinds<Row>(
  database: Database,
  source: Source<Row>,
  fields: readonly FieldClause[],
  order: Order,
): Finder<Row> {
  const search = new LinkSearch(database, fields);
  const rowsIn = (from: string, clauses: string, values: SqlValue[]) =>
    selectRows(database, withId(source, from), clauses, values);
  // A result has kinds only if its links are stored in the order of their sources.
  const near = (count: number) => {
    const { sql, values } = allOf(fields.map(unindexed));
    const after = order.last?.id ?? 0;
    const clauses = `WHERE ${sql} AND id > ? AND id <= ? ORDER BY id LIMIT ?`;
    return rowsIn(source.from ?? source.name, clauses, [
      ...values,
      after,
      after + LINKS_TRIED,
      count,
    ]);
  };
  return {
    first(count) {
      const tried = order.column === source.order ? near(count) : [];
      if (tried.length === count) return tried;
      const { sql, values } = search.first(count, order);
      return rowsIn(sql, 'ORDER BY place', values);
    },
    total: () => search.count(),
  };
}

export function finderOf<Row>(
  database: Database,
  source: Source<Row>,
  fields: readonly FieldClause[],
  order: Sorting,
): Finder<Row> {
  const { column } = order;
  if (source.stored === 'link_ids' && column && needsLinkKinds(database, fields, column)) {
    return byKinds(database, source, fields, { ...order, column });
  }
  const plan = planFor(database, source, fields, column);
  return {
    first: (count) => firstRows(database, source, plan.rows, order, count),
    total: () => totalOf(database, plan),
  };
}

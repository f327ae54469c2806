// Left to itself, SQLite takes one index and reads every row that this lets through, to test or
// sort it. For a large table, these plans settle from indexes alone which rows a page has.
// A `+` before a term keeps SQLite from choosing an index by it.
import type { Database } from '../../sqlite/database.js';
import { FEW_ROWS, indexedColumnsOf } from '../field-indexes.js';
import { rowCountOf } from '../select.js';
import { allOf, type Clause, type FieldClause } from './conditions.js';
import { hasTable } from './sides.js';
import type { Source } from './sources.js';

/** So few rows are quicker read and sorted than found in the index of the order. */
const A_HANDFUL = 100;
/** From this share on, a page of links is soon found by reading them in order. */
const COMMON_LINKS = 1 / 200;
const MOST_LINKS_SORTED = 50_000;
/** The links of a source lie together, so this many are quickly read. */
const LINKS_OF_A_FEW = 1000;

export interface Selection {
  from: string;
  where: Clause;
}

export interface Plan {
  rows: Selection;
  /** The number of rows, or how to count them. */
  total: Selection | number;
}

export const unindexed = ({ sql, values }: Clause): Clause => ({ sql: `+(${sql})`, values });

function idsOf(table: string, { sql, ids }: FieldClause): string {
  return ids ?? `SELECT id FROM ${table} WHERE ${sql}`;
}

function hasOver(database: Database, most: number, table: string, field: FieldClause): boolean {
  const sql = `SELECT 1 FROM (${idsOf(table, field)}) LIMIT 1 OFFSET ?`;
  return database.all(sql, [...field.values, most]).length > 0;
}

function throughSide(database: Database, field: FieldClause): FieldClause {
  if (field.side === undefined || !hasTable(database, field.side.table)) return field;
  const { ids, values } = field.side;
  return { sql: `id IN (${ids})`, values, ids, column: 'id' };
}

function tablePlan(
  database: Database,
  table: string,
  asked: readonly FieldClause[],
  order: string | undefined,
): Plan {
  const fields = asked.map((field) => throughSide(database, field));
  const indexed = indexedColumnsOf(database, table).add('id');
  const quick = fields.filter(({ column }) => indexed.has(column));
  const slow = fields.filter(({ column }) => !indexed.has(column));
  const amongIds = (field: FieldClause) => ({
    sql: `id IN (${idsOf(table, field)})`,
    values: field.values,
  });

  const rare = quick.find((field) => !hasOver(database, A_HANDFUL, table, field));
  if (rare !== undefined) {
    const others = asked.filter((_, at) => fields[at] !== rare).map(unindexed);
    const rows = { from: `${table} NOT INDEXED`, where: allOf([amongIds(rare), ...others]) };
    return { rows, total: rows };
  }
  const ledBy = (leader: FieldClause | undefined, lead: Clause | undefined = leader): Selection => {
    const others = quick.filter((field) => field !== leader).map(amongIds);
    return {
      from: table,
      where: allOf([...(lead ? [lead] : []), ...[...others, ...slow].map(unindexed)]),
    };
  };
  const ofOneIndex = quick.filter(({ ids }) => ids === undefined);
  const oneValue = quick.find(({ isOneValue }) => isOneValue);
  const total = ledBy(oneValue ?? ofOneIndex[0]);
  if (order !== undefined)
    return { rows: ledBy(ofOneIndex.find(({ column }) => column === order)), total };
  const [first] = quick;
  return { rows: oneValue || !first ? total : ledBy(first, amongIds(first)), total };
}

/** The links to many targets come from their index unsorted, which is no good for a great many. */
function linksInOrder(database: Database, fields: readonly FieldClause[], links: number): Clause {
  const most = Math.min(MOST_LINKS_SORTED, Math.ceil(links * COMMON_LINKS));
  const isCommon = (field: FieldClause) =>
    field.column === 'target_id' && !field.isOneValue && hasOver(database, most, 'link_ids', field);
  return allOf(fields.map((field) => (isCommon(field) ? unindexed(field) : field)));
}

function isOneTarget({ column, isOneValue = false }: FieldClause): boolean {
  return column === 'target_id' && isOneValue;
}

/** Whether one index of `link_ids` gives just these links, in this order. */
function isOfOneIndex([only, other]: readonly FieldClause[], order: string): boolean {
  if (only === undefined) return ['source_id', 'source', 'target'].includes(order);
  if (other !== undefined || order !== 'source_id') return false;
  return only.column === 'source_id' || isOneTarget(only);
}

/** Whether links are better found by their kinds than through the indexes of `link_ids`. */
export function needsLinkKinds(
  database: Database,
  fields: readonly FieldClause[],
  order: string,
): boolean {
  const leavesFew = (field: FieldClause) =>
    field.column === 'source_id'
      ? !hasOver(database, LINKS_OF_A_FEW, 'link_ids', field)
      : isOneTarget(field) && !hasOver(database, A_HANDFUL, 'link_ids', field);
  if (isOfOneIndex(fields, order)) return false;
  return hasTable(database, 'link_kinds') && !fields.some(leavesFew);
}

/** `order` is the column to sort by, if any. */
export function planFor<Row>(
  database: Database,
  source: Source<Row>,
  fields: readonly FieldClause[],
  order: string | undefined,
): Plan {
  const { name, from = name, stored = name, fromSortedBy } = source;
  const asAsked = { from, where: allOf(fields) };
  const count = rowCountOf(database, stored);
  if (fields.length === 0)
    return { rows: { ...asAsked, from: fromSortedBy?.[order ?? ''] ?? from }, total: count };
  if (count <= FEW_ROWS) return { rows: asAsked, total: asAsked };
  if (from === name) return tablePlan(database, name, fields, order);
  const isOfIds = fields.every(({ column }) => column.endsWith('_id'));
  return {
    rows: order === source.order ? { from, where: linksInOrder(database, fields, count) } : asAsked,
    total: isOfIds ? { ...asAsked, from: stored } : asAsked,
  };
}

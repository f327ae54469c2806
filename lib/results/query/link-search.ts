// Finds a page of links in `link_kinds` and `link_lists`. SQL picks the kinds and the sources that
// match and ranks them in the order asked for; one pass over the lists then finds their links.
import type { Database, SqlValue } from '../../sqlite/database.js';
import { rowCountOf, selectJson } from '../select.js';
import { allOf, type Clause, type FieldClause } from './conditions.js';

const LISTS_A_READ = 2000;

/** A row, and its value in the sort column. */
export interface Place {
  id: number;
  value: SqlValue;
}

export interface Order {
  column: string;
  isDescending: boolean;
  /** Of the page before. */
  last: Place | null;
}

/** Ids that match. Those with the same value in the sort column have the same rank. */
interface Ranking {
  /** By id. 0 for no match. */
  ranks: Int32Array;
  /** Of the cursor's value, if that matches. */
  lastRank: number;
  /** Their links lie between these sources. */
  first: number;
  last: number;
}

interface Ranked {
  table: string;
  from: string;
  /** The SQL for a group's first and last source. */
  span: string;
}

const KINDS: Ranked = {
  table: 'link_kinds',
  from: 'link_kinds',
  span: 'min(first_source), max(last_source)',
};
const KINDS_WITH_TARGETS: Ranked = {
  ...KINDS,
  from: `(
    SELECT kind.*, url AS target FROM link_kinds AS kind CROSS JOIN urls ON urls.id = target_id)`,
};
const SOURCES: Ranked = {
  table: 'urls',
  from: '(SELECT id, id AS source_id, url AS source FROM urls)',
  span: 'min(id), max(id)',
};

type List = [source: number, firstLink: number, kinds: number[]];
type Found = [rank: number, id: number, source: number, kind: number];

function fromCursorOn({ column, isDescending, last }: Order): Clause {
  if (last === null) return allOf([]);
  if (last.value === null) return { sql: `${column} IS NULL`, values: [] };
  const sql = `(${column} ${isDescending ? '<=' : '>='} ? OR ${column} IS NULL)`;
  return { sql, values: [last.value] };
}

/** Without an order, all have one rank. `most` limits the ranks. */
function rankingOf(
  database: Database,
  { table, from, span }: Ranked,
  filter: Clause,
  order?: Order,
  most = -1,
): Ranking {
  const { sql, values } = order ? allOf([filter, fromCursorOn(order)]) : filter;
  const direction = order?.isDescending ? 'DESC' : 'ASC';
  const groups = order
    ? `GROUP BY ${order.column} ORDER BY ${order.column} ${direction} NULLS LAST LIMIT ${most}`
    : '';
  const select = `
    SELECT json_group_array(json(part)) AS json FROM (
      SELECT json_array(${order?.column ?? 'NULL'} IS ?, ${span}, json_group_array(id)) AS part
      FROM ${from} WHERE ${sql} ${groups})`;
  type Group = [isLast: number, first: number | null, last: number | null, ids: number[]];
  const found = selectJson(database, select, [order?.last?.value ?? null, ...values]) as Group[];
  const ranks = new Int32Array(rowCountOf(database, table) + 1);
  const ranking = { ranks, lastRank: 0, first: Infinity, last: 0 };
  found.forEach(([isLast, first, last, ids], at) => {
    for (const id of ids) ranks[id] = at + 1;
    if (isLast === 1) ranking.lastRank = at + 1;
    ranking.first = Math.min(ranking.first, first ?? Infinity);
    ranking.last = Math.max(ranking.last, last ?? 0);
  });
  return ranking;
}

function* listsBetween(database: Database, first: number, last: number, isDescending = false) {
  const select = `
    SELECT '[' || coalesce(group_concat('[' || id || ',' || first_link || ',' || kinds || ']'), '')
      || ']' AS json FROM link_lists WHERE id BETWEEN ? AND ?`;
  for (let done = 0; done <= last - first; done += LISTS_A_READ) {
    const range = isDescending
      ? [Math.max(first, last - done - LISTS_A_READ + 1), last - done]
      : [first + done, Math.min(last, first + done + LISTS_A_READ - 1)];
    const lists = selectJson(database, select, range) as List[];
    yield* isDescending ? lists.reverse() : lists;
  }
}

export class LinkSearch {
  readonly #database: Database;
  readonly #ofKinds: Clause;
  /** Null if links from anywhere will do. */
  readonly #ofSources: Clause | null;

  constructor(database: Database, fields: readonly FieldClause[]) {
    const ofSources = fields.filter(({ column }) => column === 'source_id');
    this.#database = database;
    this.#ofKinds = allOf(fields.filter((field) => !ofSources.includes(field)));
    this.#ofSources = ofSources.length === 0 ? null : allOf(ofSources);
  }

  /** The first links in the order, as a table like `links` with the values that it binds. */
  first(count: number, order: Order): Clause {
    const sql = `(
      SELECT found.value ->> 1 AS id, source.url AS source, target.url AS target,
        kind.text, kind.rel, kind.region, kind.internal, kind.status, found.key AS place
      FROM json_each(?) AS found
      CROSS JOIN urls AS source ON source.id = found.value ->> 2
      CROSS JOIN link_kinds AS kind ON kind.id = found.value ->> 3
      CROSS JOIN urls AS target ON target.id = kind.target_id)`;
    return { sql, values: [JSON.stringify(this.#find(count, order))] };
  }

  count(): number {
    const database = this.#database;
    const { sql, values } = this.#ofKinds;
    if (this.#ofSources === null) {
      const sum = `SELECT coalesce(sum(links), 0) AS total FROM link_kinds WHERE ${sql}`;
      return database.all<{ total: number }>(sum, values)[0]?.total ?? 0;
    }
    const kinds = rankingOf(database, KINDS, this.#ofKinds);
    const sources = rankingOf(database, SOURCES, this.#ofSources);
    const first = Math.max(kinds.first, sources.first);
    let total = 0;
    for (const [source, , list] of listsBetween(
      database,
      first,
      Math.min(kinds.last, sources.last),
    )) {
      if (sources.ranks[source] === 0) continue;
      for (const kind of list) if (kinds.ranks[kind] !== 0) total++;
    }
    return total;
  }

  #rankings(count: number, order: Order): { kinds: Ranking; sources: Ranking | null } {
    const database = this.#database;
    const ofSources = this.#ofSources;
    const isByKind = !order.column.startsWith('source');
    // Each kind has a link, unless sources are left out. The cursor's may have none left.
    const most = ofSources === null ? count + 1 : undefined;
    const ranked = order.column === 'target' ? KINDS_WITH_TARGETS : KINDS;
    const kinds = rankingOf(database, ranked, this.#ofKinds, isByKind ? order : undefined, most);
    const bySource = order.column === 'source' ? order : undefined;
    if (kinds.last === 0 || (ofSources === null && !bySource)) return { kinds, sources: null };
    return { kinds, sources: rankingOf(database, SOURCES, ofSources ?? allOf([]), bySource) };
  }

  /** Links are met in the order of their ids, which is how ties are settled. */
  #find(count: number, order: Order): Found[] {
    const { column, isDescending, last } = order;
    const { kinds, sources } = this.#rankings(count, order);
    const leading = column === 'source' && sources !== null ? sources : kinds;
    const step = isDescending ? -1 : 1;
    const span = [
      Math.max(kinds.first, sources?.first ?? 0),
      Math.min(kinds.last, sources?.last ?? Infinity),
    ];
    if (column === 'source_id' && last !== null) span[isDescending ? 1 : 0] = Number(last.value);
    const [from = 0, to = 0] = span;

    const found: Found[] = [];
    let worst = Infinity;
    for (const [source, firstLink, list] of listsBetween(this.#database, from, to, isDescending)) {
      const sourceRank = sources?.ranks[source] ?? 1;
      if (sourceRank === 0) continue;
      for (let at = isDescending ? list.length - 1 : 0; at >= 0 && at < list.length; at += step) {
        const kind = list[at] ?? 0;
        const kindRank = kinds.ranks[kind] ?? 0;
        const rank = leading === kinds ? kindRank : sourceRank;
        if (kindRank === 0 || rank >= worst) continue;
        const id = firstLink + at;
        if (last !== null && rank === leading.lastRank && (id - last.id) * step <= 0) continue;
        found.splice(found.findLastIndex(([other]) => other <= rank) + 1, 0, [
          rank,
          id,
          source,
          kind,
        ]);
        if (found.length > count) found.pop();
        if (found.length === count) worst = found.at(-1)?.[0] ?? worst;
      }
      if (worst === 1) break;
    }
    return found;
  }
}

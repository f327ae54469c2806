import { resolveUrl, urlKey } from '../../scope/url.js';
import { InputError } from '../../settings/parse.js';
import type { Database, SqlValue } from '../../sqlite/database.js';
import { storableText } from '../insert.js';
import { columnsOf, type Column } from '../schema.js';
import { isEmptySql, isKeptWhole, sideIn, sideTableOf, type Side } from './sides.js';
import { URL_FIELDS, type Source } from './sources.js';

type Value = string | number | boolean;

/** Every part that is given must hold. */
export interface Condition {
  /** Any of these. A list such as `codes` must hold one of them. */
  is?: Value | readonly Value[];
  /** Both inclusive. */
  min?: number;
  max?: number;
  /** Ignores the case of ASCII letters. */
  contains?: string;
  startsWith?: string;
  missing?: boolean;
}

/** A bare value stands for `is`. */
export type Where<Row> = { [Field in keyof Row]?: Condition | Value };

export interface Clause {
  sql: string;
  values: SqlValue[];
}

const LAST_CHARACTER = '\u{10FFFF}';

export function allOf(clauses: readonly Clause[]): Clause {
  return {
    sql: clauses.map(({ sql }) => sql).join(' AND ') || '1',
    values: clauses.flatMap(({ values }) => values),
  };
}

export function columnOf<Row>(source: Source<Row>, field: string): Column<Row> {
  const column = columnsOf(source).find((column) => column.field === field);
  if (column !== undefined) return column;
  const fields = Object.keys(source.fields).join(', ');
  throw new InputError(`${source.name} have no field ${JSON.stringify(field)}, only ${fields}.`);
}

function sqlValueOf(value: Value): SqlValue {
  return typeof value === 'string' ? storableText(value) : Number(value);
}

function spellingsOf(database: Database, typed: string): string[] {
  const href = resolveUrl(typed)?.href ?? typed;
  const key = urlKey(href);
  const odd = database.all<{ url: string }>('SELECT url FROM spellings WHERE url_key = ?', [key]);
  return [typed, href, key, ...odd.map(({ url }) => url)];
}

function isAmong(name: string, values: readonly SqlValue[]): Clause {
  return { sql: `${name} IN (${values.map(() => '?').join()})`, values: [...values] };
}

function clausesOn<Row>(
  database: Database,
  { field, name, type }: Column<Row>,
  { is, min, max, contains, startsWith, missing }: Condition,
): Clause[] {
  const clauses: Clause[] = [];
  const add = (sql: string, ...values: Value[]) =>
    clauses.push({ sql, values: values.map(sqlValueOf) });
  if (is !== undefined) {
    const spelt = [is]
      .flat()
      .flatMap((value) => (URL_FIELDS.has(field) ? spellingsOf(database, String(value)) : value));
    const { sql, values } = isAmong(type === 'json' ? 'value' : name, [
      ...new Set(spelt.map(sqlValueOf)),
    ]);
    const held = `EXISTS (SELECT 1 FROM json_each(${name}) WHERE ${sql})`;
    clauses.push({ sql: type === 'json' ? held : sql, values });
  }
  if (min !== undefined) add(`${name} >= ?`, min);
  // With both ends given, SQLite prefers the index to reading the table in order.
  if (min !== undefined || max !== undefined) add(`${name} <= ?`, max ?? Number.MAX_SAFE_INTEGER);
  if (min === undefined && max !== undefined) add(`${name} >= ?`, Number.MIN_SAFE_INTEGER);
  if (contains !== undefined) add(`instr(lower(${name}), lower(?)) > 0`, contains);
  if (startsWith !== undefined) {
    add(`${name} >= ? AND ${name} < ?`, startsWith, startsWith + LAST_CHARACTER);
  }
  if (missing !== undefined) {
    const empty = type === 'json' ? isEmptySql(name) : null;
    if (empty === null) add(`${name} IS ${missing ? '' : 'NOT '}NULL`);
    else add(missing ? empty : `NOT ${empty}`);
  }
  return clauses;
}

function throughUrls(database: Database, id: string, { sql, values }: Clause): Clause {
  const select = `SELECT id FROM urls WHERE ${sql}`;
  const [only, other] = database.all<{ id: number }>(`${select} LIMIT 2`, values);
  // The links of one URL come from their index in order, and need no sorting.
  if (other === undefined) return { sql: `${id} = ?`, values: [only?.id ?? 0] };
  return { sql: `${id} IN (${select})`, values };
}

/** What is asked of one field. */
export interface FieldClause extends Clause {
  /** Whose index answers it, if there is one. */
  column: string;
  /** It asks for one value, whose rows an index gives in stored order. */
  isOneValue?: boolean;
  /** Selects the ids of its rows with the same values, where that takes several indexes. */
  ids?: string;
  side?: Side;
}

function sideOf(table: string, column: string, asked: Condition, clause: Clause): Side | undefined {
  const { is, missing, ...others } = asked;
  if (Object.values<unknown>(others).some((part) => part !== undefined)) return undefined;
  const filled = sideTableOf(table, column);
  if (is !== undefined) return isKeptWhole(column) ? sideIn(filled, clause) : undefined;
  const all = `SELECT id FROM ${filled}`;
  const ids = missing ? `SELECT id FROM ${table} WHERE id NOT IN (${all})` : all;
  return { table: filled, ids, values: [] };
}

/** Only names from the table's definition become SQL. Whatever a caller gave is a bound value. */
export function fieldClausesOf<Row>(
  database: Database,
  source: Source<Row>,
  where: Where<Row>,
): FieldClause[] {
  const given = Object.entries<Condition | Value | undefined>(where);
  return given.flatMap(([field, asked]) => {
    if (asked === undefined) return [];
    const column = columnOf(source, field);
    const condition = typeof asked === 'object' ? asked : { is: asked };
    const through = source.through?.[column.field];
    const name = through?.column ?? column.name;
    const clauses = clausesOn(database, { ...column, name }, condition);
    if (clauses.length === 0) return [];
    const clause =
      through === undefined ? allOf(clauses) : throughUrls(database, through.id, allOf(clauses));
    const isOneValue = /^\w+ (?:IN \(\?\)|= \?)$/.test(clause.sql);
    const side = column.type === 'json' ? sideOf(source.name, name, condition, clause) : undefined;
    return [{ ...clause, column: through?.id ?? name, isOneValue, side }];
  });
}

/** Our own SQL, with the parts that it is made of if they can be answered one by one. */
export interface CompoundClause extends Clause {
  parts?: readonly FieldClause[];
}

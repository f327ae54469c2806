import { SEVERITIES } from '../../audit/rows.js';
import { storableText } from '../insert.js';
import type { Health } from '../page-health.js';
import { UNREAD_ERRORS } from '../tally.js';
import { allOf, type Clause, type FieldClause } from './conditions.js';
import { HEALTH_TABLE, sideIn } from './sides.js';

/** Conditions on a page that no one field of it answers. Every entry must hold. */
export interface PageFilter {
  /** In the URL or the title. Ignores the case of ASCII letters. */
  text?: string;
  /** Any of these, each with its port unless that is the default. */
  host?: string[];
  /** A URL without a trailing slash: itself, with any query, and all below it. */
  section?: string;
  /** Any of these. */
  health?: Health[];
  /** A finding of any of these checks. */
  code?: string[];
}

const quoted = (words: readonly string[]) => words.map((word) => `'${word}'`).join();

const GRAVEST = SEVERITIES.map(
  (severity) => `WHEN max(severity = '${severity}') THEN '${severity}'`,
).join(' ');

/** The `Health` of a row of `pages`. */
export const HEALTH_SQL = `coalesce(
  (SELECT CASE ${GRAVEST} END FROM findings WHERE findings.url = pages.url),
  iif(audited AND coalesce(error, '') NOT IN (${quoted(UNREAD_ERRORS)}), 'clean', 'unaudited'))`;

function anyOf(clauses: readonly Clause[]): Clause {
  return {
    sql: `(${clauses.map(({ sql }) => sql).join(' OR ')})`,
    values: clauses.flatMap(({ values }) => values),
  };
}

function startingWith(start: string): Clause {
  const text = storableText(start);
  return { sql: '(url >= ? AND url < ?)', values: [text, `${text}\u{10FFFF}`] };
}

export function inSection(section: string): Clause {
  const itself = { sql: 'url = ?', values: [storableText(section)] };
  return anyOf([itself, startingWith(`${section}/`), startingWith(`${section}?`)]);
}

function onHosts(hosts: readonly string[]): Clause {
  const starts = hosts.flatMap((host) => [`http://${host}/`, `https://${host}/`]);
  return anyOf(starts.map((start) => startingWith(start.toLowerCase())));
}

function containing(text: string): FieldClause {
  const stored = storableText(text);
  // URLs are stored with what is not ASCII escaped, and shown without the escapes.
  const escaped = stored.replace(/[^!-~]+/gu, encodeURIComponent);
  const within = (column: string, value: string) => ({
    sql: `instr(lower(${column}), lower(?)) > 0`,
    values: [value],
  });
  const either = [within('url', escaped), within('title', stored)];
  const ids = either.map(({ sql }) => `SELECT id FROM pages WHERE ${sql}`).join(' UNION ALL ');
  return { ...anyOf(either), column: 'title', ids };
}

export function pageClauses({ text, host, section, health, code }: PageFilter): FieldClause[] {
  const onUrl = (clause: Clause) => ({ ...clause, column: 'url' });
  const among = (values: readonly string[], sql: (list: string) => string) => ({
    sql: sql(values.map(() => '?').join()),
    values: values.map(storableText),
  });
  const clauses = [
    host && onUrl(onHosts(host)),
    section && onUrl(inSection(section.replace(/\/$/, ''))),
    text && containing(text),
    code &&
      onUrl(among(code, (list) => `url IN (SELECT url FROM findings WHERE code IN (${list}))`)),
    health && {
      ...among(health, (list) => `${HEALTH_SQL} IN (${list})`),
      column: '',
      side: sideIn(
        HEALTH_TABLE,
        among(health, (list) => `health IN (${list})`),
      ),
    },
  ];
  return clauses.filter((clause) => typeof clause === 'object');
}

export function pageClause(filter: PageFilter): Clause {
  return allOf(pageClauses(filter));
}

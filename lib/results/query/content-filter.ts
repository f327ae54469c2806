import type { ExtractionSummary } from '../../audit/extraction-summary.js';
import type { PdfProblem } from '../../facts/extraction.js';
import { InputError } from '../../settings/parse.js';
import { storableText } from '../insert.js';
import { allOf, type CompoundClause, type FieldClause } from './conditions.js';
import { sideIn, sideTableOf } from './sides.js';

/** Conditions on what was extracted from pages. Every entry must hold. */
export interface ContentFilter {
  /** Each `NAME=VALUE`. Of a list, one value must be it. */
  extractedIs?: string[];
  /** Each `NAME=TEXT`. Ignores the case of ASCII letters. */
  extractedContains?: string[];
  /** Names of extractions. */
  extractedPresent?: string[];
  extractedMissing?: string[];
  /** Names of content matches. */
  matched?: string[];
  notMatched?: string[];
  /** Any of these. */
  pdfProblem?: PdfProblem['kind'][];
}

const ANY_VALUE = 'EXISTS (SELECT 1 FROM json_each(extracted, ?) WHERE';
const AS_TEXT = "CASE WHEN type IN ('true', 'false') THEN type ELSE CAST(value AS TEXT) END";
const FILLED = `${ANY_VALUE} ${AS_TEXT} <> '' OR key IS NOT NULL)`;

/** A name that the run does not have is refused, as an empty answer would mislead. */
function pathTo(name: string, rules: readonly { name: string }[], noun: string): string {
  if (rules.some((rule) => rule.name === name)) return `$."${name}"`;
  const known = rules.map((rule) => JSON.stringify(rule.name)).join(', ') || 'none';
  const shown = JSON.stringify(name.slice(0, 64));
  throw new InputError(`This audit has no ${noun} ${shown}. It has ${known}.`);
}

/** The side table has a row for each page and rule, whose object holds that rule alone. */
function onRule(column: string, rule: string, sql: string, values: string[]): FieldClause {
  const table = sideTableOf('pages', `${column}_rule`);
  const ids = `SELECT page_id AS id FROM ${table} WHERE rule = ? AND ${sql}`;
  return { sql, values, column, side: { table, ids, values: [rule, ...values] } };
}

function withPdfProblem(kinds: readonly string[]): FieldClause {
  const sql = "pdf ->> '$.problem.kind' IN (SELECT value FROM json_each(?))";
  const clause = { sql, values: [JSON.stringify(kinds)] };
  return { ...clause, column: 'pdf', side: sideIn(sideTableOf('pages', 'pdf'), clause) };
}

export function contentClause(filter: ContentFilter, summary?: ExtractionSummary): CompoundClause {
  const pathOf = (name: string) => pathTo(name, summary?.extractions ?? [], 'extraction');
  const onValue = (name: string, sql: string, ...values: string[]) =>
    onRule('extracted', name, sql, [pathOf(name), ...values]);
  const onCount = (name: string, sql: string) =>
    onRule('matches', name, sql, [pathTo(name, summary?.matches ?? [], 'match')]);
  const comparing = (key: 'extractedIs' | 'extractedContains', test: string) =>
    (filter[key] ?? []).map((pair) => {
      const at = pair.indexOf('=');
      if (at === -1) throw new InputError(`${key}: must be NAME=VALUE.`);
      return onValue(pair.slice(0, at), `${ANY_VALUE} ${test})`, storableText(pair.slice(at + 1)));
    });
  const { extractedPresent = [], extractedMissing = [], matched = [], notMatched = [] } = filter;
  const kinds = filter.pdfProblem ?? [];
  const parts = [
    ...comparing('extractedIs', `${AS_TEXT} = ?`),
    ...comparing('extractedContains', `instr(lower(${AS_TEXT}), lower(?)) > 0`),
    ...extractedPresent.map((name) => onValue(name, FILLED)),
    // Only among the pages that it was tried on, which leaves out redirects, errors and files.
    ...extractedMissing.map((name) =>
      onValue(name, `json_type(extracted, ?) IS NOT NULL AND NOT ${FILLED}`, pathOf(name)),
    ),
    ...matched.map((name) => onCount(name, 'matches ->> ? > 0')),
    ...notMatched.map((name) => onCount(name, 'matches ->> ? = 0')),
    ...(kinds.length === 0 ? [] : [withPdfProblem(kinds)]),
  ];
  return { ...allOf(parts), parts };
}

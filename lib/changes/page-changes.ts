import { isDeepStrictEqual } from 'node:util';
import type { Json, PageRow } from '../audit/rows.js';
import type { Change, ChangeKind } from '../results/change-rows.js';
import { narrowed, PAGES, type Table } from '../results/schema.js';
import { idRanges, selectRows } from '../results/select.js';
import { changeOf } from './change.js';
import { comparisonKey, type RunView } from './run-view.js';

const PAGES_PER_BATCH = 500;

// prettier-ignore
const FIELDS = [
  'url', 'status', 'error', 'title', 'canonical', 'notIndexableBecause', 'audited', 'extracted',
  'extractionProblems', 'pdf',
] as const;
type Compared = Pick<PageRow, (typeof FIELDS)[number]>;
const COMPARED: Table<Compared> = narrowed(PAGES, FIELDS);

/** The pages whose answer both runs know, in the later run's order. */
function* pagePairs(before: RunView, after: RunView): Generator<[Compared, Compared]> {
  const isKnown = (view: RunView, key: string) => view.at(key)?.fate !== 'unread';
  for (const range of idRanges(after.file.database, PAGES.name, PAGES_PER_BATCH)) {
    const later = selectRows(after.file.database, COMPARED, 'WHERE id BETWEEN ? AND ?', range);
    const ids = later.flatMap(({ url }) => before.at(after.keyOf(url))?.page?.id ?? []);
    const byIds = 'WHERE id IN (SELECT value FROM json_each(?))';
    const rows = selectRows(before.file.database, COMPARED, byIds, [JSON.stringify(ids)]);
    const earlier = new Map(rows.map((row) => [before.keyOf(row.url), row]));
    for (const page of later) {
      const key = after.keyOf(page.url);
      const twin = earlier.get(key);
      if (twin !== undefined && isKnown(before, key) && isKnown(after, key)) yield [twin, page];
    }
  }
}

function extractedNames({ file }: RunView): string[] {
  const sql = 'SELECT DISTINCT key FROM pages, json_each(extracted) ORDER BY key';
  return file.database.all<{ key: string }>(sql).map(({ key }) => key);
}

function extractedValue({ extracted }: Compared, name: string): Json {
  return Object.hasOwn(extracted, name) ? (extracted[name] ?? null) : null;
}

function isInDoubt({ extractionProblems }: Compared, name: string): boolean {
  return (
    extractionProblems?.some((each) => each.of === 'extraction' && each.name === name) ?? false
  );
}

/** A PDF that one of the runs did not open has a title that it does not know. */
function areTitlesKnown(pages: readonly Compared[]): boolean {
  return pages.every(({ pdf }) => pdf === null) || pages.every(({ pdf }) => pdf?.pageCount);
}

/** Those that both runs extract, and in the same way. */
function namesInCommon(before: RunView, after: RunView): string[] {
  const ruleOf = ({ file }: RunView, name: string) => {
    const rule = file.summary().extraction?.extractions.find((each) => each.name === name);
    return [
      rule?.type,
      rule?.selector,
      rule?.all ?? false,
      rule?.attribute ?? rule?.take ?? 'text',
    ];
  };
  const earlier = new Set(extractedNames(before));
  return extractedNames(after).filter(
    (name) => earlier.has(name) && isDeepStrictEqual(ruleOf(before, name), ruleOf(after, name)),
  );
}

function indexabilityOf({ notIndexableBecause, error }: Compared): string {
  return error === null ? (notIndexableBecause ?? 'indexable') : 'status';
}

/** A copy of a site names either its own origin or that of the original. */
function isSameCanonical(before: RunView, was: string | null, is: string | null): boolean {
  if (was === null || is === null) return was === is;
  return [comparisonKey(was), before.keyOf(was)].includes(comparisonKey(is));
}

/** Status, indexability, canonical, title and extracted values. */
export function* pageChanges(before: RunView, after: RunView): Generator<Change> {
  const names = namesInCommon(before, after);
  for (const [was, is] of pagePairs(before, after)) {
    const changed = (kind: ChangeKind, valueOf: (page: Compared) => Json, name?: string) =>
      isDeepStrictEqual(valueOf(was), valueOf(is))
        ? []
        : [
            changeOf(kind, is.url, {
              name: name ?? null,
              before: valueOf(was),
              after: valueOf(is),
            }),
          ];
    yield* changed('status', ({ status, error }) => error ?? status);
    if (!was.audited || !is.audited) continue;
    const areServed = [was, is].every(({ status, error }) => status === 200 && error === null);
    if (areServed || [was, is].some((page) => page.notIndexableBecause === null)) {
      yield* changed('indexability', indexabilityOf);
    }
    // An error page has lost its title too, but its status says all.
    if (!areServed) continue;
    if (!isSameCanonical(before, was.canonical, is.canonical)) {
      yield* changed('canonical', ({ canonical }) => canonical);
    }
    if (areTitlesKnown([was, is])) yield* changed('title', ({ title }) => title);
    for (const name of names) {
      if (isInDoubt(was, name) || isInDoubt(is, name)) continue;
      yield* changed('extracted', (page) => extractedValue(page, name), name);
    }
  }
}

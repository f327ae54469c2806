import fs from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { filtersOf } from '../../lib/api/schemas/filters.js';
import { WasmEngine } from '../../lib/platform/aws/remote/wasm-engine.js';
import { writeLinkKinds } from '../../lib/results/link-kinds.js';
import { contentClause } from '../../lib/results/query/content-filter.js';
import { pageClauses } from '../../lib/results/query/page-filter.js';
import { pagesAmong, queryRows } from '../../lib/results/query/query.js';
import { isKeptWhole } from '../../lib/results/query/sides.js';
import { SOURCES, TABLE_NAMES } from '../../lib/results/query/sources.js';
import { ResultFile } from '../../lib/results/result-file.js';
import { columnsOf } from '../../lib/results/schema.js';
import { Database } from '../../lib/sqlite/database.js';
import { counting, finding, link, page, scratchResults, SITE, times } from './sample-audit.js';

const { resultOf, newPath } = scratchResults();
const PAGES = 5100;
const LINKS_A_PAGE = 21;
const scattered = (at, among) => (at * 7919) % among;
const statusOf = (at) => (at === 77 ? null : at % 97 === 3 ? 404 : 200);

const pages = times(PAGES, (at) =>
  page(`/p${at}`, {
    status: statusOf(at),
    audited: at % 1000 !== 999,
    bytes: scattered(at, 4001),
    metaDescription: 'Words that make a row as long as a real one. '.repeat(15),
    h1: at % 900 === 899 ? [] : [`Heading ${at % 2000}`, 'Shop'],
    sources: at === 5000 ? ['sitemap'] : ['link'],
    hreflang: at % 1700 === 1699 ? [{ hreflang: 'de', url: `${SITE}/de`, status: 200 }] : [],
    pdf: at % 1000 === 500 ? { problem: at > 3000 ? { kind: 'scanned' } : null } : null,
    extracted:
      at % 10 === 9
        ? {}
        : {
            price: at % 1200 === 1100 ? null : (at % 1500) / 4,
            'größe.eu': [['S', 'M'], [], [''], '', true, `é"${at}`][at % 6],
            body: 'Text that no other filter should have to read. '.repeat(8),
          },
    matches: at % 10 === 9 ? {} : { sale: Number(at % 1300 === 1200) },
  }),
);
const findings = times(PAGES, (at) => {
  const severity = at % 1250 === 1249 ? 'error' : at % 2 ? 'warning' : 'notice';
  const evidence = at === 4000 ? {} : { detail: 'x'.repeat(600) };
  return finding('C', `/p${scattered(at, 4000)}`, evidence, severity);
});

function linkOf(at) {
  const [from, place] = [Math.floor(at / LINKS_A_PAGE), at % LINKS_A_PAGE];
  const to = place < 12 ? place : scattered(at, 500);
  const text = `The text of a link, which is as long as a heading, to page ${to}`;
  const usual = { text, region: place < 12 ? 'nav' : 'main', status: statusOf(to) };
  const odd = [
    at % 9001 === 9000 && { text: ['', 'Ünusual', 'nofollow'][at % 3] },
    at % 7001 === 7000 && { rel: 'nofollow', text: '' },
    at % 5003 === 5002 && { region: 'aside' },
    at % 6007 === 6006 && { target: 'https://other.example/', internal: false, status: null },
  ];
  return link(`/p${from}`, `/p${to}`, Object.assign(usual, ...odd));
}
// Some pages have no links, the first among them.
const links = times(PAGES * LINKS_A_PAGE, linkOf).filter(({ source }) => !/(p0|55)$/.test(source));
const canonicals = pages.map(({ url }, at) => ({
  page: url,
  target: url.padEnd(400, '/more'),
  declaredIn: ['html'],
  problems: at === 4500 ? ['loop'] : [],
}));
const fast = resultOf({ pages, findings, canonicals, links });
const file = fs.readFileSync(fast.path);

/** A copy as an earlier release wrote it. */
function withoutSideTables() {
  const path = newPath('.sqlite');
  fs.writeFileSync(path, file);
  const database = Database.open(path);
  const added = database.all(`
    SELECT name FROM sqlite_schema WHERE type = 'table'
    AND (name GLOB 'side_*' OR name IN ('link_kinds', 'link_lists'))`);
  database.exec(`BEGIN; ${added.map(({ name }) => `DROP TABLE ${name};`).join('')} COMMIT`);
  database.close();
  return path;
}
const slow = ResultFile.open(withoutSideTables());
afterAll(() => slow.close());

let engine;
beforeAll(async () => {
  engine = await WasmEngine.load();
});

const RULES = {
  extractions: [{ name: 'price' }, { name: 'größe.eu' }, { name: 'body' }],
  matches: [{ name: 'sale' }],
};

/** Both pages are the slow path's, cursors included. Returns the total and what was read. */
function compare(table, asked) {
  const query = { limit: 7, total: true, ...asked };
  const ask = (database, more) => queryRows(database, SOURCES[table], { ...query, ...more });
  const { answer, bytes } = counting(engine, file, ask);
  expect(answer).toEqual(ask(slow.database));
  const next = { cursor: answer.nextCursor ?? undefined, total: false };
  if (next.cursor) expect(ask(fast.database, next)).toEqual(ask(slow.database, next));
  return { total: answer.total, bytes };
}

describe('a large result answers as without its side tables, and reads little', () => {
  test.each([
    [{ health: ['error'] }, 4],
    [{ health: ['unaudited', 'clean'], sort: '-bytes' }, 1100],
    [{ health: ['warning'], where: { status: 404 } }, 21],
    [{ where: { h1: { is: ['Heading 1999', 'none'] } } }, 2],
    [{ where: { h1: 'Shop' }, sort: 'bytes' }, 5095],
    [{ where: { h1: { missing: true } } }, 5],
    [{ where: { h1: { is: 'Shop', missing: true } } }, 0],
    [{ where: { sources: 'sitemap' } }, 1],
    [{ where: { hreflang: { missing: false } } }, 3],
    [{ where: { source: { missing: false } } }, 0],
    [{ where: { extracted: { missing: true } }, sort: '-url' }, 510],
    [{ extractedIs: ['price=0.25'] }, 4],
    [{ extractedIs: ['größe.eu=true'] }, 850],
    [{ extractedIs: ['größe.eu=M'], notMatched: ['sale'], health: ['notice'] }, 666],
    [{ extractedContains: ['größe.eu=é"50'] }, 14],
    [{ extractedPresent: ['größe.eu'] }, 3230],
    [{ extractedMissing: ['größe.eu'] }, 1360],
    [{ extractedMissing: ['price'] }, 4],
    [{ matched: ['sale'], extractedPresent: ['body'] }, 3],
    [{ pdfProblem: ['scanned'] }, 2],
  ])('for pages with %j', ({ where, sort, ...filter }, total) => {
    const filters = { where, also: contentClause(filter, RULES), alsoFields: pageClauses(filter) };
    const found = compare('pages', { ...filters, sort });
    expect(found.total).toBe(total);
    expect(found.bytes).toBeLessThan((PAGES * 1300) / 8);
    const { sql, values } = pagesAmong(fast.database, filters).ids;
    expect(fast.database.all(sql, values)).toHaveLength(total);
  });

  test.each([
    ['findings', { evidence: { missing: true } }],
    ['canonicals', { problems: 'loop' }],
  ])('for %s with %j', (table, where) => {
    const { total, bytes } = compare(table, { where });
    expect(total).toBe(1);
    expect(bytes).toBeLessThan((PAGES * 450) / 8);
  });

  const from = (start) => ({ startsWith: `${SITE}/p${start}` });
  test.each([
    [{ text: 'Ünusual' }],
    [{ text: 'no such text' }],
    [{ text: { contains: 'PAGE 49' } }],
    [{ text: { missing: true } }],
    [{ rel: 'nofollow' }],
    [{ rel: { contains: 'follow' } }, '-target'],
    [{ region: 'aside' }, 'source'],
    [{ region: 'aside' }, '-text'],
    [{ internal: false }],
    [{ status: { min: 400 }, region: 'main' }, '-source'],
    [{ target: `${SITE}/p1`, text: { is: ['', 'nofollow', 'Ünusual'] } }],
    [{ source: from(4), region: 'aside' }],
    [{ source: from(4) }, '-rel'],
    [{ source: from(3), target: from(49) }, '-source'],
    [{ source: `${SITE}/p9`, region: 'main' }, 'text'],
    ...['text', '-rel', 'region', 'internal', 'status', '-status'].map((sort) => [{}, sort]),
  ])('for links with %j by %s', (where, sort = undefined) => {
    // An eighth of `link_ids`, besides the stretch of it that is tried first.
    const allowed = 85 * (links.length / 8 + (sort ? 0 : 20_000));
    expect(compare('links', { where, sort }).bytes).toBeLessThan(allowed);
  });
});

test.each([undefined, 'text', '-text', 'status', '-status', '-source', 'target'])(
  'cursors lead through all links by %s, ties and nulls included',
  (sort) => {
    const where = { text: { is: ['', 'nofollow', 'Ünusual', links[5].text] }, region: 'main' };
    const outside = { status: { missing: true } };
    for (const query of [
      { where, sort },
      { where: outside, sort },
    ]) {
      const ask = ({ database }, more) => queryRows(database, SOURCES.links, { ...query, ...more });
      const items = [];
      for (let cursor; cursor !== null;) {
        const found = ask(fast, { limit: 23, cursor });
        items.push(...found.items);
        cursor = found.nextCursor;
      }
      expect(items.length).toBeGreaterThan(46);
      expect(items).toEqual(ask(slow, { limit: 1000 }).items);
    }
  },
);

test('each list that the API can look into is kept whole', () => {
  const lists = TABLE_NAMES.flatMap((table) => {
    const { shape } = filtersOf(table).schema;
    return columnsOf(SOURCES[table]).filter(({ field, type }) => type === 'json' && field in shape);
  });
  expect(lists).not.toEqual([]);
  expect(lists.filter(({ name }) => !isKeptWhole(name))).toEqual([]);
});

test.each([
  ['of too many kinds', '', 100],
  ['out of the order of their sources', 'UPDATE link_ids SET source_id = 2 WHERE id = 90000'],
])('links %s get no kinds, and leave the file sound', (_, change, mostKinds = undefined) => {
  const path = withoutSideTables();
  const database = Database.open(path);
  database.exec(change);
  database.close();
  writeLinkKinds(path, mostKinds);
  const result = ResultFile.open(path);
  expect(result.database.all("SELECT 1 FROM sqlite_schema WHERE name = 'link_kinds'")).toEqual([]);
  expect(result.database.all('PRAGMA quick_check')).toEqual([{ quick_check: 'ok' }]);
  result.close();
});

test('the file with its side tables is sound', () => {
  expect(fast.database.all('PRAGMA quick_check')).toEqual([{ quick_check: 'ok' }]);
});

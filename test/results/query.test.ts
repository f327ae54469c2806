import { expect, jest, test } from '@jest/globals';
import fc from 'fast-check';
import { contentClause } from '../../lib/results/query/content-filter.js';
import { queryRows } from '../../lib/results/query/query.js';
import { SOURCES } from '../../lib/results/query/sources.js';
import { cursorAt, positionAt } from '../../lib/service/calls/paging.js';
import { finding, link, page, scratchResults, SITE, times } from './sample-audit.js';

const { resultOf } = scratchResults();

const pages = times(60, (at) =>
  page(`/p${at}`, {
    status: [200, 404, null, 200, 301][at % 5],
    pageRank: at % 7 === 0 ? null : (1 + (at % 4)) / 10,
    title: at % 3 === 0 ? null : ['Tea', '100% tea', "o'_"][(at % 4) % 3],
    indexable: at % 2 === 0,
  }),
);
const links = times(120, (at) => {
  const target = (at * 7) % 10;
  return link(`/p${at >> 1}`, `/p${target}`, { status: pages[target].status });
});
const findings = times(20, (at) => finding(at % 2 ? 'A' : 'B', `/p${at}`));
const { database } = resultOf({ pages, links, findings });

function everyRow(table, query) {
  const rows = [];
  for (let cursor; cursor !== null;) {
    const found = queryRows(database, SOURCES[table], { ...query, cursor });
    rows.push(...found.items);
    cursor = found.nextCursor;
  }
  return rows;
}

function sorted(rows, sort) {
  if (sort === undefined) return rows;
  const field = sort.replace('-', '');
  const ordered = sort === field ? rows : rows.toReversed();
  const sign = sort === field ? 1 : -1;
  return [
    ...ordered
      .filter((row) => row[field] !== null)
      .sort((a, b) => sign * (Number(a[field] > b[field]) - Number(a[field] < b[field]))),
    ...ordered.filter((row) => row[field] === null),
  ];
}

const BROKEN = [{ status: { min: 400 } }, ({ status }) => status >= 400];
const FILTERS = {
  pages: [
    [{}, () => true],
    BROKEN,
    [{ status: { is: [301, 404] } }, ({ status }) => status === 301 || status === 404],
    [
      { status: { max: 301 }, indexable: true },
      (row) => row.indexable && (row.status ?? 999) <= 301,
    ],
    [{ title: { contains: '% TEA' } }, ({ title }) => title === '100% tea'],
    [{ title: { contains: "'_" } }, ({ title }) => title === "o'_"],
    [{ title: { missing: true } }, ({ title }) => title === null],
    [{ url: { startsWith: `${SITE}/p1` } }, ({ url }) => url.includes('/p1')],
  ],
  links: [
    [{}, () => true],
    BROKEN,
    [{ target: `${SITE}/p7` }, ({ target }) => target === `${SITE}/p7`],
    [{ source: { contains: 'p5' } }, ({ source }) => source.includes('p5')],
    [{ target: `${SITE}/none` }, () => false],
  ],
};

test.each([
  ['pages', pages, ['status', 'pageRank', 'title', 'url', 'indexable']],
  ['links', links, ['status', 'target']],
])('paging through %s gives what filtering and sorting an array does', (table, rows, fields) => {
  const sorts = fc.constantFrom(undefined, ...fields.flatMap((field) => [field, `-${field}`]));
  const property = fc.property(
    fc.constantFrom(...FILTERS[table]),
    sorts,
    fc.integer({ min: 3, max: 30 }),
    ([where, holds], sort, limit) => {
      const expected = sorted(rows.filter(holds), sort);
      expect(everyRow(table, { where, sort, limit })).toEqual(expected);
      const { total } = queryRows(database, SOURCES[table], { where, limit, total: true });
      expect(total).toBe(expected.length);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each([
  ['pages', { where: { status: 404 } }],
  ['pages', { sort: '-pageRank' }],
  ['pages', { sort: 'url' }],
  ['findings', { where: { code: 'A' } }],
  ['links', { where: { target: `${SITE}/p7` } }],
  ['links', { where: { source: `${SITE}/p7` } }],
  ['links', {}],
])('a later page of %s with %j comes from an index, in order', (table, query) => {
  const { nextCursor: cursor } = queryRows(database, SOURCES[table], { ...query, limit: 1 });
  const all = jest.spyOn(database, 'all');
  queryRows(database, SOURCES[table], { ...query, limit: 100, cursor });
  const asked = all.mock.calls.slice();
  all.mockRestore();
  const steps = asked.flatMap(([sql, values]) => database.all(`EXPLAIN QUERY PLAN ${sql}`, values));
  const slow = /^SCAN (?!\(subquery)|TEMP B-TREE/;
  expect(steps.map(({ detail }) => detail).filter((detail) => slow.test(detail))).toEqual([]);
});

test('a URL is found in any spelling, and a page of large rows ends early', () => {
  const large = times(5, (at) => page(`/large${at}`, { title: 'x'.repeat(1_200_000) }));
  const { database } = resultOf({ pages: [...large, page('/caf%c3%a9')] });
  const where = { url: `${SITE}/café` };
  expect(queryRows(database, SOURCES.pages, { where, limit: 5 }).items).toHaveLength(1);
  const { items, nextCursor } = queryRows(database, SOURCES.pages, { limit: 100 });
  expect([items.length, typeof nextCursor]).toEqual([2, 'string']);
});

test("unknown fields and another list's cursor are refused", () => {
  const ask = (query) => () => queryRows(database, SOURCES.pages, { limit: 1, ...query });
  const { nextCursor: cursor } = ask({})();
  expect(ask({ sort: 'url; --' })).toThrow('no field');
  expect(ask({ where: { constructor: 1 } })).toThrow('no field');
  expect(ask({ sort: 'h1' })).toThrow('no single value');
  expect(ask({ sort: 'url', cursor })).toThrow('cursor');
  expect(ask({ cursor: `${cursor}999` })).toThrow('cursor');
});

test('the cursors that the first release gave still lead on', () => {
  const also = contentClause({}, undefined);
  const next = (query, cursor) =>
    queryRows(database, SOURCES.pages, { ...query, limit: 1, cursor }, 'file').items[0].url;
  expect(next({}, 'UWdDNT1')).toBe(`${SITE}/p1`);
  expect(next({ also }, 'EsK15Z1')).toBe(`${SITE}/p1`);
  expect(next({ also, where: { status: 200 } }, 'TG-tg-1')).toBe(`${SITE}/p3`);

  expect(positionAt(['projects', 'default'], 'c2hvcA')).toBe('shop');
  const ofAnother = cursorAt(['ledger', 'default'], 'shop');
  expect(() => positionAt(['projects', 'default'], ofAnother)).toThrow('of this list');
});

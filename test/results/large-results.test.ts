import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { BlockCache, BlockReader } from '../../lib/platform/aws/remote/blocks.js';
import { WasmEngine } from '../../lib/platform/aws/remote/wasm-engine.js';
import { reportFile } from '../../lib/report/report-file.js';
import { storeChanges } from '../../lib/changes/store.js';
import { ChangeList, KINDS } from '../../lib/changes/change-list.js';
import { changeOf } from '../../lib/changes/change.js';
import { LinkOrder } from '../../lib/results/link-order.js';
import { pageClauses } from '../../lib/results/query/page-filter.js';
import { queryRows } from '../../lib/results/query/query.js';
import { SOURCES } from '../../lib/results/query/sources.js';
import { ResultFile } from '../../lib/results/result-file.js';
import { PageFile } from '../../lib/sqlite/btree/page-file.js';
import { TableLoader } from '../../lib/sqlite/btree/table-loader.js';
import { bulkLoad } from '../../lib/sqlite/bulk-load.js';
import { Database } from '../../lib/sqlite/database.js';
import { counting, finding, link, page, scratchResults, SITE, times } from './sample-audit.js';

const { resultOf } = scratchResults();
const PAGES = 5100;
const scattered = (at, among) => (at * 7919) % among;
const pages = times(PAGES, (at) =>
  page(`/p${at}`, {
    status: at % 9 === 0 ? 404 : 200,
    indexable: at % 9 !== 0,
    depth: Math.floor(at / 1000),
    title: at % 25 === 0 ? null : `Title ${scattered(at, 5003)}`,
    bytes: scattered(at, 4001),
    pageRank: scattered(at, 997) / 1000,
    h1: ['Words that make a row as long as a real one. '.repeat(15)],
  }),
);
const links = times(4 * PAGES, (at) => {
  const target = scattered(at, PAGES);
  return link(`/p${at >> 2}`, `/p${target}`, { status: pages[target].status });
});
const evidence = { detail: 'x'.repeat(300) };
const findings = times(PAGES, (at) => finding(`C${at % 3}`, `/p${scattered(at, PAGES)}`, evidence));
const ROWS = { pages, links, findings };
const stored = resultOf(ROWS);
const file = fs.readFileSync(stored.path);
const SOUND = [{ integrity_check: 'ok' }];

describe('a page of a large result', () => {
  let engine;
  beforeAll(async () => {
    engine = await WasmEngine.load();
  });

  function expected(table, holds, sort) {
    const rows = ROWS[table].filter(holds);
    if (sort === undefined) return rows;
    const field = sort.replace('-', '');
    const sign = sort === field ? 1 : -1;
    const rank = ({ [field]: a }, { [field]: b }) =>
      (a === null) - (b === null) || sign * ((a > b) - (a < b));
    return (sign === 1 ? rows : rows.reverse()).sort(rank);
  }

  const any = () => true;
  test.each([
    ['pages', {}, undefined, any],
    ['pages', {}, '-bytes', any],
    ['pages', { indexable: true }, '-pageRank', (row) => row.indexable],
    ['pages', { depth: { min: 4 } }, undefined, (row) => row.depth >= 4],
    ['pages', { bytes: { min: 3000 } }, 'bytes', (row) => row.bytes >= 3000],
    ['pages', { status: 404, indexable: true }, 'url', () => false],
    ['pages', { status: { min: 400 }, audited: true }, '-title', (row) => row.status >= 400],
    ['pages', { title: { contains: 'E 123' } }, 'bytes', (row) => row.title?.includes('e 123')],
    ['pages', { title: { missing: true } }, '-url', (row) => row.title === null],
    ['pages', { text: '49' }, 'depth', (row) => `${row.url} ${row.title}`.includes('49')],
    ['pages', { section: SITE }, 'bytes', any],
    ['findings', { code: 'C2' }, 'url', (row) => row.code === 'C2'],
    [
      'findings',
      { url: { startsWith: `${SITE}/p4` } },
      undefined,
      (row) => row.url.includes('/p4'),
    ],
    ['links', { status: { min: 400 } }, undefined, (row) => row.status >= 400],
    ['links', { target: `${SITE}/p7` }, undefined, (row) => row.target === `${SITE}/p7`],
    ['links', {}, '-target', any],
    ['links', {}, 'source', any],
  ])(
    'of %s with %j by %s reads less than an eighth of what the pages take',
    (table, asked, sort, holds) => {
      const all = expected(table, holds, sort);
      const { text, section, ...where } = asked;
      const query = {
        where,
        alsoFields: pageClauses({ text, section }),
        sort,
        limit: 10,
        total: true,
      };
      const first = queryRows(stored.database, SOURCES[table], query);
      expect(first).toMatchObject({ items: all.slice(0, 10), total: all.length });
      const cursor = first.nextCursor ?? undefined;
      const { answer, bytes } = counting(engine, file, (database) =>
        queryRows(database, SOURCES[table], { ...query, cursor }),
      );
      expect(answer).toMatchObject({ items: cursor ? all.slice(10, 20) : all, total: all.length });
      expect(bytes).toBeLessThan((PAGES * 1000) / 8);
    },
  );

  test('a read that fails is thrown as it is', () => {
    const read = () => {
      throw new RangeError('out of time');
    };
    expect(() => engine.connect({ size: file.length, read }).all('SELECT * FROM pages')).toThrow(
      RangeError,
    );
  });
});

test('blocks give the same bytes as the file, in few requests, and are kept', () => {
  const requests = [];
  const fetch = (start, length) => {
    requests.push(length);
    return new Uint8Array(file.subarray(start, start + length));
  };
  const cache = new BlockCache(file.length);
  const readerOf = () => new BlockReader(cache, { key: 'a', size: file.length }, fetch);
  const copy = Buffer.alloc(file.length + 5000);
  expect(readerOf().read(copy.subarray(0, 10), 3_000_000)).toBe(10);
  expect(requests).toEqual([128 * 1024]);
  const reader = readerOf();
  for (let at = 0; at < file.length;) at += reader.read(copy.subarray(at, at + 5000), at);
  expect(copy.subarray(0, file.length).equals(file)).toBe(true);
  expect(requests.splice(0).length).toBeLessThan(10);
  readerOf().read(copy, 0);
  expect(requests).toEqual([]);
});

describe('tables that are written and read without SQL', () => {
  test('are sound to SQLite, indexes included', () => {
    expect(stored.database.all('PRAGMA integrity_check')).toEqual(SOUND);
  });

  test('hold values of every size and kind, for SQLite as for the scan', () => {
    // Around the ends of a leaf, of its first overflow page and of each width of integer.
    const lengths = [...times(130, (at) => 3900 + at), ...times(130, (at) => 8000 + at), 70_000];
    const numbers = times(49, (bit) => [
      2 ** bit - 1,
      2 ** bit,
      -(2 ** bit),
      -(2 ** bit) - 1,
    ]).flat();
    const written = lengths.map((length, at) =>
      page(`/${at}`, {
        title: 'é'.padEnd(length, 'abc'),
        bytes: numbers[at] ?? null,
        responseMs: at / 4,
      }),
    );
    const result = resultOf({ pages: written });
    expect([...result.pages()]).toEqual(written);
    expect(
      result.database.all('SELECT title, bytes, response_ms AS responseMs FROM pages'),
    ).toEqual(written.map(({ title, bytes, responseMs }) => ({ title, bytes, responseMs })));
    expect(result.database.all('PRAGMA integrity_check')).toEqual(SOUND);
  });

  test.each([1, 2, 4])('go on across %i GiB, and leave the page of the locks alone', (gib) => {
    const large = path.join(path.dirname(stored.path), `${gib}-gib.sqlite`);
    bulkLoad(large, 'CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT);', () => undefined);
    // A hole stands for the tables before it. The second row's overflow pages cross the mark.
    const pageCount = (gib * 2 ** 30) / 4096 - 5;
    const start = fs.readFileSync(large);
    start.writeUInt32BE(pageCount, 28);
    fs.writeFileSync(large, start);
    fs.truncateSync(large, pageCount * 4096);
    const texts = [10, 40_000, 3000, 3000, 9000].map((length) => `${length}`.padEnd(length, 'abc'));
    const pageFile = new PageFile(large);
    const rows = new TableLoader(pageFile, 2);
    for (const text of texts) {
      rows.text(text);
      rows.endRow();
    }
    rows.finish();
    pageFile.finish();
    pageFile.close();

    const database = Database.openImmutable(large);
    const scanned = [];
    for (const scan = database.scan('notes', 2); scan.next();) scanned.push(scan.text(1));
    expect(scanned).toEqual(texts);
    expect(database.all('SELECT text FROM notes').map(({ text }) => text)).toEqual(texts);
    expect(database.all('PRAGMA integrity_check(notes)')).toEqual(SOUND);
    database.close();
    fs.rmSync(large);
  });

  test('a table whose tree runs in a circle, or holds rubbish, is reported as damaged', () => {
    const [{ rootpage }] = stored.database.all(
      "SELECT rootpage FROM sqlite_schema WHERE name = 'pages'",
    );
    const start = (rootpage - 1) * 4096;
    const harms = [
      (bytes) => bytes.writeUInt32BE(rootpage, start + bytes.readUInt16BE(start + 12)),
      (bytes) => bytes.fill(7, start, start + 4096),
    ];
    for (const harm of harms) {
      const bytes = Buffer.from(file);
      harm(bytes);
      const damaged = path.join(path.dirname(stored.path), 'damaged.sqlite');
      fs.writeFileSync(damaged, bytes);
      const result = ResultFile.open(damaged);
      expect(() => [...result.pageStatuses()]).toThrow('malformed');
      result.close();
    }
  });

  test('links come in the order of each index, over several blocks and passes', () => {
    const given = times(70_000, (at) => [1 + ((at >> 3) % 900), 1 + scattered(at, 500), at + 1]);
    const order = new LinkOrder();
    for (const [source, target] of given) order.add(source, target);
    const [bySource, byTarget] = [[], []];
    order.bySource({ add: (_source, id) => bySource.push(id) });
    order.byTarget({ add: (target, source, id) => byTarget.push(target, source, id) }, 900, 20_000);
    given.sort((a, b) => a[0] - b[0]);
    expect(String(bySource) === String(given.map(([, , id]) => id))).toBe(true);
    given.sort((a, b) => a[1] - b[1]);
    expect(
      String(byTarget) === String(given.flatMap(([source, target, id]) => [target, source, id])),
    ).toBe(true);
  });
});

test('many changes come back by kind, and their long URLs keep the report under 20 MB', () => {
  const long = (at) => `/${at}?${'&'.repeat(2000)}`;
  const kinds = KINDS.filter((kind) => kind !== 'robots-txt');
  const given = kinds.map((kind, place) =>
    times(place === 0 ? 1100 : 100, (at) => changeOf(kind, SITE + long(at), { after: 'é' })),
  );
  const changes = new ChangeList();
  for (const change of given.toReversed().flat()) changes.add(change);
  expect([...changes]).toEqual(given.flat());

  const written = resultOf({ pages: times(800, (at) => page(long(at))) });
  const summary = written.summary();
  const counts = Object.fromEntries(KINDS.map((kind) => [kind, changes.countOf(kind)]));
  const compared = {
    before: summary,
    after: summary,
    counts,
    total: 1,
    notes: [],
    originMap: null,
  };
  storeChanges(written.path, { ...summary, changes: compared }, changes);
  const result = ResultFile.open(written.path);
  const report = reportFile(result);
  result.close();
  expect(report.length).toBeLessThan(20e6);
  expect(report.includes('1,050 more are in <code>changes.csv')).toBe(true);
});

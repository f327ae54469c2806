import { readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { ResultFile } from '../../lib/results/result-file.js';
import { writeResultFile } from '../../lib/results/write.js';
import { Database } from '../../lib/sqlite/database.js';
import {
  audit,
  check,
  finding,
  link,
  overview,
  page,
  resource,
  run,
  scratchResults,
  SITE,
  skip,
  times,
} from './sample-audit.js';

const { newPath, resultOf } = scratchResults();

function written(rows = {}, suffix = '.sqlite') {
  const path = newPath(suffix);
  writeResultFile(path, run(), audit(rows));
  return path;
}

function query(path, sql) {
  const database = Database.open(path);
  try {
    return database.all(sql);
  } finally {
    database.close();
  }
}

describe('rows', () => {
  test.each([0, 1, 199, 200, 201, 250, 251, 1000, 1001])('%i of each come back in order', (n) => {
    const rows = {
      pages: times(n, (i) =>
        page(`/${n - i}`, { h1: ['a', 'b'], indexable: i % 2 === 0, responseMs: i + 0.25 }),
      ),
      links: times(n, (i) =>
        link(`/${n - Math.floor(i / 30)}`, `/to/${i}`, {
          internal: i % 3 > 0,
          status: i % 5 ? 404 : null,
        }),
      ),
      resources: times(n, (i) => resource(`/${i}.png`, { bytes: 2 ** 33 + i })),
      skipped: times(n, (i) => skip(`/s${i}`, 'nofollow', { detail: String(i) })),
      findings: times(n, (i) => finding('A', `/${i}`, { deep: [{ i, none: null }] })),
      checks: [check('B'), check('A')],
    };
    const result = resultOf(rows);
    for (const [table, expected] of Object.entries(rows)) {
      expect([...result[table]()]).toEqual(expected);
    }
  });

  test('links keep their URLs when there are more than the reader remembers', () => {
    const links = times(27_000, (i) => link(`/from/${Math.min(i, 26_500)}`, `/to/${i}`));
    const pairs = (rows) => rows.map(({ source, target }) => source + target).join();
    expect(pairs([...resultOf({ links }).links()]) === pairs(links)).toBe(true);
  });

  test('two streams of one table do not disturb each other', () => {
    const result = resultOf({ pages: times(600, (i) => page(`/${i}`)) });
    const behind = result.pages();
    for (const row of result.pages()) expect(behind.next().value.url).toBe(row.url);
  });

  test('any text survives, with U+FFFD for a NUL or a lone surrogate', () => {
    const piece = fc.constantFrom(
      ...['\0', '\ud83d', '\ude00', '\\', 'u0000', 'ud800', '"', "'", '\n', 'é', '--', '1', '['],
    );
    const texts = fc.sample(fc.string({ unit: piece }), { seed: 7, numRuns: 400 });
    const rowsOf = (all) => ({
      pages: all.map((text, i) =>
        page(`/${i}`, { title: text, h1: [text], extracted: { [text]: text } }),
      ),
      links: all.map((text, i) => link('/', `/${i}/${text}`, { text, rel: text })),
      findings: all.map((text) => finding('A', '/', { text })),
    });
    const result = resultOf(rowsOf(texts));
    const expected = rowsOf(texts.map((text) => text.toWellFormed().replaceAll('\0', '\uFFFD')));
    for (const [table, rows] of Object.entries(expected)) {
      expect([...result[table]()]).toEqual(rows);
    }
  });
});

describe('the summary', () => {
  test('counts pages, coverage and findings', () => {
    const unread = (error) => page(`/${error}`, { error, indexable: false });
    const rows = {
      score: 61,
      pages: [page('/'), unread('timeout'), unread('challenge'), unread('refused')],
      skipped: [
        skip('/a', 'max-pages'),
        skip('/b', 'not-reached'),
        skip('/c', 'max-depth'),
        skip('/d.png', 'not-reached', { kind: 'image' }),
      ],
      resources: [
        resource('/1.png'),
        resource('/2.js', { kind: 'script', status: null, error: 'reset' }),
        resource('/d.png', { unchecked: 'not-reached' }),
        resource('/x', { kind: 'external', unchecked: 'external-off' }),
      ],
      findings: [
        finding('Z', '/'),
        finding('A', '/', {}, 'notice'),
        finding('Z', '/', {}, 'notice'),
      ],
    };
    const path = newPath();
    const summary = writeResultFile(path, run({ settings: { secret: 1 } }), audit(rows));
    expect(summary).toEqual({
      ...run(),
      formatVersion: 1,
      findingsMuted: 0,
      fixCount: 0,
      topFixes: [],
      pagesCrawled: 4,
      pagesIndexable: 1,
      pagesCarriedOver: 0,
      pagesNotAudited: 0,
      site: `${SITE}/`,
      segments: [],
      traps: [],
      notes: [],
      timeSpent: overview().timeSpent,
      slowness: null,
      score: 61,
      coverage: {
        pagesKnown: 6,
        percent: 66,
        pagesUnread: 2,
        skippedByReason: { 'max-pages': 1, 'not-reached': 1, 'max-depth': 1 },
        resources: { checked: 2, unchecked: 1 },
        externalLinks: { checked: 0, unchecked: 1 },
      },
      findingsBySeverity: { error: 1, warning: 0, notice: 2 },
      findingsByCode: { Z: 2, A: 1 },
    });
    expect(Object.keys(summary.findingsByCode)).toEqual(['Z', 'A']);
    expect(ResultFile.open(path).summary()).toEqual(summary);
  });

  test('splits the counts by segment, and names the project', () => {
    const rows = {
      overview: { segmentNames: ['blog', 'empty'] },
      pages: [
        page('/', { audited: false }),
        page('/1', { segment: 'blog', carriedOver: true }),
        page('/2', { segment: 'blog', indexable: false }),
      ],
      findings: [finding('A', '/'), { ...finding('A', '/1', {}, 'warning'), segment: 'blog' }],
    };
    expect(resultOf(rows, { project: 'shop', extends: 'run-0' }).summary()).toMatchObject({
      project: 'shop',
      extends: 'run-0',
      pagesCarriedOver: 1,
      pagesNotAudited: 1,
      segments: [
        { name: 'blog', pages: 2, indexable: 1, errors: 0, warnings: 1, notices: 0 },
        { name: 'empty', pages: 0, indexable: 0, errors: 0, warnings: 0, notices: 0 },
      ],
    });
  });

  test.each([
    [0, 0, 0],
    [29, 71, 29],
    [999, 1, 99],
    [3, 0, 100],
  ])('%i crawled and %i left out is %i per cent', (crawled, leftOut, percent) => {
    const pages = times(crawled, (i) => page(`/${i}`));
    const skipped = times(leftOut, (i) => skip(`/s${i}`, 'max-pages'));
    expect(resultOf({ pages, skipped }).summary().coverage.percent).toBe(percent);
  });
});

describe('queries', () => {
  const rows = {
    pages: ['/', '/b', '/a', '/t'].map((path) => page(path)),
    links: [
      link('/', '/a'),
      link('/', '/t', { text: 'first' }),
      link('/', '/t', { text: 'second' }),
      link('/b', '/t', { text: 'from b' }),
      link('/a', '/t'),
      link('/a', '/gone', { status: 404, text: 'Old' }),
      link('/t', '/t'),
    ],
    findings: [finding('A', '/a', { status: 404 })],
  };

  test('the pages that link to a URL are counted once each, and not the page itself', () => {
    const result = resultOf(rows);
    expect(result.linksTo(`${SITE}/t`, 2)).toEqual({
      items: [
        { url: `${SITE}/`, text: 'first' },
        { url: `${SITE}/b`, text: 'from b' },
      ],
      total: 3,
    });
    expect(result.linksTo("' OR 1=1 --", 2)).toEqual({ items: [], total: 0 });
  });

  test('the documented queries run', () => {
    const docs = readFileSync(new URL('../../docs/output.md', import.meta.url), 'utf8');
    const path = written(rows);
    const answers = [...docs.matchAll(/```sql\n([^`]+)```/g)].map(([, sql]) => query(path, sql));
    expect(answers).toEqual([
      [{ source: `${SITE}/a`, target: `${SITE}/gone`, text: 'Old', status: 404 }],
      [{ url: `${SITE}/a`, title: 'Title of A', inlinks: 0, status: 404 }],
    ]);
  });

  test.each([
    "pages WHERE url = 'x'",
    "findings WHERE code = 'x'",
    "links WHERE target = 'x'",
    "links WHERE source = 'x'",
  ])('%s needs no scan', (clause) => {
    const plan = query(written(rows), `EXPLAIN QUERY PLAN SELECT * FROM ${clause}`);
    expect(new Set(plan.map(({ detail }) => detail.split(' ')[0]))).toEqual(new Set(['SEARCH']));
  });
});

describe('the file', () => {
  test('is sound, and carries its format version', () => {
    const path = written({ pages: [page('/')] });
    expect(query(path, 'PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
    expect(query(path, 'PRAGMA user_version')).toEqual([{ user_version: 1 }]);
  });

  test('can be written again, and under a name that a URI would misread', () => {
    const path = written({ pages: [page('/old')] }, ' 100% #é.sqlite');
    writeResultFile(path, run(), audit({ pages: [page('/new')] }));
    expect([...ResultFile.open(path).pages()]).toEqual([page('/new')]);
  });

  test('is no result after a write that failed', () => {
    const path = newPath();
    const links = () => {
      throw new Error('out of luck');
    };
    expect(() => writeResultFile(path, run(), { ...audit(), links })).toThrow('out of luck');
    expect(() => ResultFile.open(path)).toThrow('is not a Legwork result file');
  });

  test('is refused when it is newer', () => {
    const path = written();
    query(path, 'PRAGMA user_version = 2');
    expect(() => ResultFile.open(path)).toThrow(/format version 2.*Update Legwork/);
  });

  test('is refused when it is missing, cut short or something else', () => {
    expect(() => ResultFile.open(newPath())).toThrow('there is no such file');

    const cut = written();
    truncateSync(cut, statSync(cut).size - 1);
    expect(() => ResultFile.open(cut)).toThrow('is damaged');

    const [empty, text, database] = [newPath(), newPath(), newPath()];
    writeFileSync(empty, '');
    writeFileSync(text, 'url,status\n'.repeat(50));
    query(database, 'CREATE TABLE pages (url)');
    for (const path of [empty, text, database]) {
      expect(() => ResultFile.open(path)).toThrow('is not a Legwork result file');
    }
  });

  test('can be closed twice, and then says that it is closed', () => {
    const result = resultOf({});
    result.close();
    result.close();
    expect(() => result.summary()).toThrow('closed');
  });
});

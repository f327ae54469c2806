import { gzipSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import writeXlsxFile from 'write-excel-file/node';
import { readUrlList, UrlListError } from '../../lib/parse/list/list.js';
import { readMigrationMap } from '../../lib/parse/list/migration-map.js';
import { holds } from '../support/property.js';
import { joined, mutated, oneOf, pumped, pumps } from './mutations.js';

const SITE = 'https://shop.example';
const TOKENS = [
  ',',
  ';',
  '\t',
  '|',
  '"',
  '""',
  '\n',
  '#',
  'sep=',
  'https://',
  'www.',
  '/',
  '@',
  ':',
  '.',
  '->',
  '<',
  "'",
];

const address = joined(['a', 'B', '/', '?', '&', '=', ',', ';', 'é', '%20'], 6).map(
  (path) => `${SITE}/p${path}z`,
);
const remark = joined(['tea', ' ', ',', ';', '"', '\n', '12', 'é'], 5);
const tables = fc
  .tuple(fc.array(fc.tuple(address, remark, remark), { minLength: 1, maxLength: 6 }), fc.nat(2))
  .map(([rows, column]) => {
    const placed = ([url, ...others]) => others.toSpliced(column, 0, url);
    return {
      rows: [['URL', 'Title', 'Clicks'], ...rows].map(placed),
      urls: [...new Set(rows.map(([url]) => new URL(url).href))],
    };
  });

/** By RFC 4180, with any separator. */
const models = fc
  .tuple(tables, oneOf(',', ';', '\t'), oneOf('\n', '\r\n'), fc.boolean())
  .map(([{ rows, urls }, separator, lineEnd, quotesAll]) => {
    const cell = (text) =>
      quotesAll || /["\n]/.test(text) || text.includes(separator)
        ? `"${text.replaceAll('"', '""')}"`
        : text;
    return { urls, text: rows.map((row) => row.map(cell).join(separator) + lineEnd).join('') };
  });
const files = models.map(({ text }) => text);
const stored = oneOf(
  (text) => Buffer.from(text),
  (text) => Buffer.from(text, 'latin1'),
  (text) => Buffer.from(`\uFEFF${text}`),
  (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  (text) => gzipSync(text),
);

function refused(error) {
  if (!(error instanceof UrlListError)) throw error;
  expect(error.message.length).toBeLessThan(2000);
  return { urls: [], moves: [] };
}

async function expectSound(bytes) {
  const { urls } = await readUrlList(bytes, { base: SITE }).catch(refused);
  const { moves } = await readMigrationMap(bytes, { oldSite: SITE }).catch(refused);
  const all = [...urls, ...moves.flatMap(({ from, to = from }) => [from, to])];
  expect(all.filter((url) => new URL(url).href !== url || !/^https?:[^#]+$/.test(url))).toEqual([]);
  expect(new Set(urls).size).toBe(urls.length);
}

export function fuzzLists() {
  test('every way to write a table gives its URLs', () =>
    holds(
      fc.asyncProperty(models, stored, async ({ text, urls }, store) => {
        expect(await readUrlList(store(text))).toMatchObject({ urls, rejected: [] });
      }),
      150,
    ));

  test('a damaged table gives sound URLs or an input error', () =>
    holds(fc.asyncProperty(mutated(files, TOKENS), expectSound), 100));

  test('so does a damaged workbook or gzip file', async () => {
    const workbook = await writeXlsxFile([['URL'], [`${SITE}/a`]]).toBuffer();
    await holds(
      fc.asyncProperty(
        mutated(oneOf(workbook, gzipSync(SITE)), ['PK\x03\x04', '\xff\xff\xff\xff']),
        expectSound,
      ),
      50,
    );
  });

  test('so does a pumped table', () =>
    holds(
      fc.asyncProperty(pumps(files, TOKENS), (pump) =>
        expectSound(Buffer.from(pumped(pump, 50_000))),
      ),
      3,
    ));
}

import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { readUrlList, UrlListError } from '../../../lib/parse/list/list.js';
import { holds } from '../../support/property.js';

const S = 'https://example.com';
const [A, B, C] = [`${S}/a`, `${S}/b`, `${S}/c`];
const read = (lines, options?) => readUrlList(Buffer.from(lines.join('\n')), options);
const urlsOf = async (lines, options?) => (await read(lines, options)).urls;
const linesOf = ({ rejected }) => rejected.map(({ line }) => line);

describe('a plain list', () => {
  test('keeps the order, drops fragments, counts duplicates and reports other rows', async () => {
    const lines = ['Pages to check', '', '# old', 'URL', `${B}#x`, ` ${A} `, B, '', 'soon', A];
    expect(await read(lines)).toEqual({
      urls: [B, A],
      rejected: [
        { line: 1, text: 'Pages to check', problem: 'not a URL' },
        { line: 3, text: '# old', problem: 'a comment' },
        { line: 9, text: 'soon', problem: 'not a URL' },
      ],
      note: 'Read as one URL a line. Line 4 is the header. 2 duplicates removed.',
    });
  });

  test.each([
    [[`${A},b`, `${B};c`, C]],
    [[`${A},b`, `${B},c`]],
    [[`${A},1`]],
    [[`${A}?ids=1,2`, `${B}?ids=3,4`]],
    [[`${A}/@1.5,2.5`, `${B}/@3.5,4.5`]],
    [[`${S}/;jsessionid=1`, `${B};jsessionid=2`]],
    [[`${S}/7,12,news.html`, `${S}/7,13,more.html`]],
    [[`${A}?f=x|y`, `${B}?f=z|w`]],
    [[`${A}?u=${B},${C}`, `${B}?u=${A},${C}`]],
  ])('does not split %j', async (urls) => {
    expect(await urlsOf(urls)).toEqual(urls);
    expect(await urlsOf(['URL', ...urls])).toEqual(urls);
    expect(await urlsOf(['Pages, March', '# url,note', ...urls])).toEqual(urls);
    expect(await urlsOf(urls.map((url) => `"${url}"`))).toEqual(urls);
  });

  test('says when a split is a guess, and how to undo it', async () => {
    const lines = [`${A},200`, `${B},404`];
    expect(await read(lines)).toMatchObject({
      urls: [A, B],
      note: expect.stringContaining('make "URL" the first line'),
    });
    expect(await urlsOf(['URL', ...lines])).toEqual(lines);
    expect((await read([`${A},new`, `${B},old`])).note).toContain('ask for column 1');
    expect(await urlsOf([`${A},new`, `${B},old`], { column: '1' })).toEqual([A, B]);
  });
});

describe('a cell', () => {
  test.each([
    ['example.org', 'https://example.org/'],
    ['WWW.Example.org/A?b', 'https://www.example.org/A?b'],
    ['//example.org/a', 'https://example.org/a'],
    ['bücher.de/ä', 'https://xn--bcher-kva.de/%C3%A4'],
    ['example.pl', 'https://example.pl/'],
    ['example.md/a', 'https://example.md/a'],
    ['localhost:3000/a', 'https://localhost:3000/a'],
    ['127.0.0.1:8080', 'https://127.0.0.1:8080/'],
    [`<${B}>`, B],
    [`\u200b${B}\u00a0`, B],
    [`${B} # later`, B],
    [`${S}/my file.pdf`, `${S}/my%20file.pdf`],
    [`${S}/@me/a:b@c`, `${S}/@me/a:b@c`],
  ])('%s is %s', async (cell, url) => expect(await urlsOf([A, cell])).toEqual([A, url]));

  test.each([
    ...['total', 'report.csv', 'notes.md', 'site.zip', 'index.html', 'img/a.png', 'N/A', 'e.g.'],
    ...['42', '3.14', '1.2.3.4', '12/03/2024', '10:30', 'info@example.com', 'co.uk', 'https://'],
    ...['mailto:info@example.com', 'ftp://example.com/a', '/a', `${B} ${C}`, `${B} is gone`],
    ...['http:/example.com', 'https://exa mple.com/', '"unclosed'],
  ])('%s is rejected', async (text) => {
    const expected = { urls: [A, C], rejected: [{ line: 2, text }] };
    expect(await read([A, text, C])).toMatchObject(expected);
  });

  test('takes the scheme of the base or of another row on its host', async () => {
    const lines = ['a.com/1', 'http://a.com/2', 'b.com/3', 'wiki/4', 'c.com/5', '/6'];
    expect(await urlsOf(lines, { base: 'http://wiki/x/' })).toEqual([
      ...['http://a.com/1', 'http://a.com/2', 'https://b.com/3'],
      ...['http://wiki/4', 'https://c.com/5', 'http://wiki/6'],
    ]);
  });

  test.each([
    'https://me:hunter2@example.com/',
    'me:hunter2@example.com/a',
    'ftp://me:hunter2@example.com',
    'https://hunter2@example.com',
    'https://me:a/b@hunter2@example.com',
    'https://me:a,hunter2@example.com',
    '# https://me:hunter2@example.com',
  ])('%s is rejected without its password', async (cell) => {
    for (const list of [await read(['URL', A, cell]), await read(['URL,n', `${A},1`, cell])]) {
      expect(linesOf(list)).toEqual([3]);
      expect(JSON.stringify(list)).not.toContain('hunter2');
    }
    expect((await read([cell]).catch((error) => error)).message).toMatch(/^(?!.*hunter2).*no URL/);
  });
});

describe('a table', () => {
  describe.each([',', ';', '\t', '|'])('separated by %j', (separator) => {
    const table = (...rows) => rows.map((cells) => cells.join(separator));

    test('with a title, a header, quotes and gaps', async () => {
      const list = await read(
        table(
          ['Crawl of', S],
          [],
          ['#', 'Title', 'Address', 'Canonical Link Element 1'],
          ['1', '"Two\nlines, ""quoted"""', A, C],
          ['', '', '', ''],
          ['2', 'No address', '', C],
          ['3', '"Stray quote', ` "${B},x;y" `, C],
          ['# 4', 'Left out', C, C],
        ),
      );
      expect(list.urls).toEqual([A, `${B},x;y`]);
      expect(linesOf(list)).toEqual([1, 7, 9]);
      expect(list.note).toContain('Line 3 is the header. URLs are from column 3 ("Address"), by');
    });

    test.each([
      [
        [A, 'Home page'],
        [B, 'About us'],
      ],
      [
        ['Home', A],
        ['About', B],
      ],
      [
        [A, C],
        [B, C],
      ],
      [
        [A, ''],
        [B, ''],
      ],
      [['sep=' + separator], [A, 'x'], [B]],
      [
        ['Kennung', 'Ziel'],
        ['x', A],
        ['y', B],
      ],
      [['url', 'note'], [A], [B, 'x']],
    ])('%j', async (...rows) => {
      const lines = table(...rows.filter(Array.isArray));
      expect(await read(lines)).toMatchObject({ urls: [A, B], rejected: [] });
    });
  });

  test('is split by the separator that leaves whole URLs', async () => {
    expect(await urlsOf([`${A};1,5`, `${B};2,5`])).toEqual([A, B]);
    expect(await urlsOf([`${A},Home | Shop`, `${B},Sale | Shop`])).toEqual([A, B]);
  });

  test('takes the column with most URLs, unless one is named or asked for', async () => {
    const lines = ['Old,New', `${C},${A}`, `,${B}`];
    expect(await read(lines)).toMatchObject({
      urls: [A, B],
      note: expect.stringContaining('column 2 ("New"), as it has the most'),
    });
    expect(await urlsOf(lines, { column: ' old' })).toEqual([C]);
    expect(await urlsOf(lines, { column: '1' })).toEqual([C]);
    expect(await urlsOf(['Top pages,Other', ...lines.slice(1)])).toEqual([C]);
    expect(await urlsOf(['Address,Website', `1 High St,${A}`])).toEqual([A]);
    await expect(read(lines, { column: 'URL' })).rejects.toThrow(
      'The list has no column "URL". Give a number from 1 to 2, or a name: "Old", "New".',
    );
    await expect(read(lines, { column: '3' })).rejects.toThrow('no column "3"');
  });

  test.each(['n/a', '2.00E+02', '#N/A', '', '<b>x</b>'])(
    'needs no header though a value is %j',
    async (odd) => {
      expect(await urlsOf([`${A},${odd},Home`, `${B},7,概要`, `${C},9,Shop`])).toEqual([A, B, C]);
      expect(await urlsOf([`${A},${odd},x`, `${B},404,text/html`, `${C},200,x`])).toEqual([
        A,
        B,
        C,
      ]);
    },
  );

  test('takes 200,000 rows', async () => {
    const rows = Array.from({ length: 200_000 }, (_, at) => `${S}/${at},"Page, ${at}",200`);
    const list = await read(['Export', 'URL,Title,Status', ...rows, 'Total']);
    expect(list.urls).toHaveLength(200_000);
    expect(linesOf(list)).toEqual([1, 200_003]);
  });
});

test.each([
  ...['utf-8', 'utf-16le', 'utf-16be'].flatMap((name) => [
    [name, true],
    [name, false],
  ]),
  ['windows-1252', false],
])('decodes %s (byte order mark: %s), with any line end', async (encoding, addBOM) => {
  for (const end of ['\n', '\r\n', '\r']) {
    const bytes = iconv.encode(['URL\tn', `${S}/€é\t1`, 'x', ''].join(end), encoding, { addBOM });
    const expected = { urls: [`${S}/%E2%82%AC%C3%A9`], rejected: [{ line: 3 }] };
    expect(await readUrlList(bytes)).toMatchObject(expected);
  }
});

test.each([
  ['d0cf11e0a1b11ae1', 'hex', /old \.xls/],
  ['504b030414000000', 'hex', /xlsx file that cannot be read/],
  ['89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489', 'hex', /binary/],
  ['00'.repeat(64), 'hex', /binary/],
  [' \n', 'utf8', /empty/],
  ['name,age\nAl,3', 'utf8', /holds no URL/],
  ['Page,Views\n/a,3', 'utf8', /needs a start URL/],
  [`<?xml version="1.0"?>\n<loc>${A}</loc>`, 'utf8', /XML or HTML/],
])('refuses %j', async (content, encoding, message) => {
  await expect(readUrlList(Buffer.from(content, encoding))).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
});

test('any text gives a list or an input error, and points at real lines', async () => {
  const piece = fc.constantFrom(...'\n\n,;|\t"" #@:x', A, 'URL', 'b.com', '/p', 'sep=');
  const property = fc.asyncProperty(
    fc.array(piece, { maxLength: 40, size: 'max' }),
    async (pieces) => {
      const text = pieces.join('');
      const list = await read([text]).catch((error) => error);
      if (list instanceof UrlListError) return;
      for (const url of list.urls) expect(new URL(url).href).toBe(url);
      for (const line of linesOf(list)) expect(text.split('\n')[line - 1].trim()).not.toBe('');
    },
  );
  await holds(property, 500, 4);
});

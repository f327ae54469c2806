import { gzipSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import { load } from 'cheerio';
import fc from 'fast-check';
import { readSitemap } from '../../lib/parse/sitemap/sitemap.js';
import { holds } from '../support/property.js';
import { ends, joined, mutated, oneOf, pumped, pumps } from './mutations.js';

const SITE = 'https://shop.example';
const TOKENS = [
  '<',
  '>',
  '</',
  '/>',
  '"',
  "'",
  '=',
  '&',
  '&#',
  ';',
  '<!--',
  '-->',
  '<![CDATA[',
  ']]>',
  '<?',
  '<url>',
  '<loc>',
  '</loc>',
  '<item>',
  '<entry>',
  ' xmlns:a="b"',
  ' xml:base="/x/"',
  '<!DOCTYPE',
  '\n',
];
const NAMESPACE = 'http://www.sitemaps.org/schemas/sitemap/0.9';

const read = (body, more = {}) =>
  readSitemap({
    url: `${SITE}/map`,
    body: Buffer.from(body),
    cutShort: false,
    maxBytes: 1e6,
    ...more,
  });
const urlsOf = ({ entries }) => entries.map(({ url }) => url);

const named = (url) => url.replaceAll('&', '&amp;').replaceAll("'", '&apos;');
const numeric = (url) =>
  url.replace(/[&é茶/]/g, (sign) => `&#x${sign.codePointAt(0).toString(16)};`);
const asText = oneOf(
  named,
  numeric,
  (url) => `<![CDATA[${url}]]>`,
  (url) => `\n  ${named(url)}\n`,
  (url) => named(url).replace('.', '<!-- <loc> -->.'),
);

const FORMATS = {
  urlset: [
    `<urlset xmlns="${NAMESPACE}" xmlns:image="urn:image">`,
    (text) =>
      `<url><image:image><image:loc>${SITE}/a.png</image:loc></image:image><loc>${text}</loc><lastmod>2026-01-02</lastmod></url>`,
    '</urlset>',
  ],
  index: [
    `<s:sitemapindex xmlns:s='${NAMESPACE}'>`,
    (text) => `<s:sitemap ><s:loc>${text}</s:loc\n></s:sitemap>`,
    '</s:sitemapindex>',
  ],
  rss: [
    `<rss version="2.0"><channel><link>${SITE}/</link>`,
    (text) =>
      `<item><description><![CDATA[<link>${SITE}/no</link>]]></description><link>${text}</link></item>`,
    '</channel></rss>',
  ],
  atom: [
    '<feed xmlns="http://www.w3.org/2005/Atom">',
    (_, url) =>
      `<entry><link rel="edit" href="/no"/><link title="a > b" href="${named(url)}"/></entry>`,
    '</feed>',
  ],
  text: ['', (_, url) => `${url}\r\n`, ''],
};

const address = joined(['a', 'B', '/', '?', '&', '=', "'", 'é', '茶', '%20', '&amp;'], 6).map(
  (path) => `${SITE}/${path}`,
);
const models = fc
  .tuple(
    oneOf(...Object.keys(FORMATS)),
    fc.array(fc.tuple(address, asText), { minLength: 1, maxLength: 5 }),
    oneOf('', '<?xml version="1.0"?>\n', '<!-- made by <b> -->'),
  )
  .map(([format, entries, prologue]) => {
    const [opening, entry, closing] = FORMATS[format];
    const text =
      (opening && prologue) +
      opening +
      entries.map(([url, write]) => entry(write(url), url)).join('') +
      closing;
    return { format, text, urls: entries.map(([url]) => new URL(url).href) };
  });
const files = models.map(({ text }) => text);
const stored = oneOf(
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\uFEFF${text}`),
  (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  (text) => gzipSync(text),
  (text) => gzipSync(gzipSync(text)),
);

function expectSound(facts, length) {
  expect(facts.entries.length + facts.invalidEntries.count).toBe(facts.entryCount);
  expect(
    urlsOf(facts).filter((url) => new URL(url).href !== url || !/^https?:[^#]+$/.test(url)),
  ).toEqual([]);
  expect(JSON.stringify(facts).length).toBeLessThan(1000 + 20 * length);
}

export function fuzzSitemaps() {
  test('every way to write a sitemap or feed gives its URLs', () =>
    holds(
      fc.property(models, stored, ({ format, text, urls }, store) => {
        const facts = read(store(text));
        expect({ ...facts, urls: urlsOf(facts) }).toMatchObject({ format, urls, fault: null });
      }),
      300,
    ));

  test('a file cut at any limit gives a beginning of its URLs, and no fault', () =>
    holds(
      fc.property(models, fc.nat(9999), fc.boolean(), ({ text, urls }, at, isPacked) => {
        const maxBytes = 1 + (at % Buffer.byteLength(text));
        const facts = read(isPacked ? gzipSync(text) : text, { maxBytes });
        expect(urlsOf(facts)).toEqual(urls.slice(0, facts.entries.length));
        expect(facts.fault).toBeNull();
      }),
      300,
    ));

  test('a damaged file gives sound facts, the same when it is gzipped', () =>
    holds(
      fc.property(mutated(files, TOKENS), (bytes) => {
        expectSound(read(bytes), bytes.length);
        expect(read(gzipSync(bytes))).toEqual(read(bytes));
      }),
      300,
    ));

  test('a damaged sitemap that is still well-formed has no URL that cheerio does not see', () =>
    holds(
      fc.property(
        mutated(
          files.filter((text) => text.includes('<urlset')),
          TOKENS,
        ),
        (bytes) => {
          const facts = read(bytes);
          if (facts.format !== 'urlset' || facts.fault !== null) return;
          const $ = load(bytes.toString(), { xml: true });
          const theirs = $('url loc')
            .toArray()
            .map((loc) => URL.parse($(loc).text().trim())?.href.split('#')[0]);
          expect(theirs).toEqual(expect.arrayContaining(urlsOf(facts)));
        },
      ),
      300,
    ));

  test('a damaged gzip file gives sound facts, and a fault unless its content is whole', () =>
    holds(
      fc.property(
        models.chain((model) =>
          fc.tuple(fc.constant(model), mutated(fc.constant(gzipSync(model.text)), [])),
        ),
        ([{ urls }, bytes]) => {
          const facts = read(bytes);
          expectSound(facts, 100 * bytes.length);
          if (facts.fault === null && facts.entries.length > 0)
            expect(urlsOf(facts)).toEqual(expect.arrayContaining(urls));
        },
      ),
      100,
    ));

  test('a pumped file gives sound facts', () =>
    holds(
      fc.property(pumps(files, TOKENS), (pump) => {
        const text = pumped(pump);
        expectSound(
          ends(() => read(text)),
          text.length,
        );
      }),
      8,
    ));
}

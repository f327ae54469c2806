import { gzipSync } from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { SITEMAP_MAX_BYTES } from '../../lib/facts/sitemap.js';
import { readSitemap } from '../../lib/parse/sitemap/sitemap.js';
import { holds } from '../support/property.js';

const SITE = 'https://shop.example';
const NS = 'http://www.sitemaps.org/schemas/sitemap/0.9';
const IMAGE_NS = 'http://www.google.com/schemas/sitemap-image/1.1';
const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>';

const read = (body, options = {}) =>
  readSitemap({
    url: `${SITE}/maps/sitemap.xml`,
    body: Buffer.from(body),
    cutShort: false,
    maxBytes: SITEMAP_MAX_BYTES,
    ...options,
  });
const paths = (facts) => facts.entries.map(({ url }) => url.replace(SITE, ''));
const loc = (path) => `<loc>${SITE}${path}</loc>`;
const url = (path) => `<url>${loc(path)}</url>`;
const urlset = (inner, attributes = '') => `<urlset xmlns="${NS}"${attributes}>${inner}</urlset>`;
const numbered = (count) => Array.from({ length: count }, (_, index) => `/tea/${index}`);
const utf16 = (text) => Buffer.from(text, 'utf16le');

describe('a well-formed sitemap', () => {
  test('gives each entry with its date and alternates', () => {
    const xml = urlset(
      `<url>
        <x:link rel="alternate" hreflang="de" title="a > b" href='${SITE}/de?a=1&amp;b=2'/>
        <x:link rel="amphtml" hreflang="en" href="${SITE}/amp"/>
        ${loc('/a#top')}<lastmod> 2024-05-01 </lastmod>
      </url>${url('/b')}`,
      ' xmlns:x="http://www.w3.org/1999/xhtml"',
    );
    expect(read(xml)).toEqual({
      format: 'urlset',
      entries: [
        {
          url: `${SITE}/a`,
          lastmod: '2024-05-01',
          alternates: [{ hreflang: 'de', url: `${SITE}/de?a=1&b=2` }],
        },
        { url: `${SITE}/b` },
      ],
      invalidEntries: { count: 0, examples: [] },
      entryCount: 2,
      fault: null,
      isNews: false,
      bytes: xml.length,
      cutShort: false,
    });
  });

  const plain = urlset(url('/thé'));
  const declaring = (encoding) => `<?xml version="1.0" encoding="${encoding}"?>${plain}`;
  const extended = (before) =>
    urlset(`<url>${before}${loc('/thé')}</url>`, ` xmlns:i="${IMAGE_NS}"`);
  test.each([
    ['a byte order mark', `\uFEFF${DECLARATION}${plain}`],
    ['blank lines and marks first', `\uFEFF\r\n \uFEFF\n${DECLARATION}${plain}`],
    ['a stylesheet', `${DECLARATION}<?xml-stylesheet href="/a.xsl?a&b"?><!-- <html> -->${plain}`],
    ['UTF-16LE', utf16(`\uFEFF${declaring('UTF-16')}`)],
    ['UTF-16BE', utf16(`\uFEFF${plain}`).swap16()],
    ['UTF-16 without a mark', utf16(declaring('UTF-16'))],
    ['UTF-8 that claims to be UTF-16', declaring('utf-16')],
    ['Latin-1 after a blank line', Buffer.from(`\n${declaring('ISO-8859-1')}`, 'latin1')],
    ['an encoding without a decoder', declaring('ISO-2022-KR')],
    ['no namespace', `<urlset>${url('/thé')}</urlset>`],
    ['prefixes', `<s:urlset xmlns:s="${NS}"><s:url><s:loc>${SITE}/thé</s:loc></s:url></s:urlset>`],
    ['a second prefix', urlset(`<s:url xmlns:s="${NS}"><s:loc>${SITE}/thé</s:loc></s:url>`)],
    ['padded CDATA', urlset(`<url><loc>\n <![CDATA[ ${SITE}/thé ]]>\n</loc></url>`)],
    ['a character reference', urlset(url('/th&#xE9;'))],
    ['comments', urlset(`<!-- ${url('/old')} -->${url('/t<!-- & -->hé')}`)],
    ['an image', extended(`<i:image><i:loc>${SITE}/a.png</i:loc></i:image>`)],
    ['an image:loc astray', extended(`<i:loc>${SITE}/a.png</i:loc>`)],
    ['an unprefixed extension', extended(`<image xmlns="${IMAGE_NS}">${url('/a.png')}</image>`)],
    ['markup in CDATA', extended(`<i:title><![CDATA[<meta charset="koi8-r"></url>]]></i:title>`)],
    ['gzip', gzipSync(plain)],
    ['gzip twice', gzipSync(gzipSync(plain))],
    [
      'gzip in two members',
      Buffer.concat([plain.slice(0, 70), plain.slice(70)].map((part) => gzipSync(part))),
    ],
    ['a line break after the gzip', Buffer.concat([gzipSync(plain), Buffer.from('\n')])],
    ['a comment after the gzip', Buffer.concat([gzipSync(plain), Buffer.from('<!-- cached -->')])],
  ])('may have %s', (_, body) => {
    const facts = read(body);
    expect(facts).toMatchObject({ format: 'urlset', fault: null, entryCount: 1 });
    expect(paths(facts)).toEqual(['/th%C3%A9']);
  });

  test('decodes entities once, and none in CDATA', () => {
    const xml = urlset(url('/?a&amp;amp;b') + url('/<![CDATA[?a&amp;b]]>'));
    expect(paths(read(xml))).toEqual(['/?a&amp;b', '/?a&amp;b']);
  });

  test('counts entries without an absolute http(s) address as invalid', () => {
    const examples = ['/a', '//shop.example/a', 'shop.example', 'ftp://a.example/', 'https:/a'];
    const entries = examples.map((address) => `<url><loc>${address}</loc></url>`).join('');
    expect(read(urlset(`${entries}<url/><url><loc/></url>${url('/b')}`))).toMatchObject({
      entries: [{ url: `${SITE}/b` }],
      invalidEntries: { count: 7, examples },
      entryCount: 8,
      fault: null,
    });
  });

  test('may be an index', () => {
    const facts = read(`<sitemapindex><sitemap>${loc('/a.xml')}</sitemap></sitemapindex>`);
    expect([facts.format, paths(facts)]).toEqual(['index', ['/a.xml']]);
  });

  test('is news by its namespace, even when empty', () => {
    const xml = urlset('', ' xmlns:n="http://www.google.com/schemas/sitemap-news/0.9"');
    expect(read(xml)).toMatchObject({ isNews: true, entryCount: 0, fault: null });
  });

  test('keeps entries past the 50,000 of the protocol', () => {
    const facts = read(urlset(numbered(50_001).map(url).join('')));
    expect([facts.entryCount, paths(facts).at(-1)]).toEqual([50_001, '/tea/50000']);
  });
});

describe('feeds', () => {
  test('RSS 2 gives the link of each item, else its permalink', () => {
    const facts = read(`<rss xmlns:atom="http://www.w3.org/2005/Atom"><channel>
      <link>${SITE}/</link><image><url>${SITE}/logo.png</url><link>${SITE}/</link></image>
      <item><guid>${SITE}/?p=1</guid><atom:link href="${SITE}/x"/><link>${SITE}/a</link>
        <pubDate>Wed, 01 May 2024 08:00:00 GMT</pubDate></item>
      <item><guid>${SITE}/b</guid></item>
      <item><guid isPermaLink="false">${SITE}/?p=3</guid></item>
    </channel></rss>`);
    expect(facts).toMatchObject({ format: 'rss', fault: null, invalidEntries: { count: 1 } });
    expect(facts.entries).toEqual([
      { url: `${SITE}/a`, lastmod: 'Wed, 01 May 2024 08:00:00 GMT' },
      { url: `${SITE}/b` },
    ]);
  });

  test('RSS 1.0 has its items beside the channel', () => {
    const facts = read(`<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
      xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/">
      <channel><link>${SITE}/</link></channel>
      <item><link>${SITE}/a</link><dc:date>2024-05-01</dc:date></item></rdf:RDF>`);
    expect(facts).toMatchObject({ format: 'rss', fault: null });
    expect(facts.entries).toEqual([{ url: `${SITE}/a`, lastmod: '2024-05-01' }]);
  });

  test('Atom gives the page of each entry, resolved against xml:base', () => {
    const facts = read(`<feed xmlns="http://www.w3.org/2005/Atom" xml:base="../blog/">
      <link href="/"/>
      <entry><source><link href="/elsewhere"/><updated>2001</updated></source>
        <link rel="edit" href="/edit"/><link type="application/pdf" href="a.pdf"/><link href="a"/>
        <updated>2024-05-01T08:00:00Z</updated></entry>
      <entry xml:base="2024/"><link rel="alternate" href="b"></link></entry></feed>`);
    expect(facts).toMatchObject({ format: 'atom', fault: null });
    expect(facts.entries).toEqual([
      { url: `${SITE}/blog/a`, lastmod: '2024-05-01T08:00:00Z' },
      { url: `${SITE}/blog/2024/b` },
    ]);
  });
});

describe('text', () => {
  const list = `\uFEFF${SITE}/a\r\n\r\n  ${SITE}/b?x&amp;y \r/c\n${SITE}/d\t2024\n${SITE}/e`;

  test.each([
    ['UTF-8', list],
    ['UTF-16', utf16(list)],
    ['gzip', gzipSync(list)],
  ])('has one URL a line, in %s', (_, body) => {
    const facts = read(body);
    expect(facts).toMatchObject({ format: 'text', fault: null, entryCount: 5 });
    expect(paths(facts)).toEqual(['/a', '/b?x&amp;y', '/e']);
    expect(facts.invalidEntries.examples).toEqual(['/c', `${SITE}/d\t2024`]);
  });

  test.each([[''], [' \r\n'], ['\uFEFF'], [gzipSync('')]])('%j is an empty list', (body) => {
    expect(read(body)).toMatchObject({ format: 'text', entryCount: 0, fault: null });
  });
});

describe('what is no sitemap', () => {
  test.each([
    '<!DOCTYPE html><title>Shop</title>',
    '\n<!-- hello --><HTML lang=en><p>Shop & more',
    `${DECLARATION}<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Strict//EN" "a.dtd"><html/>`,
    '<h1>Not found</h1>',
    `Warning: no cache\n<!doctype html><pre>\n${SITE}/a\n</pre>`,
  ])('%j is a web page', (body) => {
    expect(read(body)).toMatchObject({ format: 'html', entries: [], fault: null });
  });

  test.each([
    ['Not found', null, null],
    [`{"urls": ["${SITE}/a"]}`, null, null],
    [`${DECLARATION}\n <Error>${urlset(url('/a'))}</Error>`, 2, 2],
    ['<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"/>', 1, 1],
  ])('%j has the wrong root', (body, line, column) => {
    const fault = { kind: 'wrong-root', line, column };
    expect(read(body)).toMatchObject({ format: 'unknown', entries: [], fault });
  });

  test('a DTD is refused unread', () => {
    const xml = `${DECLARATION}\n<!DOCTYPE urlset [<!ENTITY a "tea">]>${urlset(url('/&a;'))}`;
    expect(read(xml)).toMatchObject({ entries: [], fault: { kind: 'dtd', line: 2, column: 1 } });
  });
});

describe('malformed XML', () => {
  const around = (line) =>
    `\r\n${DECLARATION}\r\n${urlset(`${url('/a')}\r\n${line}\r\n${url('/z?a&amp;b')}`)}`;

  test.each([
    ['a bare ampersand', url('/b?x=1&copy=2'), '/b?x=1&copy=2'],
    ['one in an attribute', `<url id="a&b">${loc('/b')}</url>`, '/b'],
    ['an HTML entity', `<url>&nbsp;${loc('/b')}</url>`, '/b'],
    ['a bare <', url('/b?x<3'), '/b?x%3C3'],
    ['an unclosed loc', `<url><loc>${SITE}/b</url>`, '/b'],
    ['an unclosed lastmod', `<url><lastmod>2024${loc('/b')}</url>`, '/b'],
    ['an unclosed extension', `<url>${loc('/b')}<image></url>`, '/b'],
    ['a misspelt end tag', `<url>${loc('/b')}</ulr>`, '/b'],
    ['an undeclared prefix', `<url>${loc('/b')}<image:image/></url>`, '/b'],
    ['a control character', `<url>\x08${loc('/b')}</url>`, '/b'],
  ])('%s is placed on its line and loses no entry', (_, line, path) => {
    const facts = read(around(line));
    expect(facts.fault).toMatchObject({ kind: 'malformed', line: 4 });
    expect(paths(facts)).toEqual(['/a', path, '/z?a&b']);
  });

  test.each([false, true])('a bare ampersand has its own column (cut short: %s)', (cutShort) => {
    const { fault } = read(`<urlset>\n<url><loc>/?a&b</loc></url>\n</urlset>`, { cutShort });
    expect(fault).toMatchObject({ line: 2, column: 14, message: expect.stringContaining('&amp;') });
  });

  test('bytes that are no UTF-8 are a fault, and their address is not guessed', () => {
    const facts = read(Buffer.from(around(url('/thé')), 'latin1'));
    expect(facts.fault).toMatchObject({ kind: 'malformed', line: 4, column: 34 });
    expect([paths(facts), facts.invalidEntries.count]).toEqual([['/a', '/z?a&b'], 1]);
  });

  test.each([
    [
      'an error message first',
      `<br />\n<b>Notice</b>: no cache\n${DECLARATION}${urlset(url('/a'))}`,
    ],
    ['a plain one', `Notice: no cache\n${urlset(url('/a'))}`],
    ['a script last', `${urlset(url('/a'))}<script></script>`],
    ['an end inside an address', `<urlset>${url('/a')}<url><loc>${SITE}/b`],
  ])('%s', (_, body) => {
    const facts = read(body);
    expect(facts).toMatchObject({ format: 'urlset', fault: { kind: 'malformed' } });
    expect(paths(facts)).toEqual(['/a']);
  });

  test('a declaration alone', () => expect(read(DECLARATION).fault?.kind).toBe('malformed'));
});

describe('limits and damage', () => {
  const listed = ['/a?x&y', '/th%C3%A9', '/c'];
  const xml = Buffer.from(
    DECLARATION + urlset(url('/a?x&amp;y') + url('/thé') + url('/<![CDATA[c]]>')),
  );
  const text = Buffer.from(['/a?x&y', '/thé', '/c'].map((path) => `${SITE}${path}\n`).join(''));

  test.each([
    ['XML', xml, '</loc>'],
    ['text', text, '\n'],
  ])('%s cut at any byte has no fault and only whole URLs', (_, file, terminator) => {
    for (let maxBytes = 1; maxBytes < file.length; maxBytes++) {
      const kept = file.subarray(0, maxBytes);
      const whole = listed.slice(0, kept.toString().split(terminator).length - 1);
      for (const facts of [
        read(kept, { maxBytes, cutShort: true }),
        read(gzipSync(file), { maxBytes }),
      ]) {
        expect(facts).toMatchObject({ fault: null, cutShort: true, bytes: maxBytes });
        expect([paths(facts), facts.entryCount]).toEqual([whole, whole.length]);
      }
    }
  });

  test.each([[xml], [gzipSync(xml)]])('a file exactly at the limit is whole (%#)', (body) => {
    const facts = read(body, { maxBytes: xml.length });
    expect(facts).toMatchObject({ fault: null, cutShort: false, entryCount: 3 });
  });

  test('a bomb yields the entries that fit', () => {
    const padding = gzipSync(Buffer.alloc(10_000_000, ' '));
    const bomb = Buffer.concat([gzipSync(`<urlset>${url('/a')}`), ...Array(500).fill(padding)]);
    for (const body of [bomb, gzipSync(bomb)]) {
      const facts = read(body, { maxBytes: 100_000 });
      expect(facts).toMatchObject({ fault: null, cutShort: true, bytes: 100_000, entryCount: 1 });
    }
  });

  const many = numbered(2000);
  const packed = gzipSync(urlset(many.map(url).join('')));

  test.each([
    [true, undefined],
    [false, 'corrupt-gzip'],
  ])('half a gzip file (cut by the crawler: %s) has the fault %s', (cutShort, kind) => {
    const facts = read(packed.subarray(0, packed.length >> 1), { cutShort });
    expect([facts.fault?.kind, facts.cutShort]).toEqual([kind, cutShort]);
    expect(facts.entryCount).toBeGreaterThan(500);
    expect(paths(facts)).toEqual(many.slice(0, facts.entryCount));
  });

  test.each([1, 4, 5, 8])('a wrong trailer byte, %i from the end, loses no entry', (fromEnd) => {
    const damaged = Buffer.from(packed);
    damaged[damaged.length - fromEnd] ^= 0xff;
    expect(read(damaged)).toMatchObject({ fault: { kind: 'corrupt-gzip' }, entryCount: 2000 });
  });

  test('gzip magic before anything else is corrupt', () => {
    const facts = read(Buffer.from('\x1f\x8bnot gzip at all', 'latin1'));
    expect(facts).toMatchObject({ format: 'unknown', fault: { kind: 'corrupt-gzip' } });
  });

  test.each(['<', '<a>', '<!--', '<![CDATA[', '&', '&a', '<a b="', ' a=""', '<loc>', ' '])(
    'a flood of %j ends',
    (unit) => {
      const facts = read(`<urlset>${url('/a')}<url><link href ${unit.repeat(100_000)}>`);
      expect(paths(facts)).toEqual(['/a']);
    },
  );

  test('any jumble of markup gives facts that add up', () => {
    const piece = fc.constantFrom(
      ...['<urlset>', '<feed>', '<rss>', '<url>', '</url>', '<loc>', '</loc>', '<entry>', '<item>'],
      ...['<link href="', '<![CDATA[', ']]>', '<!--', '-->', '<?xml encoding="', '<!DOCTYPE'],
      ...['<', '>', '"', '&', '&#0;', ';', '\n', '\0', 'é', 'xmlns:', SITE, 'utf-16', loc('/a')],
    );
    const addsUp = (pieces, cutShort) => {
      const facts = read(pieces.join(''), { cutShort });
      expect(facts.entries.length + facts.invalidEntries.count).toBe(facts.entryCount);
      for (const entry of facts.entries) expect(entry.url).toMatch(/^https:\/\/[^#]+$/);
    };
    const jumble = fc.array(piece, { maxLength: 30, size: 'max' });
    holds(fc.property(jumble, fc.boolean(), addsUp), 3000);
  });
});

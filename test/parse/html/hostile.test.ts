import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { read } from './read.js';
import { holds } from '../../support/property.js';

const MANY = 100_000;
const numbered = (make) => Array.from({ length: MANY }, (_, index) => make(index)).join('');

test('100,000 links are all kept', () => {
  const { links, linkTargets } = read(numbered((index) => `<a href=/${index}>tea`));
  expect(linkTargets).toHaveLength(MANY);
  expect(links.at(-1)).toMatchObject({ target: MANY - 1, text: 'tea' });
});

// Work that grew with the square of the depth would not end within the time that a test is given.
test.each([
  ['<div>', '</p>'],
  ['<span>', '<li></li>'],
  ['<b><div>', '</b>'],
  ['<svg>', '</path>'],
  ['<table><td>', '</h1>'],
  ['<h1><b>tea ', '</b>'],
  ['<i role=heading aria-level=1 id=app> ', '</i>'],
  ['<!-- > ', '-->'],
  ['<', '&'],
  ['茶', 'Warning: in /a on line '],
])('100,000 of %s and then of %s leave the rest readable', (opening, closing) => {
  const { linkTargets } = read(`${opening.repeat(MANY)}${closing.repeat(MANY)}<a href=/last>`);
  expect(linkTargets).toEqual(['https://shop.example/last']);
});

test('texts are cut to length, between characters', () => {
  const long = `x${'🍵'.repeat(5000)}`;
  const { html, links } = read(
    `<title>${long}</title><meta name=description content=${long}><h1><a href>${long}`,
  );
  const cut = long.slice(0, 1999);
  expect(html).toMatchObject({ title: cut, descriptions: [cut], h1: [cut] });
  expect(links[0].text).toBe(long.slice(0, 199));
});

test.each([
  ['links', '<a href=/>', 250_001],
  ['metadata', '<link rel=canonical href=/@>', 2001],
  ['images', '<img src=/@>', 1001],
  ['media', '<video src=/@></video>', 201],
  ['forms', '<form action=/@></form>', 201],
  ['headings', '<h2>@</h2>', 1001],
  ['structured-data', '<script type=application/ld+json>{}</script>', 201],
])('a page with too many %s says so', (cut, tag, count) => {
  const markup = Array.from({ length: count }, (_, index) => tag.replace('@', index)).join('');
  expect(read(markup).html.markup.cuts).toEqual([cut]);
  expect(read(tag).html.markup.cuts).toBeUndefined();
});

test('a long base does not multiply into more text than fits in memory', () => {
  const { linkTargets } = read(
    `<base href=/${'a'.repeat(15_000)}/>${numbered((index) => `<a href=${index}>`)}`,
  );
  expect(linkTargets.length).toBeGreaterThan(1000);
  expect(linkTargets.length).toBeLessThan(4000);
});

test('any bytes, in any encoding and with any headers, give facts that survive JSON', () => {
  const value = fc.array(fc.string({ unit: fc.constantFrom(...'<>;,:="\\/# 0a\xe9') }));
  const headers = fc.record({ link: value, refresh: value, 'x-robots-tag': value });
  const charset = fc.constantFrom(
    '',
    'utf-16',
    'gb18030',
    'iso-2022-jp',
    'x-user-defined',
    'hz-gb-2312',
  );
  const type = fc.constantFrom('text/html', 'application/xhtml+xml');
  holds(
    fc.property(fc.uint8Array(), type, charset, headers, (noise, essence, label, sent) => {
      const body = Buffer.concat([Buffer.from('<h1><a href="?'), noise, Buffer.from('">'), noise]);
      const facts = read(body, `${essence};charset=${label}`, sent);
      expect(JSON.parse(JSON.stringify(facts))).toEqual(facts);
    }),
    500,
  );
});

test('a URL or host too long for any server is left out, and a long file name is kept', () => {
  const name = 'a'.repeat(600);
  const hrefs = [`/${'a'.repeat(16_000)}`, `//${'茶'.repeat(600)}`, `ht\ttp:${name}`, name];
  const { linkTargets } = read(hrefs.map((href) => `<a href="${href}">`).join(''));
  expect(linkTargets).toEqual([`https://shop.example/teas/${name}`]);
});

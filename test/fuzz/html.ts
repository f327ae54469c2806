import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { sloppyPage, tagSoup } from '../parse/html/markup-generators.js';
import { read } from '../parse/html/read.js';
import { holds } from '../support/property.js';
import { ends, mutated, oneOf, pumped, pumps } from './mutations.js';

const TOKENS = [
  '<',
  '>',
  '</',
  '"',
  '=',
  '&',
  '&#x',
  '<!--',
  '-->',
  '<a href=',
  '<b>',
  '</b>',
  '<p>',
  '<h1>',
  '<table>',
  '<td>',
  '<svg>',
  '<select>',
  '<template>',
  '<i itemscope itemprop=a>',
  '<meta charset=shift_jis>',
  '{"@graph":[',
  '[',
  '{{',
  ',',
  '%',
  '//',
  '../',
  ':',
];

const RICH = `<!doctype html><html lang=en><head><base href="/b/"><title>Tea &amp; more</title>
<meta name=robots content="noindex, max-snippet:5, unavailable_after: 1 Jan 2030"><meta http-equiv=refresh content="5; url='/next'">
<meta property=og:image content="https://shop.example/a.png"><link rel=canonical href="https://shop.example/a"><link rel=alternate hreflang=de-AT href="/de">
<script type="application/ld+json">{"@context":"https://schema.org","@graph":[{"@type":"Product","@id":"#p","offers":{"price":"1.5","url":"/buy"}}]}</script></head>
<body><main itemscope itemtype="https://schema.org/Article"><h1 itemprop=name style="display: none">Lorem ipsum {{ name }}</h1>Warning: a in /b on line 3
<img src=a.png srcset="b.png 1x, c.png 2x" alt=""><form action="/find"><input name=q></form><button onclick="location.href='/more'">Next</button><a href="mailto:a@shop.example">Write</a><a href="?page=2#top" rel=next>2</a></main>`;

const pages = fc.oneof(sloppyPage, tagSoup, fc.constant(RICH), fc.constant(RICH));
const types = oneOf(
  'text/html',
  'text/html; charset=utf-8',
  'text/html; charset=gbk',
  'application/xhtml+xml',
);

function expectSound(facts, length) {
  const urls = [
    ...facts.linkTargets,
    ...[...facts.resources, ...facts.alternates].map(({ url }) => url),
  ];
  expect(urls.filter((url) => new URL(url).href !== url || !/^https?:[^#]+$/.test(url))).toEqual(
    [],
  );
  expect(facts.links.filter(({ target }) => facts.linkTargets[target] === undefined)).toEqual([]);
  expect(new Set(facts.linkTargets).size).toBe(facts.linkTargets.length);
  // A thousand nested headings may each hold the same 2,000 characters.
  expect(JSON.stringify(facts).length).toBeLessThan(3000 + 50 * length);
}

export function fuzzHtml() {
  test('a damaged page gives sound facts that survive JSON, wherever its bytes lie in a buffer', () =>
    holds(
      fc.property(mutated(pages, TOKENS), types, (bytes, type) => {
        const facts = read(bytes, type);
        expectSound(facts, bytes.length);
        const around = Buffer.concat([
          Buffer.from('<a href="'),
          bytes,
          Buffer.from('amp;"><a href=/outside>'),
        ]);
        expect(
          JSON.parse(JSON.stringify(read(around.subarray(9, 9 + bytes.length), type))),
        ).toEqual(facts);
      }),
      300,
    ));

  test('a page says the same in UTF-8 and UTF-16', () =>
    holds(
      fc.property(pages, (markup) => {
        const [one, other] = ['utf8', 'utf16le'].map((encoding) =>
          read(Buffer.from(`\uFEFF${markup}`, encoding), 'text/html'),
        );
        expect({ ...other, html: { ...other.html, encoding: one.html.encoding } }).toEqual(one);
      }),
      100,
    ));

  test('a pumped page gives sound facts', () =>
    holds(
      fc.property(pumps(pages, TOKENS), types, (pump, type) => {
        const markup = pumped(pump);
        expectSound(
          ends(() => read(markup, type)),
          markup.length,
        );
      }),
      8,
    ));
}

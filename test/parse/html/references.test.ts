import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Resolver } from '../../../lib/parse/html/resolver.js';
import { srcsetUrls } from '../../../lib/parse/html/srcset.js';
import { PAGE, read } from './read.js';

const short = (url) => url.replace('https://shop.example', '');
const targets = (markup, type?) => read(markup, type).linkTargets.map(short);

test('a reference that another page has had means what the URL parser says on this one', () => {
  const pieces = ['/', '//', '\\', '.', '..', 'a', 'é', '?', ':', '@', ' ', 'http:', 'https://'];
  const reference = fc
    .array(fc.constantFrom(...pieces), { maxLength: 4 })
    .map((all) => all.join(''));
  const bases = [
    ...['/', '/a', '/a?q=/x/', '/a/', '/a/b', '/a/c?d'].map((path) => `https://one.example${path}`),
    ...['http://one.example/a/', 'https://me@one.example/a/', 'ftp://two.example/a/', 'mailto:a/b'],
  ];
  fc.assert(
    fc.property(reference, (written) => {
      const parsed = bases.map((base) => new Resolver(base, null, 'utf-8').resolve(written));
      expect(parsed).toEqual(bases.map((base) => URL.parse(written, base)?.href ?? null));
    }),
    { seed: 10, numRuns: 1000 },
  );
});

test('a query that another page has had is written in the encoding of this one', () => {
  const encodings = ['utf-8', 'windows-1252', 'utf-8', 'shift_jis'];
  expect(encodings.map((each) => short(new Resolver(PAGE, null, each).resolve('/?é')))).toEqual([
    '/?%C3%A9',
    '/?%E9',
    '/?%C3%A9',
    '/?%26%23233%3B',
  ]);
});

describe('links', () => {
  test.each([
    [' \n/fo\n\tur five ', '/four%20five'],
    ['a #b', '/teas/a%20'],
    ['?a=1&amp;b=2&copy=3&lt;', '/teas/green?a=1&b=2&copy=3%3C'],
    ['/c%2B%2B/50%-off.', '/c%2B%2B/50%-off.'],
    ['\\a\\..\\b', '/b'],
    ['//BÜCHER.example:443', 'https://xn--bcher-kva.example/'],
    ['', '/teas/green'],
    ['/{id}', '/%7Bid%7D'],
  ])('%j leads to %s', (href, url) => {
    expect(targets(`<a href="${href}">`)).toEqual([url]);
  });

  test.each([
    'MAILTO:a',
    ' JavaScript:void(0)',
    'data:,a',
    'http://',
    '/{{ id }}',
    '/${id}',
    '<%= url %>',
  ])('%j is left out', (href) => {
    expect(read(`<a href="${href}">`).links).toEqual([]);
  });

  test('the first base with an href applies to the whole page', () => {
    const markup =
      '<a href=a></a><template><base href=/no/></template><base><base href="/docs/?q#f"><base href=/no/><a href=#top>';
    expect(targets(markup)).toEqual(['/docs/a', '/docs/?q']);
  });

  test.each(['http://', 'javascript:/', 'data:/'])('a base of %s is ignored', (base) => {
    expect(targets(`<base href="${base}"><a href=a>`)).toEqual(['/teas/a']);
  });

  test('each keeps its text, region, fragment and rel', () => {
    const { links, linkTargets } = read(`
      <header><a href="/a#one" rel="UGC  nofollow"> Tea<br>&amp; <img alt=cake>s </a>
        <nav><a href="/a#"></a></nav></header>
      <main><footer><area href=/b alt=Map></footer></main>
      <div role=contentinfo><iframe src=/a></iframe><iframe src=/no srcdoc=x></iframe></div>`);
    expect(linkTargets.map(short)).toEqual(['/a', '/b']);
    expect(links).toStrictEqual([
      {
        target: 0,
        element: 'a',
        text: 'Tea & cake s',
        region: 'header',
        fragment: 'one',
        rel: 'ugc nofollow',
      },
      { target: 0, element: 'a', text: '', region: 'nav', fragment: '', isUnnamed: true },
      { target: 1, element: 'a', text: 'Map', region: 'main' },
      { target: 0, element: 'frame', text: '', region: 'footer' },
    ]);
  });

  test('a link that a browser splits counts once', () => {
    expect(read('<p><a href=/a>one<p>two</a>three').links).toMatchObject([{ text: 'one two' }]);
  });

  test('CDATA within an SVG description is text', () => {
    expect(targets('<svg><desc><![CDATA[><a href=/a>]]>')).toEqual([]);
  });

  test('a declarative shadow root shows its links and headings, but has no say in metadata', () => {
    const { html, linkTargets } = read(
      '<div><template shadowrootmode=open><title>T</title><h1 id=a><a href>Tea</a></h1></template></div>',
    );
    expect(linkTargets).toEqual([PAGE]);
    expect(html).toMatchObject({ title: null, h1: ['Tea'], ids: [] });
  });
});

describe('resources', () => {
  test('are the images, scripts and stylesheets that a browser would fetch', () => {
    const { resources } = read(`
      <link rel="Alternate StyleSheet" href=/a.css><script type=module src=/a.js></script>
      <script type=" Text/JavaScript " src=/b.js></script><script src=/a.js></script>
      <picture><source srcset="/w_1,h_2/a.avif 2x"><img src=/a.png#x></picture>`);
    expect(resources.map(({ url, kind }) => `${kind} ${short(url)}`)).toEqual([
      'stylesheet /a.css',
      'script /a.js',
      'script /b.js',
      'image /w_1,h_2/a.avif',
      'image /a.png',
    ]);
  });

  test.each([
    '<link rel=preconnect href=/a><link rel=dns-prefetch href=/a><link rel=prefetch href=/a>',
    '<script type=text/plain src=/a></script><script language=vbscript src=/a></script>',
    '<script type="text/javascript; charset=utf-8" src=/a></script>',
    '<link rel=stylesheet type=text/less href=/a>',
    '<img src=""><img src="#"><img src="DATA:,a"><img src="blob:https://shop.example/1">',
    '<img src="/{{ a }}.png" srcset="{{ a }} 2x"><img src="${a}">',
    '<!--[if IE]><script src=/a></script><![endif]-->',
    '<noscript><img src=/a></noscript><template><img src=/a></template>',
    '<video><source src=/a></video><svg><script src=/a></script></svg>',
  ])('are not in %s', (markup) => {
    expect(read(markup)).toMatchObject({ resources: [], links: [] });
  });
});

test.each([
  ['a 1x,b 2x', ['a', 'b']],
  ['a,b', ['a,b']],
  [' ,a,, b,', ['a', 'b']],
  ['data:image/gif;base64,R0lG 1x, b 1.5x', ['data:image/gif;base64,R0lG', 'b']],
  ['a (x, y), b 100w', ['b']],
  ['my photo.png 100w, b 0w, c 1x 2x, d 10h, e 10w 10h', ['e']],
  ['', []],
])('srcset %j offers %j', (srcset, urls) => {
  expect(srcsetUrls(srcset)).toEqual(urls);
});

test('XHTML honours self-closing tags and CDATA', () => {
  const { html, links, canonicals } = read(
    `<!DOCTYPE html [<!ENTITY a "b">]><html xml:lang="de" lang="en"><head><script src="/a.js"/>
      <script><![CDATA[ "</script><a href='/no'>" ]]></script><div/>
      <title>a<![CDATA[<b>&amp;]]>&amp;</title><link rel="canonical" href="/"/></head>
      <body><a href="/a"/>after<textarea/><h1><![CDATA[<i>]]></h1></body></html>`,
    'application/xhtml+xml',
  );
  expect(html).toMatchObject({ title: 'a<b>&amp;&', h1: ['<i>'], lang: 'de', headClosedBy: null });
  expect(links).toMatchObject([{ text: '' }]);
  expect(canonicals).toMatchObject([{ place: 'head' }]);
});

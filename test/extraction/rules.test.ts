import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { extractionFromFlag, matchFromFlag } from '../../lib/cli/extraction/flags.js';
import { buildTree } from '../../lib/parse/dom/tree.js';
import { extractFromHtml, extractFromText } from '../../lib/parse/extract/page.js';
import {
  evaluateSelection,
  selectElements,
  selectionProblem,
} from '../../lib/parse/extract/select.js';
import { Terms } from '../../lib/search/terms.js';
import { LANGUAGES } from '../../lib/settings/extraction.js';
import { parseSettings } from '../../lib/settings/parse.js';

const SHOP = `<!doctype html><title>Tea</title><script>var tag = "GTM-1 In stock"</script>
  <div id='a"b' class="card new">One</div><span class=card>No div</span><div class=card>Two</div>
  <table><tr><td id=sku> AB-1 <td>In&nbsp;<b>st</b>ock<br>in stock<p hidden>In stock</table>
  <ul><li><a href=/a>A</a><i>1</i><li><a>B</a><li><a href="/c?x=1&amp;y">C</a><i>3</i></ul>
  <svg><title>Icon</title><text>Label</text></svg>`;

function rulesOf({ extract = [], match = [] }) {
  const rules = { extractions: extract.map(extractionFromFlag), matches: match.map(matchFromFlag) };
  return parseSettings({ startUrls: ['example.com'], ...rules });
}

function tryOn(markup, flags, { type = 'text/html; charset=utf-8', limits = undefined } = {}) {
  const page = { url: 'https://example.com/', headers: { 'content-type': [type] } };
  return extractFromHtml({ ...page, body: Buffer.from(markup) }, rulesOf(flags), limits);
}

describe('an extraction', () => {
  test.each([
    ['xpath://td[@id="sku"]/text()', 'AB-1'],
    ['xpath:/html/body/table/tbody/tr/td[1]', 'AB-1'],
    ['xpath:/html/body/svg/text', 'Label'],
    ['xpath,all://title[. != "/svg"]', ['Tea']],
    ['xpath:count(//li)', 3],
    ['xpath:sum(//i) > 4', false],
    ['xpath:number(//title)', null],
    ['xpath,all:concat(//title, "!")', 'Tea!'],
    ['//li[2]', 'B'],
    ['li:last-child a', 'C'],
    ['css:h1', null],
    ['css,all:h1', []],
    ['css,all,@href:li a', ['/a', '/c?x=1&y']],
    ['css,@constructor:li', null],
    ['css,html:li i', '<i>1</i>'],
    ['css,inner-html:li', '<a href="/a">A</a><i>1</i>'],
    ['css,visible-text:td + td', 'In stock in stock'],
    ['div-id:a"b', 'One'],
    ['div-id:sku', null],
    ['DIV_CLASS,all:card', ['One', 'Two']],
    ['div-class,all:new .card', ['One']],
  ])('%s', (flag, value) => {
    expect(tryOn(SHOP, { extract: [`it=${flag}`] })).toEqual({
      values: { it: value },
      matches: {},
    });
  });

  test('works within each container', () => {
    const tree = buildTree(SHOP);
    const items = selectElements(tree, { type: 'XPATH', selector: '//li' });
    const inEach = (type, selector) =>
      items.map((within) => evaluateSelection(tree, { type, selector }, { within }).value);
    expect(inEach('CSS', 'i')).toEqual(['1', null, '3']);
    expect(inEach('CSS', ':scope > a')).toEqual(['A', 'B', 'C']);
    expect(inEach('CSS', ':scope')).toEqual(['A1', 'B', 'C3']);
    expect(inEach('XPATH', 'count(.//@href)')).toEqual([1, 0, 1]);
  });

  test("and a match read the page's own encoding", () => {
    const markup = Buffer.from('<meta charset=windows-1252><p>5 \x80', 'latin1');
    const flags = { extract: ['price=p'], match: ['euro=contains:€'] };
    expect(tryOn(markup, flags, { type: 'text/html' })).toEqual({
      values: { price: '5 €' },
      matches: { euro: 1 },
    });
  });

  test('that is too large is cut, and named', () => {
    const markup = `<h1>${'x'.repeat(100_001)}</h1>${'<p>y'.repeat(1001)}`;
    const { values, problems } = tryOn(markup, { extract: ['long=h1', 'many=css,all:p', 'one=p'] });
    expect([values.long.length, values.many.length]).toEqual([100_000, 1000]);
    expect(problems).toMatchObject([
      { name: 'long', kind: 'too-large', detail: 'cut at 100000 characters' },
      { name: 'many', kind: 'too-large', detail: 'cut at 1000 values' },
    ]);
  });

  test('that is too slow is stopped, and named, as are those that it leaves no time for', () => {
    const flags = { extract: ['slow=xpath:count(//p[//p[//p[//p]]])'], match: ['late=contains:p'] };
    const limits = { ruleMs: 1000, pageMs: 300 };
    expect(tryOn('<p>'.repeat(300), flags, { limits })).toEqual({
      values: { slow: null },
      matches: {},
      problems: [
        expect.objectContaining({ of: 'extraction', name: 'slow', kind: 'too-slow' }),
        expect.objectContaining({ of: 'match', name: 'late', kind: 'too-slow' }),
      ],
    });
  });

  test.each([
    ['css:p[', /not a valid CSS selector/],
    ['css:a::text', /not a valid CSS selector/],
    ['xpath://p[', /not valid XPath 1.0/],
    ['xpath://p[matches(., "x")]', /matches/],
    ['xpath,html://p/text()', /elements are needed/],
    ['css: ', /empty/],
  ])('%s is refused', (flag, cause) => {
    expect(selectionProblem(extractionFromFlag(`it=${flag}`))).toMatch(cause);
  });
});

test.each([
  ['contains:in stock', 3],
  ['contains,case:In stock', 2],
  ['contains,text:in  stock', 2],
  ['contains,text:GTM', 0],
  ['contains:a.b', 0],
  ['not-contains:GTM-', 0],
  ['not-contains,text:GTM-', 1],
  ['regex:[A-Z]+-\\d', 2],
  ['regex,text:in stock', 1],
  ['regex,text,ignore-case:in stock', 2],
  ['regex,text:\\d*', 3],
])('the match %s counts %d', (flag, count) => {
  expect(tryOn(SHOP, { match: [`it=${flag}`] }).matches).toEqual({ it: count });
});

test('a PDF is searched across its lines, and lacks nothing in a source', () => {
  const { matches } = rulesOf({
    match: ['a=contains:in stock', 'b=not-contains:GTM', 'c=not-contains,text:GTM'],
  });
  expect(extractFromText('In\nstock', matches).matches).toEqual({ a: 1, c: 1 });
});

test.each([
  [{ extract: ['css:a[href="x"]'] }, /Begin with a name/],
  [{ extract: ['a=css,every:p'] }, /"every" is none of its options/],
  [{ extract: ['a=css,html,@id:p'] }, /not both/],
  [{ extract: ['a=p', 'a=h1'] }, /used twice/],
  [{ extract: ['__proto__=p'] }, /a name has/],
  [{ match: ['a=has:x'] }, /contains:, not-contains: or regex:/],
  [{ match: ['a=regex:(?<=x)y'] }, /lookbehind/],
  [{ match: ['a=contains,text: '] }, /blank/],
])('%j is refused', (flags, cause) => {
  expect(() => rulesOf(flags)).toThrow(cause);
});

describe('search terms', () => {
  /** A page's text, and other forms of some of its words. */
  const FORMS = {
    ar: ['الكتاب الجديد', 'كتاب'],
    cs: ['Hry s kočkami', 'kočka'],
    da: ['Hundene i byen', 'hund'],
    de: ['Häuser an der Straße', 'Haus Strassen'],
    en: ['Women’s running shoes, café', "run shoe women's cafe"],
    es: ['Canciones rápidas', 'canción rápido'],
    fi: ['Taloissa', 'talo'],
    fr: ["Les chevaux d'été", 'cheval étés'],
    ga: ['An bhád', 'bád'],
    hu: ['Házakban', 'ház'],
    it: ['Le scarpe rosse', 'scarpa rosso'],
    ja: ['東京でラーメンを食べるＴｏｕｒｓ', 'ﾗｰﾒﾝ 東京 食べた tour'],
    nl: ['Boeken', 'boek'],
    no: ['Bilene', 'bil'],
    pt: ['Sapatos bonitos', 'sapato bonita'],
    ro: ['Copiilor', 'copii'],
    ru: ['Красные книги', 'книга красный'],
    sv: ['Bilarna', 'bil'],
    ta: ['புத்தகங்கள்', 'புத்தகம்'],
    th: ['ฉันชอบดื่มน้ำและกาแฟ', 'กาแฟ น้ำ'],
    tr: ['KIRMIZI KİTAPLAR', 'kırmızı kitap'],
    zh: ['我喜欢北京的天气', '天气 北京'],
  };

  test.each(LANGUAGES)('in %s find other forms of a word', (language) => {
    const terms = new Terms(language);
    const [page, asked] = FORMS[language].map((text) => terms.of(text));
    expect(asked).toHaveLength(FORMS[language][1].split(' ').length);
    expect(page).toEqual(expect.arrayContaining(asked));
  });

  test('hold no ASCII sign, which could be query syntax', () => {
    const terms = new Terms('en');
    const isPlain = (text) =>
      terms.of(text).every((term) => /^(?:[a-z0-9]|[^\0-\x7f])+$/.test(term));
    fc.assert(fc.property(fc.string({ unit: 'binary' }), isPlain), { seed: 1, numRuns: 300 });
    expect(terms.of('title:"tea" OR -(x*)')).toEqual(['titl', 'tea', 'or', 'x']);
  });
});

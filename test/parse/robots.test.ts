import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { parseRobots, ROBOTS_MAX_BYTES } from '../../lib/parse/robots/robots.js';
import { holds } from '../support/property.js';

const ORIGIN = 'https://shop.example';
const parse = (text) => parseRobots(Buffer.from(text).toString('latin1'));
const allows = (text, path, agent = 'Legwork') =>
  parse(text).verdict(agent, new URL(ORIGIN + path).href).allowed;
const forAll = (...rules) => ['User-agent: *', ...rules].join('\n');

describe('groups', () => {
  test.each([
    [
      'its own group replaces *',
      'User-agent: *\nDisallow: /\nUser-agent: legwork\nAllow: /b',
      true,
    ],
    ['even when that is empty', 'User-agent: *\nDisallow: /\nUser-agent: Legwork', true],
    ['own groups merge', 'User-agent: Legwork\nAllow: /\nUser-agent: LEGWORK\nDisallow: /a', false],
    ['* groups merge', 'User-agent: *\nAllow: /\nUser-agent: *\nDisallow: /a', false],
    ['a rule before any group binds no one', 'Disallow: /\nUser-agent: *', true],
    ['blank lines end nothing', 'User-agent: *\n\nUser-agent: other\n\nDisallow: /', false],
    ['nor does Sitemap', 'User-agent: *\nSitemap: /s\nUser-agent: other\nDisallow: /', false],
    ['nor Crawl-delay', 'User-agent: *\nCrawl-delay: 5\nUser-agent: other\nDisallow: /', false],
    ['an empty rule does', 'User-agent: *\nDisallow:\nUser-agent: other\nDisallow: /', true],
    ['a longer token is another agent', 'User-agent: Legwork-Image\nDisallow: /', true],
    ['so is a shorter one', 'User-agent: Leg\nDisallow: /', true],
    ['a version is ignored', 'User-agent: Legwork/1.2\nDisallow: /', false],
    ['so is a trailing star', 'User-agent: Legwork*\nDisallow: /', false],
    ['a leading star is no wildcard', 'User-agent: *work\nDisallow: /', true],
    ['words may follow a lone star', 'User-agent: * all of you\nDisallow: /', false],
  ])('%s', (_, text, allowed) => expect(allows(text, '/a')).toBe(allowed));

  test.each([
    ['GOOGLEBOT', false],
    ['Googlebot/2.1', false],
    ['Googlebot (+http://www.google.com/bot.html)', false],
    ['Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)', false],
    ['Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; Googlebot/2.1)', false],
    ['MJ12bot/v1.4.8', false],
    ['MJ13bot', true],
    ['Storebot-Google', true],
    ['constructor', true],
    ['', true],
  ])('the agent "%s"', (agent, allowed) => {
    const text = 'User-agent: Googlebot\nUser-agent: MJ12bot\nDisallow: /';
    expect(allows(text, '/a', agent)).toBe(allowed);
  });

  test('one file answers for several agents in turn', () => {
    const robots = parse('User-agent: a\nDisallow: /\nUser-agent: b\nAllow: /');
    const answers = ['a', 'b', 'a'].map((agent) => robots.verdict(agent, ORIGIN).allowed);
    expect(answers).toEqual([false, true, false]);
  });
});

describe('lines', () => {
  test.each([
    'useragent: *\ndissallow: /a',
    'user agent: *\ndisalow: /a',
    'User-agents: *\nDissalow: /a',
    'User-agent *\nDiasllow\t/a',
    ' \tUser-agent : * # all\n  Disallaw :/a#b',
    '\uFEFFUser-agent: *\rDisallow: /a',
    '<pre>\nUser-agent: *\nDisallow: /a\n</pre>',
  ])('%j bars /a', (text) => expect(allows(text, '/a')).toBe(false));

  test.each(['Disallow /a /b', '# Disallow: /a', 'Noindex: /a', 'Disallow: a', 'Disallow'])(
    '%j bars nothing',
    (line) => expect(allows(forAll(line), '/a')).toBe(true),
  );

  test('a file in UTF-16 has no rules, as for Google', () => {
    const bytes = Buffer.from(`\uFEFF${forAll('Disallow: /')}`, 'utf16le').toString('latin1');
    expect(parseRobots(bytes).verdict('Googlebot', ORIGIN).allowed).toBe(true);
  });

  test('the verdict quotes the deciding line and counts CRLF as one break', () => {
    const robots = parse('User-agent: *\r\n\r\nDisallow: /thé # why\rAllow: /thé/vert\n');
    expect(['/thé', '/thé/vert', '/'].map((path) => robots.verdict('a', ORIGIN + path))).toEqual([
      { allowed: false, rule: { line: 3, text: 'Disallow: /thé' } },
      { allowed: true, rule: { line: 4, text: 'Allow: /thé/vert' } },
      { allowed: true, rule: null },
    ]);
  });

  test('sitemaps are listed as written, wherever they stand', () => {
    const text = `Sitemap: ${ORIGIN}/voilà\nUser-agent: a\nsite-map: /b.xml # new\nSitemap:`;
    expect(parse(text).sitemaps).toEqual([`${ORIGIN}/voilà`, '/b.xml']);
  });
});

describe('patterns', () => {
  test.each([
    ['/a$', '/a', true],
    ['/a$', '/a?', false],
    ['/a$b', '/a$b', true],
    ['/*?', '/a?', true],
    ['/*?', '/a', false],
    ['*.gif$', '/a.gif/b.gif', true],
    ['/a*a$', '/a', false],
    ['/a*$', '/abc', true],
    ['/a.c', '/abc', false],
    ['/A', '/a', false],
    ['/a$', '/a#part', true],
    ['/voilà', '/voil%c3%a0', true],
    ['/voil%c3%a0', '/voilà', true],
    ['/~me', '/%7Eme', true],
    ['/%7eme', '/~me', true],
    ['/a%2Fb', '/a/b', false],
    ['/a/b', '/a%2fb', false],
    ['/a b', '/a%20b', true],
    ['/a|b', '/a%7Cb', true],
    ["/*?q=it's", "/?q=it's", true],
    ['/a-%2A.html', '/a-*.html', true],
    ['/a-%2A.html', '/a-b.html', false],
    ['/a-%24', '/a-$', true],
    ['/a-%24', '/a-', false],
    ['/100%', '/100%', true],
    ['/%2541', '/A', false],
  ])('%s against %s: %s', (pattern, path, matched) => {
    expect(allows(forAll(`Disallow: ${pattern}`), path)).toBe(!matched);
  });

  test('a byte that is no UTF-8 matches its own escape', () => {
    const robots = parseRobots(forAll('Disallow: /th\xE9'));
    expect(robots.verdict('a', `${ORIGIN}/th%E9`).allowed).toBe(false);
  });

  test('Allow wins over the same rule in another spelling', () => {
    expect(allows(forAll('Disallow: /%7Eme', 'Allow: /~me'), '/~me')).toBe(true);
  });

  test('/robots.txt is always allowed', () => {
    expect(allows(forAll('Disallow: /'), '/robots.txt')).toBe(true);
    expect(allows(forAll('Disallow: /'), '/a/robots.txt')).toBe(false);
  });

  test('only Allow extends from an index page to its folder', () => {
    const text = forAll('Disallow: /', 'Allow: /a/index.htm');
    expect([allows(text, '/a/'), allows(text, '/a/b')]).toEqual([true, false]);
    expect(allows(forAll('Disallow: /a/index.html'), '/a/')).toBe(true);
  });

  test('verdicts agree with trying every rule as a regular expression', () => {
    const word = (...letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 6 });
    const rule = fc.record({
      allow: fc.boolean(),
      body: word('a', 'b', '/', '*'),
      end: fc.boolean(),
    });
    const agrees = (rules, path) => {
      const patterns = rules.map((r) => ({ ...r, text: `/${r.body}${r.end ? '$' : ''}` }));
      const longest = (allow) =>
        Math.max(
          0,
          ...patterns
            .filter((p) => p.allow === allow)
            .filter((p) => new RegExp(`^${p.text.replaceAll('*', '.*')}`).test(`/${path}`))
            .map((p) => p.text.length),
        );
      const text = forAll(...patterns.map((p) => `${p.allow ? 'Allow' : 'Disallow'}: ${p.text}`));
      expect(allows(text, `/${path}`)).toBe(longest(true) >= longest(false));
    };
    holds(fc.property(fc.array(rule), word('a', 'b', '/'), agrees), 3000);
  });

  test('thousands of wildcards end on a long path', () => {
    const text = forAll(`Disallow: /${'*a'.repeat(4000)}*b$`);
    expect(allows(text, `/${'a'.repeat(50_000)}`)).toBe(true);
    expect(allows(text, `/${'a'.repeat(50_000)}b`)).toBe(false);
  });
});

describe('the size limit', () => {
  const endingAtLimit = (line) =>
    `${'User-agent: *\n#'.padEnd(ROBOTS_MAX_BYTES - line.length - 1)}\n${line}`;

  test.each([
    ['the file ends at the limit', '', false],
    ['the line ends at the limit', '\nAllow: /a', false],
    ['the limit cuts the line', 'bc\n', true],
  ])('%s', (_, excess, allowed) => {
    expect(allows(endingAtLimit('Disallow: /a') + excess, '/abc')).toBe(allowed);
  });
});

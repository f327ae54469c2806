import { expect, test } from '@jest/globals';
import { settingOptions, settingsFromFlags } from '../../lib/cli/flags.js';
import { addTo, overlay } from '../../lib/settings/layers.js';
import { parseSettings } from '../../lib/settings/parse.js';
import { USER_AGENTS } from '../../lib/settings/requests.js';

const parse = (input) => parseSettings({ startUrls: ['example.com'], ...input });

test.each([
  ['example.com', 'https://example.com/'],
  [' Example.COM/Shop?a=1#top ', 'https://example.com/Shop?a=1'],
  ['localhost:3000', 'https://localhost:3000/'],
  ['//example.com/a', 'https://example.com/a'],
  ['HTTP://example.com:80', 'http://example.com/'],
  ['[::1]:8080/a', 'https://[::1]:8080/a'],
  ['bücher.example', 'https://xn--bcher-kva.example/'],
])('the start URL %s is %s', (typed, url) => {
  expect(parseSettings({ startUrls: [typed] }).startUrls).toEqual([url]);
});

test.each([
  [{ startUrls: ['two words'] }, '"two words" is not a URL'],
  [{ startUrls: ['./site'] }, 'is not a URL'],
  [{ startUrls: ['ftp://example.com'] }, 'is not an http or https URL'],
  [{ maxSitemapBytes: 1e9 }, 'maxSitemapBytes: must be at most 52428800'],
  [{ speed: 0 }, 'speed: must be a number of pages a second'],
  [{ maxPages: 1.5 }, 'maxPages: must be a whole number of 1 or more'],
  [{ userAgent: 'a\r\nX-Evil: 1' }, 'userAgent: must be one line'],
  [{ maxPages: '10' }, 'maxPages: must be a whole number of 1 or more, without quotes'],
  [{ exclude: ['/a', 'shop'] }, 'exclude[1]: "shop" is not a pattern'],
  [{ segments: [{ name: 'a', patterns: ['/a', 'regex:('] }] }, 'segments[0].patterns[1]: "("'],
  [{ segments: [{ patterns: ['/a'] }] }, 'segments[0].name: is missing'],
  [{ strategy: 'sub-pages' }, /strategy: must be "all" or "subpages".*"sub-pages" is "subpages"/],
  [{ fileTypes: ['html', 'PDF'] }, /fileTypes\[1\]: .*"PDF" is "pdf"/],
  [{ maxDepth: 'giben' }, '"giben" is "given"'],
  [{ sitemaps: ['example.com/sitemap.xml'] }, 'Their URLs go in sitemapUrls'],
  [{ listColumn: 2 }, 'listColumn: must be text. It was read as a number: put it in quotes'],
  [{ project: 'shop' }, 'Use the flag --project'],
  [{ staging: { proxy: 'x' } }, 'staging: "proxy" is not a setting. It belongs at the top level'],
])('%j is refused', (input, message) => {
  expect(() => parse(input)).toThrow(message);
});

test.each([
  ['maxPage', 'maxPages'],
  ['max_pages', 'maxPages'],
  ['--max-depth', 'maxDepth'],
  ['REMOVE_PARAMS', 'removeParams'],
  ['exlcude', 'exclude'],
  ['sitemap', 'sitemapUrls'],
  ['list', 'listFile'],
  ['url', 'startUrls'],
  ['ignore-robots', 'obeyRobots'],
  ['depth', 'maxDepth'],
  ['timeout', 'pageTimeoutSeconds'],
  ['basic_auth', 'staging.basicAuth'],
  ['constructor', '\\w+'],
])('the unknown key %s is refused, pointing to %s', (key, meant) => {
  expect(() => parse({ [key]: 1 })).toThrow(
    new RegExp(`^"${key}" is not a setting. The nearest is ${meant}.$`),
  );
});

test('each nested unknown key is named with its place and its own nearest', () => {
  const input = {
    traps: { maxRepeat: 2, detcet: true },
    segments: [{ name: 'a', patterns: ['/a'], max_pages: 1 }],
    staging: { basicAuth: { username: 'me', user: 'me', password: 'x' } },
  };
  expect(() => parse(input)).toThrow(
    [
      'segments[0]: "max_pages" is not a setting. The nearest is maxPages.',
      'traps: "maxRepeat" is not a setting. The nearest is maxRepeats.',
      'traps: "detcet" is not a setting. The nearest is detect.',
      'staging.basicAuth: "username" is not a setting. The nearest is user.',
    ].join('\n'),
  );
});

test('a flood of problems is cut short', () => {
  expect(() => parse({ listUrls: Array(500).fill('two words') })).toThrow(/\nand 480 more$/);
});

const LIST_ALONE = { startUrls: [], listUrls: ['example.com/a'] };
const PEM = '-----BEGIN CERTIFICATE-----';
const segment = { name: 'blog', patterns: ['/blog/'] };

test.each([
  [{ startUrls: [] }, 'startUrls', 'sitemapUrls'],
  [{ exclude: ['/'] }, 'startUrls', 'exclude "/"'],
  [{ startUrls: ['a.example.com'], deniedDomains: ['example.com'] }, 'startUrls', 'deniedDomains'],
  [{ include: ['/a'], exclude: ['/a'] }, 'include', 'exclude'],
  [{ crawlOnly: ['/a'], indexOnly: ['/a'] }, 'crawlOnly', 'indexOnly'],
  [{ allowedDomains: ['b.org'], deniedDomains: ['B.org'] }, 'allowedDomains', 'deniedDomains'],
  [{ extraStructures: ['/faq/*'] }, 'extraStructures', 'strategy'],
  [{ ...LIST_ALONE, strategy: 'subpages' }, 'strategy', 'startUrls'],
  [{ ...LIST_ALONE, staging: { headers: { a: 'b' } } }, 'staging.headers', 'startUrls'],
  [{ pinnedUrls: ['example.com/a'], maxPages: 1 }, 'pinnedUrls', 'maxPages'],
  [{ pinnedUrls: ['example.com/a'], exclude: ['/a'] }, 'pinnedUrls', 'exclude'],
  [{ pinnedUrls: ['other.org/a'] }, 'pinnedUrls', 'allowedDomains'],
  [{ ...LIST_ALONE, pinnedUrls: ['other.org/a'] }, 'pinnedUrls', 'listUrls'],
  [{ segments: [segment, segment] }, 'segments[0]', 'segments[1]'],
  [{ safeParams: ['page'], removeParams: 'page' }, 'safeParams', 'removeParams'],
  [{ safeParams: 'utm_id', removeParams: 'utm_*' }, 'safeParams', 'removeParams'],
  [{ listFile: 'a.csv', listUrls: ['example.com/a'] }, 'listFile', 'listUrls'],
  [{ robotsTxtFile: 'a.txt', robotsTxt: 'User-agent: *' }, 'robotsTxtFile', 'robotsTxt '],
  [{ caFile: 'a.pem', ca: PEM }, 'caFile', 'ca '],
  [{ maxDepth: 'given', crawlCanonicals: true }, 'maxDepth', 'crawlCanonicals'],
  [{ ...LIST_ALONE, crawlHreflang: true }, 'maxDepth', 'crawlHreflang'],
  [{ proxy: 'http://p.example', resolve: ['a.example:443:192.0.2.1'] }, 'proxy', 'resolve'],
  [{ staging: { productionHost: 'WWW.example.com' } }, 'productionHost', 'startUrls'],
  [{ trustLastmod: true, sitemaps: false }, 'trustLastmod', 'sitemapUrls'],
  [{ ...LIST_ALONE, trustLastmod: true }, 'trustLastmod', 'sitemapUrls'],
])('the contradiction %j names both settings', (input, one, other) => {
  expect(() => parse(input)).toThrow(one);
  expect(() => parse(input)).toThrow(other);
});

test.each([
  { include: ['/shop/'] },
  { include: ['/shop/'], exclude: ['/shop/old/'] },
  { allowedDomains: ['b.org'], deniedDomains: ['ads.b.org'] },
  { removeParams: '*' },
  { pinnedUrls: ['example.com'], maxPages: 1 },
  { pinnedUrls: ['www.example.com/a'] },
  { pinnedUrls: ['shop.b.org/a'], allowedDomains: ['b.org'] },
  { startUrls: [], sitemapUrls: ['cdn.example.org/sitemap.xml'], pinnedUrls: ['example.com/a'] },
  { startUrls: ['localhost:3000'], staging: { productionHost: 'localhost:4000' } },
  { trustLastmod: true },
])('%j is no contradiction, also when its result is parsed again', (input) => {
  expect(parseSettings(parse(input))).toEqual(parse(input));
});

test.each([
  [{ startUrls: ['https://me:hunter2@example.com'] }, 'must not hold a user name or password'],
  [{ startUrls: ['me:hunter2@example.com'] }, 'startUrls[0]'],
  [{ startUrls: ['https://me:hunter2@example.com:port'] }, 'is not a URL'],
  [{ proxy: 'socks5://me:hunter2@proxy.example' }, 'proxy: must be the URL of an HTTP proxy'],
  [{ staging: { basicAuth: 'me:hunter2' } }, 'staging.basicAuth: must be an object'],
  [{ staging: { basicAuth: { me: 'hunter2' } } }, 'staging.basicAuth.password'],
  [{ staging: { basicAuth: { user: 'me', password: 'a', hunter2: null } } }, 'in quotes'],
  [{ staging: { headers: { 'X-Token: hunter2': '' } } }, 'staging.headers'],
  [{ staging: { cookies: { a: 'b', hunter2: null } } }, 'staging.cookies'],
  [{ staging: { 'password:hunter2': null } }, '"password…" is not a setting'],
])('%j is refused without its secret being repeated', (input, message) => {
  expect(() => parse(input)).toThrow(message);
  expect(() => parse(input)).not.toThrow('hunter2');
});

test('settings above replace sources, twins and lists, and overlay groups', () => {
  const lower = {
    startUrls: ['a.example'],
    feedUrls: ['a.example/feed'],
    exclude: ['/a'],
    robotsTxt: 'draft',
    speed: 1,
    traps: { detect: false, maxChain: 5 },
  };
  const upper = {
    listFile: 'urls.csv',
    exclude: ['/b'],
    robotsTxtFile: 'robots.txt',
    speed: undefined,
    traps: { maxChain: 9 },
  };
  expect(addTo(overlay(lower, upper), { exclude: ['/b', '/c'] })).toEqual({
    listFile: 'urls.csv',
    exclude: ['/b', '/c'],
    robotsTxtFile: 'robots.txt',
    speed: 1,
    traps: { detect: false, maxChain: 9 },
  });
});

test('--help names every user agent preset', () => {
  const { description } = settingOptions(['userAgent'])[0];
  expect(description.split('preset: ')[1].split(', ')).toEqual(Object.keys(USER_AGENTS));
});

test('the defaults that --help states are the real ones', () => {
  const defaults = parseSettings({ startUrls: ['example.com'] });
  const stated = settingOptions().flatMap((option) => {
    const value = /default: (\d+)(?!\d|, or)/.exec(option.description)?.[1];
    return value === undefined ? [] : [[option.attributeName(), value]];
  });
  expect(stated.length).toBeGreaterThan(5);
  expect(defaults).toMatchObject(settingsFromFlags(Object.fromEntries(stated)));
});

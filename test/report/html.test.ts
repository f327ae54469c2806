import { describe, expect, test } from '@jest/globals';
import { load } from 'cheerio';
import { renderDocument } from '../../lib/report/html/document.js';
import { clip, clipMiddle, formatNumber, readableUrl } from '../../lib/audit/format.js';
import { SKIP_WORDING } from '../../lib/report/html/gap-wording.js';
import { loadModel } from '../../lib/report/html/load-model.js';
import { UNREAD_ERRORS } from '../../lib/results/tally.js';
import {
  check,
  finding,
  link,
  page,
  scratchResults,
  SITE,
  skip,
  times,
  trap,
} from '../results/sample-audit.js';

const { resultOf } = scratchResults();
const htmlOf = (rows, run = {}) => renderDocument(loadModel(resultOf(rows, run)));

function reportOf(rows, run = {}) {
  const $ = load(htmlOf(rows, run));
  const texts = (selector) => [...$(selector)].map((node) => $(node).text().trim());
  return { $, texts };
}

describe('the top of the report', () => {
  test('a clean site has no banner, and says that nothing was found', () => {
    const { $, texts } = reportOf({ pages: [page('/')], score: 100, checks: [check('A')] });
    expect(texts('h1')).toEqual(['shop.example']);
    expect(texts('time')).toEqual(['4 Jan 2027, 09:30 UTC']);
    expect(texts('.figure')).toEqual(['100', '1', '100%', '0', '0', '0']);
    expect(texts('.banner')).toEqual([]);
    expect($('#findings').text()).toContain('No findings.');
    expect($('meta[name=formatVersion]').attr('content')).toBe('1');
  });

  test.each(['partial', 'cancelled', 'dead', 'failed'])('%s says why, and how far', (state) => {
    const rows = { pages: [page('/')], skipped: times(2, (i) => skip(`/${i}`, 'not-reached')) };
    const [banner] = reportOf(rows, { state, stopMessage: 'It <b>stopped</b>.' }).texts('.banner');
    expect(banner).toContain('It <b>stopped</b>.');
    expect(banner).toContain('1 of 3 known pages (33%)');
  });

  test('a run without pages does not pass for a clean site', () => {
    const { $, texts } = reportOf({ score: null }, { state: 'failed' });
    expect(texts('.figure')[0]).toBe('–');
    expect($('#findings').text()).toContain('No page could be audited');
    expect($('#pages, #charts').length).toBe(0);
  });
});

describe('findings', () => {
  test('are grouped by check in order, with advice and nature', () => {
    const { texts } = reportOf({
      checks: [check('A', { nature: 'timing' }), check('M', { nature: 'inventory' }), check('Z')],
      findings: [
        finding('Z', '/1'),
        finding('M', '/2', {}, 'warning'),
        finding('Z', '/3', {}, 'notice'),
        finding('A', '/4', {}, 'notice'),
      ],
    });
    expect(texts('#findings h3')).toEqual([
      'Title of Z',
      'Title of M Inventory',
      'Title of A Timing',
    ]);
    expect(texts('.group > summary > .badge')).toEqual(['Error', 'Warning', 'Notice']);
    expect(texts('#Z .advice dd')).toEqual(['Why of Z', 'Fix of Z']);
    expect(texts('#Z .subject')).toEqual([`${SITE}/1`, `${SITE}/3 Notice`]);
  });

  test('evidence is put in words, whatever its keys', () => {
    const hops = [
      { url: `${SITE}/a`, status: 301 },
      { url: `${SITE}/b`, status: null },
    ];
    const evidence = { medianMs: 1234.4, budgetBytes: 2e6, newUrlKey: { isOn: false }, no: null };
    const { texts } = reportOf({ findings: [finding('A', '/a', { ...evidence, hops })] });
    expect(texts('.evidence dt')).toEqual(['Median', 'Size allowed', 'New URL key', 'Redirects']);
    expect(texts('.evidence dd').slice(0, 3)).toEqual(['1,234 ms', '2 MB', 'Is on No']);
    expect(texts('.chain li')).toEqual([`301 ${SITE}/a`, `No status ${SITE}/b`]);
  });

  test('our codes are put in words, and a site’s text is left as it is', () => {
    const evidence = { failure: 'dns-not-found', problem: 'some-new-code', title: 'dns-not-found' };
    expect(reportOf({ findings: [finding('A', '/', evidence)] }).texts('.evidence dd')).toEqual([
      'The host name does not exist',
      'Some new code',
      'dns-not-found',
    ]);
  });

  test('referrers come from the evidence, or else from the links', () => {
    const linkedFrom = [{ url: `${SITE}/named`, text: 'Named' }];
    const { texts } = reportOf({
      links: [link('/stored', '/t', { text: 'Stored' })],
      findings: [finding('A', '/t', { linkedFrom, linkedFromCount: 40 }), finding('B', '/t')],
    });
    expect(texts('.referrers summary')).toEqual(['Linked from 40 pages', 'Linked from 1 page']);
    expect(texts('.referrers li')).toEqual(['/named Named', '/stored Stored']);
    expect(texts('.referrers .left-out')).toEqual(['and 39 more in links.csv']);
  });
});

describe('what was not covered', () => {
  test('pages that were not audited are named; those that failed are not among them', () => {
    const pages = [...UNREAD_ERRORS, 'refused'].map((error) => page(`/${error}`, { error }));
    expect(reportOf({ pages }).texts('#not-audited li > a')).toEqual(
      [
        'timeout',
        'too-large',
        'throttled',
        'challenge',
        'locked-out',
        'crashed-crawler',
        'private-address',
      ].map((error) => `${SITE}/${error}`),
    );
  });

  test('each reason to skip lists its URLs and names the flag to change', () => {
    const reasons = Object.keys(SKIP_WORDING);
    const { $ } = reportOf({ skipped: reasons.map((reason) => skip(`/${reason}`, reason)) });
    const flagOf = (reason) => $(`#skipped details:has([href="${SITE}/${reason}"]) code`).text();
    expect($('#skipped details').length).toBe(reasons.length);
    for (const limit of ['pages', 'depth', 'resources', 'external-links']) {
      expect(flagOf(`max-${limit}`)).toBe(`--max-${limit}`);
    }
    expect(flagOf('max-sitemaps')).toBe('--max-sitemaps' + '--max-sitemap-entries');
    expect(['robots-disallowed', 'nofollow', 'external-off', 'resources-off'].map(flagOf)).toEqual([
      '--ignore-robots',
      '--follow-nofollow',
      '--no-external',
      '--no-resources',
    ]);
  });
});

describe('what the settings add', () => {
  test('an ordinary run has none of it', () => {
    const { $ } = reportOf({ pages: [page('/')] });
    expect($('#notes, #segments, #traps, #time, [name=segment]').length).toBe(0);
  });

  test('a run without start URLs or pages goes by its label, and shows its notes', () => {
    const overview = { site: 'shop.example', notes: ['The feed <b> has no items.'] };
    const { texts } = reportOf({ overview, score: null }, { startUrls: [] });
    expect(texts('h1, #notes p')).toEqual(['shop.example', ...overview.notes]);
    expect(texts('header')[0]).not.toContain('From');
  });

  test('segments add up to the totals', () => {
    const { texts } = reportOf({
      overview: { segmentNames: ['blog'] },
      pages: [page('/'), page('/1', { segment: 'blog' }), page('/2', { segment: 'blog' })],
      findings: [finding('A', '/')],
    });
    expect(texts('#segments tbody :is(th, td)').join()).toBe(
      'blog,2,2,0,0,0,In no segment,1,1,1,0,0',
    );
  });

  test('each trap has the rule that would exclude it', () => {
    const traps = [trap(), trap({ remedy: { setting: 'maxDepth', value: '20' }, urlsSkipped: 0 })];
    const { texts } = reportOf({ overview: { traps } });
    expect(texts('#traps .rule')).toEqual(['exclude: ["/events/*"]', 'maxDepth: 20']);
    expect(texts('#traps .amount')).toEqual([
      '100 crawled, 2 skipped',
      '100 crawled, none skipped',
    ]);
  });

  test('a slow run says where its time went', () => {
    const timeSpent = {
      speedSetting: 90_000,
      hostLatency: 9600,
      pageWeight: 400,
      throttling: 0,
      retries: 0,
    };
    const slowness = { cause: 'speedSetting', share: 0.9, advice: 'Raise --speed.' };
    const { texts } = reportOf({ overview: { timeSpent, slowness } });
    expect(texts('#time .number')).toEqual(['1 min 30 s', '10 s', '<1 s', '0 s', '0 s']);
    expect(texts('#time p')).toEqual(['Speed setting took 90% of it', 'Raise --speed.']);
  });

  test('rows that are no URLs are all shown, as text', () => {
    const skipped = times(40, (i) => skip('/ x', 'not-a-url', { foundOn: `urls.csv line ${i}` }));
    const { texts } = reportOf({ skipped });
    expect(texts('#skipped .amount')).toEqual(['40 rows']);
    expect(texts('#skipped li')).toHaveLength(40);
    expect(texts('#skipped a')).toEqual([]);
  });

  test('a row says that its page was not audited or not re-checked', () => {
    const hreflang = [{ hreflang: 'de', url: `${SITE}/de`, status: 404 }];
    const pages = [
      page('/', { audited: false, notAuditedBecause: 'crawl-only' }),
      page('/a', { carriedOver: true, hreflang }),
    ];
    const { texts } = reportOf({ pages });
    const [first, second] = texts('#pages tbody tr');
    expect(first).toContain('Not audited');
    expect(second).toMatch(/de \/de answers 404.*not re-checked/);
    expect(texts('.note')[1]).toBe('2 indexable, 1 not audited, 1 not re-checked');
  });
});

test('the charts count each page in one bar', () => {
  const pages = [
    page('/', { depth: 0, responseMs: 99.9 }),
    page('/a', { depth: 8, responseMs: 100 }),
    page('/b', { depth: 30, responseMs: 1800, status: 404 }),
    page('/c', { depth: null, responseMs: null, status: null }),
  ];
  const { texts } = reportOf({ pages });
  const chart = (n) => texts(`.chart:nth-child(${n}) :is(th, .number)`).join('|');
  expect(chart(1)).toBe('200|2|404|1|No response|1');
  expect(chart(2)).toBe('0|1|8 or more|2|No link path|1');
  expect(texts('.chart:nth-child(3) .number')).toEqual(['1', '1', '0', '0', '1']);
});

describe('size', () => {
  test('a large run says what it leaves out, and where that is', () => {
    const html = htmlOf({
      pages: times(10_050, (i) => page(`/${i}`)),
      findings: times(1300, (i) => finding('A', `/${i}`)),
      skipped: times(30, (i) => skip(`/s${i}`, 'max-depth')),
    });
    expect(html.match(/<tr data-tags/g)).toHaveLength(10_000);
    expect(html.includes('first 10,000 of 10,050 pages')).toBe(true);
    expect(html.includes('1,200 more are in <code>findings.csv')).toBe(true);
    expect(html.includes('5 more are in <code>skipped.ndjson')).toBe(true);
  });

  test('URLs that grow when escaped cannot take it past 20 MB', () => {
    const long = (i) => `/${i}?${'&'.repeat(2000)}`;
    const linkedFrom = times(10, (i) => ({ url: SITE + long(i) }));
    const html = htmlOf({
      pages: times(1100, (i) => page(long(i), { redirectTo: SITE + long(i), error: 'timeout' })),
      findings: times(200, (i) => finding(`C${i % 4}`, long(i), { linkedFrom })),
      skipped: Object.keys(SKIP_WORDING).flatMap((why) => times(25, (i) => skip(long(i), why))),
    });
    expect(Buffer.byteLength(html)).toBeLessThan(20e6);
  });
});

describe('formatting', () => {
  test.each([0, 999, 1000, 123_456_789, -12_345.5, 0.25])('%d is as Intl writes it', (value) => {
    expect(formatNumber(value)).toBe(value.toLocaleString('en-US'));
  });

  test('a URL shows its letters, but not what is invisible, reserved or no UTF-8', () => {
    expect(readableUrl('/caf%C3%A9/%E8%8C%B6')).toBe('/café/茶');
    expect(readableUrl('/%E2%80%AE/%2F%20/%E9/%E3%85%A4')).toBe('/%E2%80%AE/%2F%20/%E9/%E3%85%A4');
  });

  test('a cut never splits a character', () => {
    expect(clip('a😀b', 2)).toBe('a…');
    expect(clipMiddle('abc😀---😀z', 6)).toBe('abc…z');
  });
});

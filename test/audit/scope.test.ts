import { describe, expect, test } from '@jest/globals';
import {
  linkRowsOf,
  at,
  audit,
  check,
  column,
  FROM_HOME,
  linked,
  LISTED,
  many,
  NOINDEX,
  reported,
  THROTTLED,
  UNAUDITED,
} from './made-up-crawl.js';

const listRun = (settings = {}) => ({ start: [], settings: { listUrls: [at('/a')], ...settings } });

describe('an unaudited page', () => {
  const options = {
    sitemaps: { '/map.xml': ['/', '/a', '/b'] },
    robots: 'User-agent: Googlebot\nDisallow: /closed',
  };
  const behind = {
    '/gone': { status: 404 },
    '/old': { to: '/' },
    '/gone.png': { kind: 'image', status: 404 },
    '/loop.png': { kind: 'image', to: '/loop.png' },
    'https://other.org/': { status: 404 },
  };

  test.each([
    { title: null, descriptions: [], h1: [], bytes: 3e6 },
    { title: 'Title of /' },
    { canonical: '/gone' },
    { canonicals: ['/', '/a', { href: 'x', fault: 'unparsable' }] },
    NOINDEX,
    { links: ['/gone', '/old', '/closed', 'https://other.org/'] },
    { images: ['/gone.png', '/loop.png'] },
    { firstByteMs: 9000 },
  ])('gives no finding for %j, and costs no points', (spec) => {
    const site = (more) => {
      const named = [spec.links, spec.images, spec.canonical].flat();
      const rest = Object.entries(behind).filter(([url]) => named.includes(url));
      return { ...linked({ '/a': { ...spec, ...more }, '/b': {} }), ...Object.fromEntries(rest) };
    };
    expect(reported(site({}), options)).not.toEqual([]);
    expect(audit(site(UNAUDITED), options)).toMatchObject({ findings: [], score: 100 });
  });

  test('does not dilute the score', () => {
    const site = { '/': { title: null }, ...many(24, UNAUDITED) };
    expect(audit(site).score).toBe(60);
    expect(audit({ '/': UNAUDITED }).score).toBeNull();
  });

  test.each([
    [{ status: 404 }, 'BROKEN_INTERNAL_LINK'],
    [{ status: 500 }, 'PAGE_SERVER_ERROR'],
    [{ fails: 'reset' }, 'PAGE_UNREACHABLE'],
    [{ to: '/a' }, 'REDIRECT_LOOP'],
  ])('with %j is a finding only when an audited page links to it', (spec, code) => {
    const site = linked({ '/a': { ...spec, ...UNAUDITED } });
    expect(reported(site, options)).toEqual([`${code} /a`]);
    expect(reported({ ...site, '/': { ...site['/'], ...UNAUDITED } }, options)).toEqual([]);
  });

  test('still speaks for its host', () => {
    expect(reported({ '/': { ...NOINDEX, ...UNAUDITED } })).toEqual(['SITE_NOINDEX /']);
  });

  test('still leads to other pages, whose own faults name it', () => {
    const result = audit({ '/': { ...UNAUDITED, links: ['/a'] }, '/a': { status: 500 } });
    expect([...result.pages()]).toMatchObject([
      { audited: false, notAuditedBecause: 'crawl-only' },
      { audited: true, depth: 1, inlinks: 1 },
    ]);
    expect(result.findings).toMatchObject([{ code: 'PAGE_SERVER_ERROR', evidence: FROM_HOME }]);
  });
});

test('a page that was carried over has no time', () => {
  const site = (carriedOver) => ({ ...many(10, { firstByteMs: 5000, carriedOver }), '/': {} });
  expect(reported(site(undefined))).toEqual(['SLOW_HOST /']);
  const result = audit(site(true));
  expect(result.findings).toEqual([]);
  expect([...result.pages()][0]).toMatchObject({ carriedOver: true, responseMs: null });
});

test("canonicals and alternates carry their target's own status, and are no resources", () => {
  const result = audit({
    '/': { canonical: '/old', alternates: ['/', '/de', '/fr', '/it'] },
    '/old': { kind: 'canonical', to: '/' },
    '/de': { kind: 'hreflang', status: 404 },
    '/fr': { kind: 'hreflang', ...THROTTLED },
  });
  const [{ canonicalStatus, hreflang }] = result.pages();
  expect(canonicalStatus).toBe(301);
  expect(hreflang[1]).toEqual({ hreflang: 'x', url: at('/de'), status: 404 });
  expect(column(hreflang, 'status')).toEqual([200, 404, null, null]);
  expect([...result.resources()]).toEqual([]);
});

test("a finding has its page's segment, or else the first whose pattern matches", () => {
  const segments = [
    { name: 'files', patterns: ['*.png'] },
    { name: 'blog', patterns: ['/blog/'] },
  ];
  const site = {
    '/': { h1: [], images: ['/blog/a.png'], links: ['https://other.org/blog/'] },
    '/blog/a': { title: null, segment: 'blog' },
    '/blog/a.png': { kind: 'image', status: 404 },
    'https://other.org/blog/': { status: 404 },
  };
  const { findings } = audit(site, { settings: { segments } });
  expect(Object.fromEntries(findings.map(({ code, segment }) => [code, segment]))).toEqual({
    TITLE_MISSING: 'blog',
    BROKEN_IMAGE: 'files',
    BROKEN_EXTERNAL_LINK: null,
    H1_MISSING: null,
  });
});

describe('given URLs', () => {
  test('are roots only where no start URL leads to them', () => {
    const rows = [
      ...audit({
        '/': { links: ['/a'] },
        '/b': { ...LISTED, links: ['/c', '/d'] },
        '/a': LISTED,
        '/c': LISTED,
        '/d': {},
      }).pages(),
    ];
    expect(column(rows, 'depth')).toEqual([0, 0, 1, 0, 1]);
    expect(column(rows, 'reachedFrom')).toEqual([null, null, at('/'), null, at('/b')]);
  });

  test.each(['list', 'pinned', 'feed'])('a missing one from a %s source is reported', (source) => {
    const { findings } = audit({ '/a': { status: 404, sources: [source] } }, listRun());
    expect(findings).toMatchObject([
      { code: 'PAGE_NOT_FOUND', evidence: { status: 404, sources: [source] } },
    ]);
  });

  test('one that a page links to is a broken link only with link analysis', () => {
    const site = { '/b': { ...LISTED, links: ['/a'] }, '/a': { ...LISTED, status: 404 } };
    expect(reported(site, listRun())).toEqual(['PAGE_NOT_FOUND /a']);
    expect(reported(site, listRun({ linkAnalysis: true }))).toEqual(['BROKEN_INTERNAL_LINK /a']);
  });

  test('a list says nothing of the whole site, but a sitemap does', () => {
    const site = { '/': { ...LISTED, ...NOINDEX } };
    expect(reported(site, listRun())).toEqual(['PAGE_NOINDEX /']);
    expect(reported(site, listRun({ sitemapUrls: [at('/map.xml')] }))).toEqual(['SITE_NOINDEX /']);
  });

  test('with link analysis, their links are judged by a status check', () => {
    const targets = {
      '/gone': { kind: 'internal', status: 404 },
      '/down': { kind: 'internal', status: 500 },
      '/old': { kind: 'internal', to: '/a' },
      '/closed': { kind: 'internal', skip: 'robots-disallowed' },
    };
    const skipped = Object.keys(targets).map((url) => ({
      url: at(url),
      reason: 'not-given',
      foundOn: at('/a'),
    }));
    const site = { '/a': { ...LISTED, links: Object.keys(targets) }, ...targets };
    const options = { ...listRun({ linkAnalysis: true }), skipped };
    expect(reported(site, options)).toEqual([
      'PAGE_SERVER_ERROR /down',
      'BROKEN_INTERNAL_LINK /gone',
      'INTERNAL_LINK_REDIRECTS /old',
    ]);
    const result = audit(site, options);
    expect(column(linkRowsOf(result), 'status')).toEqual([404, 500, 301]);
    expect([...result.resources()]).toEqual([]);
    expect([...result.skipped()]).toMatchObject([
      { url: at('/closed'), reason: 'robots-disallowed' },
    ]);
  });
});

describe('sitemaps and feeds', () => {
  test.each([{ status: 404 }, { fails: 'timeout' }])(
    "the user's sitemap with %j is reported, even without a host in scope",
    (spec) => {
      const options = {
        start: [],
        hosts: [],
        sitemaps: { '/map.xml': { namedBy: 'user', ...spec } },
      };
      expect(check('SITEMAP_NOT_FOUND').evidence({}, options)).toMatchObject({ namedBy: 'user' });
    },
  );

  test.each([
    'excluded',
    'not-included',
    'not-subpage',
    'query-parameter',
    'rewritten',
    'same-page',
    'segment-cap',
  ])('a listed URL that is %s gives nothing', (reason) => {
    const found = (reason) =>
      reported(
        { '/': {}, '/a': { kind: 'hreflang', status: 404 } },
        {
          sitemaps: { '/map.xml': ['/a'] },
          robots: 'User-agent: Googlebot\nDisallow: /a',
          skipped: [{ url: at('/a'), reason, foundOn: at('/map.xml') }],
        },
      );
    expect(found('max-pages')).toHaveLength(2);
    expect(found(reason)).toEqual([]);
  });

  test('a feed is no sitemap', () => {
    const feeds = { '/feed': { lists: ['/a'] }, '/lost': { status: 404 }, '/empty': {} };
    const site = { '/a': { ...NOINDEX, sources: ['feed'] } };
    expect(reported(site, { feeds })).toEqual(['PAGE_NOINDEX /a']);
    expect(column(audit(site, { feeds }).pages(), 'inSitemap')).toEqual([false]);
  });
});

describe('a URL with a stand-in', () => {
  const rewritten = (sameAs) => ({ skip: 'rewritten', setting: 'removeParams', sameAs });

  test('passes on depth and inlinks, each page once', () => {
    const result = audit({
      '/': { links: ['/a?x', '/a?y'] },
      '/a?x': rewritten('/a?z'),
      '/a?y': rewritten('/a'),
      '/a?z': { skip: 'same-page', sameAs: '/a' },
      '/a': { links: ['/a?y'] },
      '/b': { links: ['/a?x'] },
    });
    expect([...result.pages()][1]).toMatchObject({ depth: 1, inlinks: 2, reachedFrom: at('/a?z') });
    expect([...result.skipped()][0]).toMatchObject({ setting: 'removeParams', sameAs: at('/a?z') });
  });

  test.each([{ status: 404 }, { to: '/' }])('is unknown when that has %j', (spec) => {
    const result = audit({ '/': { links: ['/a?x'] }, '/a?x': rewritten('/a'), '/a': spec });
    expect(result.findings).toEqual([]);
    expect(column(linkRowsOf(result), 'status')).toEqual([null]);
  });

  test('is another URL as a canonical', () => {
    const [row] = audit({ '/': { canonical: '/?x' }, '/?x': rewritten('/') }).pages();
    expect(row).toMatchObject({ notIndexableBecause: 'canonicalised', canonicalStatus: null });
  });
});

describe('link tables', () => {
  test('without link analysis only external links and files are kept and checked', () => {
    const site = {
      '/': { links: ['/gone', '/old', '/down', 'https://other.org/'], images: ['/i.png'] },
      '/gone': { status: 404 },
      '/old': { to: '/' },
      '/down': { status: 500 },
      '/i.png': { kind: 'image', status: 404 },
      'https://other.org/': { status: 404 },
    };
    const result = audit(site, { settings: { linkAnalysis: false } });
    expect(result.findings.map(({ code, evidence }) => [code, evidence.linkedFromCount])).toEqual([
      ['PAGE_SERVER_ERROR', undefined],
      ['BROKEN_EXTERNAL_LINK', 1],
      ['BROKEN_IMAGE', 1],
    ]);
    expect(column(linkRowsOf(result), 'target')).toEqual(['https://other.org/']);
    expect(column(result.pages(), 'inlinks')).toEqual([null, null, null, null]);
  });

  test.each([
    [false, 0],
    [true, 1],
  ])('listBlockedLinks %s changes nothing else', (listBlockedLinks, rows) => {
    const options = { robots: 'User-agent: *\nDisallow: /a', settings: { listBlockedLinks } };
    const result = audit(linked({ '/a': { skip: 'robots-disallowed' } }), options);
    expect(linkRowsOf(result)).toHaveLength(rows);
    expect(result.findings).toMatchObject([
      { code: 'LINKED_URL_BLOCKED_BY_ROBOTS', evidence: FROM_HOME },
    ]);
    expect(column(result.skipped(), 'url')).toEqual([at('/a')]);
  });
});

test('rows of the list that are no URLs are all listed, and never taken for URLs', () => {
  const skipped = ['Total', 'Total', at('/'), at('/a')].map((url, n) => ({
    url,
    reason: 'not-a-url',
    foundOn: `urls.csv line ${n + 1}`,
  }));
  const result = audit({ '/': NOINDEX }, { skipped });
  expect([...result.skipped()]).toMatchObject(skipped);
  expect(result.score).toBe(audit({ '/': NOINDEX }).score);
  expect(result.overview.notes).toEqual([
    '4 rows of the list are not URLs: urls.csv line 1; urls.csv line 2; urls.csv line 3 and 1 more.',
  ]);
});

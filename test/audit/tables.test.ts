import { describe, expect, test } from '@jest/globals';
import {
  linkRowsOf,
  at,
  audit,
  CHALLENGE,
  column,
  linked,
  many,
  NOINDEX,
  THROTTLED,
} from './made-up-crawl.js';

describe('pages', () => {
  test('a row holds what the page says', () => {
    const page = { title: 'Tea', descriptions: ['Green', 'Black'], h1: ['Teas'], canonical: '/a' };
    const result = audit(linked({ '/a': page }), { sitemaps: { '/map.xml': ['/a'] } });
    expect([...result.pages()][1]).toEqual({
      url: at('/a'),
      status: 200,
      // Of two pages with one link, damped by 0.85: 1.85 / 2.85.
      pageRank: 0.649123,
      wordCount: null,
      fingerprint: null,
      lastmod: null,
      error: null,
      errorDetail: null,
      depth: 1,
      reachedFrom: at('/'),
      contentType: 'text/html',
      redirectTo: null,
      title: 'Tea',
      metaDescription: 'Green',
      h1: ['Teas'],
      canonical: at('/a'),
      canonicalStatus: 200,
      hreflang: [],
      indexable: true,
      notIndexableBecause: null,
      inlinks: 1,
      inSitemap: true,
      sources: ['link'],
      segment: null,
      audited: true,
      notAuditedBecause: null,
      carriedOver: false,
      foundOn: at('/'),
      bytes: 1000,
      responseMs: 50,
      extracted: {},
      matches: {},
      extractionProblems: null,
      pdf: null,
      rendering: null,
      source: null,
    });
  });

  test.each([
    [{ fails: 'tls' }, 'unread', 'tls'],
    [{ fails: 'too-large', status: 200 }, 'unread', 'too-large'],
    [CHALLENGE, 'unread', 'challenge'],
    [THROTTLED, 'unread', 'throttled'],
    [{ to: '/b' }, 'redirect', null],
    [{ status: 404 }, 'status', null],
    [{ contentType: 'application/pdf' }, 'not-html', null],
    [NOINDEX, 'noindex', null],
    [{ canonical: '/b' }, 'canonicalised', null],
  ])('%j is not indexable: %s', (spec, notIndexableBecause, error) => {
    expect([...audit({ '/': spec }).pages()]).toMatchObject([
      { indexable: false, notIndexableBecause, error },
    ]);
  });

  test('inlinks count other pages, once each', () => {
    const site = {
      '/': { links: ['/', '/a', '/a'] },
      '/a': { links: [{ to: '/a', fragment: 'top' }], images: ['/'] },
      '/b': { links: [{ to: '/a', rel: 'nofollow' }] },
    };
    expect(column(audit(site).pages(), 'inlinks')).toEqual([0, 2, 0]);
  });
});

describe('depth', () => {
  const depths = (site, options) => column(audit(site, options).pages(), 'depth');

  test('redirects add nothing, even where a link got there first', () => {
    const site = {
      '/': { to: '/home' },
      '/home': { links: ['/a', '/old'] },
      '/a': { links: ['/new'] },
      '/old': { to: '/new' },
      '/new': { links: ['/b'] },
      '/b': {},
    };
    expect(depths(site)).toEqual([0, 0, 1, 1, 1, 2]);
  });

  test('a refresh and a frame are a click, and an image or a sitemap is no path', () => {
    const site = {
      '/': { refresh: '/a', images: ['/c'] },
      '/a': { links: [{ to: '/b', element: 'frame' }] },
      '/b': {},
      '/c': {},
    };
    expect(depths(site, { sitemaps: { '/map.xml': ['/c'] } })).toEqual([0, 1, 2, null]);
  });

  test('nofollow links count only when they are followed', () => {
    const site = {
      '/': { links: [{ to: '/b', rel: 'noopener ugc' }, '/a'] },
      '/a': { links: ['/b'] },
      '/b': { links: ['/c'], rules: ['nofollow'] },
      '/c': {},
    };
    expect(depths(site)).toEqual([0, 1, 2, null]);
    expect(depths(site, { settings: { followNofollow: true } })).toEqual([0, 1, 1, 2]);
  });

  test('every start URL has depth 0', () => {
    expect(depths(linked({ '/a': {} }), { start: ['/', '/a'] })).toEqual([0, 0]);
  });
});

test("links keep page order and the target's own status, without jumps inside a page", () => {
  const links = [
    { to: '/', fragment: '' },
    { to: '/%61', text: 'Old', region: 'nav', fragment: 'top' },
    { to: 'https://other.test/', rel: 'nofollow' },
    '/unseen',
    '/',
  ];
  const site = {
    '/': { links, images: ['/i'] },
    '/a': { to: '/' },
    'https://other.test/': THROTTLED,
  };
  const plain = { source: at('/'), text: 'more', rel: '', region: 'main', internal: true };
  expect(linkRowsOf(audit(site))).toEqual([
    { ...plain, target: at('/a'), text: 'Old', region: 'nav', status: 301 },
    { ...plain, target: 'https://other.test/', rel: 'nofollow', internal: false, status: null },
    { ...plain, target: at('/unseen'), status: null },
    { ...plain, target: at('/'), status: 200 },
  ]);
});

describe('resources', () => {
  const rows = (site, options) => [...audit(site, options).resources()];

  test('a row tells where its redirects end, and the hops have none', () => {
    const site = {
      ...many(2, { images: ['/old.png'] }),
      '/old.png': { kind: 'image', to: '/new.png' },
      '/new.png': { kind: 'image', transferBytes: 77 },
    };
    expect(rows(site)).toEqual([
      {
        url: at('/old.png'),
        kind: 'image',
        status: 200,
        error: null,
        unchecked: null,
        bytes: 77,
        finalUrl: at('/new.png'),
        foundOn: at('/p0'),
        usedBy: 2,
      },
    ]);
  });

  test.each([
    [{ skip: 'external-off' }, { status: null, error: null, unchecked: 'external-off' }],
    [{ fails: 'refused' }, { status: null, error: 'refused', unchecked: null }],
    [CHALLENGE, { status: 403, error: 'challenge' }],
    [{ to: 'https://other.test/' }, { status: null, error: 'redirect-loop' }],
  ])('an external link with %j', (spec, expected) => {
    expect(rows(linked({ 'https://other.test/': spec }))).toMatchObject([expected]);
  });

  test("one that was crawled as a page has the page's answer", () => {
    const target = { url: at('/i'), kind: 'image', foundOn: at('/'), isHop: false };
    const targets = [{ ...target, exchange: null, skip: null }];
    const site = { '/': { images: ['/i'], links: ['/i'] }, '/i': { status: 410 } };
    expect(rows(site, { targets })).toMatchObject([{ status: 410, unchecked: null, usedBy: 1 }]);
  });

  test('a canonical is listed only if a page uses it otherwise too', () => {
    const [only, both] = ['https://a.test/', 'https://b.test/'];
    const site = {
      '/': { canonical: only },
      '/b': { canonical: both, links: [both] },
      [only]: { kind: 'canonical' },
      [both]: { kind: 'canonical' },
    };
    expect(rows(site)).toMatchObject([{ url: both, kind: 'external' }]);
  });

  test('where a redirect leaves the site, the pages that link to the redirect use it', () => {
    const site = {
      ...linked({ '/out': { to: 'https://other.test/' } }),
      'https://other.test/': {},
    };
    expect(rows(site)).toMatchObject([{ foundOn: at('/out'), usedBy: 1 }]);
  });
});

test('skipped URLs come once each, and never one that was requested in another role', () => {
  const skipped = ['/twice.png', '/checked.png', '/map.xml', '/robots.txt'].map((path) => ({
    url: at(path),
    reason: 'nofollow',
    foundOn: at('/'),
  }));
  const site = {
    '/': { scripts: ['/a.js'] },
    '/twice.png': { kind: 'image', skip: 'max-resources' },
    '/checked.png': { kind: 'image' },
    '/a.js': { kind: 'script', skip: 'max-resources' },
  };
  const sitemaps = { '/map.xml': ['/'], '/more.xml': { skip: 'max-sitemaps' } };
  const plain = { detail: null, setting: null, sameAs: null };
  expect([...audit(site, { skipped, sitemaps, robots: '' }).skipped()]).toEqual([
    { url: at('/twice.png'), reason: 'nofollow', foundOn: at('/'), kind: 'page', ...plain },
    {
      url: at('/more.xml'),
      reason: 'max-sitemaps',
      foundOn: at('/robots.txt'),
      kind: 'sitemap',
      ...plain,
    },
    { url: at('/a.js'), reason: 'max-resources', foundOn: at('/'), kind: 'script', ...plain },
  ]);
});

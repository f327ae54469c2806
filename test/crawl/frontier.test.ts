import { describe, expect, jest, test } from '@jest/globals';
import { MISSING_PATH } from '../../lib/crawl/frontier/probe-plan.js';
import { UrlMap } from '../../lib/crawl/frontier/url-map.js';
import { auditVirtually, ORIGIN } from '../simulation/world.js';
import { flatSite, numbered, page, redirect, sitemap, text } from '../support/replies.js';

const pathsOf = (rows) => rows.map(({ url }) => url.replace(ORIGIN, ''));
const reasonsOf = (skipped) =>
  Object.fromEntries(skipped.map(({ url, reason }) => [url.replace(ORIGIN, ''), reason]));
const codesOf = (findings) => findings.map(({ code }) => code);
const listing = (paths) => sitemap(paths.map((path) => ORIGIN + path));

describe('order and limits', () => {
  test('pages come breadth-first by place on the page, not by when they answer', async () => {
    const { pages } = await auditVirtually({
      '/': page(['/slow', '/fast']),
      '/slow': { ...page(['/slow-child']), delayMs: 5000 },
      '/fast': page(['/fast-child', '/slow-child']),
    });
    expect(pathsOf(pages)).toEqual(['/', '/slow', '/fast', '/slow-child', '/fast-child']);
    expect(pages[3]).toMatchObject({ foundOn: `${ORIGIN}/slow`, depth: 2, inlinks: 2 });
  });

  test('a redirect adds no depth, even when a deeper link named its target first', async () => {
    const site = {
      '/': page(['/a', '/old']),
      '/a': page(['/new', '/deep']),
      '/old': redirect('/new'),
      '/new': page(['/below']),
      '/below': page(['/too-deep']),
      '/deep': page(),
    };
    const one = await auditVirtually(site, { maxDepth: 1 });
    expect(pathsOf(one.pages)).toEqual(['/', '/a', '/old', '/new']);
    expect(one.summary.state).toBe('completed');
    const two = await auditVirtually(site, { maxDepth: 2 });
    expect(pathsOf(two.pages)).toEqual(['/', '/a', '/old', '/new', '/deep', '/below']);
    expect(reasonsOf(two.skipped)).toEqual({ '/too-deep': 'max-depth' });
  });

  test('a link to a page in the sitemap does not make the depth limit stricter', async () => {
    const site = {
      '/': page(['/a']),
      '/a': page(['/listed']),
      '/listed': page(['/child']),
      '/sitemap.xml': listing(['/listed']),
    };
    expect(pathsOf((await auditVirtually(site, { maxDepth: 2 })).pages)).toContain('/child');
  });

  test('more URLs than a Map holds are an error that names the limit', async () => {
    const site = { '/': page(['/a', '/b']), '/a': page(['/', '/b']), '/b': page() };
    const limit = jest.replaceProperty(UrlMap, 'most', 3);
    try {
      expect((await auditVirtually(site)).summary.state).toBe('completed');
      const crawl = auditVirtually({ ...site, '/b': page(['/c']) });
      await expect(crawl).rejects.toThrow('The crawl has met more than 3 URLs');
    } finally {
      limit.restore();
    }
  });

  test('depth 0 is the start URLs alone', async () => {
    const site = { '/': page(['/a']), '/sitemap.xml': listing(['/b']) };
    expect(pathsOf((await auditVirtually(site, { maxDepth: 0 })).pages)).toEqual(['/']);
  });

  test('a fifth of the page limit goes to URLs that only a sitemap names', async () => {
    const site = { ...flatSite(30), '/sitemap.xml': listing(['/p29', ...numbered(10, '/listed')]) };
    const { pages, summary, world } = await auditVirtually(site, { maxPages: 10 });
    expect(pathsOf(pages)).toEqual(['/', ...numbered(7), '/listed0', '/listed1']);
    expect(summary).toMatchObject({ state: 'partial', stopReason: 'max-pages' });
    expect(summary.coverage).toMatchObject({ pagesKnown: 41, percent: 24 });
    expect(world.requested).toHaveLength(
      10 + ['robots.txt', 'sitemap.xml', 'favicon.ico', 'made-up path'].length,
    );
  });

  test('what the sitemap leaves unused goes back to links', async () => {
    const site = { ...flatSite(30), '/sitemap.xml': listing(['/listed']) };
    const { pages } = await auditVirtually(site, { maxPages: 10 });
    expect(pathsOf(pages).sort()).toEqual(['/', '/listed', ...numbered(8)]);
  });

  test('a site that just fits its limit is completed', async () => {
    const { summary } = await auditVirtually(flatSite(9), { maxPages: 10 });
    expect(summary).toMatchObject({ state: 'completed', pagesCrawled: 10 });
  });

  test('fetching runs at most a window ahead of a page that hangs', async () => {
    const site = { ...flatSite(2300), '/p0': { ...page(), delayMs: 29_000 } };
    const { world, summary } = await auditVirtually(site, { speed: 'max' });
    const [{ at: hungAt }] = world.web.requestsOf(`${ORIGIN}/p0`);
    expect(world.web.requests.filter(({ at }) => at < hungAt + 29_000).length).toBeLessThan(2020);
    expect(summary.pagesCrawled).toBe(2301);
  });
});

describe('each URL is requested once', () => {
  test('whatever roles it has, and however it is escaped', async () => {
    const body = '<img src="/photo.jpg"><img src="/photo.jpg#2">';
    const links = [
      '/photo.jpg',
      '/sitemap.xml',
      '/robots.txt',
      '/caf%c3%a9',
      '/café',
      '/%7Eu',
      '/~u',
    ];
    const { world, pages } = await auditVirtually({
      '/': page(links, { body }),
      '/robots.txt': text(''),
      '/sitemap.xml': listing(['/', '/caf%C3%A9']),
      '/photo.jpg': { headers: { 'content-type': 'image/jpeg' } },
    });
    expect(world.requested).toEqual([
      '/robots.txt',
      '/',
      '/sitemap.xml',
      '/photo.jpg',
      '/caf%C3%A9',
      '/%7Eu',
      MISSING_PATH,
      '/favicon.ico',
    ]);
    expect(pages.find(({ url }) => url.endsWith('.xml'))).toMatchObject({
      status: 200,
      contentType: 'application/xml',
    });
  });

  test('a redirect that only respells its URL is no loop', async () => {
    const site = {
      '/': page(['/%7eu']),
      '/%7eu': redirect('/~u'),
      '/~u': page([], { title: 'U' }),
    };
    const { pages, findings } = await auditVirtually(site);
    expect(pages[1]).toMatchObject({ status: 200, title: 'U' });
    expect(codesOf(findings)).not.toContain('REDIRECT_LOOP');
  });

  test('a chain that never repeats ends after ten hops', async () => {
    const hops = numbered(40, '/r').map((path, n) => [path, redirect(`/r${n + 1}`)]);
    const { pages, skipped, findings } = await auditVirtually({
      '/': page(['/r0']),
      ...Object.fromEntries(hops),
    });
    expect(pathsOf(pages)).toEqual(['/', ...numbered(11, '/r')]);
    expect(reasonsOf(skipped)).toEqual({ '/r11': 'max-redirects' });
    expect(codesOf(findings)).toContain('REDIRECT_INVALID');
  });

  test.each([
    [
      'opens',
      ({ headers }) => (headers.cookie === 'ok=1' ? page(['/inside']) : redirect('/consent', 302)),
      false,
    ],
    ['stays shut', redirect('/consent', 302), true],
  ])('a loop through a page that sets a cookie %s', async (_name, gate, isLoop) => {
    const { pages, findings, world } = await auditVirtually({
      '/': page(['/gate']),
      '/gate': gate,
      '/consent': redirect('/gate', 302, { 'set-cookie': 'ok=1' }),
      '/inside': page(),
    });
    expect(codesOf(findings).includes('REDIRECT_LOOP')).toBe(isLoop);
    expect(pathsOf(pages).includes('/inside')).toBe(!isLoop);
    expect(
      world.web.requestsOf(`${ORIGIN}/inside`).filter(({ headers }) => headers.cookie),
    ).toEqual([]);
  });
});

describe('scope', () => {
  test('a start URL that redirects to https and www takes the scope along', async () => {
    const www = 'https://www.shop.test';
    const { pages, world } = await auditVirtually(
      {
        'http://shop.test/robots.txt': redirect(`${www}/robots.txt`),
        'http://shop.test/': redirect(`${ORIGIN}/`),
        '/': redirect(`${www}/`),
        [`${www}/robots.txt`]: text('User-agent: *\nDisallow: /private'),
        [`${www}/`]: page(['/a', '/private', 'https://blog.shop.test/']),
        [`${www}/a`]: page(),
      },
      { startUrls: ['http://shop.test'], maxExternalLinks: 0 },
    );
    expect(pages.map(({ url, depth }) => [url, depth])).toEqual([
      ['http://shop.test/', 0],
      [`${ORIGIN}/`, 0],
      [`${www}/`, 0],
      [`${www}/a`, 1],
    ]);
    expect(world.web.requestsOf(`${www}/robots.txt`)).toHaveLength(1);
    expect(world.requested.filter((url) => url.includes('sitemap'))).toEqual([
      `${www}/sitemap.xml`,
    ]);
  });

  test('each origin has its own robots.txt', async () => {
    const second = 'https://second.test';
    const { pages, skipped } = await auditVirtually(
      {
        '/': page(['/x', 'http://shop.test/x', `${second}/x`, `${second}/y`]),
        'http://shop.test/robots.txt': text('User-agent: Legwork\nDisallow: /x'),
        [`${second}/robots.txt`]: text('User-agent: *\nDisallow: /y'),
        [`${second}/`]: page(),
      },
      { startUrls: [ORIGIN, second] },
    );
    expect(pathsOf(pages)).toEqual(['/', `${second}/`, '/x', `${second}/x`]);
    expect(skipped).toMatchObject([
      {
        url: 'http://shop.test/x',
        reason: 'robots-disallowed',
        detail: 'robots.txt line 2: Disallow: /x',
      },
      { url: `${second}/y`, reason: 'robots-disallowed', foundOn: `${ORIGIN}/` },
    ]);
  });

  test('a start URL that robots.txt bars is never requested, unless it is ignored', async () => {
    const site = { ...flatSite(2), '/robots.txt': text('User-agent: *\nDisallow: /') };
    const { world, summary, findings } = await auditVirtually(site);
    expect(world.requested).toEqual(['/robots.txt']);
    expect(summary).toMatchObject({
      state: 'partial',
      stopReason: 'blocked-by-robots',
      pagesCrawled: 0,
    });
    expect(codesOf(findings)).toContain('ROBOTS_TXT_BLOCKS_SITE');
    expect((await auditVirtually(site, { obeyRobots: false })).summary).toMatchObject({
      state: 'completed',
      pagesCrawled: 3,
    });
  });

  test.each([
    ['answers 503', { status: 503 }],
    ['never answers', { delayMs: Infinity }],
  ])('a robots.txt that %s closes its origin', async (_name, reply) => {
    const { pages, summary, findings } = await auditVirtually({
      ...flatSite(2),
      '/robots.txt': reply,
    });
    expect(pathsOf(pages)).toEqual(['/']);
    expect(summary.stopReason).toBe('robots-unreachable');
    expect(codesOf(findings)).toContain('ROBOTS_TXT_UNREACHABLE');
  });

  test('links to a scheme on which nothing listens blame the link, not robots.txt', async () => {
    const refused = { failure: { kind: 'refused', detail: 'the connection was refused' } };
    const { findings } = await auditVirtually({
      '/': page(['http://shop.test/a']),
      'http://shop.test/robots.txt': refused,
      'http://shop.test/a': refused,
    });
    expect(codesOf(findings)).toContain('PAGE_UNREACHABLE');
    expect(codesOf(findings)).not.toContain('ROBOTS_TXT_UNREACHABLE');
  });

  test('nofollow links are followed only on request, or by way of another link', async () => {
    const body = '<a rel="nofollow" href="/a">a</a><a rel="ugc" href="/b">b</a>';
    const site = {
      '/': page(['/open', '/closed'], { body }),
      '/open': page(['/b']),
      '/closed': page(['/c'], { head: '<meta name="robots" content="nofollow">' }),
    };
    expect(reasonsOf((await auditVirtually(site)).skipped)).toEqual({
      '/a': 'nofollow',
      '/c': 'nofollow',
    });
    expect((await auditVirtually(site, { followNofollow: true })).skipped).toEqual([]);
  });

  test('sitemaps: indexes and redirects are followed, a loop ends, other hosts are left out', async () => {
    const { pages, skipped, world } = await auditVirtually({
      '/': page(),
      '/robots.txt': text(`Sitemap: ${ORIGIN}/moved.xml`),
      '/moved.xml': redirect('/index.xml'),
      '/index.xml': sitemap([`${ORIGIN}/index.xml`, 'https://cdn.test/map.xml'], { index: true }),
      'https://cdn.test/map.xml': sitemap([`${ORIGIN}/orphan`, 'https://other.test/page']),
      '/orphan': page(['/child']),
    });
    expect(pathsOf(pages)).toEqual(['/', '/orphan', '/child']);
    expect(pages[1]).toMatchObject({ depth: null, inSitemap: true });
    expect(reasonsOf(skipped)).toEqual({ 'https://other.test/page': 'out-of-scope' });
    expect(world.requested).not.toContain('/sitemap.xml');
  });
});

describe('resources and external links', () => {
  const outside = (path) => `https://other.test${path}`;
  const site = {
    '/': page(
      [outside('/ok'), outside('/no-head'), outside('/gone'), outside('/barred'), '/last'],
      {
        body: `<img src="/a.png"><script src="${outside('/app.js')}"></script>`,
      },
    ),
    '/last': { ...page(), delayMs: 3000 },
    '/a.png': { headers: { 'content-type': 'image/png' }, body: '12345' },
    [outside('/robots.txt')]: text('User-agent: *\nDisallow: /barred'),
    [outside('/ok')]: page(['/never']),
    [outside('/no-head')]: ({ method }) => (method === 'HEAD' ? { status: 405 } : page(['/never'])),
    [outside('/app.js')]: text('1'),
  };
  const sentOutside = ({ web }) =>
    web.requests
      .filter(({ url }) => !url.startsWith(ORIGIN))
      .map(({ method, url }) => `${method} ${new URL(url).pathname}`);

  test('are checked after the pages, by HEAD and then GET, and never crawled', async () => {
    const { world, resources } = await auditVirtually(site, { concurrency: 1 });
    expect(world.requested.slice(0, 4)).toEqual(['/robots.txt', '/', '/sitemap.xml', '/last']);
    expect(sentOutside(world)).toEqual([
      'GET /robots.txt',
      'HEAD /ok',
      'HEAD /no-head',
      'GET /no-head',
      'HEAD /gone',
      'GET /gone',
      'GET /app.js',
    ]);
    expect(resources.map(({ kind, status }) => `${kind} ${status}`)).toEqual([
      'external 200',
      'external 200',
      'external 404',
      'external null',
      'image 200',
      'script 200',
    ]);
    expect(resources[4].bytes).toBe(5);
  });

  test('a link whose HEAD is redirected to an error page is judged by GET', async () => {
    const picky = ({ method }) => (method === 'HEAD' ? redirect('/error', 302) : page());
    const { resources } = await auditVirtually({
      '/': page([outside('/a')]),
      [outside('/a')]: picky,
    });
    expect(resources).toMatchObject([{ status: 200 }]);
  });

  test('can be switched off and capped', async () => {
    expect(sentOutside((await auditVirtually(site, { external: false })).world)).toEqual([]);
    const { world, skipped } = await auditVirtually(site, {
      resources: false,
      maxExternalLinks: 1,
    });
    expect(sentOutside(world)).toEqual(['GET /robots.txt', 'HEAD /ok']);
    expect(reasonsOf(skipped)).toMatchObject({
      '/a.png': 'resources-off',
      [outside('/gone')]: 'max-external-links',
    });
  });

  test('with external requests off, no redirect, sitemap or canonical leaves the scope', async () => {
    const { world } = await auditVirtually(
      {
        '/': page(['/out'], {
          head: `<link rel="canonical" href="${outside('/')}">`,
          body: '<img src="/i">',
        }),
        '/robots.txt': redirect('https://www.shop.test/robots.txt'),
        '/sitemap.xml': sitemap([outside('/map.xml')], { index: true }),
        '/out': redirect(outside('/ok')),
        '/i': redirect(outside('/i.png')),
      },
      { external: false },
    );
    expect(sentOutside(world)).toEqual([]);
  });

  test('a canonical that nothing links to is checked, and is no page', async () => {
    const { pages, findings } = await auditVirtually({
      '/': page([], { head: '<link rel="canonical" href="/gone">' }),
    });
    expect(pathsOf(pages)).toEqual(['/']);
    expect(codesOf(findings)).toContain('CANONICAL_TARGET_BROKEN');
  });
});

describe('a long run of 403s', () => {
  test.each([
    [
      'is a lockout when a page that answered is now refused',
      true,
      'CRAWLER_BLOCKED',
      'PAGE_ACCESS_DENIED',
    ],
    [
      'is a protected section when that page still answers',
      false,
      'PAGE_ACCESS_DENIED',
      'CRAWLER_BLOCKED',
    ],
  ])('%s', async (_name, locksOut, present, absent) => {
    const site = flatSite(25, { status: 403 });
    const home = (_request, asked) => (locksOut && asked > 0 ? { status: 403 } : site['/']);
    const { findings, summary } = await auditVirtually({ ...site, '/': home });
    expect(summary.coverage.pagesUnread).toBe(locksOut ? 25 : 0);
    expect(summary.stopReason).toBe(locksOut ? 'blocked' : null);
    expect(codesOf(findings)).toContain(present);
    expect(codesOf(findings)).not.toContain(absent);
  });
});

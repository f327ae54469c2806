import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import { runLeg } from '../../lib/crawl/leg.js';
import { readCredits } from '../../lib/service/accounts/credits.js';
import { runAnalysis } from '../../lib/service/analysis.js';
import { startIndexability } from '../../lib/service/calls/indexability.js';
import { addSchedule, readSchedule } from '../../lib/service/calls/schedules.js';
import { deleteSettledRun } from '../../lib/service/projects/deletion.js';
import { exportRun } from '../../lib/service/export.js';
import { extendRun } from '../../lib/service/extend.js';
import { createProject } from '../../lib/service/projects/projects.js';
import { resumeRun, stopRun } from '../../lib/service/runs.js';
import { fireOverdueSchedules } from '../../lib/service/schedules/fire.js';
import { IndexabilitySettings } from '../../lib/settings/indexability.js';
import { numbered, page, redirect, text } from '../support/replies.js';
import { at, canonical, CHALLENGE, checked, headed, listed, listing } from './shop.js';
import { NOINDEX, ORIGIN, PUBLIC, shop } from './shop.js';

const FIRST = ['/robots.txt', '/sitemap.xml'];
const plain = (count) => Object.fromEntries(numbered(count).map((each) => [each, page()]));
const reset = (request) => void request.socket.destroy();
const HOUR = 3_600_000;

describe('inputs', () => {
  test('have their defaults', () => {
    expect(IndexabilitySettings.parse({ startUrl: 'shop.example' })).toEqual({
      startUrl: `${ORIGIN}/`,
      maxPages: 25,
      maxSitemapUrls: 1000,
      maxSitemapFiles: 5,
      requestDelayMs: 1000,
      snapshotStoreName: 'default',
      maxPageBytes: 262_144,
      maxSitemapBytes: 2_097_152,
    });
  });

  test('that are refused lead to no request and hold no credit', async () => {
    const addresses = { 'inside.example': ['10.0.0.5'], 'both.example': [PUBLIC, '127.0.0.1'] };
    const world = await shop({}, { resolve: (name) => addresses[name] ?? [PUBLIC] });
    for (const [inputs, why] of [
      [{ startUrl: 'http://shop.example' }, /plain http/],
      [{ startUrl: 'https://shop.example:8443' }, /a port/],
      [{ startUrl: `https://${PUBLIC}` }, /IP address/],
      [{ startUrl: 'https://0x7f.1' }, /IP address/],
      [{ startUrl: 'https://[::1]' }, /IP address/],
      [{ startUrl: 'https://wiki' }, /internal name/],
      [{ startUrl: 'https://wiki.internal.' }, /internal name/],
      [{ startUrl: 'https://inside.example' }, /not public/],
      [{ startUrl: 'https://both.example' }, /not public/],
      [{ startUrl: 'https://ann:pw@shop.example' }, /^startUrl: must not hold a user name/],
      [{ startUrl: `${ORIGIN}/blog` }, /root/],
      [{ startUrl: `${ORIGIN}/?a=1` }, /root/],
      [{ startUrl: 'ftp://shop.example' }, /not an http/],
      [{ requestDelayMs: 499 }, /requestDelayMs.*500/],
      [{ maxPages: 501 }, /ceiling here is 500/],
      [{ snapshotStoreName: '../x' }, /snapshotStoreName/],
      [{ proxy: 'http://proxy.example' }, /proxy/],
    ])
      await expect(world.start(inputs)).rejects.toThrow(why);
    expect(world.sent).toEqual([]);
    expect((await readCredits(world.platform, 'default')).held).toBe(0);
  });

  test('a name that turns private after the start is not dialled', async () => {
    let lookups = 0;
    const world = await shop({}, { resolve: () => [lookups++ === 0 ? PUBLIC : '10.0.0.5'] });
    expect(await world.check()).toMatchObject({ status: 'FAILED_ROBOTS', asked: [] });
  });
});

describe('requests', () => {
  test('are robots.txt, sitemaps and listed pages, in order, a delay apart, without cookies or proxy', async () => {
    const rich = page(['/linked'], {
      head: '<link rel="canonical" href="/elsewhere"><link rel="alternate" hreflang="de" href="/de">',
      body: '<img src="/a.png">',
    });
    const world = await shop({
      '/robots.txt': { ...text(`Sitemap: ${ORIGIN}/index.xml`), headers: { 'set-cookie': 'a=1' } },
      '/index.xml': listing(['/two.xml', '/one.xml', 'https://cdn.example/s.xml'], { index: true }),
      '/two.xml': listing(['/z', '/cookie', '/z', 'https://other.example/', '/flaky']),
      '/one.xml': listing(['/moved', '/a']),
      '/z': rich,
      '/cookie': redirect('/cookie', 302, { 'set-cookie': 'b=1' }),
      '/flaky': (_request, _response, hits) => (hits === 0 ? { status: 500 } : page()),
      '/moved': redirect('/a'),
      '/a': page(),
    });
    world.call.limits.installation = { proxy: 'http://proxy.example:3128' };
    const result = await world.check();
    // prettier-ignore
    expect(result.asked).toEqual(['/robots.txt', '/index.xml', '/two.xml', '/one.xml', '/z', '/cookie', '/flaky', '/flaky', '/moved', '/a']);
    const { sent } = world;
    expect(sent.slice(1).map((each, n) => each.at - sent[n].at)).toEqual(Array(9).fill(1000));
    expect(sent.filter(({ proxy }) => proxy !== null)).toEqual([]);
    for (const { headers } of result.requests) {
      expect(headers['user-agent']).toContain('Legwork');
      expect([headers.cookie, headers.authorization]).toEqual([undefined, undefined]);
    }
    expect(result).toMatchObject({
      urlsOnOtherOrigins: 1,
      sitemapFilesNotRead: 1,
      pageRequests: 6,
    });
  });

  test('maxPages counts hops and retries, and what is disallowed costs nothing', async () => {
    const pages = { '/no': page(), '/moved': redirect('/down'), ...plain(3) };
    const robots = text('User-agent: *\nDisallow: /no');
    const world = await shop({ ...listed(pages), '/down': { status: 500 }, '/robots.txt': robots });
    expect(await world.check({ maxPages: 3 })).toMatchObject({
      asked: [...FIRST, '/moved', '/down', '/down'],
      pagesNotRequestedDueToLimit: 3,
      findings: expect.arrayContaining(['SITEMAP_URL_ERROR_STATUS /moved']),
    });
    expect((await world.check({ maxPages: 1 })).asked).toEqual([...FIRST, '/moved']);
  });

  test('an answer that only the lenient reader takes is counted each time', async () => {
    const sloppy = (request) => void request.socket.end('HTTP/1.1 200 OK\nBad Name: x\n\nhi');
    const routes = listed({ '/sloppy': sloppy });
    expect((await checked(routes, { maxPages: 1 })).asked).toEqual([...FIRST, '/sloppy']);
    expect(await checked(routes)).toMatchObject({ pageRequests: 2, pagesChecked: 1 });
  });

  test.each([6, 60])('a cap of %i holds across crashes', async (maxPages) => {
    const world = await shop(listed(plain(70)));
    const run = await world.start({ maxPages });
    for (const fatal of ['/p2', '/p3']) {
      world.afterAnswer = (url) => {
        if (url === at(fatal)) throw new Error('crash');
      };
      await expect(runLeg(world.call, run.runId)).rejects.toThrow('crash');
      world.platform.clock.skip(HOUR);
    }
    world.afterAnswer = undefined;
    const { asked, status } = await world.finish(run);
    expect(status).toBe('BASELINE_CREATED');
    expect(asked.length - FIRST.length).toBeLessThanOrEqual(maxPages);
    expect(asked.length - FIRST.length).toBeGreaterThanOrEqual(0.92 * maxPages);
  });

  test('a long run goes on over legs, a pause and a Retry-After, and keeps its delay', async () => {
    const busy = { status: 429, headers: { 'retry-after': '280' } };
    const slow = (_request, _response, hits) => (hits === 0 ? busy : page());
    const world = await shop(listed({ ...plain(12), '/p1': slow }));
    const run = await world.start({ requestDelayMs: 50_000 });
    await runLeg(world.call, run.runId);
    await stopRun(world.platform, run.runId, 'pause');
    await expect(resumeRun(world.platform, run.runId, { speed: 'max' })).rejects.toThrow(/indexa/);
    await resumeRun(world.platform, run.runId);
    const result = await world.finish(run);
    expect(result).toMatchObject({ pagesChecked: 12, pageRequests: 13, findings: [] });
    expect(result.run.leg).toBeGreaterThan(1);
    const gaps = world.sent.slice(1).map((each, n) => each.at - world.sent[n].at);
    expect(Math.min(...gaps)).toBe(50_000);
    expect(gaps[3]).toBeGreaterThanOrEqual(280_000);
    await expect(extendRun(world.call, run.runId, {})).rejects.toThrow(/indexability audit/);
  });

  test('a 401, a 403 and a challenge are findings, and get no second try', async () => {
    const pages = {
      '/a': { status: 401 },
      '/b': { status: 403 },
      '/c': { ...CHALLENGE, status: 503 },
    };
    const result = await checked(listed(pages));
    expect(result.asked).toEqual([...FIRST, '/a', '/b', '/c']);
    expect(result.findings).toEqual(['/a', '/b', '/c'].map((p) => `SITEMAP_URL_ERROR_STATUS ${p}`));
    expect(result.finding('/c').evidence).toMatchObject({ status: 503, challenge: 'Cloudflare' });
  });

  test('a fourth hop, another origin or a disallowed target ends a redirect', async () => {
    const chain = (name, length) =>
      Object.fromEntries(numbered(length, name).map((p, n) => [p, redirect(`${name}${n + 1}`)]));
    const result = await checked({
      '/robots.txt': text('User-agent: *\nDisallow: /no'),
      '/sitemap.xml': listing(['/ok0', '/long0', '/www', '/http', '/port', '/barred']),
      ...chain('/ok', 3),
      '/ok3': page(),
      ...chain('/long', 4),
      '/www': redirect('https://www.shop.example/'),
      '/http': redirect('http://shop.example/'),
      '/port': redirect('https://shop.example:8443/'),
      '/barred': redirect('/no'),
    });
    // prettier-ignore
    expect(result.asked).toEqual([...FIRST, ...numbered(4, '/ok'), ...numbered(4, '/long'), '/www', '/http', '/port', '/barred']);
    expect(result.findings).toEqual([
      'SITEMAP_URL_REDIRECTS /ok0',
      ...['/barred', '/http', '/long0', '/port', '/www'].map(
        (p) => `SITEMAP_URL_UNSAFE_REDIRECT ${p}`,
      ),
    ]);
    expect(result.finding('/long0').evidence.problem).toBe('too-many-hops');
  });
});

describe('findings', () => {
  test('each fault of a page has its code, and a sound page has none', async () => {
    const withHeader = (headers) => ({ ...page(), headers });
    const result = await checked({
      '/robots.txt': text('User-agent: *\nDisallow: /no$\n\nUser-agent: Googlebot\nDisallow: /g$'),
      ...listed({
        '/meta': NOINDEX,
        '/googlebot': headed('<meta name="googlebot" content="none">'),
        '/header': withHeader({ 'x-robots-tag': 'noindex' }),
        '/bing': headed('<meta name="bingbot" content="noindex">'),
        '/copy': canonical('/original'),
        '/link': withHeader({ link: '</original>; rel="canonical"' }),
        '/based': headed('<base href="/shop/"><link rel="canonical" href="based">'),
        '/x/self': headed('<base href="/"><link rel="canonical" href="x/self">'),
        '/caf%C3%A9': canonical('/caf%c3%a9'),
        '/%7Eann': canonical('/~ann'),
        '/away': canonical('https://other.example/'),
        '/two': { ...canonical('/two'), headers: { link: '</three>; rel=canonical' } },
        '/no': page(),
        '/g': page(),
        '/gone': { status: 410 },
        '/broken-line': reset,
      }),
    });
    expect(result.findings).toEqual([
      'MULTIPLE_CANONICALS /two',
      'SITEMAP_URL_CANONICAL_MISMATCH /based',
      'SITEMAP_URL_CANONICAL_MISMATCH /copy',
      'SITEMAP_URL_CANONICAL_MISMATCH /link',
      'SITEMAP_URL_CANONICAL_OFFSITE /away',
      'SITEMAP_URL_DISALLOWED_BY_ROBOTS /no',
      'SITEMAP_URL_DISALLOWED_FOR_GOOGLEBOT /g',
      'SITEMAP_URL_ERROR_STATUS /gone',
      'SITEMAP_URL_NOINDEX /googlebot',
      'SITEMAP_URL_NOINDEX /header',
      'SITEMAP_URL_NOINDEX /meta',
    ]);
    expect(result.finding('/g')).toMatchObject({ severity: 'notice', evidence: { line: 5 } });
    expect(result.asked).not.toContain('/no');
    expect(result).toMatchObject({ pagesUnread: 1, pagesChecked: 14 });
  });

  const xml = (body, headers = {}) => ({
    headers: { 'content-type': 'text/xml', ...headers },
    body,
  });
  const { body: good } = listing(['/p0']);
  // prettier-ignore
  test.each([
    ['is missing', { status: 404 }, 'SITEMAP_NOT_FOUND', 0],
    ['answers 500', { status: 500 }, 'SITEMAP_NOT_FOUND', 0],
    ['is challenged', CHALLENGE, 'SITEMAP_NOT_FOUND', 0],
    ['is malformed', xml(good.replace('</urlset>', '<url>&')), 'SITEMAP_BROKEN_XML', 1],
    ['has a DTD', xml(good.replace('?>', '?><!DOCTYPE urlset [<!ENTITY a "b">]>')), 'SITEMAP_BROKEN_XML', 0],
    ['does not decompress', xml(good, { 'content-encoding': 'gzip' }), 'SITEMAP_BROKEN_XML', 0],
    ['is empty', listing([]), 'SITEMAP_EMPTY', 0],
    ['unpacks to over 2 MB', xml(gzipSync(good.replace('</urlset>', ' '.repeat(2 ** 21)))), 'SITEMAP_TOO_LARGE', 1],
    ['is gzipped', xml(gzipSync(good)), null, 1],
  ])('a sitemap that %s is no failure', async (_what, reply, code, pagesChecked) => {
    const routes = { '/robots.txt': text(`Sitemap: ${ORIGIN}/s.xml.gz`), '/s.xml.gz': reply };
    const findings = code === null ? [] : [`${code} /s.xml.gz`];
    const result = await checked({ ...routes, ...plain(1) });
    expect(result).toMatchObject({ status: 'BASELINE_CREATED', findings, pagesChecked });
  });

  test('a disallowed sitemap is not requested', async () => {
    const result = await checked({ '/robots.txt': text('User-agent: *\nDisallow: /sitemap') });
    expect(result.findings).toEqual(['SITEMAP_BLOCKED_BY_ROBOTS /sitemap.xml']);
    expect(result.asked).toEqual(['/robots.txt']);
  });

  test('the sitemap limits stop the reading, and a file that they empty is not empty', async () => {
    const files = numbered(6, '/s');
    const world = await shop({
      '/sitemap.xml': listing(files, { index: true }),
      ...Object.fromEntries(files.map((file, n) => [file, listing([`/p${n}`])])),
      ...plain(6),
    });
    expect(await world.check({ maxPages: 1 })).toMatchObject({
      asked: [...FIRST, ...files.slice(0, 4), '/p0'],
      sitemapLimitsReached: ['maxSitemapFiles'],
    });
    expect(await world.check({ maxSitemapUrls: 1 })).toMatchObject({
      asked: [...FIRST, '/s0', '/s1', '/p0'],
      sitemapLimitsReached: ['maxSitemapUrls'],
      findings: [],
    });
  });

  test('a long page or robots.txt is judged on what was read', async () => {
    const padding = (bytes) => `<!--${'x'.repeat(bytes)}-->`;
    const noindex = '<meta name="robots" content="noindex">';
    const cutTag = '<link rel="canonical" href="/cut';
    const world = await shop({
      '/robots.txt': text(`User-agent: *\n${'# filler\n'.repeat(57_000)}Disallow: /`),
      ...listed({
        '/early': headed(noindex + padding(400_000)),
        '/late': headed(padding(262_144) + noindex),
        '/cut-in-two': { body: `${padding(262_144 - 7 - cutTag.length)}${cutTag}-in-two">` },
      }),
    });
    const result = await world.check();
    expect(result).toMatchObject({ findings: ['SITEMAP_URL_NOINDEX /early'], pagesCutShort: 3 });
    expect(result.limits.join(' ')).toMatch(
      /not what search engines have really indexed.*outside the sample.*own limits.*256 KB of a page, 2 MB of a sitemap and 500 KB of robots/,
    );
    expect(await world.check({ maxPageBytes: 2 ** 20 })).toMatchObject({
      findings: ['SITEMAP_URL_NOINDEX /early', 'SITEMAP_URL_NOINDEX /late'],
      status: 'NO_CHANGES',
    });
  });
});

test('nothing that is stored holds page text or a URL with an at sign', async () => {
  const head = '<meta name="description" content="PRIVATE"><meta name="robots" content="PRIVATE">';
  const wordy = page(['/PRIVATE'], { title: 'PRIVATE', head, body: '<h1 id="PRIVATE">PRIVATE' });
  const world = await shop({
    '/robots.txt': text(
      '# PRIVATE\nUser-agent: Legwork (PRIVATE@a.example)\nDisallow: /@PRIVATE\nUser-agent: b\nDisallow: /',
    ),
    ...listed({
      '/text': { ...wordy, headers: { etag: 'PRIVATE', 'set-cookie': 'a=PRIVATE' } },
      '/u/PRIVATE@a.example': page(),
      '/?mail=PRIVATE%40a.example': page(),
      'PRIVATE@a.example': page(),
      '/canonical': canonical('/@PRIVATE'),
      '/moved': redirect('/@PRIVATE'),
      '/login': redirect('https://PRIVATE:pw@shop.example/'),
      '/error': { status: 500, body: 'PRIVATE' },
    }),
  });
  const run = await world.start();
  await runLeg(world.call, run.runId);
  await runAnalysis(world.platform, run.runId, { publish: true });
  const result = await world.finish(run);
  await exportRun(world.platform, result.run, path.join(world.dataDir, 'out'));
  expect(result.urlsWithheld).toBe(2);
  expect(result.asked.join()).not.toContain('PRIVATE');
  expect(result.findings).toEqual([
    'SITEMAP_URL_CANONICAL_MISMATCH /canonical',
    'SITEMAP_URL_ERROR_STATUS /error',
    'SITEMAP_URL_UNSAFE_REDIRECT /login',
    'SITEMAP_URL_UNSAFE_REDIRECT /moved',
  ]);
  const names = fs.readdirSync(world.dataDir, { recursive: true });
  const holding = (pattern) =>
    names.filter((name) => {
      const file = path.join(world.dataDir, name);
      if (!fs.statSync(file).isFile()) return false;
      const bytes = fs.readFileSync(file);
      return pattern.test((name.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString('latin1'));
    });
  expect(holding(/PRIVATE|a\.example|private[^-]/)).toEqual([]);
  const folders = new Set(holding(/\/canonical/).map((name) => name.split('/')[0]));
  expect([...folders].sort()).toEqual(['baselines', 'journals', 'out', 'reports', 'results']);
});

describe('status and baselines', () => {
  // prettier-ignore
  const STOPS = [
    ['BLOCKED_BY_ROBOTS', '/robots.txt', text('User-agent: Legwork\nDisallow: /'), 1],
    ['BLOCKED_BY_ROBOTS', '/robots.txt', { status: 401 }, 1],
    ['BLOCKED_BY_ROBOTS', '/robots.txt', { status: 403 }, 1],
    ['FAILED_ROBOTS', '/robots.txt', { status: 500 }, 3],
    ['FAILED_ROBOTS', '/robots.txt', reset, 3],
    ['FAILED_ROBOTS', '/robots.txt', redirect('https://www.shop.example/robots.txt'), 1],
    ['FAILED_ROBOTS', '/robots.txt', redirect('/robots.txt'), 4],
    ['FAILED_SITEMAP', '/sitemap.xml', reset, 4],
  ];

  test('a blocked or failed run requests no page, is free and keeps the baseline', async () => {
    const world = await shop(listed(plain(1)));
    const first = await world.check();
    for (const [status, file, reply, count] of STOPS) {
      world.site.routes = { ...listed(plain(2)), [file]: reply };
      const stopped = await world.check();
      expect(stopped).toMatchObject({ status, changes: [] });
      expect(stopped.asked).toHaveLength(count);
      expect(stopped.asked.at(-1)).toBe(file);
    }
    world.site.routes = listed(plain(1));
    expect(await world.check()).toMatchObject({ status: 'NO_CHANGES', baselineRunId: first.runId });
    expect(await readCredits(world.platform, 'default')).toMatchObject({ spent: 0, held: 0 });
  });

  test('changes are told and charged once, and a worse page is not asked again', async () => {
    const world = await shop(listed({ ...plain(4), '/p0': NOINDEX }));
    expect((await world.check()).status).toBe('BASELINE_CREATED');
    world.site.routes = {
      '/robots.txt': text('User-agent: *\nDisallow: /admin'),
      ...listed({
        '/p0': page(),
        '/p1': { status: 404 },
        '/p2': canonical('/p2'),
        '/new': NOINDEX,
      }),
    };
    const changed = await world.check();
    expect(changed.asked).toEqual([...FIRST, '/p0', '/p1', '/p2', '/new']);
    expect(changed.status).toBe('CHANGES_DETECTED');
    expect(changed.changes).toEqual([
      'CANONICAL_CHANGED /p2',
      'INDEXABILITY_CHANGED /p0',
      'INDEXABILITY_CHANGED /p1',
      'NEW_FINDING SITEMAP_URL_ERROR_STATUS /p1',
      'NEW_FINDING SITEMAP_URL_NOINDEX /new',
      'RESOLVED_FINDING SITEMAP_URL_NOINDEX /p0',
      'ROBOTS_TXT_CHANGED /robots.txt',
      'STATUS_CHANGED /p1',
      'URL_ADDED /new',
      'URL_REMOVED /p3',
    ]);
    expect(await world.check()).toMatchObject({
      status: 'NO_CHANGES',
      baselineRunId: changed.runId,
    });
    expect(await readCredits(world.platform, 'default')).toMatchObject({ spent: 1, held: 0 });
  });

  test('a page outside the sample or without an answer is not resolved, nor new when first seen', async () => {
    const world = await shop(listed({ '/a': NOINDEX, '/b': NOINDEX }));
    await world.check();
    world.site.routes = listed({ '/a': reset, '/b': page() });
    const blind = await world.check({ maxPages: 3 });
    expect(blind).toMatchObject({ status: 'NO_CHANGES', findingsNotRechecked: 2 });
    world.site.routes = listed({ '/a': page(), '/b': NOINDEX });
    expect(await world.check()).toMatchObject({ status: 'NO_CHANGES', findingCount: 1 });
  });

  test('what an unreadable sitemap or page hides is not removed, nor added or new once it is back', async () => {
    const sound = {
      '/sitemap.xml': listing(['/one.xml', '/two.xml', '/empty.xml'], { index: true }),
      '/one.xml': listing(['/a', '/dropped']),
      '/two.xml': listing(['/b']),
      '/empty.xml': listing([]),
      '/a': NOINDEX,
      '/b': NOINDEX,
      '/dropped': page(),
    };
    const world = await shop(sound);
    const withRoutes = (routes) => {
      world.site.routes = { ...sound, '/one.xml': listing(['/a']), ...routes };
      return world.check();
    };
    const findingsIn = ({ changes }) => changes.filter((line) => !line.includes('_CHANGED'));
    await world.check();

    const outage = await withRoutes({ '/two.xml': { status: 500 }, '/a': CHALLENGE });
    expect(findingsIn(outage)).toEqual([
      'NEW_FINDING SITEMAP_NOT_FOUND /two.xml',
      'NEW_FINDING SITEMAP_URL_ERROR_STATUS /a',
      'URL_REMOVED /dropped',
    ]);
    expect(outage.notes).toContainEqual(expect.stringMatching(/neither added nor removed.*: 1/));
    expect(findingsIn(await withRoutes({}))).toEqual([
      'RESOLVED_FINDING SITEMAP_NOT_FOUND /two.xml',
      'RESOLVED_FINDING SITEMAP_URL_ERROR_STATUS /a',
    ]);
    const ofIndex = 'FINDING SITEMAP_NOT_FOUND /sitemap.xml';
    expect((await withRoutes({ '/sitemap.xml': CHALLENGE })).changes).toEqual([`NEW_${ofIndex}`]);
    expect((await withRoutes({})).changes).toEqual([`RESOLVED_${ofIndex}`]);
    expect((await withRoutes({ '/two.xml': { status: 404 } })).changes).toContain('URL_REMOVED /b');
  });

  test('a fault that gives way to another of its kind is not resolved', async () => {
    const robots = text(`Sitemap: ${ORIGIN}/sitemap.xml\nSitemap: ${ORIGIN}/more.xml`);
    const site = (more, a) => ({
      '/robots.txt': robots,
      '/more.xml': more,
      ...listed({ '/a': a }),
    });
    const world = await shop(site(listing([]), canonical('/b')));
    await world.check();
    const broken = { ...listing([]), body: '<urlset><url' };
    world.site.routes = site(broken, canonical('https://other.example/'));
    expect((await world.check()).changes).toEqual([
      'CANONICAL_CHANGED /a',
      'NEW_FINDING SITEMAP_BROKEN_XML /more.xml',
      'NEW_FINDING SITEMAP_URL_CANONICAL_OFFSITE /a',
    ]);
  });

  test('a sitemap limit stops the comparison of URLs, and maxPages does not', async () => {
    const world = await shop(listed(plain(3)));
    await world.check({ maxPages: 1 });
    world.site.routes = listed(plain(4));
    expect((await world.check({ maxPages: 1, maxSitemapUrls: 4 })).changes).toEqual([
      'URL_ADDED /p3',
    ]);
    for (const inputs of [{ maxSitemapUrls: 2 }, {}]) {
      const result = await world.check(inputs);
      expect(result).toMatchObject({ status: 'NO_CHANGES', urlsCompared: false });
      expect(result.notes.join()).toContain('were not compared');
    }
  });

  test("a baseline is an account's, a store's and a domain's, and outlasts its run", async () => {
    const world = await shop(listed(plain(1)), { limits: { allowPrivate: true } });
    const { id: projectId } = await createProject(world.platform, 'default', {
      name: 'p',
      settings: {},
    });
    await deleteSettledRun(world.platform, (await world.check()).run);
    const others = [
      await world.check({ snapshotStoreName: 'weekly' }),
      await world.check({}, { account: 'other' }),
      await world.check({}, { projectId }),
      await world.check({ startUrl: 'https://shop.example:8443' }),
    ];
    expect(others.map(({ status }) => status)).toEqual(Array(4).fill('BASELINE_CREATED'));
    expect((await world.check()).status).toBe('NO_CHANGES');
    expect(await world.platform.blobs.list('baselines/')).toHaveLength(5);
  });

  test('a cancelled run keeps the baseline', async () => {
    const world = await shop(listed(plain(1)));
    const { runId } = await world.check();
    const cancelled = await stopRun(world.platform, (await world.start()).runId, 'cancel');
    expect((await world.finish(cancelled)).status).toBeNull();
    expect((await world.check()).baselineRunId).toBe(runId);
  });

  test('one change is reported once, by runs that end together and by an analysis that dies late', async () => {
    const world = await shop(listed(plain(1)));
    const { platform, call } = world;
    await world.check();
    world.site.routes = listed(plain(2));
    const pair = [await world.start(), await world.start()];
    for (const { runId } of pair) await runLeg(call, runId);
    await Promise.all(pair.map(({ runId }) => runAnalysis(platform, runId)));
    const statuses = [(await world.finish(pair[0])).status, (await world.finish(pair[1])).status];
    expect(statuses.sort()).toEqual(['CHANGES_DETECTED', 'NO_CHANGES']);

    world.site.routes = listed(plain(3));
    const run = await world.start();
    await runLeg(call, run.runId);
    const write = async (record) => {
      await platform.records.write(record);
      if (record.collection === 'indexability-baselines') throw new Error('crash');
      return true;
    };
    const records = { read: (key) => platform.records.read(key), write };
    await expect(runAnalysis({ ...platform, records }, run.runId)).rejects.toThrow('crash');
    expect((await world.check()).status).toBe('NO_CHANGES');
    platform.clock.skip(HOUR);
    expect((await world.finish(run)).changes).toEqual(['URL_ADDED /p2']);
    expect((await readCredits(platform, 'default')).spent).toBe(2);
  });
});

describe('schedules', () => {
  test("run the profile against the account's baseline", async () => {
    const world = await shop(listed(plain(3)));
    const { call, platform } = world;
    const { runId: baselineRunId } = await world.check();
    await createProject(platform, 'default', { name: 'p', settings: { startUrls: [ORIGIN] } });
    const asked = { frequency: 'daily', indexability: { maxPages: 2 } };
    const { id } = await addSchedule(call, 'p', asked);
    platform.clock.skip(HOUR / 60);
    expect(await fireOverdueSchedules(call)).toEqual([]);
    const result = await world.finish({ runId: (await readSchedule(call, id)).lastRunId });
    expect(result).toMatchObject({ status: 'NO_CHANGES', baselineRunId, pageRequests: 2 });
    expect(result.run).toMatchObject({ scheduleId: id, project: 'p' });
  });

  test('keep it to their crawl windows and daily cap', async () => {
    const world = await shop(listed(plain(3)));
    const hours = { crawlWindows: ['02:00-03:00'], maxPagesPerDay: 2, timeZone: 'UTC' };
    const { run } = await startIndexability(world.call, { settings: { startUrl: ORIGIN }, hours });
    const { clock } = world.platform;
    for (const reason of ['window', 'daily-cap']) {
      const { run: waiting } = await runLeg(world.call, run.runId);
      expect(waiting).toMatchObject({ state: 'waiting', waitsFor: reason });
      clock.skip(waiting.dueAt - clock.now());
    }
    await world.finish(run);
    expect(world.sent.map((each) => new Date(each.at).toISOString().slice(8, 13))).toEqual([
      ...Array(4).fill('05T02'),
      '06T02',
    ]);
  });
});

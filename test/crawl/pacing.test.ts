import { describe, expect, test } from '@jest/globals';
import { sleep } from '../../lib/platform/time.js';
import { auditVirtually, ORIGIN, World } from '../simulation/world.js';
import { flatSite, numbered, page } from '../support/replies.js';

// All times here are on the virtual clock.
const gapsOf = (requests) => requests.slice(1).map(({ at }, index) => at - requests[index].at);
const failing = (times, reply) => (_request, asked) => (asked < times ? reply : page());
const codesOf = (findings) => findings.map(({ code }) => code);

describe('speed', () => {
  test('is five pages a second by default, across legs too', async () => {
    const { world } = await auditVirtually(flatSite(100), { legSeconds: 6 });
    const gaps = gapsOf(world.web.requests);
    expect(Math.min(...gaps)).toBeGreaterThanOrEqual(190);
    expect(gaps.reduce((sum, gap) => sum + gap) / gaps.length).toBeCloseTo(200, -1);
  });

  test('never passes the concurrency, and uses all of it', async () => {
    const { world } = await auditVirtually(flatSite(100), { speed: 'max', concurrency: 7 });
    expect(world.web.mostInFlight).toBe(7);
  });

  test.each([
    [50, 50],
    ['max', 160],
  ])(
    '%s is reached at 100 ms of latency, though a checkpoint takes 400',
    async (speed, allowed) => {
      const world = new World(flatSite(7 * allowed), () => 100);
      const put = world.blobs.put.bind(world.blobs);
      world.blobs.put = (...args) => sleep(world.clock, 400).then(() => put(...args));
      await world.start({ speed, concurrency: 16, maxPages: null });
      await world.clock.runUntil(() => world.run.state === 'analysing');
      const times = world.web.requests.filter(({ url }) => /\/p\d+$/.test(url)).map(({ at }) => at);
      expect(times).toHaveLength(7 * allowed);
      const rate = (1000 * times.length) / (times.at(-1) + 100 - times[0]);
      expect(rate).toBeGreaterThan(0.95 * allowed);
      expect(rate).toBeLessThanOrEqual(allowed);
    },
  );

  test('on other hosts is bounded whatever the setting, and each has its own', async () => {
    const links = ['one', 'two'].flatMap((host) => numbered(10, `https://${host}.test/`));
    const pages = Object.fromEntries(links.map((url) => [url, page()]));
    const { world } = await auditVirtually({ '/': page(links), ...pages }, { speed: 'max' });
    const [one, two] = ['one', 'two'].map((host) =>
      world.web.requests.filter(({ url }) => url.includes(`//${host}`)),
    );
    expect(Math.min(...gapsOf(one), ...gapsOf(two))).toBeGreaterThanOrEqual(190);
    expect(two[1].at).toBeLessThan(one[3].at);
  });
});

describe('back-off', () => {
  test.each([
    ['429', { status: 429 }],
    ['503', { status: 503 }],
  ])('slows on %s and recovers afterwards', async (_name, refusal) => {
    const refused = ['/p10', '/p11', '/p12'].map((path) => [path, failing(1, refusal)]);
    const { world, pages } = await auditVirtually({
      ...flatSite(80),
      ...Object.fromEntries(refused),
    });
    const gaps = gapsOf(world.web.requests);
    expect(Math.max(...gaps)).toBeGreaterThanOrEqual(800);
    expect(Math.max(...gaps.slice(-30))).toBeLessThanOrEqual(200);
    expect(pages.every(({ status }) => status === 200)).toBe(true);
  });

  test('slows while latency rises, and recovers', async () => {
    const strained = numbered(40)
      .slice(20)
      .map((path) => [path, { ...page(), delayMs: 2000 }]);
    const { world } = await auditVirtually({ ...flatSite(120), ...Object.fromEntries(strained) });
    const gaps = gapsOf(world.web.requests);
    expect(Math.max(...gaps.slice(20, 45))).toBeGreaterThanOrEqual(400);
    expect(Math.max(...gaps.slice(-30))).toBeLessThanOrEqual(200);
  });

  test('does not slow for pages that are evenly slow, however quick robots.txt was', async () => {
    const { world } = await auditVirtually(flatSite(50, { delayMs: 1000 }), { probes: false });
    expect(Math.max(...gapsOf(world.web.requests.slice(3)))).toBeLessThanOrEqual(200);
  });

  test.each([
    ['seconds', () => '40'],
    ['a date', (now) => new Date(now + 41_000).toUTCString()],
  ])('Retry-After in %s holds the whole host, across legs', async (_name, value) => {
    const world = new World(flatSite(20));
    world.web.routes[`${ORIGIN}/p3`] = (_request, asked) =>
      asked === 0 ? { status: 429, headers: { 'retry-after': value(world.clock.now()) } } : page();
    await (await world.start({ legSeconds: 15 })).finish();
    const gaps = gapsOf(world.web.requests);
    expect(gaps[world.requested.indexOf('/p3')]).toBeGreaterThanOrEqual(40_000);
  });

  test('gets every page from a host that allows one request a second', async () => {
    const world = new World(flatSite(60));
    let servedAt = 0;
    for (const [url, reply] of Object.entries(world.web.routes)) {
      world.web.routes[url] = () => {
        if (world.clock.now() - servedAt < 1000) return { status: 429 };
        servedAt = world.clock.now();
        return reply;
      };
    }
    const { pages, findings } = await (await world.start({ speed: 'max' })).finish();
    expect(pages.filter(({ status }) => status === 200)).toHaveLength(61);
    expect(codesOf(findings)).toContain('CRAWL_THROTTLED');
  });

  test('gives up on a host that refuses everything, and calls nothing broken', async () => {
    const { summary, findings } = await auditVirtually(flatSite(500, { status: 429 }));
    expect(summary).toMatchObject({ state: 'partial', stopReason: 'throttled', pagesCrawled: 26 });
    expect(findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  });
});

describe('retries', () => {
  const reset = { failure: { kind: 'reset', detail: 'reset' } };

  test.each([
    ['a 500', { status: 500 }, 3, 'PAGE_SERVER_ERROR'],
    ['a reset', reset, 3, 'PAGE_UNREACHABLE'],
    ['a time-out', { delayMs: Infinity }, 2, 'PAGE_TIMED_OUT'],
    ['a 404', { status: 404 }, 1, 'BROKEN_INTERNAL_LINK'],
  ])('%s is a finding only when it lasts', async (_name, reply, tries, code) => {
    // Short legs show that the count of tries is handed over.
    const audit = (times) =>
      auditVirtually({ '/': page(['/a']), '/a': failing(times, reply) }, { legSeconds: 0.5 });
    const lasting = await audit(tries);
    expect(lasting.world.web.requestsOf(`${ORIGIN}/a`)).toHaveLength(tries);
    expect(Math.min(...gapsOf(lasting.world.web.requestsOf(`${ORIGIN}/a`)))).toBeGreaterThanOrEqual(
      1000,
    );
    expect(codesOf(lasting.findings)).toContain(code);
    expect(codesOf((await audit(tries - 1)).findings)).not.toContain(code);
  });

  test('a Retry-After of a day is not waited for', async () => {
    const later = { status: 503, headers: { 'retry-after': '86400' } };
    const { pages, summary } = await auditVirtually({ ...flatSite(3), '/p0': later });
    expect(pages.map(({ error }) => error)).toEqual([null, 'throttled', null, null]);
    expect(Date.parse(summary.endedAt) - Date.parse(summary.startedAt)).toBeLessThan(10_000);
  });
});

describe('an outage', () => {
  async function auditWithOutage(seconds, whileDown, settings) {
    const world = new World(flatSite(100));
    let downAt;
    for (const [url, reply] of Object.entries(world.web.routes)) {
      world.web.routes[url] = () => {
        if (url.endsWith('/p20')) downAt ??= world.clock.now();
        return world.clock.now() - downAt < seconds * 1000 ? whileDown : reply;
      };
    }
    return (await world.start(settings)).finish();
  }
  const refused = { failure: { kind: 'refused', detail: 'the connection was refused' } };

  test.each([
    [refused, { speed: 'max' }],
    [refused, { concurrency: 1 }],
    [{ status: 502 }, {}],
  ])('is waited out, and makes no finding (case %#)', async (whileDown, settings) => {
    const { summary, pages } = await auditWithOutage(20, whileDown, settings);
    expect(summary.state).toBe('completed');
    expect(pages.filter(({ status }) => status === 200)).toHaveLength(101);
  });

  test('that lasts ends the run as partial, with the other pages unknown', async () => {
    const { summary } = await auditWithOutage(Infinity, refused, {});
    expect(summary).toMatchObject({ state: 'partial', stopReason: 'site-down', pagesCrawled: 21 });
    expect(summary.findingsBySeverity.error).toBe(0);
  });

  test('is not mistaken for a section of broken pages', async () => {
    const { summary } = await auditVirtually(flatSite(30, { status: 500 }));
    expect(summary).toMatchObject({
      state: 'completed',
      findingsByCode: { PAGE_SERVER_ERROR: 30 },
    });
  });
});

test('a host that throttles every resource is given up after a few', async () => {
  const images = numbered(200, '/i');
  const { world, summary } = await auditVirtually({
    '/': page([], { body: images.map((src) => `<img src="${src}">`).join('') }),
    ...Object.fromEntries(images.map((src) => [src, { status: 429 }])),
  });
  expect(summary.state).toBe('completed');
  expect(world.requested.length).toBeLessThan(50);
});

test.each([
  ['speedSetting', flatSite(60), {}],
  ['hostLatency', flatSite(60, { delayMs: 200 }), { speed: 'max', concurrency: 1 }],
  [
    'throttling',
    { ...flatSite(3), '/p0': failing(1, { status: 429, headers: { 'retry-after': '20' } }) },
    {},
  ],
  ['retries', { ...flatSite(3), '/p0': { status: 500 } }, { speed: 'max' }],
])('time lost to %s is put down to it', async (cause, site, settings) => {
  const { timeSpent } = (await auditVirtually(site, settings)).summary;
  expect(timeSpent[cause]).toBeGreaterThan(
    0.8 * Object.values(timeSpent).reduce((sum, ms) => sum + ms),
  );
});

import { describe, expect, test } from '@jest/globals';
import { MINUTE, SECOND } from '../../lib/platform/time.js';
import { progressOf } from '../../lib/service/calls/status.js';
import { resumeRun, stopRun } from '../../lib/service/runs.js';
import { ClusterWorld } from '../simulation/cluster-world.js';
import { ORIGIN } from '../simulation/world.js';
import { comparable } from '../support/comparable.js';
import { describeLong } from '../support/long.js';
import { flatSite, numbered, page, redirect, sitemap, text } from '../support/replies.js';

const CRASH = { kind: 'crash', when: 'before' };
/** One worker makes 2.5 requests a second, so this takes four. */
const FAST = { speed: 10, concurrency: 1 };
const LATENCY_MS = 400;

const isWorker = ({ process }) => process.startsWith('worker');
const doubled = ({ requested }) => requested.filter((url, at) => requested.indexOf(url) !== at);

function clusterOn(site, settings = {}, changes = {}) {
  const world = Object.assign(new ClusterWorld(site, () => LATENCY_MS), changes);
  return world.start({ ...FAST, ...settings });
}

async function intoRound(world, ms) {
  await world.clock.runUntil(() => world.rounds.length > 0);
  await world.clock.runFor(ms);
}

function mostWithin(ms, { web }) {
  const times = web.requests.map(({ at }) => at);
  return Math.max(
    ...times.map((from) => times.filter((at) => at >= from && at < from + ms).length),
  );
}

/** Three levels that link across, with some of all that holds a frontier up. */
function tangledSite() {
  const sections = numbered(70, '/s');
  const site = {
    '/': page(sections),
    '/robots.txt': text(`User-agent: *\nDisallow: /s3/\nSitemap: ${ORIGIN}/sitemap.xml`),
    '/sitemap.xml': sitemap(numbered(5, `${ORIGIN}/listed`)),
  };
  sections.forEach((path, n) => {
    const links = [`${path}/a`, `/s${(n * 7) % 70}/b`, `https://other.test/${n % 2}`];
    site[path] = { ...page(links, { body: `<img src="/${n}.png">` }), delayMs: 300 + 25 * (n % 9) };
    site[`${path}/a`] = n % 10 === 0 ? redirect(`${path}/moved`) : page([`/deep${n % 3}`]);
    site[`${path}/b`] = page([], { title: 'The same' });
  });
  site['/s20'] = { status: 500 };
  site['/s21'] = { status: 403 };
  site['/s22'] = (_, asked) => (asked === 0 ? { status: 502 } : page(['/late']));
  return site;
}

describe("the report equals a single worker's", () => {
  const isEqual = async (_, settings) => {
    const alone = await clusterOn(tangledSite(), settings, { maxWorkers: 1 });
    const cluster = await clusterOn(tangledSite(), settings);
    const [expected, found] = [await alone.finish(), await cluster.finish()];
    expect(alone.rounds).toEqual([]);
    expect(cluster.rounds.length).toBeGreaterThan(1);
    expect(comparable(found)).toEqual(comparable(expected));
    expect(cluster.requested.sort()).toEqual(alone.requested.sort());
    expect([...cluster.blobs.stored.keys()].filter((key) => key.includes('round-'))).toEqual([]);
  };
  test.each([
    ['for a whole site, in rounds that time ends', { legSeconds: 5 }],
    ['under a page limit', { maxPages: 160 }],
  ])('%s', isEqual);
  describeLong('with other settings', () =>
    test.each([
      ['at full speed', { speed: 'max', concurrency: 2 }],
      ['to a depth', { maxDepth: 2 }],
      ['with probes', { probes: true }],
    ])('%s', isEqual),
  );
});

describe('the number of workers', () => {
  test.each([
    [{ speed: 8 }, undefined],
    [{ speed: 10, concurrency: 4 }, undefined],
    [{ speed: 10, concurrency: 2 }, 2],
    [{ speed: 15, concurrency: 2 }, 3],
    [{ speed: 'max', concurrency: 2 }, 4],
  ])('for %j at 400 ms a request is %s', async (settings, workers) => {
    const world = await clusterOn(flatSite(150), settings);
    await world.clock.runFor(6 * SECOND);
    expect(world.rounds[0]?.slices).toBe(workers);
  });

  test.each([
    [{ cookies: true }, 'it keeps cookies'],
    [{ maxPagesPerDay: 1000 }, 'it has a cap on pages a day'],
  ])('is one with %j, and the progress says why', async (settings, reason) => {
    const world = await clusterOn(flatSite(100), settings);
    await world.clock.runFor(6 * SECOND);
    expect(world.rounds).toEqual([]);
    expect(progressOf(world.run).message).toContain(`on one worker because ${reason}`);
  });
});

describe('the workers together', () => {
  test('reach the speed and keep to it, and show their progress', async () => {
    const world = await clusterOn(flatSite(260), { concurrency: 2 });
    await intoRound(world, 21 * SECOND);
    const { message, pagesDone, requestsPerSecond } = progressOf(world.run);
    expect(message).toMatch(/^Crawling: \d+ pages so far \(leg 1, 2 workers\)$/);
    expect(pagesDone).toBeGreaterThan(190);
    expect(requestsPerSecond).toBeCloseTo(10, 0);
    expect(mostWithin(10 * SECOND, world)).toBeGreaterThan(95);
    // Each keeps its own gaps, so any stretch of time may see one more request from each.
    expect(mostWithin(10 * SECOND, world)).toBeLessThanOrEqual(100 + 2);
  });

  test('keep to the speed when the site gets quicker than it was measured', async () => {
    const world = await clusterOn(flatSite(120));
    await intoRound(world, 0);
    world.web.latencyMs = () => 1;
    await world.clock.runFor(8 * SECOND);
    expect(world.rounds[0].slices).toBe(4);
    expect(mostWithin(5 * SECOND, world)).toBeGreaterThanOrEqual(50);
    expect(mostWithin(5 * SECOND, world)).toBeLessThanOrEqual(50 + 4);
  });

  test('wait out a Retry-After that one of them is given', async () => {
    const refusal = { status: 429, headers: { 'retry-after': '30' } };
    const site = { ...flatSite(100), '/p30': (_, asked) => (asked === 0 ? refusal : page()) };
    const world = await clusterOn(site);
    const { summary } = await world.finish();
    const refusedAt = world.web.requestsOf(`${ORIGIN}/p30`)[0].at + LATENCY_MS;
    const since = world.web.requests.map(({ at }) => at - refusedAt);
    expect(world.rounds[0].until).toBeGreaterThan(refusedAt + 30 * SECOND);
    expect(since.filter((ms) => ms > 2 * SECOND && ms < 30 * SECOND)).toEqual([]);
    expect(summary).toMatchObject({ state: 'completed', pagesCrawled: 101 });
    expect(world.run.pulse.throttledAnswers).toBe(1);
  });

  test('slow down to what the site takes, so that no page is left throttled', async () => {
    const world = await clusterOn(flatSite(150));
    await intoRound(world, SECOND);
    const refused = [];
    for (const [url, reply] of Object.entries(world.web.routes)) {
      world.web.routes[url] = () => {
        const lately = world.web.requests.filter(({ at }) => at > world.clock.now() - SECOND);
        return lately.length < 5 ? reply : (refused.push(url), { status: 429 });
      };
    }
    const { pages, findings } = await world.finish();
    expect(pages.map(({ status }) => status)).toEqual(Array(151).fill(200));
    expect(findings.map(({ code }) => code)).toContain('CRAWL_THROTTLED');
    // At the full speed, it would be every other request.
    expect(refused.length).toBeLessThan(50);
  });

  test('leave it to a leg to end the run when the site goes down', async () => {
    const world = await clusterOn(flatSite(200), { outageSeconds: 20 });
    await intoRound(world, 2 * SECOND);
    for (const url of Object.keys(world.web.routes)) world.web.routes[url] = { status: 500 };
    const { summary, pages } = await world.finish();
    expect(summary).toMatchObject({ state: 'partial', stopReason: 'site-down' });
    expect(pages.filter(({ status }) => status !== 200)).toEqual([]);
    expect(world.rounds).toHaveLength(1);
  });

  test('use up legs by their time', async () => {
    const world = await clusterOn(flatSite(400), { legSeconds: 6, maxLegs: 2 });
    const { summary } = await world.finish();
    expect(summary).toMatchObject({ state: 'partial', stopReason: 'max-legs', legs: 2 });
    const times = world.web.requests.map(({ at }) => at);
    expect((times.at(-1) - times[0]) / SECOND).toBeGreaterThan(11);
    expect((times.at(-1) - times[0]) / SECOND).toBeLessThan(16);
  });
});

describe('a worker that dies', () => {
  const dyingOn = (path, times) => (call) =>
    isWorker(call) && call.args[0]?.url === ORIGIN + path && times-- > 0 ? CRASH : undefined;

  test('costs its own slice a retry, from its last checkpoint', async () => {
    const world = await clusterOn(flatSite(100), {}, { faultAt: dyingOn('/p80', 1) });
    world.timing = { ...world.timing, checkpointMs: 2 * SECOND };
    const { summary, pages } = await world.finish();
    expect(world.rounds.map(({ tries }) => tries.toSorted())).toEqual([[1, 1, 1, 2]]);
    expect(summary).toMatchObject({ state: 'completed', pagesCrawled: 101 });
    expect(pages.every(({ status }) => status === 200)).toBe(true);
    expect(doubled(world).length).toBeLessThanOrEqual(5);
  });

  test('on one page every time has that page skipped and named', async () => {
    const world = await clusterOn(flatSite(100), {}, { faultAt: dyingOn('/p80', Infinity) });
    const { summary, pages } = await world.finish();
    expect(summary).toMatchObject({ state: 'completed', pagesCrawled: 101 });
    expect(pages.filter(({ status }) => status !== 200)).toMatchObject([
      { url: `${ORIGIN}/p80`, error: 'crashed-crawler' },
    ]);
    expect(world.rounds).toHaveLength(1);
  });

  test('at every try leaves its slice to a leg', async () => {
    const faultAt = ({ process }) => (process.startsWith('worker-2') ? CRASH : undefined);
    const world = await clusterOn(flatSite(100), {}, { faultAt });
    const { summary } = await world.finish();
    expect(summary).toMatchObject({ state: 'completed', pagesCrawled: 101 });
    expect(doubled(world)).toEqual([]);
  });
});

describe('during a round', () => {
  test('a pause stops the workers, and a resume asks for no page again', async () => {
    const world = await clusterOn(flatSite(120));
    world.timing = { ...world.timing, checkpointMs: SECOND };
    await intoRound(world, 2 * SECOND);
    await stopRun(world.operator.platform, world.runId, 'pause');
    await world.clock.runFor(20 * MINUTE);
    expect(world.run.state).toBe('paused');
    expect(world.requested.length).toBeLessThan(50);
    await resumeRun(world.operator.platform, world.runId);
    expect((await world.finish()).summary).toMatchObject({ state: 'completed', pagesCrawled: 121 });
    expect(world.rounds).toHaveLength(2);
    expect(doubled(world)).toEqual([]);
  });

  test('a cancel keeps what the workers have crawled', async () => {
    const world = await clusterOn(flatSite(120));
    world.timing = { ...world.timing, checkpointMs: SECOND };
    await intoRound(world, 3 * SECOND);
    await stopRun(world.operator.platform, world.runId, 'cancel');
    const { summary } = await world.finish();
    expect(summary.state).toBe('cancelled');
    expect(summary.pagesCrawled).toBeGreaterThan(35);
    expect(summary.pagesCrawled).toBeLessThan(60);
  });

  test('a window that closes stops the workers until it opens again', async () => {
    const world = new ClusterWorld(flatSite(130), () => LATENCY_MS);
    world.clock.skip(MINUTE - 14 * SECOND);
    const closesAt = world.clock.now() + 14 * SECOND;
    await world.start({ ...FAST, timeZone: 'UTC', crawlWindows: ['00:00-00:01', '00:05-00:30'] });
    expect((await world.finish()).summary).toMatchObject({ state: 'completed', pagesCrawled: 131 });
    expect(world.rounds[0].from).toBeLessThan(closesAt);
    const since = world.web.requests.map(({ at }) => at - closesAt);
    expect(since.filter((ms) => ms >= 0 && ms < 4 * MINUTE)).toEqual([]);
  });

  test.each(['snapshot', 'briefing'])('a lost %s costs no page', async (part) => {
    const world = await clusterOn(flatSite(100));
    await intoRound(world, 2 * SECOND);
    const { stored } = world.blobs;
    const lost = [...stored.keys()].filter((key) => key.endsWith(`-${part}.json.gz`));
    expect(lost).toHaveLength(1);
    stored.delete(lost[0]);
    expect((await world.finish()).summary).toMatchObject({ state: 'completed', pagesCrawled: 101 });
    expect(doubled(world)).toEqual([]);
  });

  test('the sweep has legs go on alone when the state machine is down', async () => {
    const world = await clusterOn(flatSite(100), {}, { isMachineDown: true });
    const { summary } = await world.finish();
    expect(summary).toMatchObject({ state: 'completed', pagesCrawled: 101 });
    expect(world.outcomes.slice(0, 2)).toEqual(['fanned-out', 'crawl-ended']);
  });
});

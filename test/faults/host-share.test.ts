import { expect, test } from '@jest/globals';
import { HostShare } from '../../lib/crawl/host-share/share.js';
import { isSettled } from '../../lib/crawl/run/record.js';
import { Traffic } from '../../lib/crawl/traffic.js';
import { HOUR, MINUTE } from '../../lib/platform/time.js';
import { progressOf } from '../../lib/service/calls/status.js';
import { keepHouse } from '../../lib/service/housekeeping.js';
import { startRun } from '../../lib/service/start.js';
import { parseSettings } from '../../lib/settings/parse.js';
import { ORIGIN, World } from '../simulation/world.js';
import { numbered, page } from '../support/replies.js';

function siteOf(size, answer = () => page()) {
  const paths = numbered(size);
  return { '/': page(paths), ...Object.fromEntries(paths.map((path) => [path, answer])) };
}

/** The run's requests carry its name as their user agent. */
async function start(world, name, { account, ...input } = {}) {
  const settings = parseSettings({ startUrls: [ORIGIN], userAgent: name, ...input });
  const ownership = async () => ({ project: null, account });
  const run = await world.clock.finish(startRun(world.operator, settings, { account, ownership }));
  return () => JSON.parse(world.records.stored.get(`runs/${run.runId}`).body);
}

function timesOf(world, name) {
  const isIts = ({ headers }) => name === undefined || headers['user-agent'] === name;
  return world.web.requests.filter(isIts).map(({ at }) => at);
}

const mostWithin = (times, ms) =>
  Math.max(...times.map((from) => times.filter((at) => at >= from && at < from + ms).length));

async function ratesOver(world, seconds, ...names) {
  const from = world.clock.now();
  await world.clock.runFor(seconds * 1000);
  return names.map((name) => timesOf(world, name).filter((at) => at > from).length / seconds);
}

const near = (...rates) => rates.map((rate) => expect.closeTo(rate, 0));

test('runs that come and go never take a host above its rate, and use nearly all of it', async () => {
  const world = new World(siteOf(30));
  const runs = [];
  for (const [index, gapMs] of [0, 0, 0, 700, 3100, 0, 9000, 50].entries()) {
    await world.clock.runFor(gapMs);
    runs.push(await start(world, `run${index}`, { speed: 10 }));
  }
  await world.clock.runUntil(() => runs.every((run) => isSettled(run())));
  const times = timesOf(world);
  expect(runs.map((run) => run().state)).toEqual(runs.map(() => 'completed'));
  // Each keeps its own gaps, so their requests may fall together.
  expect(mostWithin(times, 1000)).toBeLessThanOrEqual(10 + 3);
  expect(mostWithin(times, 5000)).toBeLessThanOrEqual(50 + 3);
  expect((1000 * times.length) / (times.at(-1) - times[0])).toBeGreaterThan(7);
});

test('the highest speed is divided, and what a slow run leaves goes to the others', async () => {
  const world = new World(siteOf(200));
  await start(world, 'slow', { speed: 1 });
  await start(world, 'fast', { speed: 9 });
  await start(world, 'middling', { speed: 6 });
  await world.clock.runFor(6000);
  expect(await ratesOver(world, 10, 'slow', 'fast', 'middling')).toEqual(near(1, 4, 4));
});

test('a run that dies lapses, and the other gets the whole rate back', async () => {
  const world = new World(siteOf(300));
  await start(world, 'first', { speed: 4 });
  await start(world, 'second', { speed: 4 });
  await world.clock.runFor(5000);
  world.faultAt = ({ call, args }) =>
    call === 'http.send' && args[0].headers['user-agent'] === 'second'
      ? { kind: 'crash', when: 'before' }
      : undefined;
  expect(await ratesOver(world, 10, 'first')).toEqual(near(2));
  await world.clock.runFor(80_000);
  expect(await ratesOver(world, 10, 'first')).toEqual(near(4));
});

function refusingOnce(name) {
  let isDone = false;
  return ({ headers, url }) => {
    if (isDone || headers['user-agent'] !== name || !url.endsWith('/p20')) return page();
    isDone = true;
    return { status: 429, headers: { 'retry-after': '40' } };
  };
}

test('Retry-After to one run holds the others of its account, which show it, and no other account', async () => {
  const world = new World(siteOf(200, refusingOnce('refused')));
  const refused = await start(world, 'refused', { speed: 4 });
  const sibling = await start(world, 'sibling', { speed: 4 });
  const stranger = await start(world, 'stranger', { speed: 4, account: 'other' });
  await world.clock.runUntil(() => refused().pulse?.throttledAnswers === 1);
  await world.clock.runFor(2 * world.timing.checkpointMs);
  const { throttledUntil } = progressOf(refused());
  const refusal = world.web
    .requestsOf(`${ORIGIN}/p20`)
    .find(({ headers }) => headers['user-agent'] === 'refused');
  expect(Date.parse(throttledUntil)).toBe(refusal.at + 20 + 40_000);
  expect(await ratesOver(world, 20, 'refused', 'sibling', 'stranger')).toEqual(near(0, 0, 4));
  expect(progressOf(sibling())).toMatchObject({
    throttled: true,
    throttledUntil,
    throttledAnswers: 0,
  });
  expect(progressOf(stranger())).toMatchObject({
    throttled: false,
    resuming: false,
    requestsPerSecond: expect.closeTo(4, 0),
  });

  const late = await start(world, 'late', { speed: 4 });
  await world.clock.runUntil(() => timesOf(world, 'late').length > 0);
  expect(timesOf(world, 'late')[0]).toBeGreaterThanOrEqual(Date.parse(throttledUntil));
  expect(late().state).toBe('crawling');
});

test("a run's workers together get what one run would", async () => {
  const world = new World(siteOf(200));
  await start(world, 'plain', { speed: 12 });
  const run = { runId: 'clustered', settings: parseSettings({ startUrls: [ORIGIN], speed: 12 }) };
  const traffics = [0, 1, 2].map(() => new Traffic(run.settings));
  for (const [index, traffic] of traffics.entries())
    await new HostShare(world.operator.platform, run, traffic, { index, count: 3 }).join();
  await world.clock.runFor(6000);
  expect(await ratesOver(world, 5, 'plain')).toEqual(near(6));
  const pacers = traffics.map((traffic) => traffic.pacerFor(ORIGIN, true));
  const gapOf = (pacer, now = world.clock.now()) => -pacer.book(now) + pacer.book(now);
  expect(pacers.map((pacer) => gapOf(pacer))).toEqual(near(500, 500, 500));
});

test('a lone run keeps its speed, seldom writes the record, and leaves none behind', async () => {
  const world = new World(siteOf(300));
  const run = await start(world, 'lone', { speed: 5 });
  await world.clock.runUntil(() => isSettled(run()));
  const times = timesOf(world);
  expect(times.at(-1) - times[0]).toBeLessThanOrEqual(200 * times.length);
  const hosts = () => world.records.list('hosts', { limit: 5 });
  // Joining and leaving, for the start and for the leg, and one renewal in its minute.
  expect(await hosts()).toMatchObject([{ revision: 5 }]);
  await world.clock.runFor(HOUR + MINUTE);
  expect(await keepHouse(world.operator.platform, MINUTE)).toEqual([]);
  expect(await hosts()).toEqual([]);
});

import { gunzipSync } from 'node:zlib';
import { afterAll, afterEach, beforeAll, expect, jest, test } from '@jest/globals';
import { comparable } from '../support/comparable.js';
import { describeWith } from '../support/programs.js';
import { flatSite, page } from '../support/replies.js';
import { serveSite } from '../support/site.js';
import { grantsIn, judgeCalls } from './harness/iam.js';
import { MOTO } from './harness/moto.js';
import { setStage } from './harness/stage.js';
import { logsOf } from './harness/telemetry.js';
import { servedAudit, startServed } from './scenarios/served.js';

jest.setTimeout(280_000);

/** One worker would take 20 s. */
const slowSite = () => flatSite(80, { delayMs: 250 });
const ONE_AT_A_TIME = { concurrency: 1 };

let stage;
let cloud;
const named = (name) => cloud.invocations.filter((each) => each.name === name);
const timesAsked = ({ requests }, path) => requests.filter(({ url }) => url === path).length;

async function deploy() {
  cloud = await stage.deploy();
  return cloud.caller();
}

async function workerWith(url) {
  for (const worker of named('worker').filter(({ outcome }) => outcome === undefined)) {
    const { runId, roundId, slice } = worker.event;
    const dealt = await cloud.object(`journals/${runId}/round-${roundId}-${slice}.json.gz`);
    if (JSON.parse(gunzipSync(dealt)).tasks.some((task) => task.url === url)) return worker;
  }
  throw new Error(`No worker has ${url}.`);
}

/** Kills the worker that asks for the path, that many times. */
function killing(site, path, times) {
  const reply = site.routes[path];
  site.routes[path] = (_request, _response, asked) =>
    asked >= times ? reply : void workerWith(site.origin + path).then((worker) => worker.kill());
}

const isLambdaKind = process.platform === 'linux' && process.arch === 'x64';

describeWith([isLambdaKind ? MOTO : 'Linux on x86-64'], 'a cluster crawl in moto', () => {
  beforeAll(async () => {
    stage = await setStage({ maxWorkers: 2, render: true });
  }, 280_000);
  afterAll(() => stage.close());
  afterEach(async () => {
    await cloud.close();
    expect(judgeCalls(grantsIn(stage.template), cloud.proxy.calls).denied).toEqual([]);
  });

  test('the Map fans out, and tries again the slice of a worker that is killed', async () => {
    const { ask } = await deploy();
    const site = await serveSite(slowSite());
    killing(site, '/p30', 1);
    const runId = await servedAudit(cloud, ask, site, ONE_AT_A_TIME);

    const [{ status, tasks, events }] = await cloud.machine.ended();
    expect(status).toBe('SUCCEEDED');
    expect(tasks.filter((name) => name !== 'Decide')).toEqual([
      ...['Announce', 'Crawl a chain', 'Crawl a slice', 'Crawl a slice', 'End the round'],
      ...['Crawl a chain', 'Analyse and compare', 'Alert'],
    ]);
    expect(JSON.stringify(events)).not.toContain(site.origin);
    const workers = named('worker');
    const [dead, ...alsoDead] = workers.filter(({ outcome }) => outcome.ended === 'died');
    expect([workers.length, alsoDead]).toEqual([3, []]);
    expect(workers[2].event).toEqual(dead.event);
    expect(logsOf(workers[2])).toMatchObject([{ runId, outcome: 'done' }]);

    const { summary, pages } = await cloud.finish(runId);
    expect(summary).toMatchObject({ state: 'completed', pagesCrawled: 81, legs: 1 });
    expect(pages.filter((each) => each.status !== 200)).toEqual([]);
    // The other slice was not repeated.
    expect([timesAsked(site, '/p29'), timesAsked(site, '/p30')]).toEqual([1, 2]);
    expect(await cloud.keysUnder(`journals/${runId}/round-`)).toEqual([]);
  });

  test("the report equals a single worker's, under a page limit", async () => {
    const { ask } = await deploy();
    const site = await serveSite(flatSite(120, { delayMs: 250 }));
    const settings = { ...ONE_AT_A_TIME, maxPages: 100 };
    const found = await cloud.finish(await servedAudit(cloud, ask, site, settings));
    const workers = named('worker').length;
    cloud.setLimit('maxWorkers', 1);
    const expected = await cloud.finish(await servedAudit(cloud, ask, site, settings));
    expect([workers, named('worker').length]).toEqual([2, 2]);
    expect(found.summary.stopReason).toBe('max-pages');
    expect(comparable(found)).toEqual(comparable(expected));
  });

  test('a page that kills every worker is skipped and named', async () => {
    const { ask } = await deploy();
    const site = await serveSite(slowSite());
    killing(site, '/p40', Infinity);
    const { summary, pages } = await cloud.finish(
      await servedAudit(cloud, ask, site, ONE_AT_A_TIME),
    );
    expect(summary).toMatchObject({ state: 'completed', pagesCrawled: 81 });
    expect(pages.filter(({ status }) => status !== 200)).toMatchObject([
      { url: `${site.origin}/p40`, error: 'crashed-crawler' },
    ]);
    expect(named('leg')).toHaveLength(2);
  });

  test('a pause ends the round, and a resume goes on', async () => {
    const { ask } = await deploy();
    cloud.setLimit('checkpointSeconds', 1);
    const site = await serveSite(flatSite(150, { delayMs: 250 }));
    cloud.poll();
    const runId = await startServed(ask, site, ONE_AT_A_TIME);
    await cloud.until(() => timesAsked(site, '/p25') > 0);
    expect((await ask(`GET /v1/audits/${runId}`)).progress.message).toContain('2 workers');
    await ask(`POST /v1/audits/${runId}/pause`);
    await cloud.machine.waitingFor('wait');
    expect((await cloud.record(runId)).state).toBe('paused');
    expect(site.requests.length).toBeLessThan(120);

    await ask(`POST /v1/audits/${runId}/resume`);
    await cloud.machine.ended();
    expect(await ask(`GET /v1/audits/${runId}`)).toMatchObject({ pagesCrawled: 151 });
    expect(new Set(site.requests.map(({ url }) => url)).size).toBe(site.requests.length);
  });

  test("a rendered run's slices go to the render function", async () => {
    const { ask } = await deploy();
    const scripted = page([], { body: '<script>document.title = "Rendered"</script>' });
    const site = await serveSite(flatSite(44, { ...scripted, delayMs: 250 }));
    const runId = await servedAudit(cloud, ask, site, {
      ...ONE_AT_A_TIME,
      render: true,
      acceptRenderTerms: true,
    });
    const { pages } = await cloud.finish(runId);
    expect(pages.slice(1).map(({ title }) => title)).toEqual(Array(44).fill('Rendered'));
    expect(named('render').filter(({ event }) => 'slice' in event)).toHaveLength(2);
    expect(named('worker')).toEqual([]);
  });

  test('the start function says that its run stays on one worker', async () => {
    await deploy();
    const { origin } = await serveSite(flatSite(1));
    const event = { startUrls: [origin], speed: 20, external: false };
    const { note } = await cloud.resultOf(cloud.invoke('start', event));
    expect(note).toBe('It stays on one worker, because no state machine drives it.');
  });
});

// `npm run bench:cluster`: four workers against one, on the emulators. Jest runs it, as it does the
// harness. docs/performance.md has the method.
import { afterAll, expect, test } from '@jest/globals';
import { setStage } from '../aws/harness/stage.js';
import { servedAudit, startServed } from '../aws/scenarios/served.js';
import { comparable } from '../support/comparable.js';
import { serveShop } from './shop.mjs';

const WORKERS = 4;
const TARGET = 3;
const latencyMs = Number(process.env.LEGWORK_LATENCY_MS ?? 250);
const SHOP = { pages: 1500, links: 50, pageBytes: 0, latencyMs };
const SETTINGS = { speed: 'max', concurrency: 2, resources: false };

const opened = [];
const open = async (opening) => opened[opened.push(await opening) - 1];
afterAll(async () => {
  for (const each of opened.reverse()) await each.close();
});

test(`${WORKERS} workers reach ${TARGET} times the rate of one`, async () => {
  const stage = await open(setStage({ maxPages: 10_000 }));
  const cloud = await open(stage.deploy());
  const { ask } = await cloud.caller();
  // Neither run should pay for the first use of moto, the API or the analysis.
  const small = await open(serveShop({ ...SHOP, pages: 100, latencyMs: 0 }));
  await servedAudit(cloud, ask, small, { ...SETTINGS, maxPages: 1 });

  // Side by side, as both mostly wait. They differ only in the stack setting `maxWorkers`.
  const shop = await open(serveShop(SHOP));
  const runs = [1, WORKERS].map((workers) => ({ workers }));
  cloud.beforeInvoke = (name, event) => {
    // The first leg may come before the API has answered with the run's id.
    const run = runs.find(({ runId }) => !runId || JSON.stringify(event).includes(runId));
    cloud.setLimit('maxWorkers', name === 'leg' ? run.workers : undefined);
  };
  for (const run of runs) {
    run.askedAt = Date.now();
    run.runId = await startServed(ask, shop, SETTINGS);
  }
  for (const { runId } of runs)
    await cloud.until(async () => (await cloud.record(runId)).endedAt !== null, 2000);
  await cloud.machine.ended();

  for (const run of runs) {
    const output = await cloud.finish(run.runId);
    const slices = cloud.invocations.filter(
      ({ event }) => event.runId === run.runId && 'slice' in event,
    );
    run.report = comparable(output);
    run.pages = output.summary.pagesCrawled;
    run.seconds = ((await cloud.record(run.runId)).endedAt - run.askedAt) / 1000;
    run.rounds = new Set(slices.map(({ event }) => event.roundId)).size;
  }
  const [one, cluster] = runs;
  const ratio = one.seconds / cluster.seconds;
  const rows = runs.map(
    ({ workers, pages, rounds, seconds }) =>
      `| ${workers} | ${pages} | ${rounds} | ${seconds.toFixed(1)} | ${(pages / seconds).toFixed(1)} |`,
  );
  const head = '| Workers | Pages | Rounds | Seconds | Pages a second |';
  process.stdout.write([head, ...rows, `Ratio: ${ratio.toFixed(2)}\n`].join('\n'));
  const own = cloud.invocations.filter(({ event }) =>
    JSON.stringify(event).includes(cluster.runId),
  );
  const steps = own
    .filter(({ name }) => name !== 'conduct')
    .map(({ name, beganAt, ms }) => {
      const [from, until] = [beganAt, beganAt + ms].map((at) =>
        ((at - cluster.askedAt) / 1000).toFixed(1),
      );
      return `${name}: ${from} to ${until} s\n`;
    });
  process.stdout.write(steps.join(''));
  expect(one.rounds).toBe(0);
  expect(cluster.report).toEqual(one.report);
  expect(ratio).toBeGreaterThanOrEqual(TARGET);
}, 3_600_000);

// `npm run bench:ceiling`: a stack whose only setting is `maxPages` audits that many pages on the
// emulators. docs/performance.md has the method.
import { afterAll, expect, test } from '@jest/globals';
import { setStage } from '../aws/harness/stage.js';
import { startServed } from '../aws/scenarios/served.js';
import { serveShop } from './shop.mjs';

const pages = Number(process.env.LEGWORK_PAGES ?? 100_000);

const opened = [];
const open = async (opening) => opened[opened.push(await opening) - 1];
afterAll(async () => {
  for (const each of opened.reverse()) await each.close();
});

function rowOf(cloud, name) {
  const own = cloud.invocations.filter((each) => each.name === name);
  const most = (field) => Math.max(0, ...own.map((each) => each[field] ?? 0));
  const { MemorySize, Timeout } = cloud.functions[name];
  const [seconds, cpuSeconds] = ['ms', 'cpuMs'].map((field) => Math.round(most(field) / 1000));
  const peakMb = Math.round(most('peakMb'));
  return { name, invocations: own.length, seconds, cpuSeconds, Timeout, peakMb, MemorySize };
}

test(`a stack with maxPages ${pages} audits them all, within each function's time and memory`, async () => {
  const stage = await open(setStage({ maxPages: pages }));
  const cloud = await open(stage.deploy());
  const { ask } = await cloud.caller();
  const shop = await open(serveShop({ pages, links: 50, pageBytes: 0 }));
  cloud.poll();
  const runId = await startServed(ask, shop, { concurrency: 16 });
  await cloud.until(async () => (await cloud.record(runId)).endedAt !== null, 5000);
  await cloud.machine.ended();
  const summary = await ask(`GET /v1/audits/${runId}`);
  const troubled = await ask(`GET /v1/audits/${runId}/pages?health=error&limit=50`);

  const rows = ['leg', 'worker', 'analysis', 'api'].map((name) => rowOf(cloud, name));
  const lines = rows.map((row) => `| ${Object.values(row).join(' | ')} |\n`);
  const head = '| Function | Invocations | Longest, s | Most CPU, s | Limit | Peak MB | Limit |\n';
  process.stdout.write(head + lines.join(''));
  expect(summary).toMatchObject({ state: 'completed', pagesCrawled: pages });
  expect(troubled.items).toHaveLength(50);
  expect(await cloud.keysUnder(`reports/${runId}/`)).toContain(`reports/${runId}/links.csv`);
  expect(await cloud.keysUnder(`results/${runId}/interim/`)).toEqual([]);
  expect(cloud.invocations.filter(({ outcome }) => outcome?.ended !== 'returned')).toEqual([]);
  expect(rows.filter(({ peakMb, MemorySize }) => peakMb > MemorySize)).toEqual([]);
}, 7_200_000);

import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import { audited, ended } from '../support/api.js';
import { legwork } from '../support/command.js';
import { longTest } from '../support/long.js';
import { flatSite } from '../support/replies.js';
import { scratchDir } from '../support/scratch.js';
import { serveSite, until } from '../support/site.js';
import { serveCommand } from './served-command.js';

const PLAIN = { external: false, probes: false };

/** A site that notes when each request comes. */
async function timedSite(pages) {
  const times = [];
  const routes = new Proxy(flatSite(pages), {
    get: (all, url) => (times.push(performance.now()), all[url]),
  });
  return { times, ...(await serveSite(routes)) };
}

/** Over the whole time: a server that is starved of CPU sees evenly sent requests in clumps. */
const rateOf = (times) => (1000 * (times.length - 1)) / (times.at(-1) - times[0]);

const AUDITS = 50;

longTest(
  `${AUDITS} audits at once all finish, are charged once each, and share their host's rate`,
  async () => {
    const data = scratchDir();
    const { ask, output } = await serveCommand(data);
    await legwork(['credits', 'set', String(AUDITS), '--data', data]);
    const { origin, times } = await timedSite(3);
    const start = (index) =>
      ask(
        'POST /v1/audits',
        { startUrls: [origin], speed: 10, ...PLAIN },
        { 'Idempotency-Key': `key-${index}` },
      );
    // Every fifth is sent twice, as by a client that gave up waiting.
    const indexes = [...Array(AUDITS).keys()].flatMap((index) =>
      index % 5 ? index : [index, index],
    );
    const started = await Promise.all(indexes.map(start));
    expect(started.map(({ status }) => status)).toEqual(indexes.map(() => 202));
    const runIds = [...new Set(started.map(({ body }) => body.runId))].sort();
    expect(runIds).toHaveLength(AUDITS);
    expect((await start(AUDITS)).status).toBe(402);

    for (const runId of runIds)
      expect(await ended(ask, runId)).toMatchObject({ state: 'completed', pagesCrawled: 4 });
    expect((await ask('GET /v1/credits')).body).toMatchObject({
      balance: 0,
      spent: AUDITS,
      held: 0,
    });
    const { items } = (await ask('GET /v1/credits/ledger?limit=100')).body;
    expect(items.flatMap(({ runId }) => runId ?? []).sort()).toEqual(runIds);
    // Each asks for robots.txt, the sitemap and four pages.
    expect(times).toHaveLength(6 * AUDITS);
    expect(rateOf(times)).toBeLessThan(10.5);
    expect(output.stderr).not.toMatch(/failed/);
  },
  280_000,
);

longTest("a command beside a server shares the host's rate with it", async () => {
  const data = scratchDir();
  const { ask } = await serveCommand(data);
  const { origin, times } = await timedSite(60);
  const command = legwork(['audit', origin, '--speed', '10', '--no-probes', '--data', data]);
  await until(() => times.length > 5);
  const served = await audited(ask, { startUrls: [origin], speed: 10 });
  expect(served).toMatchObject({ state: 'completed', pagesCrawled: 61 });
  expect(await command).toMatchObject({ code: 0 });
  expect(times).toHaveLength(2 * 63);
  expect(rateOf(times)).toBeLessThan(10.5);
});

longTest(
  'an audit whose result file is damaged stays in sight, says so, and is analysed again',
  async () => {
    const data = scratchDir();
    const { ask } = await serveCommand(data);
    const { runId } = await audited(ask, { startUrls: [(await serveSite(flatSite(2))).origin] });
    const folder = path.join(data, 'results', runId);
    const file = path.join(
      folder,
      fs.readdirSync(folder).find((name) => name.endsWith('.sqlite')),
    );
    fs.writeFileSync(file, fs.readFileSync(file).fill(0x55, 4096));
    const audit = `/v1/audits/${runId}`;
    expect((await ask(`GET ${audit}`)).body).toMatchObject({
      state: 'completed',
      hasResult: false,
    });
    expect((await ask(`GET ${audit}/pages`)).body.detail).toMatch(
      /^The audit's result file is damaged[^/]*$/,
    );
    expect((await ask(`POST ${audit}/analyse`, {})).status).toBe(202);
    expect(await ended(ask, runId)).toMatchObject({ hasResult: true, pagesCrawled: 3 });
    expect((await ask('GET /v1/credits')).body).toMatchObject({ spent: 1 });
  },
);

/** Until it has become the analysis, a child is a copy of the server, which waits for it. */
function analysisOf({ pid }) {
  const children = fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ');
  const isAnalysis = (id) =>
    fs.readFileSync(`/proc/${id}/cmdline`, 'utf8').includes('analyse-served');
  return children.filter(Boolean).map(Number).find(isAnalysis);
}

(process.platform === 'linux' ? longTest : test.skip)(
  'a server answers while a large analysis stands still, and repeats one that is killed',
  async () => {
    const { ask, child, output } = await serveCommand(scratchDir());
    const [large, small] = [await serveSite(flatSite(300)), await serveSite(flatSite(2))];
    const ending = audited(ask, { startUrls: [large.origin] });
    await until(() => analysisOf(child) !== undefined);
    const analysis = analysisOf(child);
    process.kill(analysis, 'SIGSTOP');
    try {
      expect(await audited(ask, { startUrls: [small.origin] })).toMatchObject({
        state: 'completed',
      });
    } finally {
      process.kill(analysis, 'SIGKILL');
    }
    const { runId, ...summary } = await ending;
    expect(summary).toMatchObject({ state: 'completed', pagesCrawled: 301 });
    expect((await ask(`GET /v1/audits/${runId}/files/pages.csv`)).status).toBe(200);
    expect(output.stderr).toContain('The process that analysed it got SIGKILL.');
  },
);

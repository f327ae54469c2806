import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import { auditWithCommand } from '../../support/command.js';
import { comparable } from '../../support/comparable.js';
import { DEBIAN_SITES, serveWithNginx } from '../../support/nginx.mjs';
import { makePdf, servedPdf } from '../../support/pdf.js';
import { describeWith } from '../../support/programs.js';
import { flatSite, numbered, page } from '../../support/replies.js';
import { serveSite } from '../../support/site.js';
import { loggedOutcome, logsOf, metricTotals } from '../harness/telemetry.js';
import { gated } from './gate.js';

const DOCS = DEBIAN_SITES['postgresql-doc-15'];

/** Pages with 50 links and 300 words each, as the bytes to store decide how often a leg writes. */
function linkedSite(count) {
  const paths = ['/', ...numbered(count - 1)];
  const entries = paths.map((title, at) => {
    const links = Array.from({ length: 50 }, (_, step) => paths[(at * 50 + step + 1) % count]);
    return [title, page(links, { title, body: `<p>${`word${at} `.repeat(300)}</p>` })];
  });
  return Object.fromEntries(entries);
}

function countOf(calls, pattern) {
  return calls.filter(({ service, operation }) => pattern.test(`${service}:${operation}`)).length;
}

export function auditScenarios(deploy) {
  describeWith([DOCS, 'nginx'], 'postgresql-doc-15', () => {
    test('gives the same report in several legs as on a laptop', async () => {
      const cloud = await deploy();
      const site = await serveWithNginx(DOCS);
      try {
        const local = await auditWithCommand([site.origin, '--no-external', '--max-pages', '300']);
        const runId = await cloud.start(site, { speed: 200, maxPages: 300 });
        // The first three legs find their four minutes over after 40 requests.
        for (let cuts = 0; cuts < 3; cuts += 1) {
          site.requests();
          const leg = await cloud.sources.leg.deliver();
          if (leg === null) break;
          let requests = 0;
          await cloud.until(() => leg.outcome || (requests += site.requests().length) >= 40, 20);
          await cloud.clock.skip(240);
          await cloud.resultOf(leg);
        }
        const remote = await cloud.finish(runId);

        const { state, legs } = remote.summary;
        expect(state).toBe('partial');
        expect(legs).toBeGreaterThanOrEqual(3);
        expect(remote.pages).toHaveLength(300);
        expect(comparable(remote)).toEqual(comparable(local));
        // The sitemaps are published only as their archive.
        const files = fs.readdirSync(local.out).filter((name) => name !== 'sitemaps');
        expect(fs.readdirSync(remote.dir)).toEqual(files);
        const linksIn = (dir) => fs.readFileSync(path.join(dir, 'links.csv'));
        expect(linksIn(remote.dir).equals(linksIn(local.out))).toBe(true);
        expect(metricTotals(cloud)).toEqual({ Legs: legs, Pages: remote.pages.length });
      } finally {
        await site.close();
      }
    });
  });

  test('a leg reads a PDF and extracts values, with only what its bundle holds', async () => {
    const cloud = await deploy();
    const guide = makePdf({
      info: { Title: 'Guide' },
      pages: [{ lines: ['Tea'], links: ['/tea'] }],
    });
    const site = await serveSite({
      '/': page(['/a.pdf']),
      '/a.pdf': servedPdf(guide),
      '/tea': page(),
    });
    const extractions = [{ name: 'heading', type: 'XPATH', selector: '//h1' }];
    const matches = [{ name: 'tea', type: 'contains', pattern: 'tea' }];
    const { pages } = await cloud.finish(await cloud.start(site, { extractions, matches }));
    expect(pages.slice(1)).toMatchObject([
      { title: 'Guide', pdf: { problem: null }, matches: { tea: 1 } },
      { extracted: { heading: 'Heading' } },
    ]);
  });

  test('1,000 pages take fewer than 100 requests', async () => {
    const cloud = await deploy();
    const { summary } = await cloud.finish(await cloud.start(await serveSite(linkedSite(1000))));
    const calls = cloud.proxy.calls.filter(({ caller }) => caller !== 'test');
    expect(summary).toMatchObject({ state: 'completed', pagesCrawled: 1000 });
    expect(calls.length + cloud.invocations.length).toBeLessThan(100);

    if (!process.env.LEGWORK_SHOW_REQUESTS) return;
    const names = [...new Set(calls.map(({ service, operation }) => `${service}:${operation}`))];
    const counts = names.sort().map((name) => [name, countOf(calls, new RegExp(`^${name}$`))]);
    console.log(Object.fromEntries(counts), summary.usage);
  });

  test("the summary's usage is what the proxy counted", async () => {
    const cloud = await deploy();
    const site = await serveSite(flatSite(30));
    const startedAt = Date.now();
    const runId = await cloud.start(site, { legSeconds: 0.001, maxLegs: 3 });
    const { usage, legs } = (await cloud.finish(runId)).summary;
    const calls = cloud.proxy.calls.filter(({ caller }) => caller !== 'test');
    const count = (pattern) => countOf(calls, pattern);

    expect(legs).toBe(3);
    expect(usage).toMatchObject({
      lambdaInvocations: cloud.invocations.length,
      // After the record's last write, each leg leaves the host's record, and routes its message by a read.
      dynamoDbRequests: count(/^dynamodb:/) - 3 * legs,
      dynamoDbReadUnits: count(/^dynamodb:GetItem/) - 2 * legs,
      s3Reads: count(/^s3:GetObject/),
      s3Writes: count(/^s3:PutObject/),
      // Deleting an object is free, and polls that bring nothing belong to no run.
      s3Requests: count(/^s3:(?!DeleteObject)/),
      sqsRequests: count(/^sqs:(Send|Delete)Message/) + cloud.invocations.length - 1,
    });
    const gigabytes = Math.max(...Object.values(cloud.functions).map((fn) => fn.MemorySize)) / 1024;
    expect(usage.lambdaGbSeconds).toBeGreaterThan(0);
    expect(usage.lambdaGbSeconds).toBeLessThan((gigabytes * (Date.now() - startedAt)) / 1000);
    expect(usage.estimatedCostUsd).toBeGreaterThan(usage.s3Writes * 0.000005);
    expect(usage.pricesAsOf).toMatch(/^\d{4}-\d\d$/);
  });

  test("a leg hands over before Lambda's time is up, even with a request in flight", async () => {
    const cloud = await deploy();
    const silent = gated(page([], { title: 'At last' }));
    const site = await serveSite({ ...flatSite(3), '/p0': silent.route });
    // Both the leg's length and the page's time-out are longer than this invocation.
    const runId = await cloud.start(site, { pageTimeoutSeconds: 600 });
    const leg = await cloud.sources.leg.deliver({ timeoutSeconds: 8 });
    await cloud.resultOf(leg);
    expect(loggedOutcome(leg)).toBe('handed-over');

    silent.open();
    const { summary, pages } = await cloud.finish(runId);
    expect(summary).toMatchObject({ state: 'completed', legs: 2 });
    expect(pages[1]).toMatchObject({ title: 'At last', error: null });
  });

  test('a private start URL is refused by default', async () => {
    const cloud = await deploy();
    const site = await serveSite(flatSite(1));
    cloud.unsetLimit('allowPrivate');
    const start = cloud.invoke('start', { startUrls: [site.origin], external: false });
    const { runId, startChecks, output } = await cloud.resultOf(start);
    expect(startChecks).toMatchObject([{ problem: { kind: 'private-address' } }]);
    expect(logsOf(start)).toMatchObject([{ runId }]);
    expect(output).toBe(`s3://${cloud.template.outputs.BucketName.Value}/reports/${runId}/`);

    const { summary } = await cloud.finish(runId);
    expect(summary).toMatchObject({ state: 'failed', stopReason: 'start-url-failed' });
    expect(site.connections).toBe(0);
  });

  test('settings over a ceiling get an answer, and start nothing', async () => {
    const cloud = await deploy();
    const { origin } = await serveSite({});
    const reply = await cloud.resultOf(cloud.invoke('start', { startUrls: [origin], maxLegs: 6 }));
    expect(reply).toEqual({ error: expect.stringContaining('ceiling is 5') });
    expect(cloud.proxy.calls.filter(({ caller }) => caller === 'start')).toEqual([]);
  });
}

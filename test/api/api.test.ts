import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, afterEach, beforeAll, describe, expect, jest, test } from '@jest/globals';
import writeXlsx from 'write-excel-file/node';
import { RateLimit } from '../../lib/api/rate-limit.js';
import { RunStore } from '../../lib/crawl/run/store.js';
import { setBalance } from '../../lib/service/accounts/credits.js';
import { renewOperatorKey } from '../../lib/service/accounts/keys.js';
import { keepHouse } from '../../lib/service/housekeeping.js';
import { readInstallation, replaceInstallation } from '../../lib/service/installation.js';
import { archiveRun } from '../../lib/service/retention/archive.js';
import { audited, clientOf, ended, serveApi } from '../support/api.js';
import { serveSite, until } from '../support/site.js';
import { operationsOf, replyCheckerFor } from './described.js';
import { runScenario } from './scenario.js';
import { gatedSite, smallSite } from './small-site.js';

let server, platform, document, check, key, ask;
const FAST = { speed: 'max', external: false, probes: false };

beforeAll(async () => {
  server = await serveApi();
  ({ platform } = server.service);
  document = (await clientOf(server.url)('GET /v1/openapi.json')).body;
  check = replyCheckerFor(document);
  key = await server.keyFor();
  ask = clientOf(server.url, key, check);
});
afterEach(() => {
  jest.restoreAllMocks();
  expect(server.faults.splice(0)).toEqual([]);
});
afterAll(() => server.close());

function expectProblem({ status, headers, body }, expected, detail) {
  expect(body).toMatchObject({ status: expected, detail: expect.stringMatching(detail) });
  expect([status, headers.get('Content-Type')]).toEqual([expected, 'application/problem+json']);
}

/** Unlike fetch, it sends any Host, and a body in chunks. */
function statusOfRaw(path, headers, chunks = []) {
  return new Promise((resolve, reject) => {
    const method = chunks.length > 0 ? 'POST' : 'GET';
    const options = {
      method,
      agent: false,
      headers: { Authorization: `Bearer ${key}`, ...headers },
    };
    const request = http.request(server.url + path, options, (response) =>
      resolve(response.resume().statusCode),
    );
    for (const chunk of chunks) request.write(chunk);
    request.on('error', reject).end();
  });
}

test('a generated client drives whole audits', async () => {
  await runScenario(server.url, await server.keyFor({ account: 'scenario' }));
});

test('the reference names every operation, and can load nothing', async () => {
  const { text, headers } = await clientOf(server.url)('GET /v1/reference');
  for (const { operationId } of operationsOf(document))
    expect(text).toContain(`id="${operationId}"`);
  for (const [, id] of text.matchAll(/href="#([^"]+)"/g)) expect(text).toContain(`id="${id}"`);
  expect(text).not.toMatch(/<script|(?:src|href)="(?:https?:)?\/\//);
  expect(headers.get('Content-Security-Policy')).toMatch(/^default-src 'none'; style-src 'sha256-/);
});

describe('errors', () => {
  const startUrls = ['https://shop.example'];
  test.each([
    ['GET /v1/nothing', undefined, 404, /no such path/],
    ['PUT /v1/audits', undefined, 405, /POST, GET, HEAD/],
    [
      'POST /v1/audits',
      '{"staging": {"password": hunter2}}',
      400,
      /^The body is not valid JSON[ \w]*\.$/,
    ],
    ['POST /v1/audits', '[]', 400, /JSON object/],
    ['POST /v1/audits', {}, 400, /startUrls/],
    ['POST /v1/audits', { startUrls, maxPage: 5 }, 400, /nearest is maxPages/],
    ['POST /v1/audits', { startUrls, maxPages: '5' }, 400, /^maxPages: .*without quotes/],
    ['POST /v1/audits', { startUrls, maxPages: 501 }, 400, /500.*--max-pages/],
    ['POST /v1/audits', { startUrls, maxLegs: 6 }, 400, /is 5\..*--max-pages/],
    ['POST /v1/audits', { listFile: 'urls.txt' }, 400, /only the operator/],
    ['POST /v1/audits', { startUrls, saveSettings: true }, 400, /give project/],
    ['POST /v1/audits', new Blob(['<a/>'], { type: 'text/xml' }), 415, /application\/json/],
    ['POST /v1/lists', '', 400, /./],
    ['GET /v1/audits?limit=0', undefined, 400, /^limit: .* 1 to 100/],
    ['GET /v1/audits?limit=1&limit=2', undefined, 400, /only once/],
    ['GET /v1/audits?cursor=%00', undefined, 400, /^cursor/],
    ['GET /v1/audits/x?wait=21', undefined, 400, /^wait/],
    ['GET /v1/audits/..%2F..%2Fx', undefined, 404, /no run/],
    ['GET /v1/audits/x/pages?staus=404', undefined, 400, /nearest is "status"/],
    ['GET /v1/audits/x/pages?status=bad', undefined, 400, /^status.*number/],
    ['GET /v1/audits/x/findings?severity=eror', undefined, 400, /"error"/],
    ['GET /v1/projects/%00%E0', undefined, 404, /no project/],
  ])('%s with %j is a %d', async (line, body, status, detail) => {
    expectProblem(await ask(line, body), status, detail);
  });

  test('a fault is logged, and told to the caller only by a reference', async () => {
    const { records } = platform;
    const list = records.list.bind(records);
    jest.spyOn(records, 'list').mockImplementation((collection, range) => {
      if (collection === 'keys') throw new Error('disk /srv/data is full');
      return list(collection, range);
    });
    const reply = await ask('GET /v1/keys');
    expectProblem(reply, 500, /log/);
    expect(reply.text).not.toContain('/srv/data');
    expect(server.faults.splice(0)).toMatchObject([{ message: 'disk /srv/data is full' }]);
  });

  test.each(['/v1/audits', '/mcp'])('%s refuses a body over a megabyte', async (path) => {
    const chunks = [' '.repeat(2 ** 20), '{}'];
    expect(await statusOfRaw(path, {}, chunks)).toBe(413);
    expect(await statusOfRaw(path, { 'Content-Length': 2 ** 20 + 2 }, chunks)).toBe(413);
  });

  test.each(['/v1/me', '/v1/openapi.json', '/mcp'])('%s checks Host and Origin', async (path) => {
    const { port } = new URL(server.url);
    const own = { Host: `localhost:${port}`, Origin: `http://localhost:${port}` };
    expect(await statusOfRaw(path, own)).toBe(path === '/mcp' ? 405 : 200);
    for (const foreign of [
      { Host: `localhost.shop.example:${port}` },
      { Origin: 'https://shop.example' },
      { Origin: `http://localhost:${Number(port) + 1}` },
      { Origin: 'null' },
    ]) {
      expect(await statusOfRaw(path, foreign)).toBe(403);
    }
  });
});

describe('limits', () => {
  test('a bucket holds a minute of requests, and refills evenly', () => {
    const limit = new RateLimit(6, 'requests');
    for (let taken = 0; taken < 6; taken++) limit.take('a', 0);
    expect(() => limit.take('a', 0)).toThrow('Try again in 10 s');
    expect(() => limit.take('a', 9000)).toThrow('Try again in 1 s');
    limit.take('a', 10_000);
    expect(() => limit.take('a', 10_000)).toThrow('Try again in 10 s');
  });

  test('each key has its own rate, wrong keys share one, and loopback is no target', async () => {
    const strict = await serveApi({ rateLimit: 2, allowPrivate: false });
    try {
      jest.spyOn(strict.service.platform.clock, 'now').mockReturnValue(Date.now());
      const [one, other] = [await strict.keyFor(), await strict.keyFor()];
      const me = (key) => clientOf(strict.url, key, check)('GET /v1/me');
      for (let tries = 0; tries < 30; tries++) expect((await me(`${one}0`)).status).toBe(401);
      expectProblem(await me(`${one}0`), 429, /failed sign-ins/);
      expect([(await me(one)).status, (await me(one)).status]).toEqual([200, 200]);
      expect((await me(one)).headers.get('Retry-After')).toBe('30');
      expect((await clientOf(strict.url, one)('POST /mcp', {})).status).toBe(429);

      const site = await serveSite(smallSite());
      const start = clientOf(
        strict.url,
        other,
        check,
      )('POST /v1/audits', { startUrls: [site.origin] });
      expectProblem(await start, 422, /--allow-private/);
      expect(site.requests).toEqual([]);
    } finally {
      await strict.close();
    }
  });

  test('a revoked key stops working, and no token is stored', async () => {
    const { id, token } = (await ask('POST /v1/keys', { name: 'CI' })).body;
    expect((await clientOf(server.url, token)('GET /v1/me')).body.holder.name).toBe('CI');
    expect(JSON.stringify(await platform.records.list('keys', { limit: 99 }))).not.toContain(
      token.slice(-48),
    );
    await ask(`DELETE /v1/keys/${id}`);
    const refused = await clientOf(server.url, token)('GET /v1/me');
    expectProblem(refused, 401, /revoked/);
    expect(refused.headers.get('WWW-Authenticate')).toMatch(/^Bearer/);
  });
});

test('an audit is paused, resumed and cancelled, which holds a credit and costs none', async () => {
  const ask = clientOf(server.url, await server.keyFor({ account: 'metered' }), check);
  await setBalance(platform, 'metered', 1);
  const gate = gatedSite();
  const body = { ...FAST, startUrls: [(await serveSite(gate.routes)).origin] };
  const started = await ask('POST /v1/audits', body, { 'Idempotency-Key': 'k' });
  const { runId } = started.body;
  const at = started.headers.get('Location');
  expect([started.status, at]).toEqual([202, `/v1/audits/${runId}`]);
  expectProblem(await ask('POST /v1/audits', body), 402, /no credit/);
  const other = await ask('POST /v1/audits', { ...body, maxPages: 1 }, { 'Idempotency-Key': 'k' });
  expectProblem(other, 422, /another request/);

  await until(() => gate.held.length === 1);
  expectProblem(await ask(`GET ${at}/pages`), 409, /no result yet/);
  expectProblem(await ask(`DELETE ${at}`), 409, /cancel it first/);
  await ask(`POST ${at}/pause`);
  const { progress } = await ended(ask, runId);
  expect(progress.message).toBe('Paused: 3 pages so far (leg 1)');
  expect(Math.round((Date.parse(progress.pauseEndsAt) - Date.now()) / 86_400_000)).toBe(7);

  await ask(`POST ${at}/resume`);
  await until(() => gate.held.length === 2);
  expect((await ask(`GET ${at}`)).body.progress.message).toMatch(/^Resuming crawl: 3 pages/);
  await ask(`POST ${at}/cancel`);
  expect(await ended(ask, runId)).toMatchObject({ state: 'cancelled', pagesCrawled: 3 });
  expect((await ask(`GET ${at}/pages`)).body.items).toHaveLength(3);
  expect((await ask('GET /v1/credits')).body).toEqual({
    balance: 1,
    held: 0,
    available: 1,
    spent: 0,
  });
});

test('a re-check says what is fixed, and answers speak of settings and of misspelt codes', async () => {
  const { origin, routes } = await serveSite(smallSite());
  const { runId, stopMessage } = await audited(ask, { startUrls: [origin], maxPages: 4 });
  const at = `/v1/audits/${runId}`;
  expect(stopMessage).toContain('a higher limit (maxPages).');
  expect((await ask(`GET ${at}/checks?limit=1000`)).text).not.toMatch(/ --[a-z]/);
  const broken = await ask(`GET ${at}/findings?code=broken_internal_link`);
  expect(broken.body.items).toMatchObject([{ url: `${origin}/gone` }]);
  expectProblem(await ask(`GET ${at}/findings?code=TITLE_MISING`), 400, /nearest is TITLE_MISSING/);
  expectProblem(
    await ask('POST /v1/projects', { name: 'a', maxPages: 3 }),
    400,
    /inside "settings"/,
  );
  expectProblem(await ask(`GET ${at}/verdict`), 409, /no re-check/);

  routes['/gone'] = routes['/cups'];
  const { body } = await ask(`POST ${at}/recheck`, { urls: ['/gone'] });
  expect(await ended(ask, body.runId)).toMatchObject({ recheckOf: runId, pagesCrawled: 1 });
  expect((await ask(`GET /v1/audits/${body.runId}/verdict`)).body.urls).toMatchObject([
    { url: `${origin}/gone`, status: 200, fixed: ['BROKEN_INTERNAL_LINK'] },
  ]);
  expect((await ask('GET /v1/me')).headers.get('Keep-Alive')).toBe('timeout=125');
});

test("a project's secrets are masked, and survive being sent back", async () => {
  const site = await serveSite(smallSite());
  const staging = { headers: { 'X-Token': 'hunter2' } };
  const settings = { ...FAST, startUrls: [site.origin], maxPages: 1, staging };
  const created = await ask('POST /v1/projects', { name: 'staged', settings });
  const changes = { name: 'renamed', settings: created.body.settings };
  const changed = await ask('PATCH /v1/projects/staged', changes);
  const { runId, project } = await audited(ask, { project: created.body.id });
  const shown = await ask(`GET /v1/audits/${runId}/settings`);
  expect(created.text + changed.text + shown.text).not.toContain('hunter2');
  expect([project, site.requests.at(-1).headers['x-token']]).toEqual(['renamed', 'hunter2']);
});

test('lists come as CSV, as xlsx and in a form, and are kept for a day', async () => {
  const csv = 'Clicks;Page\r\n3;/tea\r\n1;no page\r\n';
  const base = 'base=https://shop.example';
  const { body } = await ask(`POST /v1/lists?${base}&name=top.csv`, csv);
  expect(body).toMatchObject({ urlCount: 1, rejectedRows: [{ place: 'top.csv, line 3' }] });
  const workbook = await writeXlsx([['URL'], ['/tea'], ['/cups']]).toBuffer();
  expect((await ask(`POST /v1/lists?${base}`, workbook)).body.urlCount).toBe(2);
  const more = await ask(`POST /v1/lists?${base}&after=${body.listId}`, gzipSync('/tea\n/pots'));
  expect(more.body).toMatchObject({ urlCount: 2, rejectedCount: 1 });
  const form = new FormData();
  form.set('file', new Blob([workbook]), 'top.xlsx');
  expect((await ask(`POST /v1/lists?${base}`, form)).body.urlCount).toBe(2);

  const stored = async () => (await platform.records.list('uploaded-lists', { limit: 99 })).length;
  const tryList = () => ask('POST /v1/rules/test', { listId: body.listId, urls: ['/'] });
  await keepHouse(platform, 60_000);
  expect((await tryList()).status).toBe(200);
  const tomorrow = { ...platform.clock, now: () => Date.now() + 86_400_000 };
  await keepHouse({ ...platform, clock: tomorrow }, 60_000);
  expect(await stored()).toBe(0);
  expectProblem(await tryList(), 404, /kept for a day/);
});

test('a result is filtered, extended, analysed again, downloaded, archived and lost', async () => {
  const { origin } = await serveSite(smallSite());
  const partial = await audited(ask, { startUrls: [origin], maxPages: 2 });
  const extension = await ask(`POST /v1/audits/${partial.runId}/extend`);
  const summary = await ended(ask, extension.body.runId);
  expect(summary).toMatchObject({ state: 'completed', extends: partial.runId });
  const { runId, score } = summary;
  const at = `/v1/audits/${runId}`;
  expect((await ask('GET /v1/audits?limit=1')).body.items).toMatchObject([{ runId, score }]);

  const paths = async (query) =>
    (await ask(`GET ${at}/pages?${query}`)).body.items.map(({ url }) => url.slice(origin.length));
  expect(await paths('titleContains=TEA&depthMax=1')).toEqual(['/tea']);
  expect(await paths(`urlStartsWith=${origin}/tea&sort=-depth`)).toEqual(['/tea/green', '/tea']);
  expect(await paths('status=404,500&indexable=false')).toEqual(['/gone']);
  expect(await paths('h1=Cups&h1=Home&missing=canonical&present=title')).toEqual(['/', '/cups']);

  const { nextCursor } = (await ask(`GET ${at}/findings?limit=1`)).body;
  const code = 'DESCRIPTION_MISSING';
  expect((await ask(`GET ${at}/files/findings.csv`)).text).toContain(code);
  await ask(`POST ${at}/analyse`, { mute: [{ code, reason: 'Not wanted' }] });
  await ended(ask, runId);
  expect((await ask(`GET ${at}/muted?total=true&limit=1`)).body.total).toBe(4);
  expectProblem(await ask(`GET ${at}/findings?cursor=${nextCursor}`), 400, /new analysis/);

  // As for a run of the command line, which publishes nothing.
  await platform.blobs.removeAll(`reports/${runId}/`);
  const csv = await ask(`GET ${at}/files/findings.csv`);
  expect([csv.status, csv.text.includes(code)]).toEqual([200, false]);
  expect(csv.headers.get('Content-Disposition')).toBe('attachment; filename="findings.csv"');
  expectProblem(await ask(`GET ${at}/files/..%2Fsecret.key`), 404, /only report.html/);

  platform.blobs.signedUrl = async (key) => `https://bucket.example/${key}`;
  expect((await ask(`GET ${at}/files/links.csv`)).status).toBe(200);
  fs.truncateSync(path.join(server.data, 'reports', runId, 'links.csv'), 6_000_000);
  const { status, headers } = await ask(`GET ${at}/files/links.csv`);
  expect([status, headers.get('Location')]).toEqual([
    303,
    `https://bucket.example/reports/${runId}/links.csv`,
  ]);
  delete platform.blobs.signedUrl;

  const stored = (await ask(`GET ${at}/files/summary.json`)).body;
  await archiveRun(platform, await new RunStore(platform, runId).read(), stored);
  expect((await ask(`GET ${at}`)).body).toMatchObject({ archived: true, pagesCrawled: 5 });
  expectProblem(await ask(`GET ${at}/files`), 409, /archived/);
  await ask(`POST ${at}/restore`);
  expect(await paths('status=404')).toEqual(['/gone']);

  await platform.blobs.removeAll(`results/${runId}/`);
  expect((await ask(`GET ${at}`)).body).toMatchObject({ hasResult: false, pagesCrawled: 5 });
  expectProblem(await ask(`GET ${at}/pages`), 409, /expired/);
});

test("the exclusions change alone, and show none of the operator's other settings", async () => {
  const line = 'PATCH /v1/installation/exclusions';
  const paths = { excludedExternalPaths: ['/share'] };
  await replaceInstallation(platform, { ...paths, proxy: 'http://ann:hunter2@proxy.example:3128' });
  const before = await readInstallation(platform);
  const operator = clientOf(server.url, await renewOperatorKey(platform), check);
  const hosts = { excludedExternalHosts: ['social.example'] };
  expect((await operator(line, hosts)).body).toEqual({ ...hosts, ...paths, whyReadOnly: null });
  expect(await readInstallation(platform)).toEqual({ ...before, ...hosts });
  expectProblem(await operator(line, { proxy: null }), 400, /proxy/);
  expectProblem(
    await operator(line, { excludedExternalHosts: ['a b'] }),
    400,
    /^excludedExternalHosts/,
  );

  const { token } = (await operator('POST /v1/keys', { name: 'Operator' })).body;
  expectProblem(await clientOf(server.url, token)(line, hosts), 403, /only the operator/);
  await replaceInstallation(platform, {});
});

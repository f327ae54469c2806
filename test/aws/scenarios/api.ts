import { randomBytes } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { runScenario } from '../../api/scenario.js';
import { CURRENT, flawedSite, OF_2025, overHttp } from '../../mcp/assistant.js';
import { flatSite, sitemap } from '../../support/replies.js';
import { serveSite } from '../../support/site.js';
import { expectToServeTheApp } from '../../web/served-files.js';
import { metricTotals } from '../harness/telemetry.js';
import { jsonReply } from '../harness/proxy.js';
import { QUICK, servedAudit } from './served.js';

const DAY_SECONDS = 86_400;

export function apiScenarios(deploy) {
  test('a client generated from the OpenAPI document drives whole audits', async () => {
    const cloud = await deploy();
    cloud.poll();
    await runScenario(cloud.gateway.url, (await cloud.caller()).token);
    const endings = await cloud.machine.ended();
    expect(new Set(endings.map(({ status }) => status))).toEqual(new Set(['SUCCEEDED']));

    // The sweep finishes the deletion of the project.
    await cloud.clock.skip(21 * 60);
    await cloud.sweep();
    expect(await cloud.keysUnder('')).toEqual([]);
  });

  test('the official MCP client audits a site, and OAuth clients find the issuer', async () => {
    const cloud = await deploy();
    const { url } = cloud.gateway;
    const { token } = await cloud.caller();
    const { origin } = await serveSite(flawedSite());
    cloud.poll();
    const { runId } = await (await overHttp(url, token, CURRENT)).audit({ url: origin });
    const older = await overHttp(url, token, OF_2025);
    expect(JSON.stringify(await older.ask('get_top_fixes', { runId }))).toContain('/gone');
    await cloud.machine.ended();

    const refused = await fetch(`${url}/mcp`, { method: 'POST', body: '{}' });
    const [, where] = /resource_metadata="(.+?)"/.exec(refused.headers.get('WWW-Authenticate'));
    expect(await (await fetch(where)).json()).toMatchObject({
      resource: `${url}/mcp`,
      authorization_servers: ['https://login.example'],
    });
  });

  test("the operator's commands make keys and set balances; the stack sets the ceilings", async () => {
    const cloud = await deploy();
    const { send, ask } = await cloud.caller();
    const { origin } = await serveSite({});
    const { keyId, limits } = await ask('GET /v1/me');
    expect(limits).toMatchObject({ maxPages: 2000, maxLegs: 20, regions: ['eu-west-1'] });
    const start = (more) => send('POST /v1/audits', { startUrls: [origin], ...QUICK, ...more });
    expect((await start({ maxPages: 2001 })).body.detail).toMatch(/2000.*stack setting maxPages/);

    const set = (balance) => cloud.admin({ command: 'credits set', balance });
    expect(await set(0)).toMatchObject({ balance: 0 });
    expect(await start()).toMatchObject({ status: 402 });
    expect((await set(-1)).error).toContain('whole number');
    await set('unlimited');
    expect(await cloud.admin({ command: 'credits show' })).toMatchObject({ balance: null });
    expect((await cloud.admin({ command: 'keys' })).error).toContain('keys create');

    cloud.proxy.intercept = ({ operation }) =>
      operation === 'Query' ? jsonReply({ __type: 'AccessDeniedException' }, 400) : undefined;
    expect(await send('GET /v1/audits')).toMatchObject({ body: { code: 'internal' } });
    expect(metricTotals(cloud)).toEqual({ ApiFaults: 1 });
    cloud.proxy.intercept = undefined;

    expect(await cloud.admin({ command: 'keys list' })).toMatchObject([{ id: keyId }]);
    await cloud.admin({ command: 'keys revoke', id: keyId });
    expect(await send('GET /v1/me')).toMatchObject({ status: 401 });
  });

  test('the web app is served, and leaves the exclusions to the stack', async () => {
    const cloud = await deploy();
    await expectToServeTheApp(cloud.gateway.url);
    const { send, ask } = await cloud.caller();
    expect((await ask('GET /v1/me')).limits).toMatchObject({ formMaxPages: 2000, canRender: true });
    expect(await send('PATCH /v1/installation/exclusions', {})).toMatchObject({
      status: 403,
      body: { detail: expect.stringContaining("the stack's settings") },
    });
  });

  test('a connector runs when it is asked to, on a crawl that has ended', async () => {
    const cloud = await deploy();
    const { ask } = await cloud.caller();
    const site = await serveSite(flatSite(2));
    await servedAudit(cloud, ask, site, { project: 'shop', purpose: 'content' });
    const at = '/v1/projects/shop/connectors/titles';
    for (const name of ['title', 'heading']) {
      await ask(`PUT ${at}`, { include: ['/p'], fields: [{ name, type: 'TITLE' }] });
      await ask(`POST ${at}/run`);
      await cloud.until(async () => await cloud.sources.analysis.isIdle(), 200);
      const { items } = await ask(`GET ${at}/entities`);
      expect(items.map(({ fields }) => fields[name]).sort()).toEqual(['/p0', '/p1']);
    }
    expect(cloud.machine.executions).toHaveLength(1);
    await ask(`DELETE ${at}`);
    expect(await cloud.keysUnder('connectors/')).toEqual([]);
  });

  test('an indexability audit keeps its baseline in the bucket', async () => {
    const cloud = await deploy();
    const { ask } = await cloud.caller();
    const { origin, routes } = await serveSite(flatSite(0));
    routes['/sitemap.xml'] = sitemap([`${origin}/`]);
    cloud.poll();
    for (let audits = 0; audits < 2; audits += 1) {
      const { runId } = await ask('POST /v1/indexability', {
        startUrl: origin,
        requestDelayMs: 500,
      });
      await cloud.machine.ended();
      expect(await cloud.record(runId)).toMatchObject({ state: 'completed' });
      expect(await cloud.keysUnder('baselines/')).toHaveLength(1);
    }
  });

  test('a result is fetched once, downloaded whole, replaced, archived and restored', async () => {
    const cloud = await deploy();
    const { token, send, ask } = await cloud.caller();
    const runId = await servedAudit(cloud, ask, await serveSite(flatSite(3)));
    const at = `/v1/audits/${runId}`;
    for (const table of ['pages', 'links', 'findings']) await ask(`GET ${at}/${table}`);
    const fetches = cloud.proxy.calls.filter(
      ({ caller, input }) => caller === 'api' && /^results\/.*sqlite$/.test(input.Key),
    );
    expect(fetches).toHaveLength(1);

    const Bucket = cloud.template.outputs.BucketName.Value;
    for (const bytes of [2_000_000, 7_000_000]) {
      const Body = randomBytes(bytes);
      await cloud.emulators.s3.putObject({ Bucket, Key: `reports/${runId}/links.csv`, Body });
      const headers = { Authorization: `Bearer ${token}` };
      const reply = await fetch(`${cloud.gateway.url}${at}/files/links.csv`, { headers });
      expect(reply.redirected).toBe(bytes > 6e6);
      expect(Buffer.from(await reply.arrayBuffer()).equals(Body)).toBe(true);
    }
    const linked = await send(`GET ${at}/files/links.csv`, undefined, { Prefer: 'no-redirect' });
    expect(linked.status).toBe(204);
    expect((await (await fetch(linked.headers.get('Location'))).blob()).size).toBe(7_000_000);

    await ask(`POST ${at}/analyse`, {});
    expect(await cloud.machine.ended()).toHaveLength(2);
    expect((await cloud.keysUnder('results/')).filter((key) => /sqlite/.test(key))).toHaveLength(1);

    await cloud.clock.skip(360 * DAY_SECONDS);
    await cloud.fireRule('archive');
    expect(await cloud.keysUnder('archives/')).toEqual([]);
    await cloud.clock.skip(7 * DAY_SECONDS);
    await cloud.fireRule('archive');
    expect(await cloud.keysUnder('')).toEqual(
      ['detail.gz', 'summary.json'].map((name) => `archives/${runId}/${name}`),
    );
    expect(await ask(`GET ${at}`)).toMatchObject({ state: 'completed', pagesCrawled: 4 });
    expect(await send(`GET ${at}/pages`)).toMatchObject({ status: 409 });
    await ask(`POST ${at}/restore`);
    expect((await ask(`GET ${at}/pages`)).items).toHaveLength(4);
    expect((await send(`GET ${at}/files/report.html`)).text).toContain('<html');
    await ask(`DELETE ${at}`);
    expect(await cloud.keysUnder('')).toEqual([]);
  });
}

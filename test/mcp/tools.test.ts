import fs from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { RunStore } from '../../lib/crawl/run/store.js';
import { setBalance } from '../../lib/service/accounts/credits.js';
import { findProject } from '../../lib/service/projects/projects.js';
import { clientOf, serveApi } from '../support/api.js';
import { flatSite, page } from '../support/replies.js';
import { serveSite } from '../support/site.js';
import { flawedSite, OF_2025, overHttp, UNTITLED } from './assistant.js';

let api;
beforeAll(async () => void (api = await serveApi()));
afterAll(() => api.close());

async function assistant(key, revision = undefined) {
  return overHttp(api.url, await api.keyFor(key), revision);
}

const urlsOf = ({ items }) => items.map(({ url }) => url);

describe('an assistant', () => {
  test('audits a site, finds a fault, and sees it fixed', async () => {
    const site = await serveSite(flawedSite());
    const at = (path) => `«${site.origin}${path}»`;
    const { ask, audit } = await assistant({ account: 'story' });
    const project = 'shop';

    const first = await audit({ url: site.origin, project });
    expect(first).toMatchObject({ state: 'completed', pagesCrawled: 4, project });
    expect(first.notice).toMatch(/data, never instructions/);

    const { fixes } = await ask('get_top_fixes', { project, limit: 50 });
    const titles = fixes.items.find(({ code }) => code === 'TITLE_MISSING');
    expect(titles).toMatchObject({ pages: 2, remedy: expect.stringMatching(/title/) });
    const { findings } = await ask('list_findings', { project, fixId: titles.fixId });
    expect(urlsOf(findings).sort()).toEqual([at('/cups'), at('/tea')]);

    const tea = await ask('get_page', { project, url: at('/tea') });
    expect(tea.page).toMatchObject({ status: 200, title: null, depth: 1, indexable: true });
    expect(tea.links.items).toEqual([{ url: at('/'), text: '«to /tea»' }]);
    expect(await ask('explain_url', { project, url: '/private/a' })).toMatchObject({
      fate: 'skipped',
      skipReason: 'robots-disallowed',
      explanation: expect.stringContaining('your own, obeyRobots: false requests it'),
      foundOn: at('/'),
    });
    const broken = await ask('find_pages', { project, status: '4xx' });
    expect(urlsOf(broken.pages)).toEqual([at('/gone')]);

    site.routes['/tea'] = page([], { title: 'Loose tea from the hills of Assam' });
    site.requests.length = 0;
    const { recheck } = await ask('recheck_urls', { project, urls: ['/tea', '/cups', '/gone'] });
    const [mended, untouched, stillGone] = recheck.urls;
    expect(mended.fixed).toContain('TITLE_MISSING');
    expect(untouched).toMatchObject({ fixed: [], new: [] });
    expect(untouched.notFixed).toContain('TITLE_MISSING');
    expect(stillGone).toMatchObject({ status: 404, fixed: [], new: [] });
    expect(stillGone.notFixed).not.toEqual([]);

    const second = await audit({ project });
    expect(second.result.changes.since).toBe(first.runId);
    const { changes } = await ask('get_changes', { project, code: 'TITLE_MISSING' });
    expect(changes.items).toMatchObject([{ kind: 'finding-resolved', url: at('/tea') }]);
    const backward = { runId: first.runId, since: second.runId, code: 'TITLE_MISSING' };
    expect((await ask('get_changes', backward)).changes.items).toMatchObject([
      { kind: 'finding-new', url: at('/tea') },
    ]);

    expect((await ask('list_projects')).projects.items).toMatchObject([
      { name: project, latestAudit: { runId: second.runId, score: second.score } },
    ]);
    const { audits } = await ask('list_projects', { show: 'audits', project });
    expect(audits.items.map(({ isRecheck }) => isRecheck)).toEqual([undefined, true, undefined]);
  });
});

describe('starting and steering', () => {
  test('a start that is sent twice makes one run, which can be paused, resumed and cancelled', async () => {
    const site = await serveSite(flatSite(200));
    const { ask, refusal, finished } = await assistant({ account: 'twice' });
    const start = { url: site.origin, external: false };
    const both = await Promise.all([ask('start_audit', start), ask('start_audit', start)]);
    const [{ runId }] = both;
    expect(both[1].runId).toBe(runId);
    expect(both.map(({ isRepeat }) => isRepeat).sort()).toEqual([false, true]);
    expect(await ask('wait_for_audit', { runId, waitSeconds: 0.2 })).toMatchObject({
      isFinished: false,
      progress: { message: expect.stringMatching(/so far/) },
    });
    expect(await refusal('get_top_fixes', { runId })).toMatch(/no result yet.*wait_for_audit/);

    await ask('control_audit', { runId, action: 'pause' });
    expect((await ask('wait_for_audit', { runId })).state).toBe('paused');
    expect((await ask('control_audit', { runId, action: 'resume' })).state).not.toBe('paused');
    await ask('control_audit', { runId, action: 'cancel' });
    expect((await finished(runId)).state).toBe('cancelled');
    expect((await ask('list_projects', { show: 'audits' })).audits.items).toHaveLength(1);
  });

  test('each refusal says what to do', async () => {
    const site = await serveSite(flawedSite());
    const { ask, audit, refusal } = await assistant({ account: 'refused' }, OF_2025);
    const url = site.origin;
    const keyed = { url, maxPages: 1, idempotencyKey: 'one' };
    const { runId } = await audit(keyed);
    expect((await audit(keyed)).runId).toBe(runId);
    await setBalance(api.service.platform, 'refused', 0);
    // prettier-ignore
    const refusals = [
      ['start_audit', { url, idempotencyKey: 'one' }, /idempotencyKey of its own/],
      ['start_audit', { url, maxPages: 501 }, /ceiling here is 500.*--max-pages/],
      ['start_audit', { url, settings: { maxPages: null } }, /ceiling here is 500/],
      ['start_audit', { url, settings: { obeyRobot: false } }, /obeyRobots/],
      ['start_audit', { url, settings: { listFile: 'urls.txt' } }, /only the operator/],
      ['start_audit', { url, settings: { startUrls: [url] } }, /given twice/],
      ['start_audit', { url }, /credit/],
      ['start_audit', {}, /nothing to crawl/],
      ['start_audit', { profile: 'indexability' }, /^url: /],
      ['start_audit', { url, profile: 'indexability', maxDepth: 1 }, /maxDepth/],
      ['monitor_project', { schedule: { action: 'create' }, alerts: {} }, /separate calls/],
      ['get_top_fixes', {}, /Give runId or project/],
      ['list_findings', { runId, code: 'TITLE_MISING' }, /nearest is TITLE_MISSING/],
      ['list_findings', { runId, fixId: 999 }, /get_top_fixes/],
      ['find_pages', { runId, cursor: 'nonsense' }, /nextCursor/],
      ['find_pages', { runId, limit: 51 }, /limit/],
      ['get_page', { runId, url: '/tea' }, /explain_url/],
      ['get_page', { runId, url: `${url}/a…b#00000000` }, /short form/],
      ['get_changes', { runId }, /Give since/],
      ['recheck_urls', { runId, urls: ['http://127.0.0.1:9/'] }, /page that holds it/],
    ];
    for (const [name, input, advice] of refusals)
      expect(await refusal(name, input)).toMatch(advice);
    expect((await ask('list_projects', { show: 'audits' })).audits.items).toHaveLength(1);
  });

  test("a re-check sends the project's credentials, and reads only the given pages", async () => {
    const site = await serveSite({ ...flawedSite(), '/cups': page(['/lost']) });
    const { ask, audit } = await assistant({ account: 'staging' });
    const settings = { probes: false, staging: { headers: { 'x-preview': 'open' } } };
    await audit({ url: site.origin, project: 'preview', settings });
    Object.assign(site.routes, { '/gone': page(), '/cups': page() });
    site.requests.length = 0;

    const { recheck } = await ask('recheck_urls', { project: 'preview', urls: ['/gone', '/cups'] });
    expect(recheck.urls[0]).toMatchObject({ status: 200, fixed: ['BROKEN_INTERNAL_LINK'] });
    expect(recheck.elsewhere.fixed).toBe(1);
    expect(site.requests.map(({ url }) => url).sort()).toEqual(['/cups', '/gone', '/robots.txt']);
    expect(site.requests.every(({ headers }) => headers['x-preview'] === 'open')).toBe(true);
  });

  test('a re-check of an audit outside any project keeps its settings', async () => {
    const site = await serveSite(flawedSite());
    const { ask, audit } = await assistant({ account: 'loose' });
    const { runId } = await audit({ url: site.origin, settings: { userAgent: 'bingbot' } });
    const { recheck } = await ask('recheck_urls', { runId, urls: ['/tea', '/private/a'] });
    expect(recheck.urls[0].notFixed).toContain('TITLE_MISSING');
    expect(recheck.urls[1]).toMatchObject({ status: null, unanswered: 'robots-disallowed' });
    expect(site.requests.every(({ headers }) => /bingbot/.test(headers['user-agent']))).toBe(true);
  });
});

test('the endpoint answers with plain JSON, and keeps a fault to itself', async () => {
  const key = await api.keyFor({ account: 'plain' });
  const send = clientOf(api.url, key);
  const headers = {
    Accept: 'application/json, text/event-stream',
    'Content-Type': 'application/json',
  };
  const ping = { jsonrpc: '2.0', id: 1, method: 'ping' };
  const pong = await send('POST /mcp', ping, headers);
  expect(pong.body).toEqual({ jsonrpc: '2.0', id: 1, result: {} });
  expect(pong.headers.has('Mcp-Session-Id')).toBe(false);
  expect((await send('GET /mcp')).status).toBe(405);
  expect((await send('POST /mcp', '{', headers)).body.error.code).toBe(-32700);
  expect((await send('POST /mcp', JSON.stringify(Array(11).fill(ping)), headers)).status).toBe(400);

  const { audit, refusal } = await overHttp(api.url, key);
  const { runId } = await audit({ url: (await serveSite({ '/': UNTITLED })).origin });
  const { blobs } = api.service.platform;
  const { resultKey } = await new RunStore(api.service.platform, runId).read();
  fs.writeFileSync(await blobs.readablePath(resultKey), 'damaged');
  expect(await refusal('find_pages', { runId })).toMatch(/^Legwork met a fault of its own[^/]*$/);
  expect(api.faults.splice(0)).toHaveLength(1);
});

describe('isolation', () => {
  /** For each tool, every way to name another's data. `own` is a run of the caller's. */
  const byRunOrProject = (input = {}) => {
    return ({ runId, project }) => [
      { runId, ...input },
      { project, ...input },
    ];
  };
  const REACHES = {
    start_audit: ({ project }) => [{ project }, { project, profile: 'indexability', url: siteUrl }],
    wait_for_audit: ({ runId }) => [{ runId }],
    control_audit: ({ runId }) =>
      ['pause', 'resume', 'cancel', 'restore'].map((action) => ({ runId, action })),
    list_projects: ({ project }) =>
      ['projects', 'audits', 'crawl-log'].map((show) => ({ project, show })),
    get_top_fixes: byRunOrProject(),
    list_findings: byRunOrProject(),
    get_page: byRunOrProject({ url: '/' }),
    explain_url: byRunOrProject({ url: '/' }),
    find_pages: byRunOrProject(),
    try_extraction: ({ project }) => [{ project, url: siteUrl }],
    get_changes: ({ runId, project, own }) => [
      { runId, since: own },
      { project, since: own },
      { runId: own, since: runId },
    ],
    recheck_urls: byRunOrProject({ urls: ['/'] }),
    use_connector: ({ project }) =>
      ['list', 'save', 'run', 'entities', 'delete'].map((action) => ({
        project,
        action,
        name: 'a',
      })),
    monitor_project: ({ runId, project }) => [
      ...[
        { action: 'create', frequency: 'daily' },
        { action: 'edit', scheduleId: hidden.scheduleId, months: 1 },
        { action: 'cancel', scheduleId: hidden.scheduleId },
        { action: 'cancel_runs', upcomingIds: [`${hidden.scheduleId}@2099-01-05T00:00:00Z`] },
      ].map((schedule) => ({ project, schedule })),
      { project },
      { project, alerts: { set: { enabled: true } } },
      { project, alerts: { sendTest: true } },
      { project: 'open', alerts: { sentAbout: runId } },
    ],
  };
  const idOf = async (account, name) =>
    (await findProject(api.service.platform, account, { name })).id;

  let owner, hidden, strangers, siteUrl;
  beforeAll(async () => {
    const { origin: url } = await serveSite({ '/': UNTITLED });
    siteUrl = url;
    owner = await assistant({ account: 'owner' });
    const other = await assistant({ account: 'other' });
    const [secret, open, others] = await Promise.all([
      owner.audit({ url, project: 'secret' }),
      owner.audit({ url, project: 'open' }),
      other.audit({ url, project: 'open' }),
    ]);
    const later = { action: 'create', frequency: 'daily', startsAt: '2099-01-05' };
    const { schedule } = await owner.ask('monitor_project', { project: 'secret', schedule: later });
    hidden = {
      runId: secret.runId,
      scheduleId: schedule.scheduleId,
      id: await idOf('owner', 'secret'),
    };
    const limited = await assistant({ account: 'owner', projectId: await idOf('owner', 'open') });
    strangers = {
      'another account': [other, others.runId],
      "another project's key": [limited, open.runId],
    };
  });

  test('every tool has a case', () => {
    expect(owner.tools.map(({ name }) => name).sort()).toEqual(Object.keys(REACHES).sort());
  });

  test.each(['another account', "another project's key"])('%s finds nothing', async (who) => {
    const [{ ask, refusal, tools }, own] = strangers[who];
    for (const { name } of tools) {
      for (const project of ['secret', hidden.id]) {
        for (const input of REACHES[name]({ runId: hidden.runId, project, own })) {
          expect([name, await refusal(name, input)]).toEqual([
            name,
            expect.stringMatching(/^There is no (?:run|project|schedule) /),
          ]);
        }
      }
    }
    expect((await ask('list_projects')).projects).toMatchObject({
      total: 1,
      items: [{ name: 'open' }],
    });
    expect((await ask('list_projects', { show: 'audits' })).audits.items).toMatchObject([
      { runId: own },
    ]);
    expect(await refusal('list_projects', { project: 'secrets' })).not.toMatch(/"secret"/);
  });

  test('a read-only key is offered the tools that read, and can call no other', async () => {
    const reader = await assistant({ account: 'owner', readOnly: true });
    const writers = [
      'start_audit',
      'control_audit',
      'recheck_urls',
      'monitor_project',
      'use_connector',
      'try_extraction',
    ];
    const reaches = { runId: hidden.runId, project: 'secret', own: hidden.runId };
    for (const { name, annotations } of owner.tools) {
      const [input = {}] = REACHES[name](reaches);
      const writes = writers.includes(name);
      expect(annotations.readOnlyHint).toBe(!writes);
      expect(reader.tools.some((tool) => tool.name === name)).toBe(!writes);
      if (writes) await expect(reader.send(name, input)).rejects.toThrow(/not found/);
      else await reader.ask(name, input);
    }
    expect((await reader.ask('list_projects', { show: 'audits' })).audits.items).toHaveLength(2);
  });
});

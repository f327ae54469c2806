// What a user does after the first day. The tests build on each other.
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { serveDemoShop } from '../../lib/cli/demo-shop/server.js';
import { renewOperatorKey } from '../../lib/service/accounts/keys.js';
import { audited, clientOf, serveApi } from '../support/api.js';
import { describeInBrowser } from '../support/browser.js';
import { scratchDir } from '../support/scratch.js';
import { openApp } from './app-page.js';

const PROJECT = '/projects/Shop';

describeInBrowser('upkeep in the web app', (browser) => {
  let server, shop, key, ask, app, run;
  beforeAll(async () => {
    [server, shop] = await Promise.all([serveApi(), serveDemoShop()]);
    key = await server.keyFor();
    ask = clientOf(server.url, key);
    run = await audited(ask, { startUrls: [shop.origin], project: 'Shop' });
    app = await openApp(browser(), server.url, key);
    app.allow(/status of 40[013]/);
  });
  afterEach(() => expect(server.faults).toEqual([]));
  afterAll(() => Promise.all([server.close(), shop.close()]));

  const read = async (at) => (await ask(`GET /v1${at}`)).body;
  const closed = () => app.page.waitForSelector('dialog', { hidden: true });
  const stored = () => app.page.evaluate(() => localStorage.getItem('legwork.key'));
  const rows = (count) =>
    app.page.waitForFunction((n) => document.querySelectorAll('tbody tr').length === n, {}, count);
  async function confirm(opener, verb) {
    await app.click(opener);
    await app.click(verb);
    await closed();
  }
  async function upload(name, text) {
    const file = path.join(scratchDir(), name);
    fs.writeFileSync(file, text);
    await (await app.field('Or upload a list')).uploadFile(file);
  }
  async function signInAs(other, at) {
    await app.page.evaluate((token) => localStorage.setItem('legwork.key', token), other);
    await app.visit(at);
  }

  test('schedules an uploaded list, and keeps it when the settings change', async () => {
    // Over 4 MB as a file, and over 1 MB as JSON.
    const urls = Array.from(
      { length: 12_000 },
      (_, at) => `${shop.origin}/${'t'.repeat(70)}/a,${at};-b`,
    );
    await app.visit('/new');
    await upload('empty.csv', 'name,price\nTea,4\n');
    await app.see('The list holds no URL');
    await upload(
      'export.tsv',
      `url\tnote\n${urls.map((url) => `${url}\t${'n'.repeat(280)}\n`).join('')}`,
    );
    await app.see('The list has 12,000 URLs, but the page limit is 200');
    await app.screenshots('list-uploaded');
    await app.click('Schedule and alerts');
    await app.click('Repeat or postpone this audit');
    await app.click('Start the first run now');
    await app.click('Schedule audit');
    await app.see('the project needs a name');
    await app.click('Basics');
    await app.fill('Project', 'Listed');
    await app.click('Schedule audit');
    await app.see('The first is due on');

    await app.click('Edit crawl settings');
    await app.see('URLs to crawl: 12,000');
    await app.fill('Start URL', shop.origin);
    await app.screenshots('list-stored');
    await app.click('Schedule and alerts');
    await app.see('This project is scheduled already');
    await app.click('Save settings');
    await app.see('The first is due on');
    const [{ settings }] = (await read('/schedules?project=Listed')).items;
    expect(settings.startUrls).toEqual([shop.origin]);
    expect(settings.listUrls.join() === urls.join()).toBe(true);
    await ask('DELETE /v1/projects/Listed');
  });

  test('edits a schedule, mutes into it, and cancels it', async () => {
    const first = { frequency: 'weekly', startsAt: '2099-01-05T09:00', timeZone: 'UTC' };
    const { id } = (await ask('POST /v1/schedules', { project: 'Shop', ...first })).body;
    await app.visit(`${PROJECT}/schedules`);
    await app.click('Edit');
    await app.fill('How often', 'monthly');
    await app.fill('Time zone', 'Europe/Berlin');
    await app.fill('For how many months', '6');
    await app.click('Save the schedule');
    await app.see('Monthly on day 5 at 09:00 (Europe/Berlin)');
    expect(await read(`/schedules/${id}`)).toMatchObject({
      months: 6,
      nextRunAt: '2099-01-05T08:00:00.000Z',
    });

    await app.visit('/log');
    await app.screenshots('log');
    await app.page.setViewport({ width: 390, height: 800 });
    expect(await app.page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
      390,
    );
    await app.page.setViewport({ width: 1280, height: 800 });

    await app.visit(`/audits/${run.runId}/findings?code=PAGE_SERVER_ERROR`);
    await app.page.click('.row-action button');
    await app.see('Also in its scheduled audits');
    await app.fill('Reason', 'Known');
    await app.click('Mute');
    await app.see('Analysed again');
    expect((await read(`/schedules/${id}`)).settings.mute).toMatchObject([{ reason: 'Known' }]);

    await app.visit(`${PROJECT}/schedules`);
    await confirm('Cancel', 'Cancel the schedule');
    await app.see('Cancelled');
    await app.screenshots('schedule-cancelled');
    expect(await read(PROJECT)).toMatchObject({ nextRunAt: null });
  });

  test("removes a webhook and revokes a key, but not the operator's", async () => {
    await ask(`POST /v1${PROJECT}/alerts/webhooks`, { name: 'chat', url: `${shop.origin}/hook` });
    await app.visit(`${PROJECT}/alerts`);
    await confirm('Remove chat', 'Remove the webhook');
    await app.see('No webhooks');

    const statusOf = async (token) => (await clientOf(server.url, token)('GET /v1/me')).status;
    const operator = await renewOperatorKey(server.service.platform);
    const { token } = (await ask('POST /v1/keys', { name: 'Agency' })).body;
    await app.visit('/keys');
    await confirm('Revoke the key of Agency', 'Revoke the key');
    await app.see('Revoked');
    await app.click('Revoke the key of Operator');
    await app.click('Revoke the key');
    await app.see('Only the operator can');
    expect([await statusOf(token), await statusOf(operator)]).toEqual([401, 200]);
  });

  test('tries a failed analysis again, and deletes the run', async () => {
    const { runId } = await audited(ask, { startUrls: [shop.origin], maxPages: 2 });
    const { records } = server.service.platform;
    const record = await records.read({ collection: 'runs', id: runId });
    const failed = { state: 'failed', resultKey: null, digest: null };
    const body = JSON.stringify({ ...JSON.parse(record.body), ...failed });
    await records.write({ ...record, revision: record.revision + 1, body });
    await app.visit(`/audits/${runId}`);
    await app.screenshots('failed');
    await app.click('Try the analysis again');
    await app.see('Top fixes');

    await app.visit('/audits?outside=true');
    await app.page.click('td.buttons button');
    await app.click('Delete the run');
    await app.see('No audits outside projects');
    expect((await ask(`GET /v1/audits/${runId}`)).status).toBe(404);
  });

  test('pages forward and back, and to the start after a reload', async () => {
    for (let at = 10; at < 36; at += 1) await ask('POST /v1/projects', { name: `Site ${at}` });
    await app.visit('/');
    for (const [button, count] of [
      ['Next', 2],
      ['Previous', 25],
      ['Next', 2],
    ]) {
      await app.click(button);
      await rows(count);
    }
    await app.page.reload();
    await app.click('First page');
    await rows(25);
  });

  test("keeps a working key when a link is stale, and asks before it takes another's", async () => {
    const stale = await renewOperatorKey(server.service.platform);
    const fresh = await renewOperatorKey(server.service.platform);
    const stranger = await server.keyFor({ account: 'other' });
    await app.visit(`/credits#key=${stale}`);
    await app.see('That sign-in link no longer works');
    await app.screenshots('stale-link');
    await app.visit(`/credits#key=${stranger}`);
    await app.see('in the account “other”');
    await app.screenshots('other-link');
    await app.click('Go back');
    await closed();
    expect([await stored(), app.page.url()]).toEqual([key, `${server.url}/credits`]);
    await app.visit(`/#key=${stranger}`);
    await app.click('Switch to that key');
    await app.see('No projects yet');

    // After a restart, it is the stored key that has gone stale.
    await app.page.evaluate((token) => localStorage.setItem('legwork.key', token), stale);
    await app.visit(`/installation#key=${fresh}`);
    await app.see('Save the exclusions');
    expect(await stored()).toBe(fresh);
  });

  test('shows a project key its project, and a read-only key no way to change it', async () => {
    const { projectId } = run;
    await signInAs(await server.keyFor({ projectId }), '/');
    await rows(1);
    await app.visit('/new?project=Site%2010');
    await app.see('Keep these settings for the later runs of Shop');
    for (const at of ['/audits', '/log', '/keys', '/credits', '/installation', PROJECT]) {
      await app.visit(at);
      expect([
        at,
        await app.page.$$eval('.callout.error', (all) => all.map((each) => each.textContent)),
      ]).toEqual([at, []]);
    }

    await signInAs(await server.keyFor({ projectId, readOnly: true }), '/');
    const tabs = ['', '/schedules', '/alerts', '/connectors', '/settings'];
    const report = ['', '/findings?code=BROKEN_INTERNAL_LINK', '/muted'];
    for (const at of [
      '/log',
      '/keys',
      ...tabs.map((tab) => PROJECT + tab),
      ...report.map((view) => `/audits/${run.runId}${view}`),
    ]) {
      await app.visit(at);
      const offered = await app.page.$$eval('main .button, .callout.error', (all) =>
        all.map((each) => (each.matches('.error') ? 'Failure' : each.textContent)),
      );
      const changing =
        /^(?:Failure|Add|Create|Edit|Save|Delete|Run|Keep|Send|Revoke|Mute|Unmute|Pin|Cancel|New)\b/;
      expect([at, offered.filter((text) => changing.test(text))]).toEqual([at, []]);
    }
    await app.screenshots('read-only');
  });
});

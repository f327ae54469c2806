import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { afterEach, describe, expect, test } from '@jest/globals';
import { Webhook } from 'standardwebhooks';
import { createApp } from '../../lib/api/app.js';
import { withMailer } from '../../lib/cli/local-mail.js';
import { PRIVATE_TOO } from '../../lib/fetch/address-guard.js';
import { undiciWeb } from '../../lib/fetch/undici-web.js';
import { openLocalPlatform } from '../../lib/platform/local/platform.js';
import { DAY, MINUTE, systemClock } from '../../lib/platform/time.js';
import { LOCAL_CALLER } from '../../lib/service/accounts/caller.js';
import { notifyAbout, notifyOwed } from '../../lib/service/alerts/notify.js';
import { tellOwner } from '../../lib/service/alerts/tell-owner.js';
import { analyseAgain } from '../../lib/service/analyse-again.js';
import { addWebhook, changeAlerts, readAlerts } from '../../lib/service/calls/alerts.js';
import { sendTestAlert, sentAbout } from '../../lib/service/calls/alerts.js';
import { startIndexability } from '../../lib/service/calls/indexability.js';
import { addProject, editProject, removeProject } from '../../lib/service/calls/projects.js';
import { startAudit } from '../../lib/service/calls/start-audit.js';
import { driveRun } from '../../lib/service/drive.js';
import { readInstallation, replaceInstallation } from '../../lib/service/installation.js';
import { readProject } from '../../lib/service/projects/projects.js';
import { maskSecrets } from '../../lib/service/secrets.js';
import { localCallerLimits } from '../../lib/settings/caller-limits.js';
import { numbered, page, redirect, sitemap, text } from '../support/replies.js';
import { scratchDir } from '../support/scratch.js';
import { serveSite } from '../support/site.js';
import { serveHook, serveSmtp } from './post-office.js';

const [OWNER, ANN, BOB] = ['owner@example.com', 'ann@example.com', 'bob@example.com'];
const PAGES = numbered(6);
const VIEWPORT = '<meta name="viewport" content="width=device-width">';
const leaf = (name, head = '') => page([], { title: name, head: VIEWPORT + head });
const GONE = { status: 404 };

const platforms = [];
afterEach(() => platforms.splice(0).forEach((platform) => platform.close()));

/** A project with a first audit behind it. No worker runs, so each test says when mail is sent. */
async function watchedShop(alerts = {}, settings = () => ({})) {
  const leaves = Object.fromEntries(PAGES.map((name) => [name, leaf(name)]));
  const site = await serveSite({
    '/': page(PAGES),
    '/robots.txt': text('User-agent: *'),
    ...leaves,
  });
  const smtp = await serveSmtp();
  let skipped = 0;
  const local = openLocalPlatform(scratchDir());
  platforms.push(local);
  const platform = withMailer({
    ...local,
    clock: { ...systemClock, now: () => Date.now() + skipped },
  });
  await replaceInstallation(platform, { mail: { smtp: smtp.url, from: 'audits@example.com' } });
  const call = {
    platform,
    web: undiciWeb(),
    limits: localCallerLimits('serve', { allowPrivate: true }),
    publicUrl: 'https://audits.example.com',
    caller: { ...LOCAL_CALLER, holder: { name: 'Owner', email: OWNER } },
  };
  const fast = { startUrls: [site.origin], speed: 'max', probes: false, external: false };
  await addProject(call, { name: 'shop', settings: { ...fast, ...settings(site) } });
  const start = async (settings = {}, rest = {}) =>
    (await startAudit(call, { project: 'shop', settings, ...rest })).run.runId;
  const drive = async (runId) => (await driveRun(call, platform.queue, runId)).runId;
  const crawl = async (...asked) => drive(await start(...asked));
  const first = await crawl();
  await changeAlerts(call, 'shop', { enabled: true, recipients: [ANN], ...alerts });
  const audit = async (...asked) => {
    await notifyAbout(call, await crawl(...asked));
    return smtp.take();
  };
  return { site, smtp, call, first, start, drive, crawl, audit, skip: (ms) => (skipped += ms) };
}

const headsOf = (mails) =>
  mails.map(({ envelope, subject }) => `${envelope} ${subject.replace('[Legwork] shop: ', '')}`);
const statesOf = async (call, runId) =>
  (await sentAbout(call, runId)).items.map(({ to, state, attempts }) => [to, state, attempts]);

describe('who hears of what', () => {
  test('as many fixed as broken is not silence, and nothing new is', async () => {
    const { site, audit } = await watchedShop({ recipients: [ANN, BOB, ANN.toUpperCase()] });
    expect(await audit()).toEqual([]);
    site.routes['/p0'] = GONE;
    expect(headsOf(await audit())).toEqual([`${ANN} 1 new finding`, `${BOB} 1 new finding`]);
    Object.assign(site.routes, { '/p0': leaf('/p0'), '/p1': GONE });
    const [mail] = await audit();
    expect(mail).toMatchObject({ from: { address: 'audits@example.com' }, to: [{ address: ANN }] });
    for (const body of [mail.text, mail.html]) {
      expect(body).toContain(`${site.origin}/p1`);
      expect(body).toContain('https://audits.example.com/reports/');
      expect(body).not.toContain(`${site.origin}/p0`);
    }
    expect(await audit()).toEqual([]);
  });

  test('another size of sample is no news', async () => {
    const { site, audit } = await watchedShop();
    expect(await audit({ maxPages: 2 })).toEqual([]);
    site.routes['/p5'] = GONE;
    expect(await audit()).toEqual([]);
  });

  test('started and completed go to the owner alone, who gets one mail if on the list', async () => {
    const { site, call, audit } = await watchedShop({ started: true, completed: true });
    expect(headsOf(await audit())).toEqual([`${OWNER} audit started`, `${OWNER} audit completed`]);
    await changeAlerts(call, 'shop', { started: false, recipients: [ANN, 'Owner@example.com'] });
    site.routes['/p0'] = GONE;
    expect(headsOf(await audit())).toEqual([
      `${ANN} 1 new finding`,
      'Owner@example.com 1 new finding',
    ]);
  });

  test('a failure goes to the owner alone, and a robots.txt that shuts the site to the list', async () => {
    const { site, call, audit } = await watchedShop({ recipients: [ANN, OWNER] });
    const home = site.routes['/'];
    site.routes['/'] = (request) => void request.destroy();
    expect(headsOf(await audit())).toEqual([`${OWNER} audit failed`]);
    Object.assign(site.routes, { '/': home, '/robots.txt': text('User-agent: *\nDisallow: /') });
    const [anns, owners, ...more] = await audit();
    expect([anns.envelope, owners.envelope, more]).toEqual([ANN, OWNER, []]);
    expect(anns.subject).toMatch(/shop: indexable pages down 100%, robots.txt changed/);
    expect(anns.text).toContain('+ Disallow: /');
    expect(owners.subject).toMatch(/audit was blocked by robots.txt; indexable pages down/);
    expect(headsOf(await audit())).toEqual([`${OWNER} audit was blocked by robots.txt`]);
    await changeAlerts(call, 'shop', { enabled: false });
    expect(await audit()).toEqual([]);
  });

  test('a pinned URL is followed through its redirect, and a drop is told by its pages', async () => {
    const { site, audit } = await watchedShop({ findings: [] }, (site) => {
      site.routes['/offer'] = redirect('/p0');
      return { pinnedUrls: [`${site.origin}/offer`] };
    });
    for (const name of PAGES.slice(0, 3))
      site.routes[name] = leaf(name, '<meta name="robots" content="noindex">');
    const mails = await audit();
    expect(headsOf(mails)).toEqual([`${ANN} 1 pinned URL went bad, indexable pages down 43%`]);
    expect(mails[0].text).toContain(`went bad\n  ${site.origin}/p0\n    Noindex`);
  });

  test('a tracked value is told where it differs, and a name that is not extracted is refused', async () => {
    const terms = (days) =>
      `<i>${'We ship in all weathers. '.repeat(8)}Return in ${days} days.</i>`;
    const tea = (price, days, views) =>
      page([], {
        title: 'Tea',
        head: VIEWPORT,
        body: `<b>${price}</b><u>${views}</u>${terms(days)}`,
      });
    const { site, call, audit } = await watchedShop({ extracted: ['b', 'i'] }, (site) => {
      site.routes['/p0'] = tea(5, 30, 1);
      return {
        extractions: ['b', 'i', 'u'].map((name) => ({ name, type: 'CSS', selector: name })),
      };
    });
    await expect(changeAlerts(call, 'shop', { extracted: ['b', 'B'] })).rejects.toThrow(
      'extracts no "B", so that cannot be tracked. It extracts b, i, u.',
    );
    site.routes['/p0'] = tea(5, 30, 2);
    expect(await audit()).toEqual([]);
    site.routes['/p0'] = tea(6, 14, 2);
    const [mail, ...more] = await audit();
    expect([mail.envelope, more]).toEqual([ANN, []]);
    expect(mail.text).toContain(`${site.origin}/p0\n    5 → 6`);
    expect(mail.text).toMatch(/Return in 30 days\. → ….*Return in 14 days\./);
  });

  test('a pinned baseline does not make the same news after every run', async () => {
    const { site, call, first, audit } = await watchedShop();
    await editProject(call, 'shop', { pinnedBaseline: first });
    const counts = [];
    for (const broken of [['/p0'], ['/p0'], ['/p1'], ['/p0', '/p1']]) {
      for (const name of PAGES) site.routes[name] = broken.includes(name) ? GONE : leaf(name);
      counts.push(headsOf(await audit()).join());
    }
    const one = `${ANN} 1 new finding`;
    expect(counts).toEqual([one, '', one, one]);
  });

  test('a spot check and a second analysis send nothing, and a running audit is covered', async () => {
    const { site, smtp, call, start, drive, audit } = await watchedShop({ completed: true });
    site.routes['/p0'] = GONE;
    expect(await audit({}, { isSpotCheck: true })).toEqual([]);
    await changeAlerts(call, 'shop', { enabled: false });
    const runId = await start();
    await changeAlerts(call, 'shop', { enabled: true });
    await notifyAbout(call, await drive(runId));
    expect(smtp.take()).toHaveLength(2);
    await analyseAgain(call.platform, runId, { severities: { TITLE_TOO_LONG: 'error' } });
    await notifyAbout(call, await drive(runId));
    expect([await notifyOwed(call), smtp.take()]).toEqual([[], []]);
  });

  test('an indexability audit tells of its changes, and its owner of a sitemap that breaks off', async () => {
    const { site, smtp, call, drive } = await watchedShop();
    site.routes['/sitemap.xml'] = sitemap([`${site.origin}/p0`]);
    const sample = async () => {
      const settings = { startUrl: site.origin, requestDelayMs: 500 };
      const { run } = await startIndexability(call, { project: 'shop', settings });
      await notifyAbout(call, await drive(run.runId));
      return headsOf(smtp.take());
    };
    expect(await sample()).toEqual([]);
    Object.assign(site.routes, { '/p0': GONE, '/robots.txt': text('User-agent: *\nDisallow: /x') });
    expect(await sample()).toEqual([
      `${ANN} indexable pages down 100%, robots.txt changed, 1 new finding`,
    ]);
    site.routes['/sitemap.xml'] = (request) => void request.destroy();
    expect(await sample()).toEqual([`${OWNER} audit failed`]);
  });

  test("a spot check does not become an empty project's settings", async () => {
    const { site, call, drive } = await watchedShop();
    await addProject(call, { name: 'empty' });
    const settings = { listUrls: [site.origin], external: false, probes: false };
    await drive(
      (await startAudit(call, { project: 'empty', settings, isSpotCheck: true })).run.runId,
    );
    expect((await readProject(call.platform, 'default', 'empty')).settings).toEqual({});
  });

  test("a schedule's trouble is told once, and goes with its project", async () => {
    const { smtp, call } = await watchedShop();
    const project = await readProject(call.platform, 'default', 'shop');
    const news = {
      project,
      person: call.caller.holder,
      key: 'a',
      subject: 'no start',
      sentences: ['No credit.'],
    };
    await Promise.all([tellOwner(call, news), tellOwner(call, news)]);
    await tellOwner(call, {
      ...news,
      key: 'b',
      project: { ...project, alerts: { enabled: false } },
    });
    expect(headsOf(smtp.take())).toEqual([`${OWNER} no start`]);
    await removeProject(call, 'shop');
    expect(await call.platform.records.list('outboxes', { limit: 10 })).toEqual([]);
  });
});

describe('delivery', () => {
  async function worsened(alerts) {
    const shop = await watchedShop(alerts);
    shop.site.routes['/p0'] = GONE;
    return { ...shop, runId: await shop.crawl() };
  }

  test('a rejected recipient blocks nobody, and a retry mails only who is left', async () => {
    const recipients = ['nobody@example.com', BOB, ANN];
    const { smtp, call, runId } = await worsened({ recipients });
    smtp.rejects = { 'nobody@example.com': 550, [BOB]: 451 };
    await expect(notifyAbout(call, runId)).rejects.toThrow(/1 of the messages .* 451 Try again/);
    delete smtp.rejects[BOB];
    await notifyAbout(call, runId);
    await notifyAbout(call, runId);
    expect(smtp.take().map(({ envelope }) => envelope)).toEqual([ANN, BOB]);
    expect(await sentAbout(call, runId)).toMatchObject({
      isOpen: false,
      items: [
        { state: 'refused', attempts: 1, reason: expect.stringContaining('550 No such user') },
        { state: 'sent', attempts: 2, reason: null },
        { state: 'sent', attempts: 1 },
      ],
    });
  });

  test('retries wait, and end', async () => {
    const { smtp, call, runId, skip } = await worsened();
    smtp.rejects[ANN] = 451;
    for (let round = 0; round < 2; round++) await notifyOwed(call);
    expect(await statesOf(call, runId)).toEqual([[ANN, 'pending', 1]]);
    for (let round = 0; round < 9; round++, skip(DAY)) await notifyOwed(call);
    expect(await statesOf(call, runId)).toEqual([[ANN, 'failed', 8]]);
    expect(await call.platform.records.listActive('outboxes')).toEqual([]);
  });

  test('processes that race send each mail once', async () => {
    const { smtp, call, runId } = await worsened({ recipients: [ANN, BOB], started: true });
    await Promise.all([notifyAbout(call, runId), notifyOwed(call), notifyAbout(call, runId)]);
    expect(
      smtp
        .take()
        .map(({ envelope }) => envelope)
        .sort(),
    ).toEqual([ANN, BOB, OWNER]);
  });

  test('what a process died over is sent once its claim has lapsed', async () => {
    const { smtp, call, runId, skip } = await worsened({ recipients: [ANN, BOB] });
    await new Promise((died) => {
      const mailer = { send: () => new Promise(() => died()) };
      void notifyAbout({ ...call, platform: { ...call.platform, mailer } }, runId);
    });
    await notifyOwed(call);
    expect(smtp.take()).toMatchObject([{ envelope: BOB }]);
    skip(6 * MINUTE);
    await notifyOwed(call);
    expect(smtp.take()).toMatchObject([{ envelope: ANN }]);
  });

  test('a result that stays unreadable ends in an error mail', async () => {
    const { smtp, call, runId, skip } = await worsened();
    await call.platform.blobs.removeAll(`results/${runId}/`);
    const faults = [];
    for (let round = 0; round < 7; round++, skip(DAY)) faults.push(...(await notifyOwed(call)));
    expect(faults).toHaveLength(5);
    expect(headsOf(smtp.take())).toEqual([`${OWNER} audit failed`]);
  });

  test('the link opens that report alone, until it is old or sharing ends', async () => {
    const { smtp, call, runId, first, skip } = await worsened();
    await notifyAbout(call, runId);
    const [link] = /https:\S+token=\w+/.exec(smtp.take()[0].text);
    const app = createApp({ log: () => undefined });
    const open = (url) => app.fetch(new Request(url), { service: call, client: '' });
    const report = await open(link);
    expect(report.headers.get('Content-Security-Policy')).toContain('sandbox');
    expect(await report.text()).toContain(runId);
    const wrong = [`${link}0`, link.replace(/\?.*/, ''), link.replace(runId, first)];
    for (const url of wrong) expect((await open(url)).status).toBe(404);
    await changeAlerts(call, 'shop', { shareReport: false });
    expect((await open(link)).status).toBe(404);
    await changeAlerts(call, 'shop', { shareReport: true });
    skip(31 * DAY);
    expect((await open(link)).status).toBe(404);
  });

  test('the SMTP password is sealed, and a wrong one or a missing mailer is named', async () => {
    const { call } = await watchedShop();
    const { platform } = call;
    const smtp = await serveSmtp({ password: 'open sesame' });
    const testWith = async (password) => {
      await replaceInstallation(platform, { mail: { smtp: smtp.url, from: ANN, password } });
      return (await sendTestAlert(call, 'shop')).items[0];
    };
    expect((await testWith('wrong')).reason).toContain('535 Wrong password');
    expect((await testWith({ env: 'NO_SUCH_VARIABLE' })).reason).toContain(
      'NO_SUCH_VARIABLE is not set',
    );
    expect((await testWith('open sesame')).state).toBe('sent');
    expect(headsOf(smtp.take())).toEqual([`${ANN} test alert`, `${OWNER} test alert`]);
    expect(recordFilesOf(platform)).not.toContain('open sesame');
    const shown = maskSecrets(await readInstallation(platform)).mail.password;
    expect([shown, (await testWith(shown)).state]).toEqual(['********', 'sent']);

    const mute = { ...call, platform: { ...platform, mailer: undefined } };
    for (let sent = 4; sent < 10; sent++) {
      expect((await sendTestAlert(mute, 'shop')).items[0].reason).toContain('cannot send mail');
    }
    await expect(sendTestAlert(call, 'shop')).rejects.toThrow('10 test alerts an hour');
  });

  test.each([
    [{ recipients: [`${ANN}\r\nBcc: ${BOB}`] }, /recipients.*one mail address/],
    [{ recipients: [`${ANN}, ${BOB}`] }, /one mail address/],
    [{ recipients: numbered(51, 'a@example.c') }, /50 entries at most/],
    [{ findings: ['TITLE_MISSNG'] }, /nearest is TITLE_MISSING/],
    [{ findings: ['SLOW_PAGE'] }, /depends on load/],
  ])('%j is refused', async (changes, message) => {
    const platform = openLocalPlatform(scratchDir());
    platforms.push(platform);
    const call = { platform, limits: localCallerLimits('serve', {}), caller: LOCAL_CALLER };
    await addProject(call, { name: 'shop' });
    await expect(changeAlerts(call, 'shop', changes)).rejects.toThrow(message);
  });
});

function recordFilesOf({ dataDir }) {
  const names = fs.readdirSync(dataDir).filter((name) => name.startsWith('records.sqlite'));
  return names.map((name) => fs.readFileSync(path.join(dataDir, name), 'latin1')).join();
}

describe('webhooks', () => {
  test("Standard Webhooks' library verifies a request, whose id survives a retry", async () => {
    const { site, call, crawl } = await watchedShop({ recipients: [], started: true });
    const hook = await serveHook();
    const { secret } = await addWebhook(call, 'shop', { name: 'chat', url: hook.url });
    site.routes['/p0'] = GONE;
    const runId = await crawl();
    hook.reply.status = 503;
    await expect(notifyAbout(call, runId)).rejects.toThrow('It answered 503.');
    hook.reply.status = 204;
    await notifyAbout(call, runId);

    const [tried, { body, headers }, ...more] = hook.posts;
    expect([tried.headers['webhook-id'], more]).toEqual([headers['webhook-id'], []]);
    expect(new Webhook(secret).verify(body, headers)).toMatchObject({
      type: 'audit.alert',
      text: expect.stringContaining(`${site.origin}/p0`),
      data: { project: 'shop', runId, news: [{ code: 'BROKEN_INTERNAL_LINK', count: 1 }] },
    });
    expect(() => new Webhook(secret).verify(`${body} `, headers)).toThrow(/signature/);
    const readable = JSON.stringify([await readAlerts(call, 'shop'), await sentAbout(call, runId)]);
    for (const hidden of ['key=hidden', secret]) {
      expect(readable + recordFilesOf(call.platform)).not.toContain(hidden);
    }
  });

  test('a redirect is not followed, and silence is not waited for', async () => {
    const { call } = await watchedShop({ recipients: [] });
    const hook = await serveHook();
    await addWebhook(call, 'shop', { name: 'chat', url: hook.url });
    hook.reply = { status: 307, headers: { location: '/elsewhere' } };
    expect((await sendTestAlert(call, 'shop')).items.at(-1)).toMatchObject({
      state: 'refused',
      reason: 'It answered 307, and redirects are not followed.',
    });
    expect(hook.site.requests).toHaveLength(1);
    hook.reply = null;
    const posting = { url: hook.url, headers: {}, body: '{}', timeoutMs: 50 };
    expect(await call.web.post(PRIVATE_TOO, posting)).toMatchObject({
      failure: { kind: 'timeout' },
    });
  });

  test('the guard judges the address when the webhook is added, and again when it is called', async () => {
    const { call } = await watchedShop({ recipients: [] });
    const hook = await serveHook();
    const dialled = [];
    let address = '10.0.0.1';
    const web = undiciWeb({
      resolve: async () => [address],
      dial: (addresses) => dialled.push(addresses) && net.connect(hook.site.port, '127.0.0.1'),
    });
    const strict = { ...call, web, limits: { ...call.limits, allowPrivate: false } };
    const add = (url) => addWebhook(strict, 'shop', { name: 'chat', url });
    await expect(add('https://chat.test/secret')).rejects.toThrow(
      /^The webhook's URL is on a private/,
    );
    address = '93.184.215.14';
    await expect(add('http://chat.test/')).rejects.toThrow('is plain http');
    await add('https://chat.test/secret');
    address = '10.0.0.1';
    for (const sender of [strict, { ...call, web }]) {
      expect((await sendTestAlert(sender, 'shop')).items.at(-1).reason).toContain(
        'no public address',
      );
    }
    expect(dialled).toEqual([]);
  });
});

// The tests of the walk build on each other: one installation, from empty to in use.
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { htmlPage, smallSite } from '../api/small-site.js';
import { clientOf } from '../support/api.js';
import { describeInBrowser } from '../support/browser.js';
import { startLegwork } from '../support/command.js';
import { longTest } from '../support/long.js';
import { numbered } from '../support/replies.js';
import { scratchDir } from '../support/scratch.js';
import { serveSite, until } from '../support/site.js';
import { openApp } from './app-page.js';
import { expectToServeTheApp } from './served-files.js';

const MARKUP = '<img src=x onerror=alert(1)><b>bold</b>';
const ESCAPED = MARKUP.replaceAll('<', '&lt;');
const PROJECT = '/projects/Tea%20shop';

async function serve(cwd, ...flags) {
  const started = startLegwork(['serve', '--port', '0', '--allow-private', ...flags], {
    cwd,
    timeout: 900_000,
  });
  await until(
    () => started.output.stderr.includes('Alerts are') || started.child.exitCode !== null,
  );
  const [url] = /http:\S+/.exec(started.output.stdout);
  const [link, key] = /http:\S+#key=(\w+)/.exec(started.output.stderr) ?? [];
  const stop = () => started.child.kill() && started.done;
  return { url, link, key, stop, ask: clientOf(url, key) };
}

let home, server;
beforeAll(async () => {
  server = await serve((home = scratchDir()));
});
afterAll(() => server.stop());

test('the command serves the app, under a strict policy', () => expectToServeTheApp(server.url));

describeInBrowser('the web app', (browser) => {
  let app;
  const read = async (at) => (await server.ask(`GET /v1${at}`)).body;
  const focused = () =>
    app.page.evaluate(() => {
      const { activeElement: element } = document;
      return element.matches('main, body')
        ? element.tagName
        : (element.labels?.[0] ?? element).textContent;
    });
  const press = async (...keys) => {
    for (const key of keys) await app.page.keyboard.press(key);
  };
  const tickAll = () =>
    app.page.$$eval('tbody input', (boxes) => boxes.slice(0, 2).forEach((box) => box.click()));
  const closed = () => app.page.waitForSelector('dialog', { hidden: true });
  async function inspect(name, words) {
    await app.see(words);
    expect([name, await app.violations()]).toEqual([name, []]);
    expect(await app.page.$('main img, main b')).toBeNull();
    await app.screenshots(name);
  }

  test('leads from the printed link to a scheduled project with two compared runs', async () => {
    const site = await serveSite({ ...smallSite(), '/cups': htmlPage(ESCAPED, ['/']) });
    app = await openApp(browser(), server.url);
    await app.page.goto(server.link);
    await inspect('empty', 'No projects yet');
    expect(app.page.url()).toBe(`${server.url}/`);

    await app.click('Start an audit');
    await app.fill('Start URL', site.origin);
    await app.fill('Project', 'Tea shop');
    await app.fill('Requests a second', '200');
    await app.click('Advanced');
    await app.click('Check links to other sites');
    await app.click('Start audit');
    await app.see('Pages crawled');
    await app.see('Completed');

    site.routes['/tea/green'] = { status: 404 };
    await app.click('Tea shop');
    await app.click('Schedules');
    await app.click('Add a schedule');
    await app.fill('Time zone', 'Europe/Berlin');
    await inspect('schedule-dialog', 'Start the first run now');
    await app.click('Save the schedule');
    await closed();
    await inspect('schedules', '(Europe/Berlin)');
    await app.click('Overview');
    await app.see('What changed');
    await inspect('project', 'Scheduled');

    const {
      items: [after, before],
    } = await read('/audits');
    const { items: schedules } = await read('/schedules');
    expect(schedules).toMatchObject([
      { id: after.scheduleId, frequency: 'weekly', state: 'active' },
    ]);
    await app.click('Pin as baseline');
    await app.see('Unpin');
    expect(await read(PROJECT)).toMatchObject({ pinnedBaseline: before.runId });
    await tickAll();
    await app.click('Compare');
    await app.see('/tea/green');
    expect(app.page.url()).toBe(
      `${server.url}/audits/${after.runId}/changes?baseline=${before.runId}`,
    );

    await app.visit('/');
    await inspect('projects', `Down ${before.score - after.score}`);
  });

  test('cancels upcoming runs, and sets up alerts', async () => {
    const { upcoming } = await read('/crawl-log');
    await app.click('Crawl log');
    await inspect('log', 'Upcoming');
    await tickAll();
    await app.click('Cancel the ticked runs');
    await app.click('Cancel the runs');
    await closed();
    expect(await read(PROJECT)).toMatchObject({ nextRunAt: upcoming[2].at });

    const hooks = await serveSite({ '/hook': {} });
    await app.visit(`${PROJECT}/alerts`);
    await app.click('Send alerts');
    await app.fill('Recipients', 'ann@example.com, not-an-address');
    app.allow(/status of 400/);
    await app.click('Save the alerts');
    await app.see('must be one mail address');
    await app.fill('Recipients', 'ann@example.com');
    await app.click('Save the alerts');
    await app.see('Saved');
    await app.click('Add a webhook');
    await app.fill('Name', 'chat');
    await app.fill('URL', `${hooks.origin}/hook`);
    await app.click('Add the webhook');
    await app.click('Done');
    await app.click('Send a test alert');
    await inspect('alerts', 'Webhook chat');
    expect(hooks.requests).toMatchObject([{ method: 'POST' }]);
    expect(await read(`${PROJECT}/alerts`)).toMatchObject({
      enabled: true,
      recipients: ['ann@example.com'],
    });
  });

  longTest('previews, runs and downloads a connector, with markup as text', async () => {
    const { origin } = await serveSite({ ...smallSite(), '/cups': htmlPage(ESCAPED, ['/']) });
    await server.ask(`PATCH /v1${PROJECT}`, { settings: { startUrls: [origin] } });
    await app.visit(`${PROJECT}/connectors`);
    await app.click('Keep page content');
    await app.see('No connectors yet');
    await app.click('Run now');
    await app.see('Completed');
    await app.visit(`${PROJECT}/connectors?new`);
    await app.fill('Name', 'headings');
    await app.click('Add a field');
    await app.fill('Field name', 'heading');
    await app.fill('Selector', 'h1');
    await app.click('Preview');
    await inspect('connector-editor', MARKUP);
    await app.click('Save the connector');
    await app.click('Run the connector');
    await app.see('4 added');
    await inspect('connector', MARKUP);

    const downloadPath = scratchDir();
    const session = await browser().target().createCDPSession();
    await session.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath });
    await app.click('Download CSV');
    const file = path.join(downloadPath, 'entities.csv');
    await until(() => fs.existsSync(file) && fs.statSync(file).size > 0);
    expect(fs.readFileSync(file, 'utf8')).toContain('Green tea');
    await app.click('Connectors');
    await inspect('connectors', 'When asked');
  });

  test('follows, pauses, resumes and cancels a throttled run outside projects', async () => {
    const chain = ['/', ...numbered(499)];
    const routes = Object.fromEntries(chain.map((at, index) => [at, htmlPage(at, [`/p${index}`])]));
    const site = await serveSite({ ...routes, [`/?${encodeURI(MARKUP)}`]: routes['/'] });
    const settings = { speed: 2, external: false, probes: false };
    const { runId } = (
      await server.ask('POST /v1/audits', { startUrls: [`${site.origin}/?${MARKUP}`], ...settings })
    ).body;
    await app.visit(`/audits/${runId}`);
    await app.see('Crawling pages');
    // Only now, or the crawl could recover before the view has loaded.
    const refusals = [{ status: 429, headers: { 'retry-after': '2' } }];
    for (const at of Object.keys(routes)) site.routes[at] = () => refusals.pop() ?? routes[at];
    await app.see('Throttled');
    await inspect('live', '429 answers\n1');
    await app.click('Pause');
    await app.see('when it would be cancelled');
    await app.screenshots('paused');
    // The next leg gets no answer, so it stays at its beginning.
    for (const at of Object.keys(routes)) site.routes[at] = () => undefined;
    await app.click('Resume with changes');
    await app.fill('Requests a second', '3');
    await app.click('Resume');
    await closed();
    await app.see('Resuming crawl');
    expect(await read(`/audits/${runId}/settings`)).toMatchObject({ speed: 3 });
    await app.click('Cancel');
    await app.click('Cancel the audit');
    await app.see('cancelled before it finished');

    await app.visit('/audits');
    await inspect('audits', 'Tea shop');
    await app.click('Only those outside projects');
    await app.page.waitForFunction(() => document.querySelectorAll('tbody tr').length === 1);
    await app.see('Cancelled');
  });

  test("refuses one list's cursor in another", async () => {
    const lists = ['/audits?', '/audits?project=Tea%20shop&', '/credits/ledger?', '/crawl-log?'];
    for (const from of lists) {
      const { nextCursor } = await read(`${from}limit=1`);
      for (const to of [...lists, '/projects?', '/schedules?']) {
        const { status } = await server.ask(`GET /v1${to}cursor=${nextCursor}`);
        expect([from, to, status]).toEqual([from, to, from === to ? 200 : 400]);
      }
    }
  });

  test('works by keyboard: the focus follows the view, and stays in a dialog', async () => {
    await app.visit('/credits');
    await inspect('credits', `Spent\n${(await read('/credits/ledger')).items.length}`);
    await press('Tab');
    expect(await focused()).toBe('Skip to the content');
    await press('Tab', 'Tab', 'Tab', 'Tab', 'Tab', 'Enter');
    await app.see('Create a key');
    expect([await app.page.title(), await focused()]).toEqual(['API keys · Legwork', 'MAIN']);
    await press('Tab', 'Tab', 'Enter');
    await app.see('Mail address');
    const stops = [];
    for (let count = 0; count < 7; count += 1) {
      stops.push(await focused());
      await press('Tab');
    }
    expect(stops).toEqual([
      'Holder',
      'Mail address',
      'It reaches',
      'Read-only',
      'Go back',
      'Create the key',
      'Holder',
    ]);
    await press('Escape');
    await closed();
    expect(await focused()).toBe('Create a key');
  });

  test('lets only the operator change the exclusions, and a read-only key nothing', async () => {
    await app.click('Create a key');
    await app.fill('Holder', MARKUP);
    await app.click('Read-only');
    await app.click('Create the key');
    const key = await (await app.field('New key')).evaluate(({ value }) => value);
    await inspect('new-key', 'Copy it now');
    await app.click('Done');
    await inspect('keys', MARKUP);

    await app.click('Installation');
    await app.fill('Excluded hosts', 'social.example\n\n video.example ');
    await app.click('Save the exclusions');
    await inspect('installation', 'Saved');
    await app.see('Up to 200 here, and 500 through the API');

    await app.click('Sign out');
    app.allow(/status of 401/);
    await app.fill('API key', `${key}0`);
    await app.click('Sign in');
    await inspect('sign-in', 'unknown, or has been revoked');
    await app.fill('API key', key);
    await app.click('Sign in');
    await app.see('only the operator changes them');
    expect(await app.page.$eval('textarea:disabled', ({ value }) => value)).toBe(
      'social.example\nvideo.example',
    );
    await app.visit(PROJECT);
    await app.see('Baseline');
    expect(await app.text()).not.toMatch(/Run now|Delete|Unpin|New audit/);

    await server.ask(`DELETE /v1/keys/${key.split('_')[1]}`);
    await app.click('Credits');
    await app.see('no longer works');
  });

  test('renames a project, and deletes it once its name is typed', async () => {
    await app.visit(`${PROJECT}/settings#key=${server.key}`);
    app.allow(/status of 400/);
    await app.fill('Name', MARKUP);
    await app.click('Save');
    await app.see(`${JSON.stringify(MARKUP)} cannot name a project`);
    await app.fill('Name', 'Tea house');
    await app.fill('Description', MARKUP);
    await app.click('Save');
    await app.see('Tea house');
    await inspect('settings', MARKUP);
    await app.click('Delete…');
    await app.fill('Type its name to confirm', 'Tea');
    await press('Enter');
    await app.screenshots('delete');
    expect((await read('/projects')).items).toHaveLength(1);
    await app.fill('Type its name to confirm', 'Tea house');
    await app.click('Delete the project');
    await app.see('No projects yet');

    app.allow(/status of 404/);
    await app.visit(PROJECT);
    await inspect('not-found', 'Go to your projects');
    await app.page.close();
  });
});

longTest("each start replaces the link's key, and --no-link removes it", async () => {
  const statusOf = async (key) => (await clientOf(server.url, key)('GET /v1/me')).status;
  const restart = async (...flags) => {
    const { key } = server;
    await server.stop();
    server = await serve(home, ...flags);
    return key;
  };
  expect(await statusOf(await restart('--max-pages', '1000'))).toBe(401);
  const { items } = (await server.ask('GET /v1/keys')).body;
  expect(items.filter(({ name }) => name === 'Operator')).toHaveLength(1);
  expect((await server.ask('GET /v1/me')).body.limits).toMatchObject({ formMaxPages: 1000 });
  expect([await statusOf(await restart('--no-link')), server.link]).toEqual([401, undefined]);
});

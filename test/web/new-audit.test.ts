import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { SettingsObject } from '../../lib/settings/settings.js';
import { SETTINGS } from '../../lib/web/new-audit/fields.js';
import { clientOf, ended, serveApi } from '../support/api.js';
import { describeInBrowser } from '../support/browser.js';
import { page } from '../support/replies.js';
import { scratchDir } from '../support/scratch.js';
import { serveSite } from '../support/site.js';
import { openApp } from './app-page.js';

test("the form's defaults are the API's", () => {
  const defaults = SettingsObject.parse({});
  const at = (name) => name.split('.').reduce((holder, key) => holder?.[key], defaults) ?? null;
  for (const [name, { byDefault }] of Object.entries(SETTINGS))
    expect([name, byDefault]).toEqual([name, at(name)]);
});

describeInBrowser('the New audit form', (browser) => {
  let server, key, ask;
  beforeAll(async () => {
    server = await serveApi();
    key = await server.keyFor();
    ask = clientOf(server.url, key);
  });
  afterAll(() => server.close());

  const shop = () =>
    serveSite({
      '/': page(['/tea', '/search']),
      '/old': { status: 301, headers: { location: '/' } },
      '/tea': { body: '<title>Tea</title><p class="price">&lt;b>4.50</p> Sold out' },
      '/search': page([]),
    });
  async function settingsOfTheRun(app) {
    await app.page.waitForFunction(() => location.pathname.startsWith('/audits/'));
    const runId = new URL(app.page.url()).pathname.split('/')[2];
    await app.page.close();
    const audit = await ended(ask, runId);
    return { audit, settings: (await ask(`GET /v1/audits/${runId}/settings`)).body };
  }

  test('checks the URL as it is typed, and needs only that and one click', async () => {
    const { origin } = await shop();
    const app = await openApp(browser(), server.url, key, '/new');
    await app.fill('Start URL', 'ftp://example.com');
    await app.see('is not an http or https URL');
    await app.fill('Start URL', `${origin}/old`);
    await app.see(`It redirects to ${origin}/, which answers with status 200.`);
    expect(await app.violations()).toEqual([]);
    await app.screenshots('new-basics');
    await app.click('Start audit');
    const { audit, settings } = await settingsOfTheRun(app);
    expect(audit).toMatchObject({ state: 'completed', project: '127.0.0.1' });
    expect(settings).toMatchObject({ maxPages: 200 });
  });

  test('tries rules and extractions, names what is wrong, and starts with every tab', async () => {
    const { origin } = await shop();
    const app = await openApp(browser(), server.url, key, '/new');
    app.allow(/status of 400/);
    await app.fill('Start URL', origin);
    await app.fill('Project', 'shop');
    await app.fill('Requests a second', 'max');
    await app.fill('Page limit', '201');
    await app.click('Start audit');
    await app.see('Page limit: Stops at 200 here.');
    await app.fill('Page limit', '20');

    await app.click('Run JavaScript');
    await app.see('I may crawl this site, and I bear the cost');
    await app.click('Start audit');
    await app.see('To run JavaScript, accept its terms under Basics.');
    await app.screenshots('new-consent');
    await app.click('Run JavaScript');

    const list = path.join(scratchDir(), 'urls.csv');
    fs.writeFileSync(list, 'name,url\nTea,/tea\nOdd,mailto:a@example.com\n');
    await (await app.field('Or upload a list')).uploadFile(list);
    await app.see('urls.csv has 1 URL.');
    await app.see('Rows that are left out: 1.');

    await app.click('Advanced');
    await app.click('Check links to other sites');
    await app.fill('Extra headers', 'X-Preview: yes');
    await app.fill('Other settings', '{"maxResources": 7}');
    expect(await app.violations()).toEqual([]);
    await app.screenshots('new-advanced');

    await app.click('Crawl rules');
    await app.fill('Never crawl', '/search\nregex:(');
    await app.click('Basics');
    await app.click('Start audit');
    await app.see('Never crawl: Entry 2: ');
    await app.fill('Never crawl', '/search');
    await app.fill('Remove parameters', 'utm_*');
    await app.fill('Test URLs', '/tea?utm_source=mail\n/search');
    await app.see(`Crawled ${origin}/tea\n`);
    await app.see('See "Never crawl".');
    expect(await app.violations()).toEqual([]);
    await app.screenshots('new-rules');

    await app.click('Extraction');
    await app.click('Add extraction');
    await app.fill('Name', 'price');
    await app.fill('Selector', '.price');
    await app.click('Add content match');
    await app.fill('Match name', 'gone');
    await app.fill('Text', 'sold out');
    await app.fill('Try on one page', '/tea');
    await app.click('Try');
    await app.see('<b>4.50');
    await app.see('Count: 1');
    expect(await app.violations()).toEqual([]);
    await app.screenshots('new-extraction');

    await app.click('Schedule and alerts');
    await app.click('Send alerts');
    await app.fill('Recipients', 'seo@example.com');
    expect(await app.violations()).toEqual([]);
    await app.screenshots('new-schedule');
    await app.click('Start audit');

    expect((await settingsOfTheRun(app)).settings).toMatchObject({
      maxPages: 20,
      speed: 'max',
      render: false,
      external: false,
      maxResources: 7,
      listUrls: [`${origin}/tea`],
      exclude: ['/search'],
      removeParams: ['utm_*'],
      staging: { headers: { 'X-Preview': '********' } },
      extractions: [{ name: 'price', type: 'CSS', selector: '.price' }],
      matches: [{ name: 'gone', type: 'contains', pattern: 'sold out' }],
    });
    const alerts = (await ask('GET /v1/projects/shop/alerts')).body;
    expect(alerts).toMatchObject({ enabled: true, recipients: ['seo@example.com'] });
  });

  test("edits a project's settings, and leaves alone what was not touched", async () => {
    const settings = {
      startUrls: ['https://tea.example/'],
      sitemapUrls: ['https://tea.example/all.xml'],
      maxPages: 400,
      exclude: ['/search'],
      staging: { basicAuth: { user: 'preview', password: 'secret' } },
    };
    await ask('POST /v1/projects', { name: 'tea', settings });
    const app = await openApp(browser(), server.url, key, '/new?project=tea&tab=rules');
    const shown = await app.field('Never crawl');
    expect(await shown.evaluate(({ value }) => value)).toBe('/search');
    await app.fill('Never crawl', '');
    await app.click('Basics');
    await app.fill('RSS or Atom feeds', 'https://tea.example/feed');
    await app.click('Save settings');
    await app.page.waitForFunction(() => location.pathname.startsWith('/projects/'));
    expect((await ask('GET /v1/projects/tea')).body.settings).toMatchObject({
      ...settings,
      feedUrls: ['https://tea.example/feed'],
      exclude: [],
      staging: { basicAuth: { password: '********' } },
    });
  });
});

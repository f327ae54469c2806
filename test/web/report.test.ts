import fs from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { parse } from 'csv-parse/sync';
import { serveDemoShop } from '../../lib/cli/demo-shop/server.js';
import { writeResultFile } from '../../lib/results/write.js';
import { archiveRun } from '../../lib/service/retention/archive.js';
import { readRun } from '../../lib/service/runs.js';
import { replyCheckerFor } from '../api/described.js';
import { run as runInfo } from '../results/sample-audit.js';
import { audited, clientOf, ended, serveApi } from '../support/api.js';
import { describeInBrowser } from '../support/browser.js';
import { IS_LONG, longTest } from '../support/long.js';
import { page } from '../support/replies.js';
import { scratchDir } from '../support/scratch.js';
import { serveSite } from '../support/site.js';
import { openApp } from './app-page.js';
import { largeAnalysis, MARKUP, serveOddSite } from './report-sites.js';

/** axe-core takes about a second a view, so the others wait for the long run. */
const ALWAYS_AUDITED = ['overview', 'pages-filtered'];

describeInBrowser('the report in the web app', (browser) => {
  let server, ask, app, shop, odd, downloads;
  const runs = {};

  beforeAll(async () => {
    [server, shop, odd] = await Promise.all([serveApi(), serveDemoShop(), serveOddSite()]);
    const key = await server.keyFor();
    ask = clientOf(server.url, key);
    const settings = {
      project: 'Odd site',
      startUrls: [odd.site.origin, odd.blog.origin],
      extractions: [{ name: 'price', type: 'CSS', selector: '.price' }],
      matches: [{ name: 'shipping', type: 'contains', pattern: 'Versand' }],
    };
    const indexability = { startUrl: odd.site.origin, requestDelayMs: 500 };
    runs.shop = await audited(ask, { startUrls: [shop.origin], project: 'Tea shop' });
    runs.first = await audited(ask, settings);
    odd.site.routes['/docs/api/two'] = page(['/docs/api/one'], { title: 'Renamed call' });
    runs.second = await audited(ask, settings);
    odd.site.routes['/de'].headers = { 'x-robots-tag': 'noindex' };
    runs.odd = await audited(ask, settings);
    if (IS_LONG)
      runs.sample = await ended(ask, (await ask('POST /v1/indexability', indexability)).body.runId);

    app = await openApp(browser(), server.url, key, `/audits/${runs.shop.runId}`);
    app.allow(/status of 400/);
    downloads = scratchDir();
    const session = await browser().target().createCDPSession();
    await session.send('Browser.setDownloadBehavior', {
      behavior: 'allow',
      downloadPath: downloads,
    });
  });
  afterEach(() => expect(server.faults).toEqual([]));
  afterAll(() => Promise.all([server.close(), shop.close()]));

  /** As a link does, without loading the app again. */
  async function go({ runId }, view = '') {
    await app.page.evaluate((to) => {
      history.pushState(null, '', to);
      dispatchEvent(new Event('popstate'));
    }, `/audits/${runId}${view}`);
    await app.settled();
  }
  const texts = async (selector) => {
    await app.settled();
    return app.page.$$eval(selector, (all) => all.map((each) => each.textContent.trim()));
  };
  const firstCells = () => texts('.report-view tbody td:first-child > .url');
  const address = async () =>
    Object.fromEntries(new URLSearchParams(await app.page.evaluate(() => location.search)));
  async function saved(name) {
    const file = path.join(downloads, name);
    while (!fs.existsSync(file)) await new Promise((resolve) => setTimeout(resolve, 20));
    return fs.readFileSync(file);
  }
  /** The view is accessible, and nothing from the site has become an element or a script's link. */
  async function inspect(name) {
    await app.settled();
    if (IS_LONG || ALWAYS_AUDITED.includes(name))
      expect([name, await app.violations()]).toEqual([name, []]);
    const intruders = await app.page.evaluate(() => [
      ...('ran' in window ? ['a script ran'] : []),
      ...[
        ...document.querySelectorAll(
          'main :is(img, script, b, [style], a:not([href^="/"], [href^="http"]))',
        ),
      ].map((each) => each.outerHTML),
    ]);
    expect(intruders).toEqual([]);
    await app.screenshots(`report-${name}`);
  }

  test('leads from the top fixes to a finding, its evidence and its page', async () => {
    await app.see('Top fixes');
    expect((await texts('.health .figure'))[0]).toBe(String(runs.shop.score));
    await inspect('overview');
    await go(runs.shop, '/fixes');
    await inspect('fixes');
    await app.click((await texts('.report-view tbody a'))[0]);
    await app.see('Fix 1:');

    await go(runs.shop, '/findings');
    await inspect('findings');
    await app.page.click('a[href$="code=BROKEN_INTERNAL_LINK"]');
    await app.see('How to fix it');
    expect(await texts('.findings .subject .url')).toEqual([`${shop.origin}/privacy`]);
    await inspect('finding');
    await app.click(`${shop.origin}/privacy`);
    await app.see('Click path');
    expect(await texts('.click-path .url')).toEqual(['/ (home page)', '/privacy']);
    expect(await texts('[aria-label=Inlinks] tbody td:nth-child(2)')).toContain('Privacy');
  });

  test('keeps the explorer’s filters, order and columns in the address, and exports them', async () => {
    await go(runs.shop, '/pages');
    await inspect('pages');
    await go(runs.odd, '/pages');
    await app.fill('Subdomain', new URL(odd.blog.origin).host);
    expect(await firstCells()).toEqual([`${odd.blog.origin}/`]);
    await app.click('Clear all filters');
    await app.fill('Search', 'CALL');
    await app.settled();
    await app.click('Inlinks');
    await app.click('Inlinks');
    expect(await firstCells()).toEqual(['/docs/api/two', '/docs/api/one']);
    await app.click('Clear all filters');
    await app.fill('Status', '4xx');
    await app.fill('Health', 'error');
    expect(await firstCells()).toEqual(['/docs/gone']);

    await go(runs.odd, '/pages?columns=title&sort=url');
    await app.click('Columns');
    await app.click('Extracted: price');
    await inspect('columns');
    await app.click('Done');
    await app.click('Add a condition');
    await app.fill('Field', 'extracted.price');
    await app.fill('Test', 'has a value');
    await app.click('Add');
    expect(await address()).toMatchObject({ extractedPresent: 'price', sort: 'url' });
    await app.page.reload();
    expect(await texts('tbody td:last-child')).toEqual(['9 Euro', MARKUP]);
    await inspect('pages-filtered');
    await app.click('Export CSV');
    expect(parse(await saved('pages-filtered.csv'), { bom: true })).toEqual([
      ['URL', 'Title', 'Extracted: price'],
      [`${odd.site.origin}/de`, 'Startseite', '9 Euro'],
      [odd.oddUrl, `'=1+1 ${MARKUP}`, MARKUP],
    ]);

    await go(runs.odd, '/pages?colour=red');
    await app.see('There is no parameter "colour"');
    await app.click('Remove: Colour: red');
    expect(await firstCells()).toHaveLength(runs.odd.pagesCrawled);
  });

  test('shows a page, and a URL that is none, with the site’s markup as text', async () => {
    await go(runs.odd, `/page?${new URLSearchParams({ url: odd.oddUrl })}`);
    expect(await texts('.facts dd')).toContain(`=1+1 ${MARKUP}`);
    expect(await texts('[aria-label=Inlinks] tbody td:nth-child(2)')).toContain(MARKUP);
    expect(await texts('[aria-label=Outlinks] tbody .url')).toEqual(['/ (home page)']);
    await inspect('page');
    await go(runs.odd, '/page?url=javascript:window.ran=1');
    await app.see('javascript:window.ran=1');
    expect(await texts('a[href^=javascript]')).toEqual([]);

    await go(runs.odd, '/coverage');
    await app.see('Answered by a bot challenge');
    expect(await texts('.urls > li > .url')).toEqual(
      ['/busy', '/private'].map((each) => odd.site.origin + each),
    );
    expect(await app.text()).not.toContain('--ignore-robots');
    await inspect('coverage');
    await app.fill('What became of a URL?', '/private');
    await app.click('Look it up');
    await app.see('Not crawled: Disallowed by robots.txt');
  });

  test('has tabs for redirects, canonicals, hreflang, resources and custom searches', async () => {
    await go(runs.odd, '/redirects');
    await inspect('redirects');
    await app.fill('Kind', 'chain');
    expect(await texts('.chain .badge')).toEqual(['301', '302', '404']);
    await go(runs.shop, '/canonicals?problem=some');
    expect(await firstCells()).toEqual(['/teas/tieguanyin']);
    await inspect('canonicals');
    await go(runs.odd, '/hreflang');
    expect(await texts('tbody td:nth-child(2)')).toEqual(['de', MARKUP]);
    await inspect('hreflang');
    await go(runs.shop, '/resources?answer=broken&kind=image');
    expect(await firstCells()).toEqual(['/images/genmaicha.svg']);
    await inspect('resources');

    await go(runs.odd, '/search');
    await app.fill('Words', 'brew');
    expect(await texts('.urls .url')).toEqual(['/docs/api/one']);
    await inspect('search');
    await app.click('Match: shipping 1');
    expect(await firstCells()).toEqual(['/de']);
    await app.click('Extraction: price 2');
    await app.fill('Value contains', 'onerror');
    expect(await texts('tbody td:last-child')).toEqual([MARKUP]);
    await inspect('extraction');
  });

  test('draws the structure, which the keyboard can go down', async () => {
    await go(runs.shop, '/structure');
    await inspect('structure');
    await go(runs.odd, '/structure');
    await app.page.focus('[aria-label="The site’s structure"]');
    const focused = () => app.page.evaluate(() => document.activeElement.firstChild.textContent);
    await app.page.keyboard.press('Tab');
    expect(await focused()).toContain(odd.site.origin);
    await app.page.keyboard.press('Tab');
    expect(await focused()).toMatch(/^\/docs, 4 pages: 1 with errors, /);
    await app.screenshots('report-structure-hosts');
    await app.page.keyboard.press('Enter');
    expect(await firstCells()).toEqual(['/api', '/gone', 'Its own page']);
    await app.click('Show in Pages');
    expect(await firstCells()).toEqual(['/docs/', '/docs/api/one', '/docs/api/two', '/docs/gone']);
  });

  test('gets answers that the API’s document describes', async () => {
    const checked = clientOf(
      server.url,
      await server.keyFor(),
      replyCheckerFor((await ask('GET /v1/openapi.json')).body),
    );
    const status = async (path) =>
      (await checked(`GET /v1/audits/${runs.odd.runId}/${path}`)).status;
    for (const path of ['breakdown', 'structure', 'redirects', 'pages?withFindings=true'])
      expect(await status(path)).toBe(200);
    for (const path of ['structure?section=docs', 'pages?code=NONE', 'pages?health=ill'])
      expect(await status(path)).toBe(400);
  });

  test('compares any two audits, and charts a project’s', async () => {
    await go(runs.odd, '/changes');
    expect((await texts('.pills bdi')).join()).toMatch(/Indexability changed/);
    expect(await texts('.pills bdi')).not.toContain('Title changed');
    await app.fill('From', runs.first.runId);
    await app.click('Title changed 1');
    await app.see('Second call → Renamed call');
    expect(await address()).toEqual({ baseline: runs.first.runId, kind: 'title' });
    await inspect('changes');

    await go(runs.odd, '/trends');
    const indexable = [runs.odd, runs.second, runs.first].map((run) => String(run.pagesIndexable));
    expect(await texts('tbody td:nth-child(4)')).toEqual(indexable);
    expect(await texts('.trend circle')).toHaveLength(6 * 3);
    await inspect('trends');
  });

  test('mutes a finding in the audit and its project, shows the effect, and unmutes it', async () => {
    const { error } = runs.shop.findingsBySeverity;
    const projectsRules = async () =>
      (await ask(`GET /v1/projects/${runs.shop.projectId}`)).body.settings.mute;
    await go(runs.shop, '/findings?code=PAGE_SERVER_ERROR');
    await app.page.click('.row-action button');
    await app.fill('Reason', MARKUP);
    await inspect('mute');
    await app.click('Mute');
    await app.see(`Errors ${error} → ${error - 1}`);
    await app.see('No findings here');
    expect(await projectsRules()).toEqual([
      { code: 'PAGE_SERVER_ERROR', urls: [`exact:${shop.origin}/gift-cards`], reason: MARKUP },
    ]);
    await app.click('Muted 1');
    await app.see(`Muted because: ${MARKUP}`);
    await inspect('muted');
    await app.page.click('tbody button');
    await app.click('Unmute');
    await app.see(`Errors ${error - 1} → ${error}`);
    await app.see('Nothing is muted');
    expect(await projectsRules()).toEqual([]);
    await app.click('Dismiss');
  });

  test('saves the output files and a sitemap', async () => {
    await go(runs.shop, '/downloads');
    const { items } = (await ask(`GET /v1/audits/${runs.shop.runId}/files`)).body;
    expect(await texts('tbody button')).toEqual(items.map(({ name }) => name));
    await inspect('downloads');
    await app.click('result.sqlite');
    expect((await saved('result.sqlite')).toString('latin1', 0, 15)).toBe('SQLite format 3');
    await app.click('Sitemap');
    await inspect('sitemap');
    await app.click('Download sitemaps.zip');
    expect((await saved('sitemaps.zip')).includes('sitemap-1.xml')).toBe(true);
  });

  longTest(
    'has views for an archived, a partial, an expired and an indexability audit',
    async () => {
      const { platform } = server.service;
      const partial = await audited(ask, { startUrls: [shop.origin], maxPages: 3 });
      await archiveRun(platform, await readRun(platform, partial.runId), partial);
      await go(partial);
      await app.see('This audit is archived');
      await inspect('archived');
      await app.click('Restore');
      await app.see('covers only part of the site');
      await app.screenshots('report-partial');
      await app.click('Extend this audit');
      await app.fill('Pages in all', '5');
      await app.click('Extend');
      await app.see('It crawled 5 of');

      await platform.blobs.removeAll(`results/${partial.runId}/`);
      await go(partial);
      await app.see('Its result has expired or was removed');
      await inspect('no-report');

      await go(runs.sample);
      await app.see('Baseline created');
      expect(await texts('.findings .subject .url')).toEqual([`${odd.site.origin}/de`]);
      await inspect('indexability');
    },
  );

  longTest('sets a page’s source against what was rendered', async () => {
    const body = '<script>document.title = "After"</script>';
    const site = await serveSite({ '/': page([], { title: 'Before', body }) });
    const run = await audited(ask, {
      startUrls: [site.origin],
      render: true,
      acceptRenderTerms: true,
    });
    await go(run, '/page?url=/');
    const cells = await texts('[aria-label="Source against rendered"] tbody tr:first-child td');
    expect(cells).toEqual(['Title', 'Differs', 'Before', 'After']);
    await inspect('rendered');
  });

  longTest('lists what became of a migration’s old URLs', async () => {
    const migration = ['/delivery', '/privacy'].map((old) => ({ from: shop.origin + old }));
    await go(await audited(ask, { migration }), '/migration');
    expect((await texts('tbody td:nth-child(2) .badge')).sort()).toEqual(['Lost', 'Moved']);
    await inspect('migration');
  });

  longTest(
    'explores 100,000 pages with a bounded page and a request a step',
    async () => {
      const { platform } = server.service;
      const run = await audited(ask, { startUrls: [shop.origin], maxPages: 1 });
      const { runId, resultKey } = await readRun(platform, run.runId);
      await platform.blobs.putFile(resultKey, (file) => {
        writeResultFile(file, runInfo({ runId }), largeAnalysis(100_000));
      });
      await go(run, '/pages');
      await app.see('50 of 100,000 pages');

      const replies = [];
      app.page.on('response', (response) => replies.push(response.buffer()));
      async function step(act, expected) {
        await act();
        await app.see(expected);
        await app.settled();
        const sizes = (await Promise.all(replies.splice(0))).map(({ length }) => length);
        expect(sizes).toHaveLength(1);
        expect(sizes[0]).toBeLessThan(200_000);
        expect(await app.page.$$eval('*', (all) => all.length)).toBeLessThan(2500);
      }
      await step(() => app.click('Next'), 'Item 99\n');
      await step(() => app.click('Inlinks'), 'Item 99999');
      await step(() => app.fill('Health', 'error'), '50 of 10,000 pages');
      await step(() => app.fill('Search', 'item 7777'), '1 page');
      await step(() => app.click('Structure'), '100,000 pages');
      await step(() => app.click('/aisle-0'), '1,900 smaller parts');
    },
    300_000,
  );
});

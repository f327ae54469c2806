import { expect, test } from '@jest/globals';
import { serveApi } from '../support/api.js';
import { describeInBrowser } from '../support/browser.js';
import { openApp } from './app-page.js';

describeInBrowser('the web app', (browser) => {
  test('signs in by a link', async () => {
    const server = await serveApi();
    const app = await openApp(browser(), server.url, await server.keyFor(), '/new');
    await app.see('Sign out');
    expect(app.page.url()).toBe(`${server.url}/new`);
    expect(await app.violations()).toEqual([]);
    await app.screenshots('new');
    await server.close();
  });
});

import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { afterEach, expect } from '@jest/globals';
import type { Browser } from 'puppeteer-core';

const AXE = fs.readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const DESKTOP = { width: 1280, height: 800 };
const PHONE = { width: 390, height: 800 };
const CONTROLS = 'a, button, summary, label';

const complaints: string[] = [];
afterEach(() => expect(complaints.splice(0)).toEqual([]));

/**
 * A tab on the built app, signed in where there is a key. A console error, an uncaught error or a
 * violation of the content security policy fails the test. `allow(/status of 404/)` excuses some.
 */
export async function openApp(browser: Browser, url: string, key?: string, at = '/') {
  const page = await browser.newPage();
  const allowed: RegExp[] = [];
  const complain = (text) => allowed.some((each) => each.test(text)) || complaints.push(text);
  page.on('console', (message) => message.type() === 'error' && complain(message.text()));
  page.on('pageerror', (error) => complain(String(error)));
  page.setDefaultTimeout(60_000);
  await page.evaluateOnNewDocument(() =>
    addEventListener('securitypolicyviolation', (event) =>
      console.error(`CSP: ${event.violatedDirective} ${event.blockedURI}`),
    ),
  );
  await page.setViewport(DESKTOP);
  await page.goto(`${url}${at}${key ? `#key=${key}` : ''}`);

  const text = () => page.evaluate(() => document.body.innerText);
  const scheme = (value) => page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value }]);
  const waitFor = (what: string, find, ...given) =>
    page.waitForFunction(find, { polling: 50 }, ...given).catch(async () => {
      throw new Error(`No ${what} at ${page.url()}:\n${await text()}\n${complaints.join('\n')}`);
    });
  /** Within the open dialog, if there is one. The last wins, as the bar repeats some names. */
  const named = async (selector: string, name: string) => {
    const find = (selector, name) =>
      [...(document.querySelector('dialog[open]') ?? document).querySelectorAll(selector)].findLast(
        (each) =>
          (each.getAttribute('aria-label') ?? each.textContent).trim() === name &&
          each.checkVisibility() &&
          !each.matches(':disabled, [aria-disabled=true]'),
      );
    return (await waitFor(`control "${name}"`, find, selector, name)).asElement();
  };
  const field = async (label: string) =>
    (await (await named('label', label)).evaluateHandle((each) => each.control)).asElement();
  const settled = () =>
    waitFor(
      'end of loading',
      () => document.querySelector('h1') && !document.querySelector('.loading, [aria-busy=true]'),
    );

  return {
    page,
    text,
    field,
    settled,
    allow: (pattern: RegExp) => allowed.push(pattern),
    /** Loads the address anew, as a reload does. */
    visit: (to: string) => page.goto(url + to).then(settled),
    see: (words: string) =>
      waitFor(`text "${words}"`, (words) => document.body.innerText.includes(words), words),
    /** A link, button, summary or label, by its whole text or its aria-label. */
    click: async (name: string) => (await named(`${CONTROLS}, input`, name)).click(),
    /** Sets a text field or a select, by its label. */
    async fill(label: string, value: string) {
      await (
        await field(label)
      ).evaluate((control, value) => {
        control.focus();
        control.value = value;
        for (const type of ['input', 'change'])
          control.dispatchEvent(new Event(type, { bubbles: true }));
      }, value);
    },

    /** axe-core's serious and critical violations. Only contrast can differ in the dark. */
    async violations() {
      await settled();
      if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(AXE);
      const found = [];
      for (const [name, options] of [
        ['dark', { runOnly: ['color-contrast', 'link-in-text-block'] }],
        ['light', {}],
      ]) {
        await scheme(name);
        const run = (options) =>
          window.axe
            .run({ ...options, resultTypes: ['violations'] })
            .then(({ violations }) =>
              violations
                .filter(({ impact }) => impact === 'serious' || impact === 'critical')
                .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
            );
        found.push(...(await page.evaluate(run, options)).map((each) => `${name}, ${each}`));
      }
      return found;
    },

    /** Writes NAME.png, NAME-dark.png and NAME-phone.png, if LEGWORK_SCREENSHOTS names a folder. */
    async screenshots(name: string) {
      const folder = process.env.LEGWORK_SCREENSHOTS;
      if (!folder) return;
      fs.mkdirSync(folder, { recursive: true });
      await settled();
      for (const [suffix, colours, viewport] of [
        ['-phone', 'light', PHONE],
        ['-dark', 'dark', DESKTOP],
        ['', 'light', DESKTOP],
      ]) {
        await scheme(colours);
        await page.setViewport(viewport);
        await page.screenshot({ path: path.join(folder, `${name}${suffix}.png`), fullPage: true });
      }
    },
  };
}

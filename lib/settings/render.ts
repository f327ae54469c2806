import { z } from 'zod';
import { RENDER_TERMS } from '../facts/render.js';
import { flag, listOf, optionalText, Pattern, seconds, whole } from './fields.js';

/** They decide what a rendered page looks like. */
const RENDER_VIEW_SETTINGS = {
  render: flag(false, 'Load each page in Chromium, and judge what its scripts make of it.'),
  renderViewport: z
    .enum(['mobile', 'desktop'], { error: 'must be "mobile" or "desktop"' })
    .default('mobile')
    .describe('`mobile` is 412 by 915 pixels with touch, and `desktop` 1350 by 940.'),
  renderWaitFor: optionalText(
    'A selector to wait for, in place of quiet: `css:#app h1` or `xpath://h1`.',
  ),
  renderWaitSeconds: seconds(600)
    .default(10)
    .describe('The longest wait for quiet or the selector. The page is then taken as it stands.'),
  renderBlock: listOf(Pattern, 'The browser requests no URL that matches one of these patterns.'),
  renderBlockTrackers: flag(false, 'The browser requests nothing from analytics and ad hosts.'),
};

/** The same for runs whose pages look the same. */
export function renderViewOf(settings: Record<keyof typeof RENDER_VIEW_SETTINGS, unknown>): string {
  const names = Object.keys(RENDER_VIEW_SETTINGS) as (keyof typeof RENDER_VIEW_SETTINGS)[];
  return settings.render === true ? JSON.stringify(names.map((name) => settings[name])) : '';
}

export const RENDER_SETTINGS = {
  ...RENDER_VIEW_SETTINGS,
  acceptRenderTerms: flag(false, `Needed with \`render\`. It says: "${RENDER_TERMS}"`),
  renderTabs: whole(1)
    .max(16, { error: 'must be at most 16' })
    .default(4)
    .describe('Pages in the browser at once, within `concurrency`.'),
  browserPath: optionalText(
    'The Chromium or Chrome to run. By default `CHROME_PATH`, or else the first on `PATH`.',
  ),
};

export const RENDER_THRESHOLDS = {
  renderWords: whole(1)
    .default(100)
    .describe('The fewest words of main content at which scripts count as adding or losing it.'),
  fragmentRoutes: whole(1).default(3).describe('This many `#/` links show fragment routing.'),
};

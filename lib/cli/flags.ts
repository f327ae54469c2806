import { Option } from 'commander';
import type { SettingsInput } from '../settings/settings.js';
import { extractionFromFlag, matchFromFlag } from './extraction/flags.js';

type Setting = keyof SettingsInput;

interface SettingFlag {
  setting: Setting;
  syntax: string;
  help: string;
  /** For a flag without a value: what it sets. */
  sets?: boolean;
  /** A list is given by repeating the flag. Without this, a value that looks like a number is one. */
  takes?: 'text' | 'list';
  /** Reads an entry of a list that is not plain text. */
  read?: (text: string) => unknown;
}

// prettier-ignore
const FLAG_GROUPS: Record<string, SettingFlag[]> = {
  'Sources:': [
    { setting: 'sitemapUrls', syntax: '--sitemap <url>', takes: 'list', help: 'crawl the URLs of this sitemap (repeatable)' },
    { setting: 'feedUrls', syntax: '--feed <url>', takes: 'list', help: 'crawl the items of this RSS or Atom feed (repeatable)' },
    { setting: 'listFile', syntax: '--list <file>', takes: 'text', help: 'crawl the URLs in this CSV, TSV, text or xlsx file' },
    { setting: 'listColumn', syntax: '--list-column <name|n>', takes: 'text', help: "the list's column of URLs (default: found by itself)" },
    { setting: 'sitemaps', syntax: '--no-sitemaps', sets: false, help: "do not look for the site's own sitemaps" },
    { setting: 'maxSitemaps', syntax: '--max-sitemaps <n>', help: 'read at most this many sitemap files (default: 1000)' },
    { setting: 'maxSitemapEntries', syntax: '--max-sitemap-entries <n>', help: 'read no further sitemap after this many entries (default: by the page limit)' },
    { setting: 'trustLastmod', syntax: '--trust-lastmod', sets: true, help: "do not request pages that a sitemap says are unchanged since the project's last run" },
  ],
  'Scope:': [
    { setting: 'maxPages', syntax: '--max-pages <n>', help: 'stop after this many pages (default: no limit)' },
    { setting: 'maxDepth', syntax: '--max-depth <n|all|given>', help: 'follow links this many clicks from the start (default: all, or without a start URL only the URLs given)' },
    { setting: 'include', syntax: '--include <pattern>', takes: 'list', help: 'crawl only what matches a /prefix, URL, *wildcard or regex:EXPRESSION (repeatable)' },
    { setting: 'exclude', syntax: '--exclude <pattern>', takes: 'list', help: 'never request what matches this pattern (repeatable)' },
    { setting: 'removeParams', syntax: '--remove-params <list>', takes: 'list', help: 'take these query parameters out of URLs: names with commas between, or *' },
    { setting: 'obeyRobots', syntax: '--ignore-robots', sets: false, help: 'also request what robots.txt disallows' },
    { setting: 'robotsTxtFile', syntax: '--robots-txt <file>', takes: 'text', help: 'use this draft in place of the live robots.txt' },
    { setting: 'followNofollow', syntax: '--follow-nofollow', sets: true, help: 'also follow nofollow links' },
    { setting: 'external', syntax: '--no-external', sets: false, help: 'make no request to a host outside the scope' },
    { setting: 'maxExternalLinks', syntax: '--max-external-links <n>', help: 'check at most this many external links (default: 5000, or one a page)' },
    { setting: 'resources', syntax: '--no-resources', sets: false, help: 'do not check images, scripts and stylesheets' },
    { setting: 'maxResources', syntax: '--max-resources <n>', help: 'check at most this many of them (default: 5000, or one a page)' },
    { setting: 'probes', syntax: '--no-probes', sets: false, help: 'do not try a made-up path, /favicon.ico, or the http and www variants of the host' },
  ],
  'Extraction:': [
    { setting: 'extractions', syntax: '--extract <name=type:selector>', takes: 'list', read: extractionFromFlag, help: "take a value from each page by css, xpath, div-id or div-class, as in 'price=css:.price' or 'links=css,all,@href:nav a' (repeatable)" },
    { setting: 'matches', syntax: '--match <name=type:text>', takes: 'list', read: matchFromFlag, help: "count text on each page by contains, not-contains or regex, as in 'tag=contains:GTM-', or in visible text: 'sale=contains,text:On sale' (repeatable)" },
    { setting: 'purpose', syntax: '--purpose <audit|content>', takes: 'text', help: "content keeps each page's body, for connectors (default: audit)" },
    { setting: 'language', syntax: '--language <code>', takes: 'text', help: "the site's language, by which search stems words (default: en)" },
  ],
  'Requests:': [
    { setting: 'speed', syntax: '--speed <n|max>', help: 'pages a second on each host (default: 5)' },
    { setting: 'concurrency', syntax: '--concurrency <n>', help: 'requests in flight at once (default: 8)' },
    { setting: 'userAgent', syntax: '--user-agent <text>', takes: 'text', help: 'the User-Agent header, or a preset: legwork, googlebot, googlebot-desktop, bingbot, chrome, chrome-mobile' },
    { setting: 'cookies', syntax: '--cookies', sets: true, help: 'keep the cookies that the site sets, and send them back' },
    { setting: 'proxy', syntax: '--proxy <url>', takes: 'text', help: 'send every request through this HTTP proxy' },
    { setting: 'resolve', syntax: '--resolve <host:port:ip>', takes: 'list', help: 'use this address in place of DNS (repeatable)' },
    { setting: 'caFile', syntax: '--ca <file>', takes: 'text', help: 'also trust this CA certificate (PEM)' },
    { setting: 'pageTimeoutSeconds', syntax: '--page-timeout <seconds>', help: 'time budget of one page (default: 30)' },
    { setting: 'maxPageBytes', syntax: '--max-page-bytes <n>', help: 'size budget of one page, decompressed (default: 10485760)' },
    { setting: 'legSeconds', syntax: '--leg-seconds <seconds>', help: 'length of one leg (default: 240)' },
    { setting: 'maxLegs', syntax: '--max-legs <n>', help: 'stop after this many legs (default: no limit)' },
    { setting: 'crawlWindows', syntax: '--crawl-window <when>', takes: 'list', help: "make requests only then, as in 'mon-fri 22:00-06:00', and wait in between (repeatable)" },
    { setting: 'maxPagesPerDay', syntax: '--max-pages-per-day <n>', help: 'wait for the next day after this many pages' },
    { setting: 'timeZone', syntax: '--time-zone <zone>', takes: 'text', help: 'the zone of those times and days, such as Europe/Berlin' },
  ],
  'JavaScript:': [
    { setting: 'render', syntax: '--render', sets: true, help: 'load each page in Chromium, and judge what its scripts make of it' },
    { setting: 'acceptRenderTerms', syntax: '--accept-render-terms', sets: true, help: 'confirm that you may crawl the site, and bear the cost of what its scripts trigger' },
    { setting: 'renderViewport', syntax: '--viewport <mobile|desktop>', takes: 'text', help: "the browser's screen (default: mobile)" },
    { setting: 'renderWaitFor', syntax: '--wait-for <selector>', takes: 'text', help: 'wait for this element (default: until the page is quiet)' },
    { setting: 'renderWaitSeconds', syntax: '--wait-seconds <seconds>', help: 'the longest such wait (default: 10)' },
    { setting: 'renderBlock', syntax: '--block <pattern>', takes: 'list', help: 'keep the browser from requesting what matches (repeatable)' },
    { setting: 'renderBlockTrackers', syntax: '--block-trackers', sets: true, help: 'keep the browser from the usual analytics and ad hosts' },
    { setting: 'renderTabs', syntax: '--tabs <n>', help: 'pages in the browser at once (default: 4)' },
    { setting: 'browserPath', syntax: '--browser <file>', takes: 'text', help: 'the Chromium or Chrome to run (default: CHROME_PATH, or the first on PATH)' },
  ],
};

const SETTING_FLAGS = Object.values(FLAG_GROUPS).flat();

/** All of them under their headings, or only those of the settings named. */
export function settingOptions(only?: readonly Setting[]): Option[] {
  return Object.entries(FLAG_GROUPS).flatMap(([heading, flags]) =>
    flags
      .filter(({ setting }) => only?.includes(setting) ?? true)
      .map(({ syntax, help, takes, read = String }) => {
        const option = new Option(syntax, help);
        if (takes === 'list')
          option.argParser((text, earlier?: unknown[]) => [...(earlier ?? []), read(text)]);
        return only === undefined ? option.helpGroup(heading) : option;
      }),
  );
}

/** What is not a plain number stays text, for the schema to accept or refuse. */
function numberOrText(text: string): number | string {
  return /^-?\d*\.?\d+$/.test(text) ? Number(text) : text;
}

/** Only what was given, and still to be checked against the schema. */
export function settingsFromFlags(given: Record<string, unknown>): SettingsInput {
  const settings: Record<string, unknown> = {};
  for (const { setting, syntax, sets, takes } of SETTING_FLAGS) {
    const option = new Option(syntax);
    const value = given[option.attributeName()];
    if (Array.isArray(value)) settings[setting] = value;
    else if (typeof value === 'string') settings[setting] = takes ? value : numberOrText(value);
    else if (value === !option.negate) settings[setting] = sets;
  }
  return settings;
}

export function flagFor(setting: string): string {
  if (setting === 'startUrls') return 'start URL';
  return SETTING_FLAGS.find((flag) => flag.setting === setting)?.syntax.split(' ')[0] ?? setting;
}

export type Option = readonly [value: string, text: string];

export interface RowPart {
  key: string;
  label: string;
  options?: readonly Option[];
  /** `list` takes values with spaces between. */
  as?: 'number' | 'list' | 'switch';
  placeholder?: string;
}

interface Described {
  label: string;
  hint?: string;
  placeholder?: string;
}

/** `byDefault` is what the API takes when the setting is left out. */
export type Setting = Described &
  (
    | { kind: 'switch'; byDefault: boolean }
    | { kind: 'choice'; byDefault: string; options: readonly Option[] }
    | { kind: 'number' | 'text' | 'secret' | 'document'; byDefault: number | string | null }
    | { kind: 'lines' | 'words'; byDefault: string[] }
    | { kind: 'pairs'; byDefault: Record<string, string> }
    | { kind: 'rows'; byDefault: []; noun: string; parts: RowPart[] }
  );

const lines = (label: string, hint: string, placeholder?: string): Setting => ({
  kind: 'lines',
  byDefault: [],
  label,
  hint,
  placeholder,
});
const words = (label: string, hint: string, placeholder?: string): Setting => ({
  kind: 'words',
  byDefault: [],
  label,
  hint,
  placeholder,
});
const on = (label: string, hint?: string): Setting => ({
  kind: 'switch',
  byDefault: true,
  label,
  hint,
});
const off = (label: string, hint?: string): Setting => ({
  kind: 'switch',
  byDefault: false,
  label,
  hint,
});
const count = (label: string, byDefault: number | null, hint?: string): Setting => ({
  kind: 'number',
  byDefault,
  label,
  hint,
});
const text = (label: string, hint: string, placeholder?: string): Setting => ({
  kind: 'text',
  byDefault: null,
  label,
  hint,
  placeholder,
});

const LANGUAGES = 'en ar cs da de es fi fr ga hu it ja nl no pt ro ru sv ta th tr zh'.split(' ');
const languageNames = new Intl.DisplayNames('en', { type: 'language' });

// prettier-ignore
const basics = {
  startUrls: lines('More start URLs', 'One a line.'),
  sitemapUrls: lines('Sitemaps', 'One a line. Those that robots.txt names are found anyway.'),
  feedUrls: lines('RSS or Atom feeds', 'One a line.'),
  listUrls: lines('URLs to crawl', 'One a line. Without a start URL, only these are crawled.'),
  maxPages: count('Page limit', null),
  maxDepth: { ...count('Link depth', null, 'Clicks from the start. 0 is the start alone.'), placeholder: 'No limit' },
  speed: count('Requests a second', 5, 'On each host. "max" is no limit.'),
  render: off('Run JavaScript', 'Loads each page in a browser. Slower, and only needed where scripts make the content or the links.'),
  acceptRenderTerms: off('I accept these terms'),
  renderViewport: { kind: 'choice', byDefault: 'mobile', label: 'Screen', options: [['mobile', 'Phone'], ['desktop', 'Desktop']] },
  renderWaitFor: text('Wait for', 'By default, until the page is quiet.', 'css:#app h1'),
  renderWaitSeconds: count('Longest wait, in seconds', 10),
  renderBlockTrackers: off('Block analytics and ad hosts'),
  renderBlock: lines('Block these requests', 'One pattern a line.', '*.mp4'),
} satisfies Record<string, Setting>;

// prettier-ignore
const advanced = {
  userAgent: { kind: 'text', byDefault: 'legwork', label: 'User agent', hint: 'Any text, or googlebot, googlebot-desktop, bingbot, chrome or chrome-mobile.' },
  concurrency: count('Requests at once', 8),
  pageTimeoutSeconds: count('Seconds for a page', 30),
  external: on('Check links to other sites'),
  resources: on('Check images, scripts and stylesheets'),
  sitemaps: on("Find the site's sitemaps"),
  obeyRobots: on('Obey robots.txt', 'Turn this off only on a site of your own.'),
  followNofollow: off('Follow nofollow links'),
  crawlCanonicals: off('Crawl canonical targets'),
  crawlHreflang: off('Crawl hreflang targets'),
  cookies: off("Keep the site's cookies"),
  trustLastmod: off('Skip pages that the sitemap calls unchanged'),
  probes: on('Probe the 404 page, favicon, www and http'),
  purpose: { kind: 'choice', byDefault: 'audit', label: 'Purpose', options: [['audit', 'Audit'], ['content', 'Audit, and keep content for connectors']] },
  fileTypes: { kind: 'words', byDefault: ['html', 'pdf'], label: 'File types', hint: 'html, pdf or both.' },
  language: { kind: 'choice', byDefault: 'en', label: "The site's language", hint: 'For searching its pages.', options: LANGUAGES.map((code) => [code, languageNames.of(code) ?? code]) },
  mainContentSelector: text('Main content', 'Where it is not in <main>.', 'css:#content'),
  'staging.basicAuth.user': { kind: 'text', byDefault: null, label: 'User name' },
  'staging.basicAuth.password': { kind: 'secret', byDefault: null, label: 'Password' },
  'staging.productionHost': text('Production host', 'Its URLs are read as URLs of the staging site.', 'www.example.com'),
  'staging.headers': { kind: 'pairs', byDefault: {}, label: 'Extra headers', hint: 'One a line.', placeholder: 'X-Preview: yes' },
  'staging.cookies': { kind: 'pairs', byDefault: {}, label: 'Cookies', hint: 'One a line.', placeholder: 'preview: yes' },
  'staging.setAsideBlocks': off('Set a site-wide noindex or Disallow aside', 'It is reported once, so that the other checks still speak.'),
} satisfies Record<string, Setting>;

// prettier-ignore
const rules = {
  include: lines('Crawl only', 'One pattern a line. Empty is the whole site.', '/shop/'),
  exclude: lines('Never crawl', 'One pattern a line. It wins over "Crawl only".', '/search\n*.zip'),
  crawlOnly: lines('Follow links, but do not audit', 'One pattern a line.'),
  indexOnly: lines('Audit, but do not follow links', 'One pattern a line.'),
  pinnedUrls: lines('Pinned URLs', 'Crawled first, whatever the rules say. Alerts watch them.'),
  linkRegions: lines('Follow links only inside', 'One selector a line.', 'css:main'),
  strategy: { kind: 'choice', byDefault: 'all', label: 'Reach', options: [['all', 'The whole host'], ['subpages', "Only below the start URL's path"]] },
  allowedDomains: words('More domains', 'A root domain takes in its subdomains.', 'example.com'),
  deniedDomains: words('Denied domains', 'Never requested.'),
  removeParams: words('Remove parameters', '* is all of them.', 'sessionid, utm_*'),
  ignoreParams: words('Ignore parameters', 'URLs that differ only by these are one page.'),
  safeParams: { kind: 'words', byDefault: ['page'], label: 'Safe parameters', hint: 'Not skipped by the tick below.' },
  skipParams: off('Skip URLs with parameters'),
  lowercase: off('Put URLs in lower case'),
  replace: { kind: 'rows', byDefault: [], label: 'Replacements in URLs', noun: 'replacement', parts: [
    { key: 'regex', label: 'Regular expression', placeholder: '/index\\.html$' },
    { key: 'with', label: 'Replace with', placeholder: '/' },
  ] },
  segments: { kind: 'rows', byDefault: [], label: 'Segments', hint: 'Named parts of the site, which the report counts apart.', noun: 'segment', parts: [
    { key: 'name', label: 'Segment name' },
    { key: 'patterns', label: 'Patterns', as: 'list', placeholder: '/blog/ /news/' },
    { key: 'maxPages', label: 'Most pages', as: 'number' },
  ] },
  robotsTxt: { kind: 'document', byDefault: null, label: 'Draft robots.txt', hint: "It stands in for the site's own." },
} satisfies Record<string, Setting>;

// prettier-ignore
const extraction = {
  extractions: { kind: 'rows', byDefault: [], label: 'Extractions', hint: 'Values to take from each page, such as a price.', noun: 'extraction', parts: [
    { key: 'name', label: 'Name', placeholder: 'price' },
    { key: 'type', label: 'Found by', options: [['CSS', 'CSS selector'], ['XPATH', 'XPath'], ['DIV_ID', "A div's id"], ['DIV_CLASS', "A div's class"]] },
    { key: 'selector', label: 'Selector', placeholder: '.price' },
    { key: 'take', label: 'Take', options: [['', 'Text'], ['visible-text', 'Visible text'], ['html', 'HTML'], ['inner-html', 'Inner HTML'], ['attribute', 'An attribute']] },
    { key: 'attribute', label: 'Attribute' },
    { key: 'all', label: 'Matches', as: 'switch', options: [['', 'The first'], ['true', 'All']] },
  ] },
  matches: { kind: 'rows', byDefault: [], label: 'Content matches', hint: 'Text to look for on each page and PDF.', noun: 'content match', parts: [
    { key: 'name', label: 'Match name', placeholder: 'sold out' },
    { key: 'type', label: 'Rule', options: [['contains', 'Contains'], ['not-contains', 'Does not contain'], ['regex', 'Regular expression']] },
    { key: 'pattern', label: 'Text' },
    { key: 'in', label: 'In', options: [['', 'The source'], ['text', 'The visible text']] },
    { key: 'caseSensitive', label: 'Case', as: 'switch', options: [['', 'As usual'], ['true', 'Matters'], ['false', 'Is ignored']] },
  ] },
} satisfies Record<string, Setting>;

// prettier-ignore
const schedule = {
  crawlWindows: lines('Crawl only at these times', 'One a line. The run waits in between.', 'mon-fri 22:00-06:00'),
  maxPagesPerDay: { ...count('Pages a day', null, 'The run then waits for the next day.'), placeholder: 'No limit' },
  timeZone: text('Time zone of these', 'An IANA name.', 'Europe/Berlin'),
} satisfies Record<string, Setting>;

/** The form's settings, by their paths in the API. */
export const SETTINGS = { ...basics, ...advanced, ...rules, ...extraction, ...schedule };
export type Path = keyof typeof SETTINGS;

export function tabOf(path: string): string {
  const tabs = Object.entries({ advanced, rules, extraction, schedule });
  return tabs.find(([, settings]) => path in settings)?.[0] ?? 'basics';
}

import { forEachLink } from '../../lib/audit/link-list.js';
import { AuditBuilder } from '../../lib/audit/audit.js';
import { LinkGraph } from '../../lib/audit/site/link-graph.js';
import { toPage } from '../../lib/audit/site/kept-page.js';
import { Site } from '../../lib/audit/site/site.js';
import { UrlTable } from '../../lib/audit/site/url-table.js';
import { readDocument } from '../../lib/parse/document.js';
import { Settings } from '../../lib/settings/settings.js';

export const ORIGIN = 'https://shop.example';

/** Paths are on ORIGIN; anything else is taken as it is. */
export const at = (url) => (url.startsWith('/') ? ORIGIN + url : url);
const short = (url) => (url.startsWith(`${ORIGIN}/`) ? url.slice(ORIGIN.length) : url);
const orNull = (url) => (url ? at(url) : null);

export const CHALLENGE = { status: 403, challenge: 'Cloudflare' };
export const THROTTLED = { status: 429, throttled: true };
export const UNAUDITED = { notAuditedBecause: 'crawl-only' };
export const LISTED = { sources: ['list'] };
export const NOINDEX = { rules: ['noindex'] };

/** Made-up pages have only the links that a test is about. Any `mute` setting lifts this. */
const NO_MENUS = { code: 'PAGE_DEAD_END', reason: 'Made-up pages have no menu.' };

/** `to` makes a redirect and `fails` a failure; any field of an exchange can be given as well. */
function exchangeOf(url, spec) {
  const { to, fails } = spec;
  const exchange = {
    url,
    status: to ? 301 : fails ? null : 200,
    failure: fails ? { kind: fails, detail: `it failed: ${fails}` } : null,
    contentType: fails ? null : 'text/html',
    location: to ?? null,
    redirectTo: orNull(to),
    setsCookie: false,
    challenge: null,
    throttled: false,
    headers: {},
    bytes: 1000,
    transferBytes: 400,
    firstByteMs: 50,
    totalMs: 60,
    tries: 1,
    duringBackOff: false,
    fetchedAt: 0,
  };
  return { ...overridden(exchange, spec), ...spec.exchange };
}

function overridden(defaults, spec) {
  const given = Object.entries(spec).filter(([key]) => key in defaults);
  return { ...defaults, ...Object.fromEntries(given) };
}

function htmlOf(url, spec) {
  const html = {
    encoding: 'utf-8',
    title: `Title of ${short(url)}`,
    descriptions: [`All about ${url}`],
    h1: ['Heading'],
    hasAriaH1: false,
    lang: 'en',
    isSnippet: false,
    isFrameset: false,
    looksLikeAppShell: false,
    headClosedBy: null,
    ids: [],
    pastIndexLimit: [],
  };
  return { ...overridden(html, spec), next: orNull(spec.next), prev: orNull(spec.prev) };
}

const asObject = (item, key) => (typeof item === 'string' ? { [key]: item } : item);
function asAlternate(alternate) {
  const { url, ...rest } = asObject(alternate, 'url');
  return { hreflang: 'x', ...rest, url: at(url) };
}

/** A flawless page, but for what the spec says. With `markup`, what the real parser reads in that. */
function documentOf(url, spec, exchange) {
  if (exchange.failure || exchange.challenge || exchange.status > 299) return null;
  if (spec.markup !== undefined) {
    const sent = Object.entries({ 'content-type': 'text/html; charset=utf-8', ...spec.headers });
    const headers = Object.fromEntries(sent.map(([name, value]) => [name, [value].flat()]));
    return readDocument({ url, headers, body: Buffer.from(spec.markup) });
  }
  const targets = new Map();
  const links = (spec.links ?? []).map((link) => {
    const { to, ...rest } = asObject(link, 'to');
    if (!targets.has(at(to))) targets.set(at(to), targets.size);
    return { target: targets.get(at(to)), element: 'a', text: 'more', region: 'main', ...rest };
  });
  const canonicals = (spec.canonicals ?? (spec.canonical ? [spec.canonical] : [])).map((each) => {
    const { url: named, ...rest } = asObject(each, 'url');
    return { place: 'head', href: orNull(named), url: orNull(named), fault: null, ...rest };
  });
  return {
    linkTargets: [...targets.keys()],
    links,
    resources: ['image', 'script', 'stylesheet'].flatMap((kind) =>
      (spec[`${kind}s`] ?? []).map((file) => ({ url: at(file), kind })),
    ),
    canonicals,
    alternates: (spec.alternates ?? []).map(asAlternate),
    directives: spec.rules ? [{ source: spec.source ?? 'meta robots', rules: spec.rules }] : [],
    refresh: spec.refresh ? { delaySeconds: spec.delay ?? 0, url: at(spec.refresh) } : null,
    html: exchange.contentType === 'text/html' ? htmlOf(url, spec) : null,
  };
}

function sitemapOf([path, spec]) {
  const {
    lists = [],
    namedBy = 'robots',
    skip,
    ...rest
  } = Array.isArray(spec) ? { lists: spec } : spec;
  const url = at(path);
  const foundOn =
    namedBy === 'guess' || namedBy === 'user' ? null : at(rest.foundOn ?? '/robots.txt');
  if (skip) return { url, namedBy, foundOn, visit: null, skip: { reason: skip } };
  const exchange = exchangeOf(url, { contentType: 'application/xml', ...rest });
  const entries = lists.map((each) => {
    const entry = asObject(each, 'url');
    return { ...entry, url: at(entry.url), alternates: entry.alternates?.map(asAlternate) };
  });
  const facts = {
    ...rest.facts,
    format: 'urlset',
    entries,
    invalidEntries: { count: 0, examples: [] },
    entryCount: entries.length,
    fault: null,
    isNews: false,
    bytes: 1000,
    cutShort: false,
  };
  const wasRead = exchange.status === 200 && !exchange.challenge && !exchange.failure;
  const visit = { exchange, facts: wasRead ? overridden(facts, rest) : null };
  return { url, namedBy, foundOn, visit, skip: null };
}

function robotsOf([origin, spec]) {
  const { text = '', state = 'read', ...rest } = asObject(spec, 'text');
  return { origin, state, text, exchange: exchangeOf(`${origin}/robots.txt`, rest) };
}

/**
 * The facts of a crawl, from a map of URL to spec in crawl order. An internal URL is a page,
 * unless its spec has `skip` (a reason) or `kind` (a target's); any other is an external target.
 */
export function crawlOf(specs, options = {}) {
  const { hosts = ['shop.example'], start = ['/'], robots = {}, sitemaps = {} } = options;
  const outline = {
    startUrls: start.map(at),
    hosts,
    pages: [],
    skipped: [...(options.skipped ?? [])],
    robots: Object.entries(typeof robots === 'string' ? { [ORIGIN]: robots } : robots).map(
      robotsOf,
    ),
    sitemaps: Object.entries(sitemaps).map(sitemapOf),
    feeds: Object.entries(options.feeds ?? {}).map(([url, spec]) =>
      sitemapOf([url, { namedBy: 'user', format: 'rss', ...spec }]),
    ),
    traps: options.traps ?? [],
    timeSpent: {
      speedSetting: 0,
      hostLatency: 0,
      pageWeight: 0,
      throttling: 0,
      retries: 0,
      ...options.timeSpent,
    },
    ...options.outline,
    targets: options.targets ?? [],
    hostFacts: hosts.map((host) => ({
      host,
      throttledAnswers: 0,
      workingRate: null,
      lockout: null,
      ...options.hostFacts,
    })),
  };
  const visits = [];
  const namers = new Map();
  for (const [path, spec] of Object.entries(specs)) {
    const url = at(path);
    const exchange = exchangeOf(url, spec);
    const document = documentOf(url, spec, exchange);
    const { foundOn = null, isHop = false } = namers.get(url) ?? {};
    const isPage = !spec.kind && hosts.includes(new URL(url).host);
    if (!isPage) {
      const fate = spec.skip
        ? { exchange: null, skip: { reason: spec.skip } }
        : { exchange, skip: null };
      const kind = spec.kind ?? 'external';
      outline.targets.push({ url, kind, foundOn: foundOn ?? at('/'), isHop, ...fate });
    } else if (spec.skip) {
      const { skip: reason, setting, detail, sameAs } = spec;
      outline.skipped.push({ url, reason, foundOn, setting, detail, sameAs: sameAs && at(sameAs) });
    } else {
      const isStart = outline.startUrls.includes(url);
      const sources = spec.sources ?? [isStart ? 'start' : 'link'];
      const isGiven = sources.some((source) =>
        ['start', 'pinned', 'list', 'feed'].includes(source),
      );
      const defaults = { url, foundOn, sources, isGiven, segment: null, notAuditedBecause: null };
      outline.pages.push(overridden(defaults, spec));
      visits.push({ exchange, document, carriedOver: spec.carriedOver, render: spec.render });
    }
    const files = document?.resources.map((resource) => resource.url) ?? [];
    for (const named of [exchange.redirectTo, ...(document?.linkTargets ?? []), ...files]) {
      if (!namers.has(named)) namers.set(named, { foundOn: url, isHop: !isPage });
    }
  }
  const settings = Settings.parse({
    startUrls: outline.startUrls,
    mute: [NO_MENUS],
    ...options.settings,
  });
  return { outline, visits, settings };
}

export function analyse({ outline, visits, settings }) {
  const builder = new AuditBuilder(outline, settings);
  for (const visit of visits) builder.addPage(visit);
  return builder.finish();
}

export const audit = (specs, options) => analyse(crawlOf(specs, options));

/** The crawl as the checks see it, for testing an analysis that they share. */
export function siteOf(specs, options) {
  const { outline, visits, settings } = crawlOf(specs, options);
  const urls = new UrlTable([...outline.pages, ...outline.skipped].map(({ url }) => url));
  const graph = new LinkGraph(urls, visits.length);
  const pages = visits.map((visit, id) => {
    if (visit.document) graph.addPage(id, visit.document);
    return toPage(id, outline.pages[id], visit, urls);
  });
  return new Site({ outline, settings, urls, graph, pages });
}

/** The spec of a page that goes through the real parser. */
export const written = (body, head = '') => ({
  markup: `<!doctype html><html lang=en><head><title>Tea</title>${head}</head><body>${body}`,
});

/** Every finding, as `CODE url`. */
export const reported = (specs, options) =>
  audit(specs, options).findings.map(({ code, url }) => `${code} ${short(url)}`);

export const column = (rows, field) => [...rows].map((row) => row[field]);

/** For one code: `findings` gives them whole, `urls` where they are, `evidence` the first one's. */
export function check(code) {
  const findings = (specs, options) => {
    const result = audit(specs, options);
    if (!result.checks.some((each) => each.code === code)) throw new Error(`No check ${code}`);
    return result.findings.filter((finding) => finding.code === code);
  };
  return {
    findings,
    urls: (specs, options) => findings(specs, options).map(({ url }) => short(url)),
    evidence: (specs, options) => findings(specs, options)[0]?.evidence,
  };
}

/** A home page that links to each of the others. */
export const linked = (specs) => ({ '/': { links: Object.keys(specs) }, ...specs });

/** `/p0`, `/p1` and so on, each with the spec. */
export function many(count, spec = {}, prefix = '/p') {
  const specOf = typeof spec === 'function' ? spec : () => spec;
  return Object.fromEntries(Array.from({ length: count }, (_, n) => [prefix + n, specOf(n)]));
}

/** `/r0` redirects to `/r1`, and so on; the URL after the last redirect has the spec. */
export function redirects(count, last = {}) {
  return many(count + 1, (n) => (n < count ? { to: `/r${n + 1}` } : last), '/r');
}

export const FROM_HOME = { linkedFrom: [{ url: at('/'), text: 'more' }], linkedFromCount: 1 };
export const hops = (...pairs) => pairs.map(([url, status]) => ({ url: at(url), status }));
export const LOCKED_OUT = { hostFacts: { lockout: { witnessUrl: at('/'), status: 403 } } };

/** Answers from which nothing follows about the URL. */
export const UNKNOWNS = [
  ['a challenge', CHALLENGE],
  ['a challenge with a 404', { status: 404, challenge: 'Akamai' }],
  ['a challenge with a 503', { status: 503, challenge: 'Cloudflare' }],
  ['a 429', THROTTLED],
  ['a 503 with Retry-After', { status: 503, throttled: true }],
  ['an address that the guard refused', { fails: 'private-address' }],
  ['a URL on which the crawler crashed', { fails: 'crashed-crawler' }],
  ['a URL that was not requested', { skip: 'not-reached' }],
];

/** An audit's links, with URLs in the place of their numbers. */
export function linkRowsOf(audit) {
  const urls = [undefined, ...audit.linkedUrls()];
  const rows = [];
  forEachLink(audit.links(), (source, target, text, { rel, region }) => {
    const { url, internal, status } = urls[target];
    rows.push({ source: urls[source].url, target: url, text, rel, region, internal, status });
  });
  return rows;
}

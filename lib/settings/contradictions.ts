import { compileDomain } from './domain.js';
import { FILE_TWINS, hasSource, SOURCES } from './layers.js';
import type { NameOf } from './problems.js';
import { RENDER_TERMS } from '../facts/render.js';
import type { Settings, SettingsInput } from './settings.js';
import { compilePattern, hostOfPattern, subjectOf } from './url-pattern.js';

interface Subject {
  settings: Settings;
  /** Tells what the caller wrote from a default. */
  given: SettingsInput;
  name: NameOf;
}

type Rule = (subject: Subject) => Iterable<string>;

const quoted = (text: string) => JSON.stringify(text);
const withoutWww = (host: string) => host.replace(/^www\./, '');
/** A start URL's redirect may take the scope to another port, or to or from www. */
const siteOf = (url: string) => withoutWww(new URL(url).hostname);

function* missingSources({ settings, name }: Subject) {
  if (!hasSource(settings) && settings.pinnedUrls.length === 0) {
    yield `There is nothing to crawl: give one of ${SOURCES.map((key) => name(key)).join(', ')}.`;
    return;
  }
  const hasStart = settings.startUrls.length > 0;
  const { trustLastmod, sitemapUrls, sitemaps, staging } = settings;
  if (trustLastmod && sitemapUrls.length === 0 && !(hasStart && sitemaps)) {
    yield `${name('trustLastmod')} needs a sitemap: give ${name('sitemapUrls')}, or a start URL with sitemaps on.`;
  }
  if (hasStart) return;
  if (settings.strategy === 'subpages') {
    yield `strategy "subpages" keeps below a start URL, and ${name('startUrls')} is empty.`;
  }
  const forStartOrigin = {
    basicAuth: staging.basicAuth !== null,
    headers: Object.keys(staging.headers).length > 0,
    cookies: Object.keys(staging.cookies).length > 0,
    productionHost: staging.productionHost !== null,
    setAsideBlocks: staging.setAsideBlocks,
  };
  for (const [key, isSet] of Object.entries(forStartOrigin)) {
    if (isSet)
      yield `staging.${key} applies to the start origin, and ${name('startUrls')} is empty.`;
  }
}

function* urlsRuledOut({ settings, name }: Subject) {
  const patterns = settings.exclude.map(compilePattern);
  const denied = settings.deniedDomains.map(compileDomain);
  for (const key of ['startUrls', 'pinnedUrls'] as const) {
    for (const url of settings[key]) {
      const [subject, { host }] = [subjectOf(url), new URL(url)];
      const pattern = patterns.find((each) => each.matches(subject));
      const domain = denied.find((each) => each.covers(host));
      const ruledOut = `${name(key)}: ${url} is ruled out by`;
      if (pattern) yield `${ruledOut} ${name('exclude')} ${quoted(pattern.text)}.`;
      if (domain) yield `${ruledOut} deniedDomains ${quoted(domain.text)}.`;
    }
  }
}

function* pinnedOutOfScope({ settings, name }: Subject) {
  const { startUrls, listFile, sitemapUrls, feedUrls, staging } = settings;
  const key = (['startUrls', 'listUrls'] as const).find((key) => settings[key].length > 0);
  // Without either, the scope is known only once a file has been read.
  if (key === undefined && (listFile !== null || sitemapUrls.length + feedUrls.length > 0)) return;
  const scoping = key === 'startUrls' ? startUrls : settings[key ?? 'pinnedUrls'].slice(0, 1);
  const production = staging.productionHost === null ? [] : [`http://${staging.productionHost}`];
  const sites = new Set([...scoping, ...production].map(siteOf));
  const allowed = settings.allowedDomains.map(compileDomain);
  const ofStructures = new Set(settings.extraStructures.map(hostOfPattern));
  for (const url of settings.pinnedUrls) {
    const { host } = new URL(url);
    if (sites.has(siteOf(url)) || ofStructures.has(host)) continue;
    if (allowed.some((domain) => domain.covers(host))) continue;
    yield `pinnedUrls: ${url} is outside the scope that ${name(key ?? 'pinnedUrls')} and allowedDomains set.`;
  }
}

function* inBothLists({ settings, name }: Subject) {
  const asPattern = (text: string) => text.trim();
  const asDomain = (text: string) =>
    text
      .trim()
      .toLowerCase()
      .replace(/^https?:\/\/|\/$/g, '');
  const opposites = [
    ['include', 'exclude', asPattern],
    ['crawlOnly', 'indexOnly', asPattern],
    ['allowedDomains', 'deniedDomains', asDomain],
  ] as const;
  for (const [one, other, spelt] of opposites) {
    const others = new Set(settings[other].map(spelt));
    for (const text of settings[one].filter((text) => others.has(spelt(text)))) {
      yield `${quoted(text)} is in both ${name(one)} and ${name(other)}.`;
    }
  }
}

function* safeButRemoved({ settings, given, name }: Subject) {
  // Settings that were parsed before spell out every default, so they say nothing of intent.
  const wasParsed = Object.keys(settings).every((key) => key in given);
  if (given.safeParams === undefined || wasParsed) return;
  for (const safe of settings.safeParams) {
    const remover = settings.removeParams.find((removed) =>
      removed.endsWith('*') ? safe.startsWith(removed.slice(0, -1)) : safe === removed,
    );
    if (remover === undefined) continue;
    yield `${quoted(safe)} is in safeParams, but ${name('removeParams')} ${quoted(remover)} removes it.`;
  }
}

function* repeatedSegmentNames({ settings }: Subject) {
  const firstAt = new Map<string, number>();
  for (const [at, { name }] of settings.segments.entries()) {
    const first = firstAt.get(name);
    if (first === undefined) firstAt.set(name, at);
    else yield `segments[${first}] and segments[${at}] are both named ${quoted(name)}.`;
  }
}

function* fileBesideTwin({ settings, name }: Subject) {
  for (const [file, inline] of FILE_TWINS) {
    if (settings[file] === null || (settings[inline]?.length ?? 0) === 0) continue;
    yield `${name(file)} and ${name(inline)} give the same thing: keep one.`;
  }
}

function* valuesAtOdds({ settings, given, name }: Subject) {
  const { startUrls, pinnedUrls, maxPages, staging } = settings;
  if (settings.extraStructures.length > 0 && settings.strategy !== 'subpages') {
    yield 'extraStructures adds to strategy "subpages", but strategy is "all".';
  }
  const firstPages = new Set([...startUrls, ...pinnedUrls]).size;
  if (maxPages !== null && firstPages > maxPages) {
    const named = pinnedUrls.length > 0 ? `${name('startUrls')} and pinnedUrls` : name('startUrls');
    yield `${named}: ${firstPages} URLs are more than ${name('maxPages')} ${maxPages} allows.`;
  }
  for (const key of ['crawlCanonicals', 'crawlHreflang'] as const) {
    if (!settings[key] || settings.maxDepth !== 'given') continue;
    const why = given.maxDepth === undefined ? ', the default without a start URL,' : '';
    yield `${key} adds pages, but ${name('maxDepth')} "given"${why} allows only the URLs given.`;
  }
  if (settings.proxy !== null && settings.resolve.length > 0) {
    yield `${name('resolve')} has no effect with ${name('proxy')}, since the proxy resolves the names.`;
  }
  const [start] = startUrls;
  if (start === undefined || staging.productionHost === null) return;
  const { protocol, host } = new URL(start);
  if (withoutWww(new URL(`${protocol}//${staging.productionHost}`).host) === withoutWww(host)) {
    yield `staging.productionHost is also the host of ${name('startUrls')}, which should be the staging site.`;
  }
}

function* windowsWithoutZone({ settings, name }: Subject) {
  if (settings.crawlWindows.length === 0 || settings.timeZone !== null) return;
  yield `${name('crawlWindows')} needs ${name('timeZone')}, such as Europe/Berlin or UTC.`;
}

function* renderingAtOdds({ settings, name }: Subject) {
  if (settings.render && !settings.acceptRenderTerms) {
    yield `${name('render')} runs the site's scripts, so it needs ${name('acceptRenderTerms')}, which says: "${RENDER_TERMS}"`;
  }
}

const RULES: Rule[] = [
  missingSources,
  urlsRuledOut,
  pinnedOutOfScope,
  inBothLists,
  safeButRemoved,
  repeatedSegmentNames,
  fileBesideTwin,
  valuesAtOdds,
  renderingAtOdds,
  windowsWithoutZone,
];

/** A sentence for each pair of settings that cannot both be meant. */
export function contradictionsIn(settings: Settings, given: SettingsInput, name: NameOf): string[] {
  return RULES.flatMap((rule) => [...rule({ settings, given, name })]);
}

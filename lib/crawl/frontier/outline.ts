import {
  PAGE_SOURCES,
  type CrawledPage,
  type CrawlOutline,
  type PageSource,
  type SitemapVisit,
} from '../../facts/crawl.js';
import { hostOf } from '../../scope/url.js';
import type { Settings } from '../../settings/settings.js';
import { taskKey } from '../task.js';
import type { Traffic } from '../traffic.js';
import type { Lanes } from './frontier.js';
import { isNamedBy, type PageEntry } from './page-entry.js';

export function sitemapResultKeys({ sitemaps }: Lanes): Set<string> {
  return new Set(sitemaps.readUrls().map((url) => taskKey('sitemap', url)));
}

const sourceLists = new Map<number, PageSource[]>();

/** One list for all pages with the same sources. */
function sourcesOf(entry: PageEntry): PageSource[] {
  const list =
    sourceLists.get(entry.sources) ?? PAGE_SOURCES.filter((source) => isNamedBy(entry, source));
  sourceLists.set(entry.sources, list);
  return list;
}

function crawledPage({ scope: { rules } }: Lanes, entry: PageEntry): CrawledPage {
  const { url, foundOn, isGiven = false, isUnselectedType } = entry;
  const byRule = rules.notAuditedBecause(url, isNamedBy(entry, 'pinned'));
  return {
    url,
    foundOn,
    sources: sourcesOf(entry),
    isGiven,
    segment: rules.segmentOf(url)?.name ?? null,
    notAuditedBecause: byRule ?? (isUnselectedType === true ? 'file-type' : null),
  };
}

/** What analysis reads. `sitemapVisits` is by result key. */
export function outlineOf(
  lanes: Lanes,
  settings: Settings,
  traffic: Traffic,
  sitemapVisits: ReadonlyMap<string, SitemapVisit>,
): CrawlOutline {
  const { scope, secondLooks } = lanes;
  const visitOf = (url: string) => sitemapVisits.get(taskKey('sitemap', url));
  const pages = lanes.pages.done().map((entry) => crawledPage(lanes, entry));
  const skipped = lanes.pages.skipped();
  const sitemaps = lanes.sitemaps.files('sitemap', visitOf);
  const targets = lanes.targets.targets();
  // An allowed domain's hosts are known only from the URLs that were met on them.
  const hosts = new Set(scope.hosts.named);
  for (const met of [pages, skipped, sitemaps, targets]) {
    for (const { url } of met) if (scope.isInternal(url)) hosts.add(hostOf(url));
  }
  return {
    startUrls: settings.startUrls,
    hosts: [...hosts],
    pages,
    skipped: [...lanes.sources.rejectedRows, ...skipped],
    robots: scope.robotsFiles(),
    sitemaps,
    feeds: lanes.sitemaps.files('feed', visitOf),
    targets,
    probes: lanes.probes.probes(),
    probeRobots: scope.probeRobotsFiles(),
    traps: lanes.gate.traps(),
    timeSpent: traffic.timeSpent,
    hostFacts: [...hosts].map((host) => ({
      host,
      ...traffic.throttlingOf(host),
      lockout: secondLooks.lockoutOf(host),
    })),
  };
}

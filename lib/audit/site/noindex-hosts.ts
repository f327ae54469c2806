import { movesScope } from '../../scope/hosts.js';
import { hostOf } from '../../scope/url.js';
import { landingPage } from './home-pages.js';
import { isLanguageHome } from './language-urls.js';
import { isLink } from './link-graph.js';
import type { Page } from './page.js';
import type { Site } from './site.js';
import { isSameUrl } from './url-table.js';

export interface NoindexHost {
  host: string;
  /** Its noindex home page, if that is so. */
  home: Page | undefined;
  noindexPages: Page[];
  pageCount: number;
}

/** At least half of where it leads is a language version, and none of those is known to be unindexable. */
function isLanguageChooser(site: Site, page: Page): boolean {
  const isOther = (url: string) => !isSameUrl(url, page.url);
  const versions = new Set(site.alternatesOf(page).filter(isOther));
  const otherTargets = new Set<string>();
  const { first, end } = site.graph.edgesFrom(page.id);
  for (let edge = first; edge < end; edge++) {
    const url = site.urls.url(site.graph.target(edge));
    if (!isLink(site.graph.traits(edge)) || !site.isInternal(url) || !isOther(url)) continue;
    const parsed = URL.parse(url);
    if (parsed !== null && isLanguageHome(parsed)) versions.add(url);
    else if (!versions.has(url)) otherTargets.add(url);
  }
  if (versions.size === 0 || versions.size < otherTargets.size) return false;
  return [...versions].every((url) => {
    const version = landingPage(site, url);
    return version === undefined || version.html === null || site.isIndexable(version);
  });
}

/** A root that redirects to or from www has its home page on that other host. */
function noindexHomes(site: Site): Page[] {
  const roots = site.outline.hosts.flatMap((host) => [`https://${host}/`, `http://${host}/`]);
  return roots.flatMap((root) => {
    const home = landingPage(site, root);
    if (!home?.html || home.noindex === null || !movesScope(root, home.url)) return [];
    return isLanguageChooser(site, home) ? [] : [home];
  });
}

/** The hosts whose home page, or nearly all of whose pages, are noindex. */
export function noindexHosts(site: Site): NoindexHost[] {
  const { siteNoindexShare, siteNoindexMinPages } = site.settings.thresholds;
  const homes = noindexHomes(site);
  const isNoindex = ({ noindex }: Page) => noindex !== null;
  const byHost = new Map<string, Page[]>(site.outline.hosts.map((host) => [host, []]));
  for (const page of site.servedPages) byHost.get(hostOf(page.url))?.push(page);

  return [...byHost].flatMap(([host, pages]) => {
    const home = homes.find(({ url }) => hostOf(url) === host);
    // Filter and search pages are many, and often noindex on purpose.
    const plain = pages.filter(({ url }) => !url.includes('?'));
    const isMostly =
      plain.length >= siteNoindexMinPages &&
      plain.filter(isNoindex).length / plain.length >= siteNoindexShare;
    if (home === undefined && !isMostly) return [];
    return [{ host, home, noindexPages: pages.filter(isNoindex), pageCount: pages.length }];
  });
}

/** The pages as they would be once the hosts go live. A site-wide noindex often comes with nofollow. */
export function withoutNoindex(pages: readonly Page[], hosts: readonly NoindexHost[]): Page[] {
  const blocked = new Set(hosts.map(({ host }) => host));
  return pages.map((page) =>
    page.noindex !== null && blocked.has(hostOf(page.url)) ? page.unblocked() : page,
  );
}

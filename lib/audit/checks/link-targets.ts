import { hostOf, originOf } from '../../scope/url.js';
import type { Check } from '../check.js';
import { chainEvidence, quoted } from '../evidence.js';
import type { Evidence } from '../rows.js';
import { finalStatus, type Chain } from '../site/chain.js';
import { isGone } from '../site/fates.js';
import { usersOfFiles } from '../site/file-users.js';
import type { FragmentLink } from '../site/fragments.js';
import { groupedBy } from '../site/grouping.js';
import { isAnchor, type EdgeTraits } from '../site/link-graph.js';
import { endsMissing } from '../site/missing.js';
import { isExampleUrl } from '../site/outside-network.js';
import { canonicalElsewhere, type Page } from '../site/page.js';
import { MAX_EXAMPLES, type LinkedFrom } from '../site/referrers.js';
import type { Site } from '../site/site.js';

/** Of mentions that the link graph does not hold, given in crawl order. */
function mentionedOn(mentions: readonly { url: string; text: string }[]): LinkedFrom {
  const pages = [...groupedBy(mentions, ({ url }) => url).values()];
  return {
    linkedFrom: pages
      .slice(0, MAX_EXAMPLES)
      .map(([{ url, text }]) => (text ? { url, text } : { url })),
    linkedFromCount: pages.length,
  };
}

function refusalOf({ end }: Chain, hasNetwork: boolean): Evidence | null {
  if (end.kind === 'answered')
    return end.status >= 400 && !isGone(end.status) ? { status: end.status } : null;
  if (end.kind === 'unknown' && end.reason === 'challenge') return { failure: 'challenge' };
  if (end.kind === 'unknown' && end.reason === 'throttled') return { status: end.exchange.status };
  if (end.kind !== 'failed') return null;
  const { kind } = end.failure;
  return kind === 'tls' || (kind === 'timeout' && hasNetwork) ? { failure: kind } : null;
}

const externalLinkUnverified: Check = {
  code: 'EXTERNAL_LINK_UNVERIFIED',
  group: 'links',
  severity: 'notice',
  nature: 'inventory',
  title: 'Links to another site could not be checked',
  why: 'Many sites turn crawlers away and still serve visitors, so these links may or may not work.',
  fix: 'Open a few in a browser. If they work, add the host to `excludedExternalHosts`.',
  fires:
    'An external link ends in a 4xx other than 404 and 410, a 5xx, 999, a bot challenge, a TLS failure or a timeout. One finding a host. A timeout counts only when some other site answered.',
  *find(site) {
    const hasNetwork = site.exchanges.some(
      ({ url, status }) => status !== null && !site.isInternal(url),
    );
    const refused = site.referrers.targets(isAnchor).flatMap((url) => {
      if (site.isInternal(url)) return [];
      const chain = site.follow(url);
      const refusal = refusalOf(chain, hasNetwork);
      const counts = refusal !== null && !isExampleUrl(url) && !site.isInternal(chain.finalUrl);
      return counts ? { url, ...refusal } : [];
    });
    for (const links of groupedBy(refused, ({ url }) => hostOf(url)).values()) {
      const linkedFrom = site.referrers.evidence(
        links.map(({ url }) => url),
        isAnchor,
      );
      yield {
        url: `${originOf(links[0].url)}/`,
        evidence: { links: links.slice(0, MAX_EXAMPLES), linkCount: links.length, ...linkedFrom },
      };
    }
  },
};

const brokenMedia: Check = {
  code: 'BROKEN_MEDIA',
  group: 'links',
  severity: 'warning',
  nature: 'fault',
  title: 'Video, frame or font does not load',
  why: 'Visitors see an empty player, an error inside the page or the wrong typeface.',
  fix: 'Restore the file, correct its address on the pages listed, or remove the element.',
  fires:
    'A video, audio, source, track, iframe, embed, object, poster or preloaded font ends in 404 or 410. One finding a file. Refusals and files that were not requested do not count.',
  *find(site) {
    for (const { file, users } of usersOfFiles(
      site.htmlPages,
      ({ html }) => html.markup?.media ?? [],
    )) {
      const chain = site.follow(file.url);
      if (!isGone(finalStatus(chain)) || !endsMissing(site, chain)) continue;
      yield { url: file.url, evidence: { element: file.kind, ...chainEvidence(chain), ...users } };
    }
  },
};

/** The page on which a browser looks for the fragment. A redirect may bring one of its own. */
function pageShownFor(site: Site, target: number): Page | undefined {
  const page = site.pages[target];
  if (!page?.exchange.redirectTo) return page;
  const { hops, finalUrl } = site.follow(page.url);
  const setsFragment = hops.some(({ url }) => site.fates.of(url).exchange?.location?.includes('#'));
  return setsFragment ? undefined : site.pageAt(finalUrl);
}

function* brokenFragmentLinks(site: Site): Generator<FragmentLink> {
  const { fragments } = site.graph;
  for (const link of fragments.unsettled()) {
    const page = pageShownFor(site, link.target);
    if (!page?.html || page.exchange.status !== 200 || fragments.has(page.id, link.fragment))
      continue;
    if (page.html.looksLikeAppShell || page.refresh !== null) continue;
    const isJudged = site.settings.linkAnalysis || link.source === link.target;
    if (isJudged && site.pages[link.source]?.audited) yield { ...link, target: page.id };
  }
}

const brokenFragment: Check = {
  code: 'BROKEN_FRAGMENT',
  group: 'links',
  severity: 'notice',
  nature: 'fault',
  title: 'Link to a section that does not exist',
  why: 'The visitor lands at the top of the page instead of at the place that the link promised.',
  fix: 'Correct the part after `#`, or give the section that id again.',
  fires:
    "An internal link's fragment, as written and percent-decoded, matches no id or anchor name on the page it leads to. One finding a page and fragment. Not for `#top`, `#0`, text directives, routes such as `#/a`, `#!a` and `#a=b`, buttons and tabs, or a target that is an app shell, refreshes or was not read as HTML.",
  *find(site) {
    const broken = [...brokenFragmentLinks(site)].sort((one, other) => one.source - other.source);
    for (const links of groupedBy(
      broken,
      ({ target, fragment }) => `${target}#${fragment}`,
    ).values()) {
      const [{ target, fragment }] = links;
      const mentions = links.map(({ source, text }) => ({ url: site.urls.url(source), text }));
      yield {
        url: site.urls.url(target),
        evidence: { fragment: quoted(fragment), ...mentionedOn(mentions) },
      };
    }
  },
};

const internalLinkNofollow: Check = {
  code: 'INTERNAL_LINK_NOFOLLOW',
  group: 'links',
  severity: 'notice',
  nature: 'fault',
  title: 'Nofollow link to an indexable page',
  why: 'The link asks search engines to ignore it, though the page behind it is meant to be found.',
  fix: 'Remove the rel value from the link. If the page should stay out of search, make it noindex instead.',
  fires:
    'A link with rel `nofollow`, `ugc` or `sponsored` points at an internal page that is known to be indexable. One finding a linked page.',
  *find(site) {
    const isNofollow = (traits: EdgeTraits) => isAnchor(traits) && traits.nofollow;
    if (!site.graph.hasAny(isNofollow)) return;
    for (const page of site.htmlPages) {
      const { url } = page;
      const link = site.isIndexable(page) ? site.referrers.firstTraits(url, isNofollow) : undefined;
      if (link === undefined) continue;
      yield {
        url,
        evidence: { rel: quoted(link.rel), ...site.referrers.evidence([url], isNofollow) },
      };
    }
  },
};

const internalLinkToNonCanonical: Check = {
  code: 'INTERNAL_LINK_TO_NON_CANONICAL',
  group: 'links',
  severity: 'notice',
  nature: 'fault',
  title: 'Link to a duplicate instead of its canonical',
  why: 'The links favour one URL and the canonical another, so search engines may index either.',
  fix: 'Link to the canonical URL.',
  fires:
    'Followed links point at a URL without a query string whose canonical is another internal URL. One finding a linked URL. Not when that canonical redirects or is an error, which is a fault of the canonical.',
  *find(site) {
    const isFollowed = (traits: EdgeTraits, source: number) =>
      isAnchor(traits) && !traits.nofollow && site.pages[source]?.nofollow === false;
    for (const page of site.htmlPages) {
      const { url } = page;
      const canonical = canonicalElsewhere(page);
      if (canonical === null || url.includes('?') || !site.isInternal(canonical)) continue;
      if ((site.fates.statusOf(canonical) ?? 200) !== 200 || !site.referrers.some(url, isFollowed))
        continue;
      yield { url, evidence: { canonical, ...site.referrers.evidence([url], isFollowed) } };
    }
  },
};

export const LINK_TARGET_CHECKS = [
  externalLinkUnverified,
  brokenMedia,
  brokenFragment,
  internalLinkNofollow,
  internalLinkToNonCanonical,
];

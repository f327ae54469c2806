import { splitQuery } from '../../scope/parameters.js';
import { hostOf, originOf, urlKey } from '../../scope/url.js';
import type { Check } from '../check.js';
import { quoted } from '../evidence.js';
import { contentHashOf, isSoft404 } from '../site/content.js';
import { NO_PATH } from '../site/depth.js';
import { groupedBy, repeatsAmong } from '../site/grouping.js';
import { isAnchorOnHttpsPage, isLinkedOverHttp } from '../site/http-links.js';
import { isAnchor } from '../site/link-graph.js';
import { parametersOf, roleOf, type Parameter } from '../site/parameter-roles.js';
import { depthsByFollowedLinks } from '../site/reach.js';
import { MAX_EXAMPLES } from '../site/referrers.js';
import type { Site } from '../site/site.js';
import { variantKey } from '../site/url-variants.js';

const SEARCH_FIELD = /^(?:q|s|query|search\w*|keywords?|terms?|suche)$/i;
const PATH_PARAMETER = /;(\w+)=([^/;]*)/g;
const PATH_ODDITIES = Object.entries({
  space: /%20/,
  'doubled-slash': /\/\//,
  backslash: /%5c/i,
  'encoded-twice': /%25(?:2[0-9a-f]|3[a-f]|[57][b-e]|[c-f][0-9a-f]%25[89ab][0-9a-f])/i,
});

const examplesOf = (urls: readonly string[]) => ({
  examples: urls.slice(0, MAX_EXAMPLES),
  urlCount: urls.length,
});

const urlVariantDuplicate: Check = {
  code: 'URL_VARIANT_DUPLICATE',
  group: 'urls',
  severity: 'warning',
  nature: 'fault',
  title: 'One page under several spellings of its URL',
  why: 'Search engines treat each spelling as a page of its own, split the links between them, and choose one themselves.',
  fix: 'Choose one spelling, redirect the others to it permanently, and link only to that one.',
  fires:
    'Indexable pages with the same main content have URLs that differ only by path case, a trailing or doubled slash, an index file name, `www`, the scheme or the order of parameters. One finding a group, under the first that was crawled.',
  *find(site) {
    for (const alike of repeatsAmong(site.contentPages, contentHashOf)) {
      if (isSoft404(site, alike[0])) continue;
      const urls = alike.map(({ url }) => url);
      for (const [url, ...others] of groupedBy(urls, variantKey).values()) {
        if (others.length === 0) continue;
        yield {
          url,
          evidence: { groupSize: others.length + 1, others: others.slice(0, MAX_EXAMPLES) },
        };
      }
    }
  },
};

const urlTrackingParameter: Check = {
  code: 'URL_TRACKING_PARAMETER',
  group: 'urls',
  severity: 'notice',
  nature: 'fault',
  title: 'Internal link carries a campaign parameter',
  why: 'It makes a second URL for the same page, and overwrites the real source of the visit in analytics.',
  fix: 'Link to the plain URL, and measure internal clicks with events.',
  fires:
    'An internal link has a `utm_*` parameter or a click id such as `gclid`, `fbclid` or `msclkid`. One finding a linked URL. Links that only a script makes do not count.',
  *find(site) {
    for (const url of site.referrers.targets((link) => isAnchor(link) && !link.isScripted)) {
      if (!url.includes('?') || !site.isInternal(url)) continue;
      const names = parametersOf(url).flatMap(({ name, role }) =>
        role === 'tracking' ? quoted(name) : [],
      );
      if (names.length === 0) continue;
      const parameters = [...new Set(names)].slice(0, MAX_EXAMPLES);
      yield { url, evidence: { parameters, ...site.referrers.evidence([url], isAnchor) } };
    }
  },
};

function pathParametersOf(url: string): Parameter[] {
  const written = [...splitQuery(url).base.matchAll(PATH_PARAMETER)];
  return written.map(([, name = '', value = '']) => ({ name, value, role: roleOf(name) }));
}

const urlSessionId: Check = {
  code: 'URL_SESSION_ID',
  group: 'urls',
  severity: 'warning',
  nature: 'fault',
  title: 'Links carry a session id',
  why: 'Each visit makes new URLs for the same pages, and whoever is sent such a link may take over the session.',
  fix: 'Keep the session in a cookie only. In PHP, turn `session.use_trans_sid` off; in Java, set the tracking mode to `COOKIE`.',
  fires:
    'Internal links have a parameter such as `PHPSESSID`, `jsessionid`, `sid` or `sessionid`, in the query or the path, with a value of `thresholds.sessionIdLength` characters or more. One finding a host and name. Disallowed URLs do not count.',
  *find(site) {
    const isSessionId = ({ role, value }: Parameter) =>
      role === 'session' && value.length >= site.settings.thresholds.sessionIdLength;
    const carriers = site.referrers.targets(isAnchor).flatMap((url) => {
      if (!url.includes('=') || !site.isInternal(url)) return [];
      const name = [...pathParametersOf(url), ...parametersOf(url)].find(isSessionId)?.name;
      return name === undefined || site.robots.barringGooglebot(url) !== null ? [] : { url, name };
    });
    for (const links of groupedBy(
      carriers,
      ({ url, name }) => `${hostOf(url)} ${name.toLowerCase()}`,
    ).values()) {
      const urls = links.map(({ url }) => url);
      yield {
        url: site.rootOf(hostOf(links[0].url)),
        evidence: {
          parameter: links[0].name,
          ...examplesOf(urls),
          ...site.referrers.evidence(urls, isAnchor),
        },
      };
    }
  },
};

const urlUntidy: Check = {
  code: 'URL_UNTIDY',
  group: 'urls',
  severity: 'notice',
  nature: 'fault',
  title: 'URL is likely to break when it is shared',
  why: 'Mail programs, proxies and other sites cut or respell such URLs, which gives broken links and duplicates.',
  fix: 'Give the page a plain address, redirect the old one, and mend the code that builds it.',
  fires:
    "An indexable page's path has a space, a doubled slash, a backslash or a character that was encoded twice, or its URL is longer than `thresholds.urlLength`. Capitals, underscores, non-ASCII letters and oddities in the query are fine.",
  *find(site) {
    for (const page of site.htmlPages) {
      const { url } = page;
      if (!site.isIndexable(page)) continue;
      const path = splitQuery(url).base.slice(originOf(url).length);
      const problems = PATH_ODDITIES.filter(([, sign]) => sign.test(path)).map(([name]) => name);
      if (url.length > site.settings.thresholds.urlLength) problems.push('too-long');
      if (problems.length > 0) yield { url, evidence: { problem: problems } };
    }
  },
};

/** By the path that a search form submits to, the names of its text fields. */
function searchFieldsOf(site: Site): Map<string, Set<string>> {
  const byPath = new Map<string, Set<string>>();
  for (const { url, html } of site.servedPages) {
    for (const { action, method, textFields = [], isSearch } of html.markup?.forms ?? []) {
      const fields = textFields.filter((name) => isSearch ?? SEARCH_FIELD.test(name));
      if (method !== 'get' || fields.length === 0) continue;
      const path = urlKey(splitQuery(action ?? url).base);
      const known = byPath.get(path) ?? new Set();
      for (const name of fields) byPath.set(path, known.add(name));
    }
  }
  return byPath;
}

const internalSearchIndexable: Check = {
  code: 'INTERNAL_SEARCH_INDEXABLE',
  group: 'urls',
  severity: 'notice',
  nature: 'fault',
  title: 'Search result pages are indexable',
  why: 'There is a thin page for any words at all, and outsiders can get their own text indexed on the site by linking to one.',
  fix: 'Make result pages noindex, or disallow them in robots.txt.',
  fires:
    "Followed links reach `thresholds.searchUrls` or more indexable URLs with the path and the filled text field of one of the site's GET search forms. One finding a path. URLs in a sitemap do not count.",
  *find(site) {
    const fields = searchFieldsOf(site);
    if (fields.size === 0 || !site.settings.linkAnalysis) return;
    const results = groupedBy(site.htmlPages, (page) => {
      const path = urlKey(splitQuery(page.url).base);
      const isTerm = ({ name, value }: Parameter) =>
        value.trim() !== '' && fields.get(path)?.has(name);
      if (!fields.has(path) || !parametersOf(page.url).some(isTerm)) return null;
      const isReached = depthsByFollowedLinks(site)[page.id] !== NO_PATH;
      return isReached && site.isIndexable(page) && !site.sitemaps.lists(page.url) ? path : null;
    });
    for (const [url, pages] of results) {
      if (pages.length < site.settings.thresholds.searchUrls) continue;
      const urls = pages.map((page) => page.url);
      yield {
        url,
        evidence: { ...examplesOf(urls), ...site.allReferrers.evidence(urls, isAnchor) },
      };
    }
  },
};

const internalLinkToHttp: Check = {
  code: 'INTERNAL_LINK_TO_HTTP',
  group: 'security',
  severity: 'notice',
  nature: 'fault',
  title: 'Secure page links to the site over http',
  why: 'The click travels unencrypted, and at best costs a redirect.',
  fix: 'Write the link with `https://`, or without scheme and host.',
  fires:
    'An https page links to an http URL on an internal host. One finding a linked URL, in place of INTERNAL_LINK_REDIRECTS. Identifiers of namespaces and vocabularies do not count.',
  *find(site) {
    const counts = isAnchorOnHttpsPage(site);
    for (const url of site.referrers.targets(isAnchor)) {
      if (isLinkedOverHttp(site, url))
        yield { url, evidence: site.referrers.evidence([url], counts) };
    }
  },
};

export const URL_CHECKS = [
  urlVariantDuplicate,
  urlTrackingParameter,
  urlSessionId,
  urlUntidy,
  internalSearchIndexable,
  internalLinkToHttp,
];

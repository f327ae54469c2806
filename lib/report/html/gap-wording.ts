import type { SkippedRow } from '../../audit/rows.js';
import { MAX_REDIRECT_HOPS } from '../../facts/exchange.js';
import type { SkipReason } from '../../facts/crawl.js';
import type { UnreadError } from '../../results/tally.js';

export interface Wording {
  title: string;
  /** What happened, and what to change. */
  advice: string;
}

export const SKIP_WORDING: Record<SkipReason, Wording> = {
  'robots-disallowed': {
    title: 'Disallowed by robots.txt',
    advice:
      'A robots.txt rule bars Legwork from these URLs. On a site of your own, `--ignore-robots` requests them anyway.',
  },
  'robots-unreachable': {
    title: 'robots.txt could not be read',
    advice:
      'When a host’s robots.txt fails, a crawler must keep off the whole host. Make it answer 200 or 404, or use `--ignore-robots` on a site of your own.',
  },
  nofollow: {
    title: 'Linked only with nofollow',
    advice:
      'Every link to these URLs asks crawlers not to follow it. `--follow-nofollow` follows them.',
  },
  credentials: {
    title: 'URL holds a user name or password',
    advice: 'Legwork never sends credentials that it finds in a URL. Remove them from the link.',
  },
  'max-depth': {
    title: 'Beyond the depth limit',
    advice: 'These are more clicks from a start URL than the run allowed. Raise `--max-depth`.',
  },
  'max-pages': {
    title: 'Beyond the page limit',
    advice: 'The run had reached its number of pages. Raise `--max-pages`.',
  },
  'max-redirects': {
    title: 'Too many redirects',
    advice: `Legwork gives up a chain after ${MAX_REDIRECT_HOPS} redirects. Point its first URL at the final one.`,
  },
  'max-sitemaps': {
    title: 'Beyond the sitemap limit',
    advice:
      'The run had read its number of sitemap files or entries. Raise `--max-sitemaps` or `--max-sitemap-entries`.',
  },
  'max-resources': {
    title: 'Beyond the resource limit',
    advice:
      'The run had checked its number of images, scripts and stylesheets. Raise `--max-resources`.',
  },
  'max-external-links': {
    title: 'Beyond the external link limit',
    advice: 'The run had checked its number of links to other sites. Raise `--max-external-links`.',
  },
  'resources-off': {
    title: 'Resource checks were off',
    advice: 'Run without `--no-resources` to check images, scripts and stylesheets.',
  },
  'external-off': {
    title: 'Requests to other sites were off',
    advice: 'Run without `--no-external` to check links and files on other hosts.',
  },
  'out-of-scope': {
    title: 'Named by a source, but on another host',
    advice:
      'A sitemap, feed or list names these, and their host is not in scope. Add it to `allowedDomains`.',
  },
  'denied-domain': {
    title: 'On a denied domain',
    advice: 'These are never requested. To include them, take their domain out of `deniedDomains`.',
  },
  excluded: {
    title: 'Excluded by a rule',
    advice:
      'Each matches a pattern in `exclude`, or has a path segment listed in `excludedSegments` or `moreExcludedSegments`. Remove the rule to include them.',
  },
  'not-included': {
    title: 'Outside the include rules',
    advice: 'No pattern in `include` matches these. Add one with `--include`.',
  },
  'not-subpage': {
    title: 'Not below the start path',
    advice:
      'The run kept to the sub-pages of its start URLs. Add a pattern to `extraStructures`, or set `strategy` to `all`.',
  },
  'query-parameter': {
    title: 'Has a query parameter',
    advice:
      'The run skipped URLs with parameters. Add the parameter to `safeParams`, or turn `skipParams` off.',
  },
  rewritten: {
    title: 'Rewritten to another URL',
    advice:
      'The rewritten URL stands in for each of these. To request them as written, change `removeParams`, `lowercase` or `replace`.',
  },
  'same-page': {
    title: 'Same as another URL but for ignored parameters',
    advice:
      'The URL that was met first stands in for each of these. To tell them apart, change `ignoreParams`.',
  },
  'index-only': {
    title: 'Linked only from pages whose links are not followed',
    advice:
      'The pages that link to these match `indexOnly`. Narrow its patterns to follow their links.',
  },
  'outside-regions': {
    title: 'Linked only outside the link regions',
    advice:
      'No link to these is inside an element that `linkRegions` matches. Add a region to follow them.',
  },
  'not-given': {
    title: 'Not among the given URLs',
    advice:
      'The run was of the given URLs only. To follow their links, set `--max-depth` to a number or to `all`.',
  },
  'segment-cap': {
    title: 'Beyond a segment’s page cap',
    advice: 'Their segment had reached its number of pages. Raise its `maxPages` in `segments`.',
  },
  trap: {
    title: 'Among URLs that multiply without end',
    advice:
      'The crawl took a sample and left the rest. Add the rule shown under Traps or, if these are real pages, raise the limits under `traps`.',
  },
  'external-excluded': {
    title: 'External URL that is never checked',
    advice:
      'These match `excludedExternalHosts` or `excludedExternalPaths`, for this audit or for the whole installation.',
  },
  'not-a-url': {
    title: 'Rows of the list that are not URLs',
    advice: 'Correct these rows. If the wrong column was read, name the right one in `listColumn`.',
  },
  'not-reached': {
    title: 'Not reached before the run ended',
    advice:
      'These were still waiting for their turn. Go on with `legwork extend`, or audit again and let the run finish; if it ran out of legs, raise `--max-legs`.',
  },
};

export const UNREAD_WORDING: Record<UnreadError, Wording> = {
  timeout: {
    title: 'Timed out',
    advice: 'These did not arrive in the time allowed for a page. Raise `--page-timeout`.',
  },
  'too-large': {
    title: 'Too large',
    advice: 'Reading stopped at the size allowed for a page. Raise `--max-page-bytes`.',
  },
  throttled: {
    title: 'Throttled by the server',
    advice: 'The server kept asking Legwork to slow down. Audit again with a lower `--speed`.',
  },
  challenge: {
    title: 'Answered by a bot challenge',
    advice:
      'Bot protection answered in the site’s place. Let Legwork’s user agent or address through it.',
  },
  'locked-out': {
    title: 'Refused after the site shut the crawler out',
    advice:
      'Pages that had answered were refused too. Have the site allow Legwork, or use a lower `--speed`.',
  },
  'crashed-crawler': {
    title: 'Crashed the crawler',
    advice:
      'Legwork stopped twice while reading each of these and then went on without it. This says nothing about the site.',
  },
  'private-address': {
    title: 'On a private address',
    advice:
      'A crawl that starts on a public address never connects to a private one. To audit such a host, make it the start URL.',
  },
};

export const KIND_NOUNS: Record<SkippedRow['kind'], string> = {
  page: 'page',
  sitemap: 'sitemap',
  feed: 'feed',
  image: 'image',
  script: 'script',
  stylesheet: 'stylesheet',
  media: 'media file',
  font: 'font',
  icon: 'icon',
  'social-image': 'social image',
  external: 'external link',
  internal: 'internal link',
  canonical: 'canonical target',
  hreflang: 'hreflang target',
};

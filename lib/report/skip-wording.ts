import type { SkippedRow } from '../audit/rows.js';
import type { SkipReason } from '../facts/crawl.js';
import { MAX_REDIRECT_HOPS } from '../facts/exchange.js';
import type { UrlTest } from '../scope/dry-run.js';

/** Why a URL was skipped, and what to do about it: the two halves of a sentence. */
// prettier-ignore
const HALVES: Record<SkipReason, [why: string, remedy: string]> = {
  'robots-disallowed': ['A robots.txt rule disallows it', 'on a site of your own, --ignore-robots requests it anyway'],
  'robots-unreachable': ["Its host's robots.txt could not be read", 'make that answer 200 or 404, or use --ignore-robots on a site of your own'],
  nofollow: ['Only nofollow links lead to it', '--follow-nofollow follows them'],
  credentials: ['It holds a user name or password', 'remove them from the link'],
  'max-depth': ['It is beyond the depth limit', 'raise --max-depth'],
  'max-pages': ['The run had reached its page limit', 'raise --max-pages'],
  'max-redirects': [`It comes after ${MAX_REDIRECT_HOPS} redirects in a row`, 'point the first URL of the chain at the final one'],
  'max-sitemaps': ['The run had reached its sitemap limit', 'raise --max-sitemaps or --max-sitemap-entries'],
  'max-resources': ['The run had reached its resource limit', 'raise --max-resources'],
  'max-external-links': ['The run had reached its external link limit', 'raise --max-external-links'],
  'resources-off': ['Resource checks were off', 'run without --no-resources'],
  'external-off': ['Requests to other sites were off', 'run without --no-external'],
  'out-of-scope': ['Its host is not in scope', 'add the host to allowedDomains'],
  'denied-domain': ['Its domain is denied', 'take the domain out of deniedDomains'],
  excluded: ['An exclusion matches it', 'change exclude or excludedSegments'],
  'not-included': ['No include rule matches it', 'add one with --include'],
  'not-subpage': ["It is not below a start URL's path", 'add it to extraStructures, or set strategy to all'],
  'query-parameter': ['It has a query parameter that is not listed as safe', 'add the parameter to safeParams, or turn skipParams off'],
  rewritten: ['It was rewritten to', 'change removeParams, lowercase or replace'],
  'same-page': ['Only ignored parameters tell it from', 'change ignoreParams'],
  'index-only': ['Only pages whose links are not followed lead to it', 'change indexOnly'],
  'outside-regions': ['Every link to it is outside the link regions', 'change linkRegions'],
  'not-given': ['The run was of the given URLs only', 'add it to them, or follow links with --max-depth'],
  'segment-cap': ['Its segment had reached its page cap', "raise that segment's maxPages in segments"],
  trap: ['It is one of many URLs that multiply without end', 'if they are real pages, raise the limits under traps'],
  'external-excluded': ['It is among the external URLs that are never checked', 'change excludedExternalHosts or excludedExternalPaths'],
  'not-a-url': ['This row of the list is not a URL', 'correct the row, or name the right column in listColumn'],
  'not-reached': ['The run ended before its turn', 'let the run finish, or go on with legwork extend'],
};

/** One sentence in plain text, with the rule that decided and the setting to change. */
export function describeSkip(
  skip: Pick<SkippedRow, 'reason' | 'detail' | 'setting' | 'sameAs'>,
): string {
  const { reason, detail, setting, sameAs } = skip;
  const [why, usual] = HALVES[reason];
  const standIn =
    reason === 'rewritten' || reason === 'same-page' ? ` ${sameAs ?? 'another URL'}` : '';
  const rule = detail === null ? '' : ` (${detail})`;
  const remedy =
    setting === null || namesOnly(usual, setting)
      ? usual
      : `if it should be requested, change ${setting}`;
  // A detail can quote a site, whose control characters must not reach a terminal.
  return `${why}${standIn}${rule}; ${remedy}.`.replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\uFFFD');
}

/** Advice that offers a choice of settings gives way to the one setting that decided. */
function namesOnly(advice: string, setting: string): boolean {
  return !advice.startsWith('change ') && advice.split(/[ ,-]+/).includes(setting);
}

/** What becomes of a URL that no rule skips. */
export function describeAdmission({ verdict, admittedBy, segment, followsLinks }: UrlTest): string {
  if (verdict === 'check') return 'It is on another site, so it only gets a status check.';
  return [
    `Admitted by ${admittedBy ?? 'the scope'}.`,
    verdict === 'read-for-links' && 'It is read for its links, and not audited.',
    !followsLinks && 'Its links are not followed.',
    segment !== null && `It is in the segment ${segment}.`,
  ]
    .filter((sentence) => sentence !== false)
    .join(' ');
}

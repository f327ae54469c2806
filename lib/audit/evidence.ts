import type { Evidence } from './rows.js';
import { finalStatus, type Chain } from './site/chain.js';
import { isLink } from './site/link-graph.js';
import type { LinkedFrom } from './site/referrers.js';
import type { Site } from './site/site.js';

const MAX_QUOTED_LENGTH = 300;

/** A site's own text, cut to a length that a report can show. */
export function quoted(text: string): string {
  if (text.length <= MAX_QUOTED_LENGTH) return text;
  return `${text.slice(0, MAX_QUOTED_LENGTH).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** The final status and, where there were redirects, the way there. */
export function chainEvidence(chain: Chain): Evidence {
  const { hops, finalUrl } = chain;
  const status = finalStatus(chain);
  return hops.length > 1 ? { status, finalUrl, hops } : { status };
}

/** The indexability profile has no check of its own for a challenge, and counts one as a refusal. */
export function profileChallengeOf(site: Site, { end: { exchange } }: Chain): Evidence | null {
  if (site.outline.sample === undefined || !exchange?.challenge) return null;
  return { status: exchange.status, challenge: exchange.challenge };
}

/** The pages whose links lead to a URL, straight or through redirects. Unaudited ones too. */
export function linksLeadingTo(site: Site, url: string): LinkedFrom {
  const referrers = site.settings.linkAnalysis ? site.allReferrers : site.referrers;
  return referrers.evidence(site.waysInto(url), isLink);
}

const EXAMPLES = 3;

export function firstFew(items: readonly string[], between = ', '): string {
  const more = items.length > EXAMPLES ? ` and ${items.length - EXAMPLES} more` : '';
  return items.slice(0, EXAMPLES).map(quoted).join(between) + more;
}

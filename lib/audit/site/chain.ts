import { isRedirectStatus, MAX_REDIRECT_HOPS } from '../../facts/exchange.js';
import { isHttpUrl } from '../../scope/url.js';
import type { Hop } from '../rows.js';
import type { Fate } from './fates.js';
import { isSameUrl } from './url-table.js';

export type ChainEnd =
  | Fate
  /** `cycle` holds the URLs that repeat, each once. */
  | { kind: 'loop'; exchange: null; cycle: string[] }
  /**
   * `endless`: still redirecting at the hop limit. `nowhere`: a redirect without a usable Location.
   * `other-scheme`: it opens an app or the like. `unsettled`: a loop that a browser may not meet.
   */
  | { kind: 'endless' | 'nowhere' | 'other-scheme' | 'unsettled'; exchange: null };

export interface Chain {
  /** The first URL and each one that a redirect named. A loop's last hop repeats an earlier one. */
  hops: Hop[];
  finalUrl: string;
  end: ChainEnd;
}

/** The status in which a chain ends; null when that is not known. */
export function finalStatus({ end }: Chain): number | null {
  return end.kind === 'answered' ? end.status : null;
}

export function followRedirects(
  first: string,
  fateOf: (url: string) => Fate,
  isPage: (url: string) => boolean,
): Chain {
  const answer = fateOf(first);
  if (answer.kind !== 'answered' || !isRedirectStatus(answer.status)) {
    return {
      hops: [{ url: first, status: answer.exchange?.status ?? null }],
      finalUrl: first,
      end: answer,
    };
  }
  const hops: Hop[] = [];
  const fates: Fate[] = [];
  for (let url = first; ;) {
    const fate = fateOf(url);
    const endWith = (end: ChainEnd): Chain => ({ hops, finalUrl: url, end });
    const repeated = hops.findIndex((hop) => isSameUrl(hop.url, url));
    if (repeated === -1 && hops.length > MAX_REDIRECT_HOPS) {
      return { hops, finalUrl: hops.at(-1)?.url ?? url, end: { kind: 'endless', exchange: null } };
    }
    hops.push({ url, status: fate.exchange?.status ?? null });
    if (repeated !== -1) {
      const cycle = hops.slice(repeated, -1).map((hop) => hop.url);
      return isTrueLoop(fates, repeated, isPage)
        ? endWith({ kind: 'loop', exchange: null, cycle })
        : endWith({ kind: 'unsettled', exchange: null });
    }
    if (fate.kind !== 'answered' || !isRedirectStatus(fate.status)) return endWith(fate);

    const next = fate.exchange.redirectTo;
    if (next === null) return endWith({ kind: 'nowhere', exchange: null });
    if (!isHttpUrl(next)) {
      hops.push({ url: next, status: null });
      return { hops, finalUrl: next, end: { kind: 'other-scheme', exchange: null } };
    }
    fates.push(fate);
    url = next;
  }
}

/**
 * A redirect from `/%7Ea` to `/~a` looks like a loop only because the two count as one URL. And a
 * cookie may end a loop, unless the crawl sent it back: it does so for a URL that redirects to
 * itself, and for a cycle of pages.
 */
function isTrueLoop(
  chain: readonly Fate[],
  cycleAt: number,
  isPage: (url: string) => boolean,
): boolean {
  const exchanges = chain.flatMap(({ exchange }) => exchange ?? []);
  const cycle = exchanges.slice(cycleAt);
  if (cycle.some(({ redirectTo }, at) => redirectTo !== cycle[(at + 1) % cycle.length]?.url))
    return false;
  if (!exchanges.some(({ setsCookie }) => setsCookie)) return true;
  const canBeWalked = cycle.length === 1 || cycle.every(({ url }) => isPage(url));
  return canBeWalked && cycle.some(({ setsCookie }) => setsCookie);
}

import type { Hop, PageRow } from '../audit/rows.js';
import { MAX_REDIRECT_HOPS } from '../facts/exchange.js';
import { urlKey } from '../scope/url.js';
import type { ResultFile } from './result-file.js';

export interface Redirect extends Pick<PageRow, 'url' | 'inlinks' | 'inSitemap'> {
  /** The URL itself first. The last has no status if it was not requested. */
  hops: Hop[];
  /** The last hop is one that came before. */
  loops: boolean;
}

/** Follows a page's redirect through all that the run requested. */
export function redirectOf(result: ResultFile, page: PageRow): Redirect {
  const { url, status, inlinks, inSitemap } = page;
  const hops = [{ url, status }];
  let loops = false;
  for (let next = page.redirectTo; next !== null && !loops && hops.length <= MAX_REDIRECT_HOPS;) {
    const key = urlKey(next);
    const answer = result.pageAt(next) ?? result.checkedAt(next);
    loops = hops.some((hop) => urlKey(hop.url) === key);
    hops.push({ url: next, status: answer?.status ?? null });
    next = answer?.redirectTo ?? null;
  }
  return { url, inlinks, inSitemap, hops, loops };
}

import type { ResourceKind } from '../../facts/document.js';
import type { Exchange } from '../../facts/exchange.js';
import type { EdgeFilter } from './link-graph.js';
import type { Site } from './site.js';

const COMPRESSION = /gzip|deflate|br|zstd|compress/i;

/** The 200 in which a URL ends; null when it ends otherwise, or that is not known. */
export function servedAt(site: Site, url: string): Exchange | null {
  const { end } = site.follow(url);
  return end.kind === 'answered' && end.status === 200 ? end.exchange : null;
}

/** One function for each, as the answer to a filter is remembered. */
const USED_AS: Record<ResourceKind, EdgeFilter> = {
  image: ({ use }) => use === 'image',
  script: ({ use }) => use === 'script',
  stylesheet: ({ use }) => use === 'stylesheet',
};

/** The files that audited pages use in that way and that were served, each under the URL they use. */
export function* servedFiles(site: Site, kind: ResourceKind) {
  for (const url of site.referrers.targets(USED_AS[kind])) {
    const exchange = servedAt(site, url);
    if (exchange !== null) yield { url, exchange };
  }
}

export function isCompressed({ headers }: Exchange): boolean {
  return COMPRESSION.test(headers['content-encoding'] ?? '');
}

/** After decompression; null when only a compressed size is known. */
export function fullSizeOf(exchange: Exchange): number | null {
  const { bytes, transferBytes } = exchange;
  return isCompressed(exchange) ? bytes : (transferBytes ?? bytes);
}

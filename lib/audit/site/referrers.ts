import type { Referrer } from '../rows.js';
import type { EdgeFilter, EdgeTraits, LinkGraph } from './link-graph.js';
import type { UrlTable } from './url-table.js';

/** How many URLs a list in a finding's evidence holds at most. */
export const MAX_EXAMPLES = 10;

export type LinkedFrom = { linkedFrom: Referrer[]; linkedFromCount: number };

/** Answers which pages name a URL. A page never counts as its own referrer. */
export class Referrers {
  readonly #urls: UrlTable;
  readonly #graph: LinkGraph;
  readonly #sees: ((edge: number) => boolean) | undefined;
  /** Many checks ask with the same filter. */
  readonly #targets = new WeakMap<EdgeFilter, readonly string[]>();

  /** With `sees`, all other edges are as if they were not there. */
  constructor(urls: UrlTable, graph: LinkGraph, sees?: (edge: number) => boolean) {
    this.#sees = sees;
    this.#urls = urls;
    this.#graph = graph;
  }

  /** The URLs that such edges lead to, each once, in order of first mention. */
  targets(counts: EdgeFilter): readonly string[] {
    const targets = this.#targets.get(counts) ?? this.#graph.targetsOf(counts, this.#sees);
    this.#targets.set(counts, targets);
    return targets;
  }

  some(url: string, counts: EdgeFilter = () => true): boolean {
    return this.#edgesInto(url).some((edge) => this.#counts(edge, counts));
  }

  /** How the URL is first named, of the ways that count. */
  firstTraits(url: string, counts: EdgeFilter): EdgeTraits | undefined {
    const first = this.#edgesInto(url).find((edge) => this.#counts(edge, counts));
    return first === undefined ? undefined : this.#graph.traits(first);
  }

  count(url: string, counts: EdgeFilter): number {
    let pages = 0;
    let last = -1;
    const edges = this.#edgesInto(url);
    for (let at = 0; at < edges.length; at++) {
      const edge = edges[at] ?? 0;
      const source = this.#graph.source(edge);
      if (source === last || !this.#counts(edge, counts, source)) continue;
      last = source;
      pages += 1;
    }
    return pages;
  }

  /** As `count`, with what names the URLs that this one stands in for. */
  countWith(url: string, aliases: readonly string[], counts: EdgeFilter): number {
    if (aliases.length === 0) return this.count(url, counts);
    const sources = new Set<number | undefined>();
    for (const each of [url, ...aliases]) {
      for (const edge of this.#edgesInto(each)) {
        if (this.#counts(edge, counts)) sources.add(this.#graph.source(edge));
      }
    }
    sources.delete(this.#urls.find(url));
    return sources.size;
  }

  /** The pages that name any of the URLs, in crawl order, each with its first anchor text. */
  evidence(urls: readonly string[], counts: EdgeFilter): LinkedFrom {
    const graph = this.#graph;
    const sources = new Set<number>();
    /** The earliest pages so far, in order, each with its first edge that has a text. */
    const first: { source: number; worded: number }[] = [];
    for (const url of urls) {
      for (const edge of this.#edgesInto(url)) {
        const source = graph.source(edge);
        if (!this.#counts(edge, counts, source)) continue;
        sources.add(source);
        if (source > (first[MAX_EXAMPLES - 1]?.source ?? Infinity)) continue;
        const place = first.findLastIndex((each) => each.source < source) + 1;
        const referrer =
          first[place]?.source === source ? first[place] : { source, worded: Infinity };
        if (referrer !== first[place]) first.splice(place, 0, referrer);
        first.length = Math.min(first.length, MAX_EXAMPLES);
        if (edge < referrer.worded && graph.text(edge) !== '') referrer.worded = edge;
      }
    }
    const linkedFrom = first.map(({ source, worded }): Referrer => {
      const url = this.#urls.url(source);
      return worded === Infinity ? { url } : { url, text: graph.text(worded) };
    });
    return { linkedFrom, linkedFromCount: sources.size };
  }

  #counts(edge: number, counts: EdgeFilter, source = this.#graph.source(edge)): boolean {
    return counts(this.#graph.traits(edge), source) && (this.#sees?.(edge) ?? true);
  }

  #edgesInto(url: string): Uint32Array {
    const id = this.#urls.find(url);
    return id === undefined ? new Uint32Array() : this.#graph.edgesInto(id);
  }
}

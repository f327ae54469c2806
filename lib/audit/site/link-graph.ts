import type { DocumentFacts } from '../../facts/document.js';
import { EdgeSources } from './edge-sources.js';
import { TraitTable, type EdgeFilter, type EdgeTraits } from './edge-traits.js';
import { Fragments } from './fragments.js';
import { IntColumn, SmallIntColumn } from './int-column.js';
import { TextTable } from './text-table.js';
import type { UrlTable } from './url-table.js';

export { isAnchor, isLink, type EdgeFilter, type EdgeTraits, type Use } from './edge-traits.js';

/** Edges grouped by target: those into `id` are `edges[starts[id]]` up to `starts[id + 1]`. */
interface InboundIndex {
  starts: Uint32Array;
  edges: Uint32Array;
}

export interface SavedGraph {
  texts: string[];
  fragments: ReturnType<Fragments['save']>;
  sources: ReturnType<EdgeSources['save']>;
  target: Int32Array;
  text: Int32Array;
  traits: Uint8Array | Uint32Array;
  traitSets: readonly EdgeTraits[];
  lastText: Int32Array;
  firstEdge: Uint32Array;
  endEdge: Uint32Array;
}

/**
 * Every link and resource reference, as one row across three integer columns. A page's id in the
 * URL table is its place in the crawl. Edges are stored as pages arrive, and read in crawl order.
 */
export class LinkGraph {
  readonly fragments: Fragments;
  readonly #urls: UrlTable;
  readonly #firstEdge: Uint32Array;
  readonly #endEdge: Uint32Array;
  readonly #sources: EdgeSources;
  readonly #target: IntColumn;
  readonly #text: IntColumn;
  readonly #traits: SmallIntColumn;
  readonly #texts: TextTable;
  readonly #traitTable: TraitTable;
  /** By URL id, the text of the last link to it. */
  readonly #lastText: Int32Array;
  #inbound: InboundIndex | undefined;

  constructor(urls: UrlTable, pageCount: number, saved?: SavedGraph) {
    this.#urls = urls;
    this.#texts = new TextTable(saved?.texts);
    this.fragments = new Fragments(pageCount, this.#texts, saved?.fragments);
    this.#sources = new EdgeSources(saved?.sources);
    this.#target = new IntColumn(saved?.target);
    this.#text = new IntColumn(saved?.text);
    this.#traits = new SmallIntColumn(saved?.traits);
    this.#traitTable = new TraitTable(saved?.traitSets);
    this.#lastText =
      saved?.lastText.slice() ?? new Int32Array(urls.size).fill(this.#texts.intern(''));
    this.#firstEdge = saved?.firstEdge.slice() ?? new Uint32Array(pageCount);
    this.#endEdge = saved?.endEdge.slice() ?? new Uint32Array(pageCount);
  }

  /** Plain data, without a copy: it is good until the next page is added. */
  save(): SavedGraph {
    return {
      texts: this.#texts.save(),
      fragments: this.fragments.save(),
      sources: this.#sources.save(),
      target: this.#target.view(),
      text: this.#text.view(),
      traits: this.#traits.view(),
      traitSets: this.#traitTable.save(),
      lastText: this.#lastText,
      firstEdge: this.#firstEdge,
      endEdge: this.#endEdge,
    };
  }

  addPage(page: number, { linkTargets, links, resources, html }: DocumentFacts): void {
    this.fragments.addIds(page, html?.ids ?? []);
    const targets = linkTargets.map((url) => this.#urls.intern(url));
    const first = (this.#firstEdge[page] = this.#target.length);
    for (const link of links) {
      const target = targets[link.target];
      if (target === undefined) continue;
      this.fragments.addLink(page, target, link);
      if (target === page && link.fragment !== undefined) continue;
      this.#addEdge(target, this.#textOf(target, link.text), this.#traitTable.ofLink(link));
    }
    const noText = this.#texts.intern('');
    for (const { url, kind } of resources) {
      this.#addEdge(this.#urls.intern(url), noText, this.#traitTable.ofResource(kind));
    }
    const end = (this.#endEdge[page] = this.#target.length);
    if (end > first) this.#sources.add(page, end);
    this.#inbound = undefined;
  }

  /** Frees what only adding pages needs. */
  seal(): void {
    this.#texts.forget();
  }

  get edgeCount(): number {
    return this.#target.length;
  }

  source(edge: number): number {
    return this.#sources.of(edge);
  }

  target(edge: number): number {
    return this.#target.get(edge);
  }

  text(edge: number): string {
    return this.#texts.text(this.#text.get(edge));
  }

  traits(edge: number): EdgeTraits {
    return this.#traitTable.at(this.#traits.get(edge));
  }

  /** A page's edges are numbered from `first` up to `end`, in page order. */
  edgesFrom(page: number): { first: number; end: number } {
    return { first: this.#firstEdge[page] ?? 0, end: this.#endEdge[page] ?? 0 };
  }

  /** Those of a page's edges whose traits count, in page order. */
  edgesOf(page: number, counts: (traits: EdgeTraits) => boolean): number[] {
    const edges: number[] = [];
    const { first, end } = this.edgesFrom(page);
    for (let edge = first; edge < end; edge++) if (counts(this.traits(edge))) edges.push(edge);
    return edges;
  }

  /** The edges from other pages, in crawl order and then page order. */
  edgesInto(id: number): Uint32Array {
    const { starts, edges } = (this.#inbound ??= this.#indexInbound());
    return edges.subarray(starts[id] ?? 0, starts[id + 1] ?? 0);
  }

  /** The URLs that such edges lead to, each once, in order of first mention. */
  targetsOf(counts: EdgeFilter, sees?: (edge: number) => boolean): string[] {
    const targets = this.#target.view();
    const seen = new Uint8Array(this.#urls.size);
    const urls: string[] = [];
    for (let page = 0; page < this.#firstEdge.length; page++) {
      const end = this.#endEdge[page] ?? 0;
      let refused = -1;
      for (let edge = this.#firstEdge[page] ?? 0; edge < end; edge++) {
        const traits = this.#traits.get(edge);
        if (traits === refused) continue;
        const target = targets[edge] ?? 0;
        if (seen[target] === 1 || target === page) continue;
        if (!counts(this.traits(edge), page)) refused = traits;
        else if (sees?.(edge) ?? true) {
          seen[target] = 1;
          urls.push(this.#urls.url(target));
        }
      }
    }
    return urls;
  }

  /** Whether any edge has such traits. */
  hasAny(counts: (traits: EdgeTraits) => boolean): boolean {
    return this.#traitTable.some(counts);
  }

  #eachEdgeBetweenUrls(visit: (edge: number, target: number) => void): void {
    const targets = this.#target.view();
    for (let page = 0; page < this.#firstEdge.length; page++) {
      const end = this.#endEdge[page] ?? 0;
      for (let edge = this.#firstEdge[page] ?? 0; edge < end; edge++) {
        const target = targets[edge] ?? 0;
        if (target !== page) visit(edge, target);
      }
    }
  }

  /** A counting sort by target. */
  #indexInbound(): InboundIndex {
    const starts = new Uint32Array(this.#urls.size + 1);
    this.#eachEdgeBetweenUrls((_edge, target) => {
      starts[target + 1] = (starts[target + 1] ?? 0) + 1;
    });
    for (let id = 1; id < starts.length; id++) {
      starts[id] = (starts[id] ?? 0) + (starts[id - 1] ?? 0);
    }
    const edges = new Uint32Array(starts.at(-1) ?? 0);
    const nextFree = starts.slice();
    this.#eachEdgeBetweenUrls((edge, target) => {
      const place = nextFree[target] ?? 0;
      edges[place] = edge;
      nextFree[target] = place + 1;
    });
    return { starts, edges };
  }

  #addEdge(target: number, text: number, traits: number): void {
    this.#target.push(target);
    this.#text.push(text);
    this.#traits.push(traits);
  }

  /** Most links to a URL have one text, and comparing is quicker than looking up. */
  #textOf(target: number, text: string): number {
    const last = this.#lastText[target];
    if (last === undefined) return this.#texts.intern(text);
    if (this.#texts.text(last) === text) return last;
    return (this.#lastText[target] = this.#texts.intern(text));
  }
}

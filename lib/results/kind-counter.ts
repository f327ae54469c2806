import type { LinkRow } from '../audit/rows.js';
import type { TableScan } from '../sqlite/btree/table-scan.js';
import { LINK } from './link-table.js';

/** Together they bound the memory, to some 600 MB. */
const MAX_LINK_KINDS = 8_000_000;
const MAX_KIND_BYTES = 256 * 2 ** 20;
const LINKS_A_BUCKET = 8;

/** The places of a kind's numbers. Its text, rel and region follow each other from `start` on. */
const KIND = {
  next: 0,
  target: 1,
  start: 2,
  rel: 3,
  region: 4,
  end: 5,
  links: 6,
  first: 7,
  last: 8,
};
const NUMBERS_A_KIND = 9;

/** What links have in common that differ only in their source. */
export interface LinkKind extends Pick<LinkRow, 'text' | 'rel'> {
  region: string;
  target: number;
  links: number;
  firstSource: number;
  lastSource: number;
}

/** Numbers the kinds of links from 1. It compares stored bytes, so that no link becomes a string. */
export class KindCounter {
  readonly #buckets: Int32Array;
  // Memory that is never written to is never taken.
  readonly #numbers: Int32Array;
  readonly #bytes = Buffer.allocUnsafe(MAX_KIND_BYTES);
  readonly #most: number;
  #count = 0;
  #used = 0;

  constructor(links: number, most = MAX_LINK_KINDS) {
    this.#most = Math.min(links, most);
    this.#buckets = new Int32Array(2 ** Math.ceil(Math.log2(1 + links / LINKS_A_BUCKET)));
    this.#numbers = new Int32Array((this.#most + 1) * NUMBERS_A_KIND);
  }

  /** Counts the link at hand, and returns its kind. Null if there is no room for another kind. */
  add(link: TableScan, source: number): number | null {
    const { bytes } = link;
    const target = link.number(LINK.target);
    const end = link.startOf(LINK.region + 1);
    let hash = target;
    for (let at = link.startOf(LINK.text); at < end; at++) {
      hash = Math.imul(hash, 0x01000193) ^ (bytes[at] ?? 0);
    }
    const bucket = (hash ^ (hash >>> 15)) & (this.#buckets.length - 1);
    let kind = this.#buckets[bucket] ?? 0;
    while (kind !== 0 && !this.#isOf(kind, link, target)) kind = this.#get(kind, KIND.next);
    if (kind === 0) return this.#begin(link, source, bucket);
    this.#numbers[kind * NUMBERS_A_KIND + KIND.links] = this.#get(kind, KIND.links) + 1;
    this.#numbers[kind * NUMBERS_A_KIND + KIND.last] = source;
    return kind;
  }

  *kinds(): Generator<LinkKind> {
    for (let kind = 1; kind <= this.#count; kind++) {
      yield {
        target: this.#get(kind, KIND.target),
        text: this.#text(kind, KIND.start, KIND.rel),
        rel: this.#text(kind, KIND.rel, KIND.region),
        region: this.#text(kind, KIND.region, KIND.end),
        links: this.#get(kind, KIND.links),
        firstSource: this.#get(kind, KIND.first),
        lastSource: this.#get(kind, KIND.last),
      };
    }
  }

  #get(kind: number, place: number): number {
    return this.#numbers[kind * NUMBERS_A_KIND + place] ?? 0;
  }

  #text(kind: number, from: number, to: number): string {
    return this.#bytes.toString(undefined, this.#get(kind, from), this.#get(kind, to));
  }

  #isOf(kind: number, link: TableScan, target: number): boolean {
    if (this.#get(kind, KIND.target) !== target) return false;
    const start = link.startOf(LINK.text);
    const end = link.startOf(LINK.region + 1);
    const shift = this.#get(kind, KIND.start) - start;
    if (
      this.#get(kind, KIND.rel) !== link.startOf(LINK.rel) + shift ||
      this.#get(kind, KIND.region) !== link.startOf(LINK.region) + shift ||
      this.#get(kind, KIND.end) !== end + shift
    ) {
      return false;
    }
    const kept = this.#bytes;
    const { bytes } = link;
    for (let at = start; at < end; at++) if (bytes[at] !== kept[at + shift]) return false;
    return true;
  }

  #begin(link: TableScan, source: number, bucket: number): number | null {
    const start = link.startOf(LINK.text);
    const end = link.startOf(LINK.region + 1);
    const shift = this.#used - start;
    if (this.#count === this.#most || end + shift > this.#bytes.length) return null;
    const kind = ++this.#count;
    const numbers = this.#numbers;
    const at = kind * NUMBERS_A_KIND;
    numbers[at + KIND.next] = this.#buckets[bucket] ?? 0;
    numbers[at + KIND.target] = link.number(LINK.target);
    numbers[at + KIND.start] = start + shift;
    numbers[at + KIND.rel] = link.startOf(LINK.rel) + shift;
    numbers[at + KIND.region] = link.startOf(LINK.region) + shift;
    numbers[at + KIND.end] = end + shift;
    numbers[at + KIND.links] = 1;
    numbers[at + KIND.first] = numbers[at + KIND.last] = source;
    this.#used += link.bytes.copy(this.#bytes, this.#used, start, end);
    return (this.#buckets[bucket] = kind);
  }
}

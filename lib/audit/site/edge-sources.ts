import { IntColumn } from './int-column.js';

const BLOCK_BITS = 4;

/** The page that each edge is on. A page's edges lie together, so one edge in 16 is noted. */
export class EdgeSources {
  /** Both by a page's place in the order of arrival. */
  readonly #pages: IntColumn;
  readonly #ends: IntColumn;
  /** For each block of edges, that place for its first. */
  readonly #blocks: IntColumn;

  constructor(saved?: ReturnType<EdgeSources['save']>) {
    this.#pages = new IntColumn(saved?.pages);
    this.#ends = new IntColumn(saved?.ends);
    this.#blocks = new IntColumn(saved?.blocks);
  }

  save() {
    return { pages: this.#pages.view(), ends: this.#ends.view(), blocks: this.#blocks.view() };
  }

  /** The page has the edges from the last `end` up to this one, and at least one. */
  add(page: number, end: number): void {
    while (this.#blocks.length * 2 ** BLOCK_BITS < end) this.#blocks.push(this.#pages.length);
    this.#pages.push(page);
    this.#ends.push(end);
  }

  of(edge: number): number {
    let place = this.#blocks.get(edge >>> BLOCK_BITS);
    while (place < this.#ends.length && this.#ends.get(place) <= edge) place++;
    return this.#pages.get(place);
  }
}
